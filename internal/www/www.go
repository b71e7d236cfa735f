// Package www searches the web and fetches pages. It keeps the text of a page
// so that code, and not a model, can say whether a quote is on it. Whatever a
// server sends is taken as a stranger's: capped in size and time, never obeyed.
package www

import (
	"errors"
	"io"
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

const (
	userAgent    = "Mozilla/5.0 (compatible; autoresearch)"
	maxRedirects = 5
	maxTitle     = 300 // bytes
	maxReason    = 200 // bytes of an error that a server had a hand in
)

// Site returns the registrable domain of a URL, so that two pages of one
// publisher count once. A host that has none, such as an address, is its own
// site. It returns "" if there is no host.
func Site(url string) string {
	host := hostOf(url)
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.Unmap().String()
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}

func hostOf(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return ""
	}
	return canonical(u.Hostname())
}

// canonical spells a host one way: in ASCII and lower case, with no final dot.
func canonical(host string) string {
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

func onWeb(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// readUpTo reads at most limit bytes, and reports whether there were more.
func readUpTo(r io.Reader, limit int) (data []byte, cut bool, err error) {
	data, err = io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(data) > limit {
		return data[:limit], true, nil
	}
	return data, false, err
}

// withoutURL drops the URL that net/http puts in an error: it is long, and may hold a password.
func withoutURL(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}
