package report

import (
	"path/filepath"
	"sync"
	"time"

	"github.com/google/renameio/v2"

	"autoresearch/internal/evidence"
	"autoresearch/internal/journal"
	"autoresearch/internal/report/chart"
	"autoresearch/internal/text"
)

const pictureFile = "progress.png"

// A Plotter follows a run's points, at a cost that does not grow with it. The zero value is ready to use.
type Plotter struct {
	points []chart.Point
	ledger evidence.Ledger
}

// Data is the chart of the run so far. Later calls leave it as it is.
func (p *Plotter) Data(r Run) (d chart.Data) {
	if target := r.Contract.Metric.Target; target != nil {
		d.Target = &target.Value
	}
	if r.Baseline.Verdict == nil {
		return d
	}
	for n := len(p.points); n <= r.Ended(); n++ {
		it := r.Decided(n)
		p.points = append(p.points, chart.Point{N: n, Ahead: it.N - n, Value: it.Verdict.Value, Kept: n == 0 || it.Verdict.Status == journal.Keep})
	}
	d.Points, p.ledger.State, p.ledger.Contract = p.points[:len(p.points):len(p.points)], r.State, r.Contract
	if best := r.Best().Judged; r.Start.Suite != nil {
		score := p.ledger.Scores().Summarize(evidence.Pairs(r.Start.Suite, journal.Verify, "", best.Editions, best.Editions)).Score
		d.Noise = max(score.High-score.Value, score.Value-score.Low)
	} else {
		d.Noise = 2 * p.ledger.Noise(best)
	}
	return d
}

// A picture is all that it takes to draw progress.png, apart from the state, which the loop goes on changing.
type picture struct {
	data               chart.Data
	dir, title, metric string
}

func (r Run) picture(p *Plotter) *picture {
	return &picture{p.Data(r), r.Dir, text.Clip(r.Contract.Goal, 90), text.Head(r.metric(), 40)}
}

func (p *picture) write() error {
	png, err := p.data.PNG(p.title, p.metric)
	if err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(p.dir, pictureFile), png, 0o666)
}

// A painter draws the latest picture beside the run, and no more often than every few seconds.
type painter struct {
	mu      sync.Mutex
	waiting *picture

	drawing sync.Mutex
}

func (p *painter) later(next *picture) {
	const delay = 3 * time.Second
	if p.swap(next) == nil {
		time.AfterFunc(delay, func() {
			p.drawing.Lock()
			defer p.drawing.Unlock()
			if latest := p.swap(nil); latest != nil {
				_ = latest.write() // the last one, which is drawn at once, reports any trouble
			}
		})
	}
}

func (p *painter) swap(next *picture) (was *picture) {
	p.mu.Lock()
	defer p.mu.Unlock()
	was, p.waiting = p.waiting, next
	return was
}

// now draws in place of whatever is waiting.
func (p *painter) now(next *picture) error {
	p.drawing.Lock()
	defer p.drawing.Unlock()
	p.swap(nil)
	return next.write()
}
