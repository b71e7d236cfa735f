package testlog

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"io"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"

	"autoresearch/internal/text"
)

var junitStart = regexp.MustCompile(`^\s*<(\?xml|testsuites?\b)`)

// A report is read byte by byte, which keeps the XML decoder from reading ahead, past its document's end.
type report struct {
	start []byte
	rest  *bufio.Reader
	size  int
}

func (r *report) ReadByte() (byte, error) {
	switch r.size++; {
	case r.size > maxReport:
		return 0, io.EOF
	case r.size <= len(r.start):
		return r.start[r.size-1], nil
	}
	return r.rest.ReadByte()
}

func (r *report) Read(p []byte) (n int, err error) {
	if len(p) == 0 {
		return 0, nil
	}
	if p[0], err = r.ReadByte(); err != nil {
		return 0, err
	}
	return 1, nil
}

// elements are the tokens of one document, which ends with its root.
type elements struct {
	decoder *xml.Decoder
	depth   int
	ended   bool
}

func (e *elements) Token() (xml.Token, error) {
	if e.ended {
		return nil, io.EOF
	}
	token, err := e.decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		e.depth++
		e.ended = e.depth > maxDepth
	case xml.EndElement:
		e.depth--
		e.ended = e.depth == 0
	}
	return token, err
}

// readJUnit reads one document. Damage ends it, and the tests after that count as gone.
func (r *Results) readJUnit(document *report) {
	decoder := xml.NewDecoder(document)
	decoder.Strict = false
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf") { // its mark has been honoured already
			return input, nil
		}
		return charset.NewReaderLabel(label, input)
	}
	isReport := false // and not some other XML that a test wrote
	for bounded := xml.NewTokenDecoder(&elements{decoder: decoder}); ; {
		token, err := bounded.Token()
		if err != nil {
			break
		}
		element, _ := token.(xml.StartElement)
		if isReport = isReport || element.Name.Local == "testsuite"; element.Name.Local == "testcase" {
			r.readCase(bounded, element)
		}
	}
	if isReport && document.size > maxReport {
		r.broke("JUnit", text.TooLarge("its report", maxReport).Error())
	}
}

type junitFault struct {
	Message string `xml:"message,attr"`
	Body    string `xml:",chardata"`
}

func (r *Results) readCase(decoder *xml.Decoder, start xml.StartElement) {
	var c struct {
		Class   string      `xml:"classname,attr"`
		Name    string      `xml:"name,attr"`
		Status  string      `xml:"status,attr"`
		Failure *junitFault `xml:"failure"`
		Error   *junitFault `xml:"error"`
		Skipped *struct{}   `xml:"skipped"`
	}
	if decoder.DecodeElement(&c, &start) != nil || c.Skipped != nil || c.Status == "notrun" || c.Status == "disabled" {
		return
	}
	name := strings.TrimPrefix(c.Class+"."+r.relative(c.Name), ".")
	// Python puts the cause and its place at the end of a traceback.
	switch fault := cmp.Or(c.Failure, c.Error); {
	case fault == nil:
		r.pass(name)
	case fault.Message == "collection failure":
		r.broke(name, text.Tail(r.relative(fault.Body), maxWhy))
	default:
		r.fail(name, text.Head(r.relative(fault.Message), maxWhy/2)+"\n"+text.Ends(r.relative(fault.Body), maxWhy/2-1))
	}
}
