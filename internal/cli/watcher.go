package cli

import (
	"autoresearch/internal/journal"
	"autoresearch/internal/report"
)

// A watcher keeps the terminal and the run's derived files abreast of the loop.
type watcher struct {
	*report.Heartbeat
	run    report.Run
	files  report.Files
	silent bool // the command prints the iteration itself

	evals      checkpoints
	checkpoint func(*journal.State)
}

func (w *watcher) Recorded(s *journal.State, e journal.Event) {
	w.run.State = s
	if err := w.files.Update(w.run, e); err != nil {
		w.Warn("write the results: " + err.Error())
	}
	if w.silent {
		e = journal.Event{}
	}
	w.Show(w.run, e)
	if w.evals.due(w.run, e) {
		w.Aside(func() { w.checkpoint(s) })
	}
}

// A checkWatcher shows that the check is at work, and gathers its warnings.
type checkWatcher struct {
	*report.Heartbeat
	run    report.Run
	result *checkResult
	quiet  bool
}

func (w *checkWatcher) Recorded(s *journal.State, e journal.Event) {
	if w.run.State = s; e.Verdict == nil && !w.quiet {
		w.Show(w.run, e)
	}
}

func (w *checkWatcher) Warn(message string) {
	w.Heartbeat.Warn(message)
	w.result.Warnings = append(w.result.Warnings, message)
}
