package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const hostile = `<img src=x onerror="document.title='HACKED'"></pre></template><script>document.title='HACKED'</script>`

// A site is a project whose agent waits for a file called go.N before iteration N, and says something hostile in each.
type site struct {
	*testing.T
	dir, home string
}

func newSite(t *testing.T, files map[string]string) site {
	s := site{t, t.TempDir(), t.TempDir()}
	for name, content := range files {
		s.write(name, content)
	}
	return s
}

func codeSite(t *testing.T) site {
	s := newSite(t, map[string]string{"run.sh": "echo METRIC score=10\n", "hostile": hostile})
	s.write("agent.sh", `cat > `+s.home+`/brief; until [ -f `+s.home+`/go.$AUTORESEARCH_ITERATION ]; do sleep 0.05; done
printf 'echo METRIC score=1%s # %s\n' $AUTORESEARCH_ITERATION "$(cat hostile)" > run.sh; cat hostile`)
	s.write("autoresearch.yaml", fmt.Sprintf("{goal: %q, metric: {direction: max}, verify: sh run.sh, scope: run.sh, agent: {command: sh agent.sh}, sandbox: {mode: off}}", hostile))
	return s
}

func (s site) check(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

func (s site) write(name, content string) {
	path := filepath.Join(s.dir, name)
	s.check(os.MkdirAll(filepath.Dir(path), 0o777))
	s.check(os.WriteFile(path, []byte(content), 0o666))
}

func (s site) allow(n int) {
	s.check(os.WriteFile(filepath.Join(s.home, fmt.Sprint("go.", n)), nil, 0o666))
}

func (s site) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), "autoresearch", append(args, "-C", s.dir)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.home}
	return cmd
}

func (s site) run(args ...string) {
	if out, err := s.command(args...).CombinedOutput(); err != nil {
		s.Fatalf("%v: %v: %s", args, err, out)
	}
}

// start runs a command until the test ends, and returns the first line that it prints with that word in it.
func (s site) start(word string, args ...string) string {
	cmd := s.command(args...)
	out, err := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	s.check(err)
	s.check(cmd.Start())
	s.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if strings.Contains(lines.Text(), word) {
			go io.Copy(io.Discard, out) //nolint:errcheck // it only keeps the pipe from filling
			return lines.Text()
		}
	}
	s.Fatalf("%v ended without saying %s", args, word)
	return ""
}

type browser struct {
	site
	ctx context.Context
}

func (s site) browser() browser {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		s.Skip("needs chromium")
	}
	s.check(err)
	ctx, cancel := context.WithTimeout(s.Context(), 3*time.Minute)
	ctx, release := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.NoSandbox,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	ctx, quit := chromedp.NewContext(ctx)
	s.Cleanup(func() { quit(); release(); cancel() })
	return browser{s, ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	b.check(chromedp.Do(b.ctx, steps...))
}

// until waits for an expression to be true.
func (b browser) until(expression string) {
	b.Helper()
	for began := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		if met, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")")); met {
			return
		} else if time.Since(began) > 30*time.Second {
			shown, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			b.Fatalf("never %s, in:\n%s", expression, shown)
		}
	}
}

func (b browser) sees(selector, words string) {
	b.Helper()
	b.until(fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%q)", selector, words))
}

func (b browser) unharmed() {
	b.Helper()
	b.until(`document.title != "HACKED" && !document.querySelector("img") && document.scripts.length == 1`)
}

func click(selector string) chromedp.Action[chromedp.Void] {
	return chromedp.Click(chromedp.CSS(selector))
}

func TestTheDashboardFollowsARun(t *testing.T) {
	s := codeSite(t)
	b := s.browser()
	s.start("samples", "run", "--yes")
	b.do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate(s.start("http://", "serve")))
	b.sees(".state", "running")

	b.do(chromedp.SendKeys(chromedp.CSS("#steer input"), "try HARDER"+kb.Enter))
	b.sees("#notice", "next brief")
	s.allow(1)
	b.sees("#lines", "keep:better")
	b.sees(".big", "10 → 11")

	b.do(click(`.chart.wide a[href="#iteration/1"]`))
	b.sees("dialog[open] .diff .add", "score=11 # "+hostile)
	b.sees("dialog .transcript", hostile)
	b.sees("h1", hostile)
	b.unharmed()
	b.do(chromedp.KeyEvent(kb.ArrowLeft))
	b.sees("dialog .title", "Iteration 0")
	b.do(chromedp.KeyEvent(kb.Escape))
	b.until(`!document.querySelector("dialog").open && (window.confirm = () => true)`)

	b.do(click("#stop"))
	b.sees("#claim", "Confirmed")
	b.sees(".state", "told to stop")
	if brief, _ := os.ReadFile(filepath.Join(s.home, "brief")); !strings.Contains(string(brief), "try HARDER") {
		t.Errorf("the hint is not in %s", brief)
	}
	b.do(chromedp.EmulateViewport(360, 700))
	b.until(`document.documentElement.scrollWidth <= 360`)

	// The first run stays open beside a second.
	s.allow(2)
	s.run("run", "--yes", "--iterations", "2")
	b.do(click(`[data-open="runs"]`), click(`dialog a[href^="#compare/"]`))
	b.sees("dialog .sides", "10 → 12")
	b.sees("dialog .sides", "10 → 11")
}

func TestTheFileNeedsNoServer(t *testing.T) {
	s := newSite(t, map[string]string{
		"prompt.md": "weak\n", "hostile": hostile, "evals/<one>.md": "---\ncriteria: [{id: a, text: Names the risk}]\n---\nTask",
		"autoresearch.yaml": "{goal: g, skills: prompt.md, cases: evals, agent: {command: sh roles.sh hostile}, limits: {iterations: 1}}",
		"roles.sh": `case $AUTORESEARCH_ROLE in
producer) head -n 1; cat hostile;;
judge) grep -q GOOD && n=1 || n=0; echo "{\"scores\": [{\"id\": \"a\", \"score\": $n, \"rationale\": \"<b>because</b>\"}]}";;
*) echo GOOD > prompt.md;; esac`,
	})
	b, file := s.browser(), filepath.Join(s.home, "page.html")
	s.run("run", "--yes")
	s.run("report", "--html", file)
	b.do(chromedp.Navigate("file://"+file), click(".case"))
	b.sees("dialog .sides > :first-child", "weak\n"+hostile)
	b.sees("dialog .sides > :last-child", "GOOD\n"+hostile)
	b.sees("dialog .mark", "<b>because</b>")
	b.do(click("#close"), click("#line-1"))
	b.sees("dialog .diff .add", "GOOD")
	b.unharmed()
}

func TestTheDashboardRefusesStrangers(t *testing.T) {
	s := codeSite(t)
	s.allow(1)
	s.run("run", "--yes", "--iterations", "1")
	// A run's folder may have come with a repository, and lead elsewhere.
	logs, _ := filepath.Glob(filepath.Join(s.dir, ".autoresearch/runs/*/logs/1.1-agent.log"))
	s.write("private", "PRIVATE")
	s.check(os.Remove(logs[0]))
	s.check(os.Symlink(filepath.Join(s.dir, "private"), logs[0]))

	address, err := url.Parse(s.start("http://127.0.0.1:", "serve"))
	s.check(err)
	token := "?" + address.RawQuery
	for _, c := range []struct {
		method, path, host, origin string
		want                       int
	}{
		{"GET", "/" + token, "", "", 200},
		{"GET", "/iteration" + token + "&id=1", "localhost:9", "http://localhost:9", 200},
		{"GET", "/", "", "", 403},
		{"GET", "/iteration?id=1&token=wrong", "", "", 403},
		{"GET", "/" + token, "rebound.example", "", 403},
		{"POST", "/steer" + token, "", "http://other.example", 403},
		{"POST", "/steer" + token, "", "null", 403},
		{"GET", "/steer" + token, "", "", 405},
		{"POST", "/steer" + token, "", "", 422},
		{"GET", "/" + token + "&run=../../..", "", "", 404},
		{"GET", "/private" + token, "", "", 404},
	} {
		request, err := http.NewRequestWithContext(t.Context(), c.method, "http://"+address.Host+c.path, nil)
		s.check(err)
		if request.Host = c.host; c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response, err := http.DefaultClient.Do(request)
		s.check(err)
		body, _ := io.ReadAll(response.Body)
		if s.check(response.Body.Close()); response.StatusCode != c.want || strings.Contains(string(body), "PRIVATE") {
			t.Errorf("%+v: got %d", c, response.StatusCode)
		}
	}
}

func TestTheDashboardShowsEvidenceAndCoverage(t *testing.T) {
	s := newSite(t, map[string]string{"page.js": hostile + "\n", "agent.sh": "cat answer.json"})
	answer, err := json.Marshal(map[string]any{"scenarios": []map[string]any{
		{"dimension": "security", "title": hostile, "given": hostile, "when": "it is shown", "then": "it is text", "severity": "high", "file": "page.js", "line": 1, "quote": hostile},
		{"dimension": "scale", "title": "Invented", "given": "a", "when": "b", "then": "c", "severity": "low", "file": "page.js", "line": 1, "quote": "no such code"},
	}})
	s.check(err)
	s.write("answer.json", string(answer))
	b := s.browser()
	s.run("scenario", "showing a page", "--iterations", "1", "--agent", "{command: sh agent.sh}", "--yes")
	b.do(chromedp.EmulateViewport(360, 700), chromedp.Navigate(s.start("http://", "serve")), click("#found summary"))
	b.sees("#found details[open] pre", hostile)
	b.sees("#found details[open] dl", "The quoted code stands at page.js:1")
	b.sees("#unconfirmed", "nowhere in page.js")
	b.sees("#coverage .found", "1 look, 1 finding")
	b.until(`document.querySelectorAll("#coverage li").length == 12 && document.documentElement.scrollWidth <= 360`)
	b.unharmed()
}
