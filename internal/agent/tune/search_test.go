package tune

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"autoresearch/internal/agent"
)

// A problem is some marked lines and a loss whose minimum is zero.
type problem struct {
	name, source string
	loss         func(p point) float64
}

var mixed = problem{
	"mixed",
	"x = 90 # tune: 0..100\n" + ranges("0..10", 1.5, 8.5) + "rate = 0.5 # tune: 1e-4..1 log\nmode = a # tune: a|b\n",
	func(p point) float64 {
		return sq((p[0]-31)/10) + sq(p[1]-7) + sq(p[2]-2) + sq(math.Log10(p[3]/0.01)) + 0.05*(1-p[4])
	},
}

var problems = []problem{
	mixed,
	{"good-start", ranges("0..10", 4, 6, 3, 7, 5, 2), func(p point) float64 {
		return sq(p[0]-5) + 3*sq(p[1]-5.5) + 0.3*sq(p[2]-1.5) + sq(p[3]-8) + 0.01*sq(p[4]-9) + 0.01*sq(p[5]-2)
	}},
	{"rosenbrock", ranges("-2..2", -1, 1, 0), func(p point) float64 {
		return 100*sq(p[1]-sq(p[0])) + sq(1-p[0]) + 100*sq(p[2]-sq(p[1])) + sq(1-p[1])
	}},
	{"rastrigin", ranges("-4..6", 3.3, -2.4, 4.1), func(p point) (sum float64) {
		for _, x := range p {
			sum += 10 + sq(x) - 10*math.Cos(2*math.Pi*x)
		}
		return sum
	}},
	// The best n depends on a, and the best x on b.
	{"choices", "a = p # tune: p|q|r|s\nb = p # tune: p|q|r\nn = 8 # tune: 1..256 log\n" + ranges("0..1", 0.3), func(p point) float64 {
		a, b := int(p[0]), int(p[1])
		return []float64{1, 2, 0, 1.5}[a] + sq(math.Log2(p[2])-[]float64{3, 4, 6, 2}[a])/4 +
			[]float64{0.5, 0, 1}[b] + 4*sq(p[3]-[]float64{0.3, 0.7, 0.5}[b])
	}},
	// It starts in the shallower one.
	{"two-wells", ranges("0..1", 0.2, 0.25), func(p point) float64 {
		return 1 - max(0.6*math.Exp(-(sq(p[0]-0.2)+sq(p[1]-0.2))/0.05), math.Exp(-(sq(p[0]-0.8)+sq(p[1]-0.7))/0.04))
	}},
}

func sq(x float64) float64 { return x * x }

func ranges(spec string, values ...float64) (source string) {
	for i, v := range values {
		source += fmt.Sprintf("x%d = %.2f # tune: %s\n", i, v, spec)
	}
	return source
}

func (q problem) ofSource(t testing.TB) func(string) float64 {
	return func(source string) float64 { return q.loss(spaceOf(t, source).current()) }
}

// A strategy returns the lowest loss that it finds in n trials.
type strategy func(q problem, s space, seed uint64, n int) float64

// search does what a run of Do would, without the files. Each trial's loss is known only once it has had so many others in flight beside it.
func search(beside int) strategy {
	return func(q problem, s space, seed uint64, n int) float64 {
		s = slices.Clone(s)
		task := agent.Task{Loss: q.loss(s.current())}
		var points []point
		for i := range n {
			past := recall(s, task)
			p, _ := s.propose(past, rand.New(rand.NewPCG(seed, uint64(i+1))))
			answer, _ := past.answer(s, p)
			points, task.Trials = append(points, p), append(task.Trials, agent.Trial{Answer: answer, Pending: true})
			if i < beside {
				continue
			}
			ended := &task.Trials[i-beside]
			if ended.Loss, ended.Pending = q.loss(points[i-beside]), false; ended.Loss < task.Loss {
				task.Loss = ended.Loss
				for j, m := range s {
					s[j].text = m.domain.format(points[i-beside][j])
				}
			}
		}
		return task.Loss
	}
}

func guess(q problem, s space, seed uint64, n int) float64 {
	best, rng := q.loss(s.current()), rand.New(rand.NewPCG(seed, 0))
	for range n {
		best = min(best, q.loss(s.random(rng)))
	}
	return best
}

// losses gives the outcome for each seed, lowest first.
func (q problem) losses(t testing.TB, run strategy, seeds, n int) []float64 {
	s, losses := spaceOf(t, q.source), make([]float64, seeds)
	for seed := range losses {
		losses[seed] = run(q, s, uint64(seed), n)
	}
	slices.Sort(losses)
	return losses
}

func median(sorted []float64) float64 { return sorted[len(sorted)/2] }

func TestSearchBeatsGuessing(t *testing.T) {
	for _, q := range problems {
		n := 25
		if q.name == "choices" {
			n = 50 // half of all short runs stay with the choice that they began with
		}
		got, chance := median(q.losses(t, search(0), 9, n)), median(q.losses(t, guess, 301, n))
		if got >= chance {
			t.Errorf("%s: median loss after %d trials = %.3g, and by guessing %.3g", q.name, n, got, chance)
		}
	}
}

func TestTrialsInFlightDoNotMislead(t *testing.T) {
	if got := median(mixed.losses(t, search(7), 9, 47)); got > 0.2 {
		t.Errorf("median loss after 40 trials, eight at a time = %.3g", got)
	}
}

func TestALongRunFindsTheOptimum(t *testing.T) {
	r := newRun(t, mixed.source, mixed.ofSource(t)(mixed.source))
	r.steps(60, mixed.ofSource(t))
	if r.task.Loss > 0.05 {
		t.Errorf("loss after 60 trials = %.3g at:\n%s", r.task.Loss, r.best)
	}
}

func TestAnyLossesGiveAProposal(t *testing.T) {
	for _, losses := range [][]float64{{7}, {0, 5e-324}, {math.MaxFloat64, -math.MaxFloat64, 1}, {math.NaN()}, {math.NaN(), math.NaN(), 1}} {
		r, n := newRun(t, mixed.source, losses[0]), 0
		sources := r.steps(10, func(string) float64 { n++; return losses[n%len(losses)] })
		if slices.Sort(sources); len(slices.Compact(sources)) != 10 {
			t.Errorf("with the losses %v, a point was proposed twice", losses)
		}
	}
}
