package peers

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// emptyProgram is where every tool starts. A proposal adds one line to whichever program the tool chose to build on.
const emptyProgram = "# more changes go here\n"

// proposals is the length of a script.
const proposals = 60

// A mix draws the true effects of a script's proposals, in units of one measurement's noise.
type mix struct {
	name string
	draw func(rng *rand.Rand) []float64
}

var (
	noGains    = mix{"No gains", func(*rand.Rand) []float64 { return make([]float64, proposals) }}
	clearGains = mix{"A few clear gains", func(rng *rand.Rand) []float64 {
		effects := slices.Repeat([]float64{0, 0, 0, 0, 0, 0, -3, -3, 2, 4}, proposals/10)
		rng.Shuffle(proposals, func(i, j int) { effects[i], effects[j] = effects[j], effects[i] })
		return effects
	}}
	smallGains = mix{"Many small gains", func(rng *rand.Rand) []float64 {
		effects := make([]float64, proposals)
		for i := range effects {
			effects[i] = -1 + 2*rng.NormFloat64()
		}
		return effects
	}}
)

// A problem is one seed of a mix, and the record of one tool's work on it.
type problem struct {
	mix     mix
	seed    int
	endless bool // after the script come new proposals; otherwise it starts again

	mu            sync.Mutex
	effects       map[string]float64 // by line
	script, noise *rand.Rand
	proposed      int
	measured      []float64
	finished      struct {
		Program string
		Score   float64
	}
}

func newProblem(m mix, seed int, endless bool) *problem {
	p := &problem{mix: m, seed: seed, endless: endless, effects: map[string]float64{}}
	p.script, p.noise = rand.New(rand.NewPCG(uint64(seed), 1)), rand.New(rand.NewPCG(uint64(seed), 2))
	p.extend()
	return p
}

func line(n int) string { return fmt.Sprintf("change_%d = True\n", n) }

func (p *problem) extend() {
	for _, effect := range p.mix.draw(p.script) {
		p.effects[line(len(p.effects))] = effect
	}
}

func (p *problem) propose() string {
	if p.endless && p.proposed == len(p.effects) {
		p.extend()
	}
	p.proposed++
	return line((p.proposed - 1) % len(p.effects))
}

// truth returns a program's true gain, and the effects that it holds. A change made twice counts once.
func (p *problem) truth(program string) (gain float64, held []float64) {
	for _, l := range slices.Compact(slices.Sorted(strings.Lines(program + "\n"))) {
		if effect, ok := p.effects[l]; ok {
			gain, held = gain+effect, append(held, effect)
		}
	}
	return gain, held
}

func (p *problem) measure(program string) float64 {
	gain, _ := p.truth(program)
	p.measured = append(p.measured, 100+gain+p.noise.NormFloat64())
	return p.measured[len(p.measured)-1]
}

func (p *problem) serve() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		p.mu.Lock()
		defer p.mu.Unlock()
		switch r.URL.Path {
		case "/propose":
			fmt.Fprint(w, p.propose())
		case "/changes":
			for n := range proposals {
				fmt.Fprint(w, line(n))
			}
		case "/v1/chat/completions":
			edit := "<<<<<<< SEARCH\n" + emptyProgram + "=======\n" + p.propose() + emptyProgram + ">>>>>>> REPLACE\n"
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]string{"content": edit}}}})
		case "/measure":
			if value := p.measure(string(body)); strings.Contains(string(body), strings.TrimSpace(emptyProgram)) {
				fmt.Fprintln(w, value)
			}
		case "/finish":
			_ = json.Unmarshal(body, &p.finished)
		}
	}))
}
