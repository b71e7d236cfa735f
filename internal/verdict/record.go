package verdict

import "slices"

// A Sample is one measurement of one version.
type Sample struct {
	Version    string
	Seed       int
	Value      float64
	AfterBreak bool // the run was stopped for a while before this one, so the level may have moved
}

// Questions look back only so far. That bounds their cost, and lets old noise be forgotten.
const (
	sampleMemory = 40   // samples of one version
	repeatMemory = 96   // repeats, over all versions
	twinSearch   = 16   // samples searched for a version measured on the same two seeds
	recordMemory = 1000 // samples of all versions; one that has none among them is measured anew
)

// equalBeforeStep is how many repeats must have agreed for one lasting change to be a step, and not noise.
const equalBeforeStep = 7

// A Record holds a run's latest samples in order. The zero value is ready to use.
type Record struct {
	Pool *Pool // optional

	samples   []Sample
	dropped   int // from before those
	byVersion map[string][]point
	bySeed    map[Request]point
	nextSeed  int // no version has had this seed, or a later one
	lastBreak int // position of the latest sample that followed a break, or a step in an exact metric

	repeats    []repeat
	twins      []twin
	lastRepeat int // position of the latest repeat
	confirmed  int // repeats since the latest break
}

// A Pool is the repeats of several Records, whose levels may differ but whose noise is likely to be alike.
// Each alone would take long to learn it, and be wrong more often meanwhile.
type Pool struct{ repeats []repeat }

// A point is a sample of a known version, with its position in the Record.
type point struct {
	at, seed int
	value    float64
}

// A repeat is the change between successive samples of one version. Unlike distances
// from a mean, few of these are spoiled by an outlier or a shift of the machine's level.
type repeat struct{ change, level float64 }

// A twin is the change that each of two versions showed between the same two seeds.
type twin struct{ a, b float64 }

// Len is the number of samples added.
func (r *Record) Len() int { return r.dropped + len(r.samples) }

func (r *Record) sampleAt(position int) Sample { return r.samples[position-r.dropped] }

// Add appends a sample.
func (r *Record) Add(s Sample) {
	if r.byVersion == nil {
		r.byVersion, r.bySeed = map[string][]point{}, map[Request]point{}
	}
	p := point{at: r.Len(), seed: s.Seed, value: s.Value}
	if s.AfterBreak {
		r.lastBreak, r.confirmed = p.at, 0
	}
	if earlier := r.current(s.Version, 0); len(earlier) > 0 {
		r.noticeStep(earlier, p)
		r.addRepeat(s.Version, last(earlier), p)
	}
	r.samples = append(r.samples, s)
	r.byVersion[s.Version] = append(r.byVersion[s.Version], p)
	r.bySeed[Request{s.Version, s.Seed}] = p
	r.nextSeed = max(r.nextSeed, s.Seed+1)
	if len(r.samples) > recordMemory {
		r.dropOldest()
	}
}

func (r *Record) dropOldest() {
	s := r.samples[0]
	if r.byVersion[s.Version] = r.byVersion[s.Version][1:]; len(r.byVersion[s.Version]) == 0 {
		delete(r.byVersion, s.Version)
	}
	if request := (Request{s.Version, s.Seed}); r.bySeed[request].at == r.dropped {
		delete(r.bySeed, request)
	}
	r.samples, r.dropped = r.samples[1:], r.dropped+1
}

// noticeStep treats it as a break when an exact metric has moved once and now repeats its
// new value. Taking the step for noise would hide every smaller gain for a long time.
func (r *Record) noticeStep(earlier []point, p point) {
	moved := last(earlier)
	if r.confirmed <= equalBeforeStep || moved.value != p.value || len(earlier) < 2 || earlier[len(earlier)-2].value == p.value {
		return
	}
	equal := slices.DeleteFunc(slices.Clone(r.repeats), func(rep repeat) bool { return rep.change != 0 })
	if len(equal) == len(r.repeats)-1 {
		if r.Pool != nil {
			r.Pool.repeats = slices.DeleteFunc(r.Pool.repeats, func(rep repeat) bool { return rep.change != 0 && slices.Contains(r.repeats, rep) })
		}
		r.repeats, r.twins = equal, nil
		r.lastBreak, r.confirmed = moved.at, 0
	}
}

func (r *Record) addRepeat(version string, from, to point) {
	change := to.value - from.value
	r.repeats = append(tail(r.repeats, repeatMemory-1), repeat{change, from.value + change/2})
	if r.Pool != nil {
		r.Pool.repeats = append(tail(r.Pool.repeats, repeatMemory-1), last(r.repeats))
	}
	r.lastRepeat = to.at
	r.confirmed++
	for _, other := range slices.Backward(tail(r.samples, twinSearch)) {
		p, hasFrom := r.bySeed[Request{other.Version, from.seed}]
		q, hasTo := r.bySeed[Request{other.Version, to.seed}]
		if other.Version != version && hasFrom && hasTo && min(p.at, q.at) >= r.lastBreak {
			r.twins = append(tail(r.twins, repeatMemory-1), twin{change, q.value - p.value})
			return
		}
	}
}

// recent returns a version's latest samples from position since on.
func (r *Record) recent(version string, since int) []point {
	return from(tail(r.byVersion[version], sampleMemory), since)
}

// current is recent without the samples from before a break.
func (r *Record) current(version string, since int) []point {
	return r.recent(version, max(since, r.lastBreak))
}

func (r *Record) has(version string, seed int) bool {
	_, ok := r.bySeed[Request{version, seed}]
	return ok
}

// fresh asks for a sample of version on a seed that nothing has used.
func (r *Record) fresh(version string) Request { return Request{version, r.nextSeed} }

func from(points []point, since int) []point {
	for len(points) > 0 && points[0].at < since {
		points = points[1:]
	}
	return points
}

func tail[T any](s []T, n int) []T { return s[max(0, len(s)-n):] }

func last[T any](s []T) T { return s[len(s)-1] }
