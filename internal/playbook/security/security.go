// Package security reviews the project's own code. Its agents only read: nothing is run, and no host is probed.
package security

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

const name = "security"

// Definition is `security`.
var Definition = &playbook.Definition{
	Name: name, Argument: "[FOCUS]", Short: "Review the code for flaws, each quoted and tried by a second agent",
	Example: "  autoresearch security\n  autoresearch security --diff --fail-on high --sarif security.sarif\n  autoresearch security --chain fix,security",
	Flags: []playbook.Flag{
		{Name: "diff", Usage: "review only the files that differ from the base", Switch: true,
			Offer: "review only the files that differ from the main branch"},
		{Name: "base", Usage: "for --diff, take the merge base of HEAD and this `ref` (default: the main branch)"},
		playbook.FailOn,
		{Name: "sarif", Usage: "also write the SARIF to this `file`"},
	},
	Common:  "scope agent iterations evals parallel",
	Prepare: prepare, Play: play,
}

func prepare(r *playbook.Request) (playbook.Setup, error) {
	s := playbook.Setup{
		Goal: cmp.Or(r.Flags.One("goal"), "Find the flaws that an attacker could use"), Rounds: 15, Reads: true,
		Keys: map[string]any{"parallel": len(viewpoints)}, Notes: [][2]string{{"Reads", "the code; it runs none of it, and probes no host"}},
	}
	if err := cmp.Or(playbook.VetFailOn(r.Flags), s.Output(r.Flags, "sarif")); err != nil {
		return s, err
	}
	if r.Flags.On("diff") {
		if _, err := r.Project.MergeBase(r.Flags.One("base")); err != nil {
			return s, err
		}
	} else if r.Flags.One("base") != "" && !slices.Contains(r.Chain(), "regression") {
		return s, refuse.Errorf("--base is for --diff\nhint: add that, or leave it out to review everything")
	}
	return inquiry.Prepare(r, s)
}

type review struct {
	*inquiry.Inquiry
	flags   journal.Flags
	changed map[string]bool // nil without --diff
	model   threatModel
	looked  map[look]bool // true once a look has brought nothing new
}

func play(ctx context.Context, p *playbook.Play) (o journal.Outcome, err error) {
	r := &review{flags: p.Flags, looked: map[look]bool{}}
	r.Inquiry = &inquiry.Inquiry{Stage: p.Stage, Prefix: "SEC", Checklist: checklist(), Plan: r.plan, Same: same, Edit: gravestFirst}
	if err := r.read(); err != nil {
		return o, err
	}
	var closed []journal.Finding
	earlier, err := p.Earlier(name)
	if err == nil && earlier != nil {
		closed, err = r.recheck(ctx, earlier)
	}
	if err == nil && len(r.Code.Pieces) > 0 {
		err = r.Absorb(r.modelThreats(ctx))
	}
	if err == nil {
		err = r.Run(ctx)
	}
	if err != nil {
		return o, err
	}
	return r.conclude(earlier != nil, closed)
}

// read also learns the secrets in the code, before any of it goes into a brief or a log.
func (r *review) read() error {
	if r.flags.On("diff") {
		commit, err := loop.Step(r.Stage, "base", "Find the base", func(step *journal.Step) (string, error) {
			commit, err := r.Project.MergeBase(r.flags.One("base"))
			step.Detail = r.Project.Subject(commit)
			return commit, err
		})
		if err != nil {
			return err
		}
		base, err := r.Project.At(commit, r.Start.Base)
		r.changed = map[string]bool{}
		if err = cmp.Or(err, r.Project.Compare(base, r.Start.Base, func(_, after workspace.File) error {
			r.changed[r.Project.Rel(after.Path)] = true
			return nil
		})); err != nil {
			return err
		}
	}
	about := inquiry.About(risky + " " + r.flags.One("goal"))
	err := r.Read(r.covers, func(name, part string) int {
		if contract.Globs(contract.TestGlobs).Match(name) || inquiry.Prose.Match(name) {
			return 0
		}
		return 1 + about(name, part)
	})
	if err == nil { // nothing is edited here, so they can be kept from the agent's tools too
		r.Secrets.Learn(r.Code.Secrets...)
	}
	return err
}

func (r *review) covers(file string) bool {
	return r.Contract.Scope.Match(file) && (r.changed == nil || r.changed[file])
}

func (r *review) conclude(again bool, closed []journal.Finding) (journal.Outcome, error) {
	closed = r.reopen(closed)
	flaws, others := r.Sift()
	o := journal.Outcome{Summary: "No flaw was confirmed"}
	if len(flaws) > 0 {
		o.Summary = fmt.Sprintf("%s confirmed: %s", text.Count(len(flaws), "flaw"), inquiry.BySeverity(flaws))
		o.Next = playbook.ToFix(r.Stage, "Mend them")
	}
	if again {
		o.Summary = fmt.Sprintf("%s of the first review closed. %s", text.Count(len(closed), "finding"), o.Summary)
		o.Facts = append(o.Facts, r.progress(closed)...)
	}
	if n := r.Count(journal.Unverified); n > 0 {
		o.Summary += fmt.Sprintf("; %d could not be checked", n)
	}
	if n := r.Count(journal.Rejected); n > 0 {
		o.Summary += fmt.Sprintf("; %d rejected for false evidence", n)
	}
	complete := !r.Halted() && !r.Code.Unread() && !slices.ContainsFunc(others, func(f journal.Finding) bool { return f.Status == journal.Unverified })
	if r.Code.Unread() {
		o.Summary += "; some of the code was not reached"
	}
	o.Facts = append(o.Facts, r.model.facts()...)
	if files := r.Code.Credentials(); len(files) > 0 {
		o.Facts = append(o.Facts, [2]string{"Look at", "git does not ignore these, which by their names hold credentials: " + text.List(files, 8)})
	}
	sarif, err := r.sarif(flaws, complete)
	if err != nil {
		return o, err
	}
	file, err := playbook.Deliver(r.Stage, "security.sarif", r.flags.One("sarif"), sarif)
	if err == nil {
		o.Data, err = json.Marshal(map[string]any{"sarif": file, "complete": complete, "closed": append([]journal.Finding{}, closed...)})
	}
	if err = cmp.Or(err, r.Scrub()); err != nil {
		return journal.Outcome{}, err
	}
	o.Facts, o.SaysNo = append(o.Facts, [2]string{"SARIF", file}), playbook.Fails(r.flags, flaws)
	if o, err = r.Conclude(o); r.changed != nil && len(r.Code.Pieces) == 0 && len(flaws) == 0 && err == nil {
		o.Status, o.Summary = journal.Complete, "No code differs from the base, so there is nothing to review"
	} else if r.flags.One(playbook.FailOn.Name) != "" && !complete && !o.SaysNo && o.Status != "" { // a gate that has not seen it all cannot say yes
		o.Status, o.Summary = journal.Failed, "The review is incomplete, so the gate cannot pass. "+o.Summary
	}
	return o, err
}

// progress says what has become of the first review's findings.
func (r *review) progress(closed []journal.Finding) [][2]string {
	lines := map[string][]string{}
	for _, f := range closed {
		lines["Closed"] = append(lines["Closed"], fmt.Sprintf("%s %s %s", f.ID, f.FileLine, f.Summary))
	}
	flaws, _ := r.Sift()
	for _, f := range flaws {
		label := map[bool]string{true: "Still open", false: "New"}[f.Detail(since) != ""]
		lines[label] = append(lines[label], f.ID)
	}
	return [][2]string{{"Closed", strings.Join(lines["Closed"], "\n")}, {"Still open", strings.Join(lines["Still open"], ", ")}, {"New", strings.Join(lines["New"], ", ")}}
}
