package main

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	gherkin "github.com/cucumber/gherkin/go/v26"
	"github.com/goccy/go-yaml"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/xeipuuv/gojsonschema"

	"autoresearch/internal/agent/scripted"
	"autoresearch/internal/cli/clitest"
	"autoresearch/internal/journal"
)

// A part is what the model does about a brief that has all the words of When.
type part struct {
	When   []string
	Once   bool
	Write  [][2]string // files, first
	Search string      // with the agent program's own tool, first
	Answer any         // else it says Text
	Text   string
	Hang   bool // the first time, until the caller is gone; it leaves $WORK/hanging
}

// roles FILE starts a model that plays the first part in the file that fits. In $WORK/asked it writes each brief, after the tools on offer.
func roles(t *testing.T, ts *testscript.TestScript, args []string) {
	var parts []*part
	source, work := ts.ReadFile(args[0]), ts.Getenv("WORK")
	for _, name := range []string{"SITE1", "SITE2", "SITE3"} {
		source = strings.ReplaceAll(source, "$"+name, ts.Getenv(name))
	}
	ts.Check(yaml.Unmarshal([]byte(source), &parts))
	log, err := os.Create(filepath.Join(work, "asked"))
	ts.Check(err)
	over := make(chan struct{})
	ts.Defer(func() { close(over); _ = log.Close() })
	var mu sync.Mutex
	server := scripted.Serve(t, func(r scripted.Request) scripted.Reply {
		mu.Lock()
		defer mu.Unlock()
		if r.Turn == 0 {
			fmt.Fprintln(log, r.Tools, strings.TrimSpace(r.Body))
		}
		i := slices.IndexFunc(parts, func(p *part) bool {
			return !slices.ContainsFunc(p.When, func(words string) bool { return !strings.Contains(r.Body, words) })
		})
		if slices.Contains(r.Tools, "web_search") { // the provider's, which an agent program's tool calls on
			return scripted.Reply{Searched: "it", Text: "What was found."}
		} else if i < 0 {
			return scripted.Reply{Text: "I have no part for that."}
		}
		p := parts[i]
		if p.Hang {
			p.Hang, _ = false, os.WriteFile(filepath.Join(work, "hanging"), nil, 0o666)
			mu.Unlock()
			<-over
			mu.Lock()
			return scripted.Reply{}
		}
		if r.Turn < len(p.Write) {
			arguments, _ := json.Marshal(map[string]string{"path": p.Write[r.Turn][0], "content": p.Write[r.Turn][1]})
			return scripted.Reply{Tool: "write_file", Arguments: string(arguments)}
		}
		if p.Search != "" && r.Turn == 0 {
			return scripted.Reply{Tool: "WebSearch", Arguments: fmt.Sprintf(`{"query": %q}`, p.Search)}
		}
		if p.Once {
			parts = slices.Delete(parts, i, i+1)
		}
		if p.Answer == nil {
			return scripted.Reply{Text: p.Text}
		}
		arguments, _ := json.Marshal(p.Answer)
		if slices.Contains(r.Tools, "StructuredOutput") {
			return scripted.Reply{Tool: "StructuredOutput", Arguments: string(arguments)}
		}
		if r.Wire == scripted.Responses { // Codex takes the answer in words
			return scripted.Reply{Text: string(arguments)}
		}
		return scripted.Reply{Tool: "answer", Arguments: string(arguments)}
	})
	ts.Setenv("ANTHROPIC_BASE_URL", server.URL)
	ts.Setenv("ANTHROPIC_API_KEY", "the-key-1234")
	ts.Setenv("AGENT", "--agent={model: anthropic/m, price: {input: 1, output: 1}}")
}

// web serves $WORK/web/N as $SITEN, each on an address of its own, and a SearXNG that finds the pages whose names are in the query.
// It writes the queries to $WORK/queries.
func web(ts *testscript.TestScript, _ bool, _ []string) {
	work, sites := ts.Getenv("WORK"), map[string]string{}
	for _, n := range []string{"1", "2", "3"} {
		listener, err := net.Listen("tcp", "127.0.0."+n+":0")
		ts.Check(err)
		site := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.FileServer(http.Dir(filepath.Join(work, "web", n)))}}
		site.Start()
		ts.Defer(site.Close)
		sites[n] = site.URL
		ts.Setenv("SITE"+n, site.URL)
	}
	log, err := os.Create(filepath.Join(work, "queries"))
	ts.Check(err)
	engine := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		results := []map[string]string{}
		if page := r.FormValue("pageno"); page == "" || page == "1" {
			fmt.Fprintln(log, r.FormValue("q"))
			pages, _ := filepath.Glob(filepath.Join(work, "web", "*", "*.html"))
			for _, page := range pages {
				if name := filepath.Base(page); strings.Contains(r.FormValue("q"), strings.TrimSuffix(name, ".html")) {
					results = append(results, map[string]string{"url": sites[filepath.Base(filepath.Dir(page))] + "/" + name, "title": name})
				}
			}
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{"query": r.FormValue("q"), "results": results})
	}))
	ts.Defer(func() { engine.Close(); _ = log.Close() })
	ts.Setenv("SEARXNG_URL", engine.URL)
}

// found ID:STATUS... compares all the findings of the latest run, those that stand first.
func found(ts *testscript.TestScript, _ bool, want []string) {
	var s journal.Status
	ts.Check(json.Unmarshal(clitest.Capture(ts, "autoresearch", "status", "--json"), &s))
	var got []string
	for i, f := range append(s.Outcome.Findings, s.Outcome.Unconfirmed...) {
		if got = append(got, f.ID+":"+f.Status); len(f.Checks) == 0 || f.Stands() != (i < len(s.Outcome.Findings)) {
			ts.Fatalf("%s does not say how it was checked, or is in the wrong list", f.ID)
		}
	}
	if !slices.Equal(got, want) {
		ts.Fatalf("the findings are %v, want %v\n%+v", got, want, s.Outcome)
	}
}

// parses FILE reads SARIF, Gherkin or JSON with others' code, and prints how many results or scenarios it has.
func parses(ts *testscript.TestScript, _ bool, args []string) {
	source := strings.NewReader(ts.ReadFile(args[0]))
	switch filepath.Ext(args[0]) {
	case ".sarif":
		result, err := gojsonschema.Validate(sarifSchema(ts), gojsonschema.NewStringLoader(ts.ReadFile(args[0])))
		if ts.Check(err); !result.Valid() {
			ts.Fatalf("%v", result.Errors())
		}
		var report struct{ Runs []struct{ Results []any } }
		ts.Check(json.NewDecoder(source).Decode(&report))
		fmt.Fprintln(ts.Stdout(), len(report.Runs[0].Results))
	case ".feature":
		document, err := gherkin.ParseGherkinDocument(source, func() string { return "" })
		ts.Check(err)
		fmt.Fprintln(ts.Stdout(), len(document.Feature.Children))
	default:
		var document struct{ Scenarios []any }
		ts.Check(json.NewDecoder(source).Decode(&document))
		fmt.Fprintln(ts.Stdout(), len(document.Scenarios))
	}
}

// sarifSchema is OASIS's, as a library carries it. That library's own check is of what it would write, and not of the file.
func sarifSchema(ts *testscript.TestScript) gojsonschema.JSONLoader {
	file, _ := runtime.FuncForPC(reflect.ValueOf(sarif.NewReport).Pointer()).FileLine(reflect.ValueOf(sarif.NewReport).Pointer())
	source := ts.ReadFile(filepath.Join(filepath.Dir(file), "schema.go"))
	return gojsonschema.NewStringLoader(source[strings.Index(source, "`")+1 : strings.LastIndex(source, "`")])
}

// hops NAME... compares the playbooks of the latest run's chain, without the orchestrator.
func hops(ts *testscript.TestScript, _ bool, want []string) {
	var s journal.Status
	ts.Check(json.Unmarshal(clitest.Capture(ts, "autoresearch", "status", "--json"), &s))
	var got []string
	for _, link := range append(s.Chain, journal.Link{Playbook: s.Playbook}) {
		if link.Playbook != journal.Auto {
			got = append(got, link.Playbook)
		}
	}
	if !slices.Equal(got, want) {
		ts.Fatalf("the hops are %v, want %v\n%+v", got, want, s.Chain)
	}
}
