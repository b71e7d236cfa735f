package testlog

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"autoresearch/internal/text"
)

var jestStart = regexp.MustCompile(`^\s*\{"num(Failed|Total)TestSuites":`)

// readJest reads a report, which is one long line. start and err are from the first read of it.
func (r *Results) readJest(start []byte, err error, rest *bufio.Reader) {
	line := bytes.Clone(start)
	for errors.Is(err, bufio.ErrBufferFull) {
		if start, err = rest.ReadSlice('\n'); len(line) <= maxReport {
			line = append(line, start...)
		}
	}
	var report json.RawMessage
	if len(line) > maxReport {
		r.broke("jest", text.TooLarge("its report", maxReport).Error())
	} else if err := json.NewDecoder(bytes.NewReader(line)).Decode(&report); err != nil {
		r.broke("jest", unreadable+err.Error())
	}
	for _, file := range gjson.GetBytes(bytes.ToValidUTF8(report, []byte("\uFFFD")), "testResults").ForEach {
		r.readJestFile(file)
	}
}

func (r *Results) readJestFile(file gjson.Result) {
	path, explained := text.Head(r.relative(file.Get("name").Str), maxWhy), false
	for _, test := range file.Get("assertionResults").ForEach {
		switch name := path + " > " + strings.Join(append(texts(test.Get("ancestorTitles")), test.Get("title").Str), " > "); test.Get("status").Str {
		case "passed":
			r.pass(name)
		case "failed":
			r.fail(name, strings.Join(texts(test.Get("failureMessages")), "\n"))
			explained = true
		}
	}
	if file.Get("status").Str == "failed" && !explained {
		r.broke(path, jestPreamble.ReplaceAllString(r.relative(file.Get("message").Str), ""))
	}
}

func texts(list gjson.Result) (all []string) {
	for _, item := range list.ForEach {
		if item.Type == gjson.String {
			all = append(all, item.Str)
		}
	}
	return all
}

// A page of general advice comes before the error itself.
var jestPreamble = regexp.MustCompile(`(?s)^.*?Jest encountered an unexpected token.*?Details:\S*`)
