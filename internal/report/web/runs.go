package web

import (
	"cmp"
	"net/http"
	"slices"

	"autoresearch/internal/journal"
	"autoresearch/internal/report"
	"autoresearch/internal/text"
)

// A summary is a run in a list, or in a column beside another.
type summary struct {
	report.Glance
	ID, Agent string
	Open      bool
}

func (r *run) summary() summary {
	return summary{Glance: r.Glance(), ID: r.Start.Run, Agent: text.Clip(cmp.Or(r.Contract.Agent.Label(), r.Contract.Agent.String()), 80)}
}

func (s *Server) listRuns(_ *http.Request, from source, _ string) ([]byte, error) {
	const most = 30
	if s.log != nil {
		return nil, errNotFound
	}
	ids, err := journal.Runs(s.project.Dir)
	if err != nil {
		return nil, err
	}
	var list []summary
	for _, id := range slices.Backward(ids[max(0, len(ids)-most):]) {
		row := summary{ID: id}
		if other, _, err := s.source(id); err != nil {
			row.Stage, row.Result = "damaged", text.Line(err.Error())
		} else {
			row = s.runs[id].summary()
			row.Open = other == from
		}
		list = append(list, row)
	}
	return render("runs", list)
}

// A comparison is two runs side by side.
type comparison struct {
	Runs  [2]summary
	Chart *overview // nil unless they have the same metric
}

func (s *Server) compare(r *http.Request, from source, _ string) ([]byte, error) {
	with, _, err := s.source(r.URL.Query().Get("id"))
	ours, _ := from.(*run)
	theirs, _ := with.(*run)
	if ours == nil || theirs == nil {
		return nil, cmp.Or(err, errNotFound)
	}
	c := comparison{Runs: [2]summary{ours.summary(), theirs.summary()}}
	if ours.Start.Metric == theirs.Start.Metric && !ours.Terms.HasSteps() && !theirs.Terms.HasSteps() {
		c.Chart = &overview{Data: ours.plotter.Data(ours.Run)}
		c.Chart.Data.Other, c.Chart.Data.Target = theirs.plotter.Data(theirs.Run).Points, nil
	}
	return render("compare", c)
}
