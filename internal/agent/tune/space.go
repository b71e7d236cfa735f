package tune

import (
	"hash/fnv"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
)

// A space is every combination of the marks' values.
type space []Mark

// A point has a value for each mark of a space, or NaN where none is known.
type point []float64

// current is the point that the files hold.
func (s space) current() point {
	p := make(point, len(s))
	for i, m := range s {
		p[i] = m.domain.parse(m.text)
	}
	return p
}

func (s space) random(rng *rand.Rand) point {
	p := make(point, len(s))
	for i, m := range s {
		p[i] = m.domain.at(rng.Float64())
	}
	return p
}

// all counts through the space like an odometer.
func (s space) all() iter.Seq[point] {
	return func(yield func(point) bool) {
		p := make(point, len(s))
		for i, m := range s {
			p[i] = m.domain.at(0)
		}
		for more := true; more; {
			more = yield(slices.Clone(p)) && s.advance(p)
		}
	}
}

// advance moves p to the next point, and reports whether there was one.
func (s space) advance(p point) bool {
	for i, m := range s {
		if next, ok := m.domain.after(p[i]); ok {
			p[i] = next
			return true
		}
		p[i] = m.domain.at(0)
	}
	return false
}

// units maps p into the unit cube, and a value that is not known to the middle.
func (s space) units(p point) []float64 {
	u := make([]float64, len(s))
	for i, m := range s {
		if u[i] = m.domain.unit(p[i]); math.IsNaN(u[i]) {
			u[i] = 0.5
		}
	}
	return u
}

// id is a fingerprint of p that does not depend on the order of the marks.
func (s space) id(p point) uint64 {
	var id uint64
	for i, m := range s {
		h := fnv.New64a()
		h.Write([]byte(m.key + "=" + m.domain.format(p[i])))
		// FNV is close to linear, and a sum of such hashes would collide.
		id += rand.NewPCG(h.Sum64(), 0).Uint64()
	}
	return id
}

// encode gives p in a form that still makes sense when marks come and go.
func (s space) encode(p point) map[string]string {
	values := make(map[string]string, len(s))
	for i, m := range s {
		values[m.key] = m.domain.format(p[i])
	}
	return values
}

func (s space) decode(values map[string]string) point {
	p := make(point, len(s))
	for i, m := range s {
		p[i] = m.domain.parse(values[m.key])
	}
	return p
}

// middle is the centre of each range, with the current choices.
func (s space) middle() point {
	p := s.current()
	for i, m := range s {
		if m.domain.ordered() || !m.domain.contains(p[i]) {
			p[i] = m.domain.at(0.5)
		}
	}
	return p
}
