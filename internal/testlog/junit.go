package testlog

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"autoresearch/internal/text"
)

// startsJUnit reports whether the next line may begin a report.
func startsJUnit(source *bufio.Reader) bool {
	start, _ := source.Peek(maxIndent) // it is shorter at the end
	start = bytes.TrimLeft(start, " \t")
	return bytes.HasPrefix(start, []byte("<?xml")) || bytes.HasPrefix(start, []byte("<testsuite"))
}

// readJUnit reads one document. Damage ends it, and the tests after that count as gone.
func (r *Results) readJUnit(source *bufio.Reader) {
	decoder := newDecoder(source)
	isReport := false // and not some other XML that a test wrote
	var err error
	for err == nil {
		var token xml.Token
		token, err = decoder.Token()
		switch element, _ := token.(xml.StartElement); element.Name.Local {
		case "testsuites", "testsuite":
			isReport = true
		case "testcase":
			err = r.readCase(decoder, element)
		}
	}
	if isReport && !errors.Is(err, io.EOF) {
		r.broke("JUnit", unreadable+err.Error())
	}
}

type junitFault struct {
	Message string `xml:"message,attr"`
	Body    string `xml:",chardata"`
}

func (r *Results) readCase(decoder *xml.Decoder, start xml.StartElement) error {
	var c struct {
		Class   string      `xml:"classname,attr"`
		Name    string      `xml:"name,attr"`
		Status  string      `xml:"status,attr"`
		Failure *junitFault `xml:"failure"`
		Error   *junitFault `xml:"error"`
		Skipped *struct{}   `xml:"skipped"`
	}
	if err := decoder.DecodeElement(&c, &start); err != nil || c.Skipped != nil || c.Status == "notrun" || c.Status == "disabled" {
		return err
	}
	clean := func(s string) string { return r.relative(printed(s)) }
	name := strings.TrimPrefix(printed(c.Class)+"."+clean(c.Name), ".")
	// Python puts the cause and its place at the end of a traceback.
	switch fault := cmp.Or(c.Failure, c.Error); {
	case fault == nil:
		r.pass(name)
	case fault.Message == "collection failure":
		r.broke(name, text.Tail(clean(fault.Body), maxWhy))
	default:
		r.fail(name, text.Head(clean(fault.Message), maxWhy/2)+"\n"+text.Ends(clean(fault.Body), maxWhy/2-1))
	}
	return nil
}
