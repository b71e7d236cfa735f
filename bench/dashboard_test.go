package bench

import (
	"bufio"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"autoresearch/bench/rig"
)

// BenchmarkDashboard opens a run's page in a browser, and fails if 5,000 iterations take three times as long as 50.
// It also reports how long the server takes to start, which reads the whole journal.
func BenchmarkDashboard(b *testing.B) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		b.Skip("needs chromium")
	}
	program, short := rig.Program(b), time.Duration(0)
	browser, release := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.NoSandbox)...)
	defer release()
	browser, quit := chromedp.NewContext(browser)
	defer quit()
	rig.Check(b, chromedp.Do(browser, chromedp.Navigate("about:blank")))
	for _, iterations := range []int{50, 5000} {
		b.Run(fmt.Sprint(iterations), func(b *testing.B) {
			project := filepath.Join(writeJournal(b, iterations), "../../..")
			cmd, began := exec.CommandContext(b.Context(), program, "serve", "-C", project), time.Now()
			out, err := cmd.StdoutPipe()
			rig.Check(b, err)
			rig.Check(b, cmd.Start())
			b.Cleanup(func() { _ = cmd.Wait() })
			address, err := bufio.NewReader(out).ReadString('\n')
			rig.Check(b, err)
			started := time.Since(began)
			for b.Loop() {
				rig.Check(b, chromedp.Do(browser, chromedp.Navigate(strings.TrimSpace(address)), chromedp.WaitVisible(chromedp.CSS(fmt.Sprint("#line-", iterations)))))
			}
			b.ReportMetric(float64(started.Milliseconds()), "start-ms")
			if took := b.Elapsed() / time.Duration(b.N); short > 0 && took > 3*short {
				b.Errorf("%s against %s", took, short)
			} else if iterations == 50 {
				short = took
			}
		})
	}
}
