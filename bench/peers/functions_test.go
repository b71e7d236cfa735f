package peers

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A function is a standard test of optimizers, on its usual range in each dimension.
type function struct {
	name       string
	dimensions int
	low, high  float64
	least      float64
	best       float64 // about where each coordinate of the least point lies
	at         func(x []float64) float64
}

// fixed stands for best in a function that cannot be moved, as it may go lower outside its range.
var fixed = math.NaN()

func sq(x float64) float64 { return x * x }

func sum(x []float64, term func(i int, v float64) float64) (total float64) {
	for i, v := range x {
		total += term(i, v)
	}
	return total
}

var functions = []function{
	{"Branin", 2, 0, 15, 0.397887, fixed, func(x []float64) float64 {
		a := x[0] - 5
		return sq(x[1]-5.1/(4*sq(math.Pi))*sq(a)+5/math.Pi*a-6) + 10*(1-1/(8*math.Pi))*math.Cos(a) + 10
	}},
	{"Six-hump camel", 2, -3, 3, -1.031629, 0, func(x []float64) float64 {
		return (4-2.1*sq(x[0])+sq(sq(x[0]))/3)*sq(x[0]) + x[0]*x[1] + (4*sq(x[1])-4)*sq(x[1])
	}},
	{"Schwefel", 3, -500, 500, -3 * 418.9829, fixed, func(x []float64) float64 {
		return sum(x, func(_ int, v float64) float64 { return -v * math.Sin(math.Sqrt(math.Abs(v))) })
	}},
	{"Rosenbrock", 4, -2.048, 2.048, 0, 1, func(x []float64) float64 {
		return sum(x[1:], func(i int, v float64) float64 { return 100*sq(v-sq(x[i])) + sq(1-x[i]) })
	}},
	{"Styblinski–Tang", 4, -5, 5, -4 * 39.16617, -2.9, func(x []float64) float64 {
		return sum(x, func(_ int, v float64) float64 { return (sq(sq(v)) - 16*sq(v) + 5*v) / 2 })
	}},
	{"Ackley", 5, -32.768, 32.768, 0, 0, func(x []float64) float64 {
		n := float64(len(x))
		radius := math.Sqrt(sum(x, func(_ int, v float64) float64 { return sq(v) }) / n)
		ripple := sum(x, func(_ int, v float64) float64 { return math.Cos(2 * math.Pi * v) })
		return 20 + math.E - 20*math.Exp(-0.2*radius) - math.Exp(ripple/n)
	}},
	{"Rastrigin", 5, -5.12, 5.12, 0, 0, func(x []float64) float64 {
		return sum(x, func(_ int, v float64) float64 { return 10 + sq(v) - 10*math.Cos(2*math.Pi*v) })
	}},
	{"Michalewicz", 5, 0, math.Pi, -4.687659, fixed, func(x []float64) float64 {
		return sum(x, func(i int, v float64) float64 {
			return -math.Sin(v) * math.Pow(math.Sin(float64(i+1)*sq(v)/math.Pi), 20)
		})
	}},
	{"Hartmann", 6, 0, 1, -3.32237, fixed, hartmann},
	{"Levy", 6, -10, 10, 0, 1, func(x []float64) float64 {
		w := func(v float64) float64 { return 1 + (v-1)/4 }
		last := w(x[len(x)-1])
		return sq(math.Sin(math.Pi*w(x[0]))) + sq(last-1)*(1+sq(math.Sin(2*math.Pi*last))) +
			sum(x[:len(x)-1], func(_ int, v float64) float64 { return sq(w(v)-1) * (1 + 10*sq(math.Sin(math.Pi*w(v)+1))) })
	}},
	{"Griewank", 8, -600, 600, 0, 0, func(x []float64) float64 {
		product := 1.0
		for i, v := range x {
			product *= math.Cos(v / math.Sqrt(float64(i+1)))
		}
		return 1 + sum(x, func(_ int, v float64) float64 { return sq(v) })/4000 - product
	}},
	{"Sphere", 12, -5.12, 5.12, 0, 0, func(x []float64) float64 {
		return sum(x, func(_ int, v float64) float64 { return sq(v) })
	}},
}

func hartmann(x []float64) float64 {
	widths := [][]float64{{10, 3, 17, 3.5, 1.7, 8}, {0.05, 10, 17, 0.1, 8, 14}, {3, 3.5, 1.7, 10, 17, 8}, {17, 8, 0.05, 10, 0.1, 14}}
	centres := [][]float64{
		{0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886}, {0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991},
		{0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650}, {0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381},
	}
	return sum([]float64{1, 1.2, 3, 3.2}, func(k int, depth float64) float64 {
		return -depth * math.Exp(-sum(x, func(i int, v float64) float64 { return widths[k][i] * sq(v-centres[k][i]) }))
	})
}

// A task is a function on the unit cube, with a random start. An optimum at the centre would favour a tool that looks there, so
// each seed moves it to anywhere but the outer tenths of the range.
type task struct {
	function
	Seed  int
	Start []float64
	shift []float64
	noise float64
	rng   *rand.Rand
}

// newTask takes the noise as a share of the median regret of a random point.
func newTask(f function, seed int, noise float64) *task {
	t := &task{function: f, Seed: seed, rng: rand.New(rand.NewPCG(uint64(seed), 3))}
	for range f.dimensions {
		shift := (f.best-f.low)/(f.high-f.low) - (0.1 + 0.8*t.rng.Float64())
		if math.IsNaN(shift) {
			shift = 0
		}
		t.Start, t.shift = append(t.Start, math.Round(1000*t.rng.Float64())/1000), append(t.shift, shift)
	}
	regrets, rng := make([]float64, 201), rand.New(rand.NewPCG(0, 0))
	for i := range regrets {
		regrets[i] = t.regret(t.guess(rng))
	}
	t.noise = noise * median(regrets)
	return t
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func (t *task) guess(rng *rand.Rand) []float64 {
	point := make([]float64, t.dimensions)
	for i := range point {
		point[i] = rng.Float64()
	}
	return point
}

// regret is how far a point's true value lies above the least.
func (t *task) regret(u []float64) float64 {
	x := make([]float64, len(u))
	for i := range u {
		x[i] = t.low + (u[i]+t.shift[i])*(t.high-t.low)
	}
	return t.at(x) - t.least
}

func (t *task) measure(u []float64) float64 { return t.regret(u) + t.noise*t.rng.NormFloat64() }
