//go:build linux

package hard

import (
	"bufio"
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"autoresearch/bench/rig"
)

var (
	iterations = flag.Int("iterations", 10000, "of BenchmarkLongRun")
	files      = flag.Int("files", 100000, "of BenchmarkLargeRepository")
)

// A reading is what a run has used so far.
type reading struct {
	own, all         time.Duration // processor time: the program's, and with its helpers; Linux does not add what runs in a sandbox
	ownMB, helpersMB float64       // resident now; the helpers are git's processes and the guardian
}

// climb is a project of so many files. Every twentieth change gains, and the metric has noise.
func climb(files, iterations int) map[string]string {
	all := map[string]string{
		"src/level": "0 0\n",
		"agent.sh":  `n=$AUTORESEARCH_ITERATION; read level _ < src/level; echo "$((level + (n % 20 ? -(n % 2) * 9 : 9))) $n" > src/level; echo "Take step $n, which may raise the level"`,
		"verify.sh": `read level n < src/level; echo METRIC level=$((1000 + level + (AUTORESEARCH_SEED / 7 + n * n) % 3))`,
		"autoresearch.yaml": fmt.Sprintf("{goal: g, metric: {name: level, direction: max}, scope: src, verify: sh verify.sh, agent: {command: sh agent.sh}, limits: {iterations: %d, stall: never}}",
			iterations),
	}
	for n := len(all); n < files; n++ {
		all[fmt.Sprintf("lib/%d/%d/%d.txt", n/2500, n/50%50, n)] = strings.Repeat(fmt.Sprintln("a line of file", n), 50)
	}
	return all
}

var verdictLine = regexp.MustCompile(`^ *[\d/]+ +(keep|discard)`)

// follow runs the project to its end, and takes a reading after each iteration that is a multiple of every.
func (p *project) follow(every int) (readings []reading, peakMB float64) {
	cmd := p.command(p.program, "run", "--yes")
	progress, err := cmd.StderrPipe()
	rig.Check(p, err)
	rig.Check(p, cmd.Start())
	done, last := 0, ""
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		if last = lines.Text(); !verdictLine.MatchString(last) {
			continue
		}
		if done++; done%every == 0 {
			readings = append(readings, p.read(cmd.Process.Pid))
		}
	}
	if err := cmd.Wait(); err != nil {
		p.Fatalf("%v: %s", err, last)
	}
	return readings, rig.PeakMB(cmd)
}

func (p *project) read(pid int) (r reading) {
	for _, one := range p.processes() {
		if r.all += one.own + one.reaped; one.pid == pid {
			r.own, r.ownMB = one.own, one.residentMB
		} else if one.parent == pid {
			r.helpersMB += one.residentMB
		}
	}
	return r
}

// each is the milliseconds of processor time that an iteration took between two readings.
func each(from, to reading, iterations int) (own, all float64) {
	return (to.own - from.own).Seconds() * 1000 / float64(iterations), (to.all - from.all).Seconds() * 1000 / float64(iterations)
}

// endure runs a project, logs what it used in each tenth of the run and what it left on disk, and applies the result.
func endure(b *testing.B, files, iterations int) (readings []reading, peakMB float64) {
	p, every := newProject(b, climb(files, iterations)), iterations/10
	p.git("gc", "-q")
	gitBefore, checkout := p.diskMB(".git"), p.diskMB(".")
	readings, peakMB = p.follow(every)
	var log strings.Builder
	fmt.Fprintf(&log, "%.1f s of processor time to iteration %d; then, by iteration:\n", readings[0].all.Seconds(), every)
	for i, r := range readings[1:] {
		own, all := each(readings[i], r, every)
		fmt.Fprintf(&log, "%6d: %4.0f ms each, %4.0f ms with git; %3.0f MB, and %3.0f MB in helpers\n", (i+2)*every, own, all, r.ownMB, r.helpersMB)
	}
	fmt.Print(&log) // Log would cut it short
	b.ReportMetric(peakMB, "peak-MB")
	b.ReportMetric(checkout-gitBefore, "checkout-MB")
	b.ReportMetric(p.diskMB(".autoresearch"), "run-MB")
	b.ReportMetric(p.diskMB(".git")-gitBefore, "git-MB")
	b.ReportMetric(p.diskMB(p.home), "copies-MB")
	refs := len(strings.Fields(p.git("for-each-ref", "--format=%(refname)", "refs/autoresearch")))
	if b.ReportMetric(float64(refs), "refs"); refs > 610 {
		b.Errorf("the run has left %d refs", refs)
	}
	p.git("fsck", "--connectivity-only")
	for _, args := range [][]string{{"status"}, {"report"}, {"show", "1"}, {"analyze"}, {"apply"}, {"clean"}} {
		run := p.start(args...)
		<-run.ended
		rig.Check(b, run.err)
		b.ReportMetric((run.cmd.ProcessState.UserTime() + run.cmd.ProcessState.SystemTime()).Seconds(), args[0]+"-s")
	}
	if s := p.status(); len(s.Iterations) != iterations || !s.Claim.Confirmed || p.git("diff", s.Branch) != "" {
		b.Errorf("%d iterations came to %+v", len(s.Iterations), s.Claim)
	}
	return readings, peakMB
}

// BenchmarkLongRun fails if the last iterations cost half as much again as the early ones, or hold a fifth more memory, or past 120 MB.
func BenchmarkLongRun(b *testing.B) {
	for b.Loop() {
		r, peakMB := endure(b, 200, *iterations)
		if early, late := r[3].all-r[0].all, r[9].all-r[6].all; late > early*3/2 || peakMB > 120 {
			b.Errorf("early iterations took %s and late ones %s, in %.0f MB", early, late, peakMB)
		}
		if early, late := max(r[0].ownMB, r[1].ownMB, r[2].ownMB), min(r[8].ownMB, r[9].ownMB); late > 1.2*early {
			b.Errorf("early iterations held %.0f MB and late ones %.0f MB", early, late)
		}
	}
}

// BenchmarkLargeRepository fails if memory grows by half in the course of the run.
func BenchmarkLargeRepository(b *testing.B) {
	for b.Loop() {
		if r, _ := endure(b, *files, 40); r[9].ownMB > 1.5*max(r[0].ownMB, r[1].ownMB, r[2].ownMB) {
			b.Errorf("%.0f MB at the end", r[9].ownMB)
		}
	}
}
