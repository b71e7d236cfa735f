package tune

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	fitSteps   = 8    // evaluations of the likelihood, each cubic in the number of trials
	leastNoise = 1e-6 // as a share of the signal, which keeps the covariance invertible
	usualReach = 0.2  // for one mark; it grows with the diagonal of the space
	evenUpTo   = 0.8  // the share of the trials, from the best, whose losses keep their proportions; the rest are squeezed
)

// A model is a Gaussian process: a smooth surface through the trials, with its doubt between them. It learns how
// far along each mark a trial's loss carries, and how much of a loss is noise.
type model struct {
	space     space
	places    [][]float64 // of the trials
	heights   *mat.VecDense
	perLoss   float64 // the height of one unit of loss, near the best
	unordered []bool  // by mark

	settings      []float64 // logarithms: of each mark's reach, of the signal and of the noise
	steepness     []float64 // along each mark: one over the square of its reach
	signal, noise float64   // variances
	factor        mat.Cholesky
	weights       mat.VecDense
}

// fit needs the observations in order, the best first, and that one to be no failure.
// Far from any of them it expects the loss at the quantile far.
func fit(s space, ranked []observation, far float64) *model {
	h, perLoss := heights(ranked, far)
	m := &model{space: s, heights: mat.NewVecDense(len(h), h), perLoss: perLoss, steepness: make([]float64, len(s))}
	for _, o := range ranked {
		m.places = append(m.places, s.units(o.point))
	}
	for _, mark := range s {
		m.unordered = append(m.unordered, !mark.domain.ordered())
	}
	priors := slices.Repeat([]distuv.Normal{{Mu: math.Log(usualReach * math.Sqrt(float64(len(s)))), Sigma: 0.7}}, len(s))
	priors = append(priors, distuv.Normal{Sigma: 1}, distuv.Normal{Mu: -4, Sigma: 3})
	settings := make([]float64, len(priors))
	for i, prior := range priors {
		settings[i] = prior.Mu
	}
	likeliest, _ := optimize.Minimize(optimize.Problem{ // running out of steps is an error, and leaves the best so far
		Func: func(settings []float64) float64 {
			misfit := m.set(settings)
			for i, prior := range priors {
				misfit -= prior.LogProb(settings[i])
			}
			return misfit
		},
		Grad: func(slope, settings []float64) {
			m.slope(slope)
			for i, prior := range priors {
				slope[i] -= prior.ScoreInput(settings[i])
			}
		},
	}, settings, &optimize.Settings{FuncEvaluations: fitSteps}, &optimize.LBFGS{})
	if likeliest == nil || math.IsInf(m.set(likeliest.X), 1) {
		m.set(settings)
	}
	return m
}

// heights rescales losses so that a few terrible trials do not flatten the rest. A failure counts as the worst.
func heights(ranked []observation, far float64) (h []float64, perLoss float64) {
	sound := slices.IndexFunc(ranked, func(o observation) bool { return math.IsInf(o.loss, 1) })
	if sound < 0 {
		sound = len(ranked)
	}
	best := ranked[0].loss
	scale := cmp.Or(ranked[int(evenUpTo*float64(sound))].loss/2-best/2, ranked[sound-1].loss/2-best/2, 1) // halves cannot overflow
	h = make([]float64, len(ranked))
	for i, o := range ranked {
		if h[i] = math.Log1p(min((o.loss/2-best/2)/scale, 1e6)); i >= sound {
			h[i] = max(h[sound-1], 1)
		}
	}
	floats.AddConst(-h[int(far*float64(len(h)-1))], h)
	deviation := cmp.Or(stat.PopStdDev(h, nil), 1)
	floats.Scale(1/deviation, h)
	return h, 0.5 / scale / deviation
}

// gap is the square of the distance between two places along one mark. Any two choices are as far apart as the ends of a range.
func (m *model) gap(a, b []float64, i int) float64 {
	if a[i] != b[i] && m.unordered[i] {
		return 1
	}
	return (a[i] - b[i]) * (a[i] - b[i])
}

// covariance is Matérn's with ν = 5/2. fall is its slope against the logarithm of a reach, for each unit of steepness times gap.
func (m *model) covariance(a, b []float64) (value, fall float64) {
	var squared float64
	for i, steepness := range m.steepness {
		squared += steepness * m.gap(a, b, i)
	}
	r := math.Sqrt(5 * squared)
	decay := m.signal * math.Exp(-r)
	return (1 + r + r*r/3) * decay, 5.0 / 3 * (1 + r) * decay
}

// set takes up some settings, and returns how unlikely they make the trials: the negative logarithm, less a constant.
func (m *model) set(settings []float64) float64 {
	n, marks := len(m.places), len(m.steepness)
	m.settings = settings
	m.weights.Reset()
	m.factor.Reset()
	for i := range marks {
		m.steepness[i] = math.Exp(-2 * settings[i])
	}
	m.signal, m.noise = math.Exp(settings[marks]), math.Exp(settings[marks+1])
	covariances := mat.NewSymDense(n, nil)
	for j, a := range m.places {
		for k, b := range m.places[:j] {
			value, _ := m.covariance(a, b)
			covariances.SetSym(j, k, value)
		}
		covariances.SetSym(j, j, m.signal*(1+leastNoise)+m.noise)
	}
	if !m.factor.Factorize(covariances) || m.factor.SolveVecTo(&m.weights, m.heights) != nil {
		return math.Inf(1)
	}
	return (mat.Dot(m.heights, &m.weights) + m.factor.LogDet()) / 2
}

// slope is the gradient of the latest call of set.
func (m *model) slope(slope []float64) {
	clear(slope)
	var inverse mat.SymDense
	if m.factor.IsEmpty() || m.factor.InverseTo(&inverse) != nil {
		return
	}
	marks := len(m.steepness)
	for j, a := range m.places {
		pull := func(k int) float64 { return inverse.At(j, k) - m.weights.AtVec(j)*m.weights.AtVec(k) }
		for k, b := range m.places[:j] {
			value, fall := m.covariance(a, b)
			slope[marks] += pull(k) * value
			fall *= pull(k)
			for i, steepness := range m.steepness {
				slope[i] += fall * steepness * m.gap(a, b, i)
			}
		}
		slope[marks] += pull(j) * m.signal / 2
		slope[marks+1] += pull(j) * m.noise / 2
	}
}

// smoothed is the height of the surface at a trial, which is that trial's less its luck.
func (m *model) smoothed(trial int) float64 {
	return m.heights.AtVec(trial) - m.noise*m.weights.AtVec(trial)
}

// at returns the height of the surface at p, and its covariance there with each trial.
func (m *model) at(p point) (height float64, near []float64) {
	place, near := m.space.units(p), make([]float64, len(m.places))
	for j, other := range m.places {
		near[j], _ = m.covariance(place, other)
	}
	return floats.Dot(near, m.weights.RawVector().Data), near
}

// expect takes it that trials in flight will turn out as the surface says, and returns the lowest of them. That leaves
// the surface as it is, but with no doubt to draw another trial there.
func (m *model) expect(pending []point) (lowest float64) {
	all, places, lowest := m.heights.RawVector().Data, m.places, math.Inf(1)
	for _, p := range pending {
		height, _ := m.at(p)
		all, places, lowest = append(all, height), append(places, m.space.units(p)), min(lowest, height)
	}
	if len(pending) > 0 {
		m.places, m.heights = places, mat.NewVecDense(len(all), all)
		m.set(m.settings)
	}
	return lowest
}

// promise is the expected depth of the surface below a bar, at p.
func (m *model) promise(p point, bar float64) float64 {
	height, near := m.at(p)
	depth := bar - height
	blas64.Trsv(blas.Trans, m.factor.RawU().(*mat.TriDense).RawTriangular(), blas64.Vector{N: len(near), Inc: 1, Data: near})
	doubt := math.Sqrt(max(m.signal-floats.Dot(near, near), leastNoise*leastNoise))
	return depth*distuv.UnitNormal.CDF(depth/doubt) + doubt*distuv.UnitNormal.Prob(depth/doubt)
}
