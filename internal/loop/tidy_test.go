package loop_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"autoresearch/internal/brief"
	"autoresearch/internal/evidence"
	"autoresearch/internal/journal"
	"autoresearch/internal/report"
	"autoresearch/internal/screen"
	"autoresearch/internal/search"
)

// A follower is a state, with all that a run derives from it as it goes.
type follower struct {
	report.Run
	ledger *evidence.Ledger
}

func (f fixture) follow(start journal.Event) follower {
	s := &journal.State{Dir: f.dir}
	f.check(s.Apply(start))
	run, err := report.Describe(s, true, func(args string) string { return args })
	f.check(err)
	return follower{run, &evidence.Ledger{State: s, Contract: run.Contract}}
}

func (r follower) parents() (ns []int) {
	for _, it := range search.Parents(r.ledger) {
		ns = append(ns, it.N)
	}
	return ns
}

func (r follower) says(f fixture) []any {
	patch := func(_, to journal.Version) (string, error) { return to.Files, nil }
	next, err := (&brief.Writer{Contract: r.Contract, State: r.State, Project: f.dir, Secrets: screen.NewRedactor(nil), Patch: patch}).Next()
	f.check(err)
	sigma, _ := r.ledger.Record(journal.Verify, 0).Spread(r.ledger.Rule(), r.Best().Version().Files)
	return []any{next.Text, r.Markdown(), r.Handoff(), sigma, len(r.SinceError()) > 0}
}

// iterationOf is a long run's nth: a candidate and its incumbent are measured, and every fortieth is kept.
func iterationOf(s *journal.State, n int, parents []int, rng *rand.Rand) []journal.Event {
	id, level := fmt.Sprintf("%040d", n), *s.Best().Verdict.Value
	v := &journal.Verdict{Status: journal.Discard, Reason: journal.Noise, Value: new(level - rng.Float64())}
	if n%40 == 0 {
		v = &journal.Verdict{Status: journal.Keep, Reason: journal.Better, Value: new(level + 5), Commit: id}
	}
	return []journal.Event{
		{N: n, Begin: &journal.Begin{Parents: parents}},
		{N: n, Call: &journal.Call{ID: n, Role: journal.Researcher}},
		{Bill: &journal.Bill{Call: n, Charge: journal.Charge{USD: rng.Float64()}}},
		{N: n, Attempt: 1, Proposal: &journal.Proposal{Hypothesis: fmt.Sprint("idea ", n), Notes: []string{fmt.Sprint("note ", n)}, Candidate: journal.Candidate{Version: journal.Version{Commit: id, Files: id}}}},
		{N: n, Attempt: 1, Sample: &journal.Sample{For: journal.ForCandidate, Set: journal.Verify, Files: id, Seed: n, Value: v.Value}},
		{N: n, Attempt: 1, Sample: &journal.Sample{For: journal.ForIncumbent, Set: journal.Verify, Files: s.Best().Version().Files, Seed: n, Value: new(level + rng.NormFloat64())}},
		{N: n, Attempt: 1, Verdict: v},
	}
}

func TestForgettingChangesNothingThatARunSays(t *testing.T) {
	const iterations = 1000
	f, rng := fixture{T: t, dir: t.TempDir()}, rand.New(rand.NewPCG(1, 1))
	terms := journal.Terms{Contract: "{goal: g, metric: {direction: max}, verify: v, scope: s, search: wide, limits: {iterations: unlimited}}"}
	start := journal.Event{Format: journal.Format, Start: &journal.Start{Run: "20260101-000000", Terms: terms}}
	whole, slim := f.follow(start), f.follow(start)
	var lines bytes.Buffer
	f.check(json.NewEncoder(&lines).Encode(start))
	record := func(events ...journal.Event) {
		for _, e := range events {
			f.check(json.NewEncoder(&lines).Encode(e))
			f.check(whole.Apply(e))
			f.check(slim.Apply(e))
		}
	}
	record(journal.Event{Verdict: &journal.Verdict{Status: journal.Baseline, Value: new(100.0)}})
	for n := 1; n <= iterations; n++ {
		parents := whole.parents()
		if got := slim.parents(); !slices.Equal(got, parents) {
			t.Fatalf("iteration %d builds on %v, and not on %v", n, got, parents)
		}
		if record(iterationOf(whole.State, n, parents, rng)...); n%125 != 0 {
			continue
		}
		slim.ledger.Follow()
		slim.Forget()
		if got, want := slim.says(f), whole.says(f); !reflect.DeepEqual(got, want) {
			t.Fatalf("after iteration %d it says\n%v\nand not\n%v", n, got, want)
		}
	}
	held := slices.DeleteFunc(slices.Clone(slim.Iterations), func(it *journal.Iteration) bool { return it == nil })
	if most := max(len(held), len(slim.Samples), len(slim.Notes)); most > 400 {
		t.Errorf("it still holds %d iterations, samples or notes", most)
	}

	f.check(os.WriteFile(filepath.Join(f.dir, "journal.jsonl"), lines.Bytes(), 0o666))
	f.check(slim.WriteFiles())
	tsv, err := os.ReadFile(filepath.Join(f.dir, "results.tsv"))
	if f.check(err); bytes.Count(tsv, []byte("\tidea ")) != iterations {
		t.Errorf("results.tsv lacks what was forgotten:\n%.500s", tsv)
	}
}
