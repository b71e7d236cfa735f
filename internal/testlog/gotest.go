package testlog

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A goReader follows the events of `go test -json`, in which packages are interleaved.
type goReader struct {
	*Results
	builds   map[string]*excerpt
	packages map[string]*goPackage
}

type goPackage struct {
	running map[string]int // each with its place in the order of their start
	started int
	output  map[string]*excerpt // of the running tests, and under "" of the package
	failed  []string
	above   map[string]bool // the tests of which a subtest has failed
	panic   excerpt
	culprit string // the test that was running at the panic
}

func newGoReader(r *Results) goReader {
	return goReader{r, map[string]*excerpt{}, map[string]*goPackage{}}
}

type goEvent struct{ Action, Package, Test, Output, ImportPath, FailedBuild string }

var goFraming = regexp.MustCompile(`^\s*(=== [A-Z]+ |--- (FAIL|PASS|SKIP): |(FAIL|PASS)\s)`)

// read reports whether the line was an event.
func (g goReader) read(line string) bool {
	var e goEvent
	if !strings.HasPrefix(strings.TrimSpace(line), "{") || json.Unmarshal([]byte(line), &e) != nil || e.Action == "" {
		return false
	}
	if e.Action == "build-output" {
		gather(g.builds, e.ImportPath, e.Output)
		return true
	}
	p := g.packages[e.Package]
	if p == nil {
		p = &goPackage{running: map[string]int{}, output: map[string]*excerpt{}, above: map[string]bool{}}
		g.packages[e.Package] = p
	}
	switch e.Action {
	case "run":
		p.started++
		p.running[e.Test] = p.started
	case "output":
		p.print(e)
	case "pass", "fail", "skip":
		if e.Test != "" {
			g.endTest(p, e)
		} else {
			g.endPackage(p, e)
		}
	}
	return true
}

func (p *goPackage) print(e goEvent) {
	if goFraming.MatchString(e.Output) {
		return
	}
	gather(p.output, e.Test, e.Output)
	if strings.HasPrefix(e.Output, "panic: ") || strings.HasPrefix(e.Output, "fatal error: ") {
		p.culprit, p.panic = e.Test, nil
	} else if p.panic == nil {
		return
	}
	p.panic.add(e.Output)
}

func (g goReader) endTest(p *goPackage, e goEvent) {
	name, output := e.Package+"."+e.Test, gathered(p.output, e.Test)
	delete(p.output, e.Test)
	delete(p.running, e.Test)
	if e.Action == "fail" {
		g.fail(name, output)
		if output == "" && p.above[e.Test] {
			g.Parents[name] = true
		}
		p.failed = append(p.failed, e.Test)
		for i, depth := 0, 0; i < len(e.Test) && depth < maxDepth; i++ {
			if e.Test[i] == '/' {
				p.above[e.Test[:i]], depth = true, depth+1
			}
		}
		return
	}
	if e.Action == "pass" {
		g.pass(name)
	}
	if p.culprit == e.Test { // it only printed the word
		p.culprit, p.panic = "", nil
	}
}

func (g goReader) endPackage(p *goPackage, e goEvent) {
	delete(g.packages, e.Package)
	switch {
	case e.Action != "fail":
	case e.FailedBuild != "":
		g.broke(e.Package, BuildFailed+"\n"+gathered(g.builds, e.FailedBuild))
	case p.culprit != "":
		// A subtest's panic is printed last, under its outermost parent.
		for i := slices.Index(p.failed, p.culprit) - 1; i >= 0 && strings.HasPrefix(p.failed[i], p.culprit+"/"); i-- {
			g.Parents[e.Package+"."+p.culprit], p.culprit = true, p.failed[i]
		}
		g.broke(e.Package, StoppedIn+e.Package+"."+p.culprit+": "+string(p.panic))
	case len(p.running) > 0: // as by os.Exit
		test := slices.MaxFunc(slices.Collect(maps.Keys(p.running)), func(a, b string) int { return p.running[a] - p.running[b] })
		g.broke(e.Package, StoppedIn+e.Package+"."+test+": the process ended\n"+gathered(p.output, test))
	case p.panic != nil:
		g.broke(e.Package, string(p.panic))
	case len(p.failed) == 0:
		g.broke(e.Package, "failed outside any test\n"+gathered(p.output, ""))
	}
}

func gather(into map[string]*excerpt, key, output string) {
	if into[key] == nil {
		into[key] = new(excerpt)
	}
	into[key].add(output)
}

func gathered(from map[string]*excerpt, key string) string {
	if e := from[key]; e != nil {
		return string(*e)
	}
	return ""
}
