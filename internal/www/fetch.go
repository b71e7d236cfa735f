package www

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/html/charset"

	"autoresearch/internal/text"
)

const (
	maxPage   = 2 << 20 // bytes, after decompression
	fetchTime = 20 * time.Second
)

// A Fetcher gets pages. It is safe for concurrent use.
type Fetcher struct {
	client  *http.Client
	timeout time.Duration
}

// NewFetcher returns a Fetcher that refuses private addresses, but for the host
// names, addresses and CIDR ranges in private.
func NewFetcher(private []string) (*Fetcher, error) {
	allowed, err := parseExceptions(private)
	if err != nil {
		return nil, err
	}
	client := &http.Client{Transport: newGuarded(allowed, http.ProxyFromEnvironment), CheckRedirect: follow}
	return &Fetcher{client: client, timeout: fetchTime}, nil
}

// Fetch gets the page at url. Its error is one short line, which leaves the URL to the caller.
func (f *Fetcher) Fetch(ctx context.Context, url string) (Page, error) {
	limited, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	page, err := f.get(limited, url)
	switch {
	case err == nil:
		return page, nil
	case ctx.Err() != nil:
		return Page{}, ctx.Err()
	case limited.Err() != nil:
		return Page{}, fmt.Errorf("no whole answer in %s", f.timeout)
	}
	return Page{}, errors.New(text.Clip(reason(err), maxReason))
}

// reason leaves out the addresses of our own machine and resolver, which do not belong in a report.
func reason(err error) string {
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return "cannot look up " + dns.Name
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return reason(op.Err)
	}
	return withoutURL(err).Error()
}

func (f *Fetcher) get(ctx context.Context, link string) (Page, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	if err != nil {
		return Page{}, errors.New("not a valid URL")
	}
	if err := fetchable(req.URL); err != nil {
		return Page{}, err
	}
	req.Header.Set("User-Agent", userAgent)
	req.Header.Set("Accept", "text/html, application/xhtml+xml, text/markdown;q=0.9, text/plain;q=0.9, application/json;q=0.8")
	resp, err := f.client.Do(req)
	if err != nil {
		return Page{}, err
	}
	defer resp.Body.Close()
	return readPage(ctx, resp)
}

func fetchable(u *url.URL) error {
	switch {
	case !onWeb(u):
		return errors.New("not an http or https URL")
	case u.User != nil:
		return errors.New("a URL with a user name or password")
	}
	return nil
}

func follow(req *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return fmt.Errorf("more than %d redirects", maxRedirects)
	}
	if err := fetchable(req.URL); err != nil {
		return fmt.Errorf("redirect refused: %w", err)
	}
	req.Header.Del("Referer") // net/http has just set it
	return nil
}

func readPage(ctx context.Context, resp *http.Response) (Page, error) {
	if resp.StatusCode/100 != 2 {
		return Page{}, fmt.Errorf("HTTP %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	}
	// net/http undoes gzip, the only encoding it asks for, and drops the header.
	if encoding := resp.Header.Get("Content-Encoding"); encoding != "" && !strings.EqualFold(encoding, "identity") {
		return Page{}, fmt.Errorf("cannot read the encoding %s", encoding)
	}
	stated := resp.Header.Get("Content-Type")
	if _, err := isHTML(stated); stated != "" && err != nil {
		return Page{}, err // before the download
	}
	data, _, err := readUpTo(resp.Body, maxPage)
	if err != nil {
		return Page{}, err
	}
	markup, err := isHTML(cmp.Or(stated, http.DetectContentType(data)))
	if err != nil {
		return Page{}, err
	}
	source, err := decode(data, stated, markup)
	if err != nil {
		return Page{}, err
	}
	page := Page{Text: source, All: source}
	if markup {
		if page, err = extract(ctx, source, resp.Request.URL); err != nil {
			return Page{}, err
		}
	}
	page.URL, page.Title = resp.Request.URL.String(), text.Clip(page.Title, maxTitle)
	page.All = strings.TrimSpace(text.Plain(page.All))
	page.Text = cmp.Or(strings.TrimSpace(text.Plain(page.Text)), page.All)
	if page.Text == "" {
		return Page{}, errors.New("the page has no text; it may need JavaScript")
	}
	return page, nil
}

// decode goes by what the server or the page declares, as a browser does. Text and JSON that declare nothing are UTF-8.
func decode(data []byte, contentType string, markup bool) (string, error) {
	if !markup && !strings.Contains(strings.ToLower(contentType), "charset=") {
		contentType = "text/plain; charset=utf-8"
	}
	encoding, _, _ := charset.DetermineEncoding(data, contentType)
	decoded, err := encoding.NewDecoder().Bytes(data)
	return text.Decode(decoded), err
}

// isHTML tells HTML from the types that are taken as they come, and refuses the rest.
func isHTML(contentType string) (bool, error) {
	name, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	switch name = strings.TrimSpace(name); name {
	case "text/html", "application/xhtml+xml":
		return true, nil
	case "text/plain", "text/markdown", "text/x-markdown", "application/json":
		return false, nil
	}
	if strings.HasSuffix(name, "+json") {
		return false, nil
	}
	return false, fmt.Errorf("cannot read the type %s", name)
}
