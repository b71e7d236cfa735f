package peers

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"autoresearch/bench/rig"
	"autoresearch/internal/agent"
	"autoresearch/internal/agent/tune"
	"autoresearch/internal/text"
	"autoresearch/internal/verdict"
)

// A course is the regret of the point that a tuner would return, after each measurement.
type course []float64

// A leader follows a tuner that returns whichever point measured best.
type leader struct {
	task         *task
	best, regret float64
	course       course
}

func (l *leader) measure(point []float64) float64 {
	value := l.task.measure(point)
	if len(l.course) == 0 || value < l.best {
		l.best, l.regret = value, l.task.regret(point)
	}
	l.course = append(l.course, l.regret)
	return value
}

func byGuessing(task *task, measurements int) course {
	l, rng := leader{task: task}, rand.New(rand.NewPCG(uint64(task.Seed), 4))
	for l.measure(task.Start); len(l.course) < measurements; {
		l.measure(task.guess(rng))
	}
	return l.course
}

// byOptuna takes many tasks at once, since Python is slow to start.
func byOptuna(t *testing.T, tasks []*task, measurements int) []course {
	leaders := make([]leader, len(tasks))
	routes := http.NewServeMux()
	routes.HandleFunc("/tasks", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(tasks) })
	for i, task := range tasks {
		leaders[i].task = task
		routes.HandleFunc("/measure/"+strconv.Itoa(i), func(w http.ResponseWriter, r *http.Request) {
			var point []float64
			if json.NewDecoder(r.Body).Decode(&point) == nil {
				fmt.Fprint(w, leaders[i].measure(point))
			}
		})
	}
	server := httptest.NewServer(routes)
	python(t, "run_tpe.py")(t, server.URL, 0, measurements)
	server.Close()
	courses := make([]course, len(tasks))
	for i, l := range leaders {
		courses[i] = l.course
	}
	return courses
}

// byTuner drives the tuner and the verdicts as the loop does, without its processes. Every sample counts, repeats included.
func byTuner(t *testing.T, task *task, rule verdict.Rule, measurements int) (c course) {
	dir, best := t.TempDir(), ""
	file := filepath.Join(dir, "values.py")
	for i, v := range task.Start {
		best += fmt.Sprintf("x%d = %.3f # tune: 0.0..1.0\n", i, v)
	}
	var record verdict.Record
	decide := func(question func() verdict.Verdict) verdict.Verdict {
		v := question()
		for ; v.Outcome == verdict.Undecided; v = question() {
			record.Add(verdict.Sample{Version: v.Next.Version, Seed: v.Next.Seed, Value: -task.measure(pointOf(v.Next.Version))})
			c = append(c, task.regret(pointOf(best)))
		}
		return v
	}

	tuner := tune.New([]tune.Mark{{File: "values.py"}})
	call := agent.Task{Dir: dir, Seed: uint64(task.Seed), Loss: -decide(func() verdict.Verdict { return record.Baseline(rule, best) }).Value}
	for call.Iteration = 1; len(c) < measurements; call.Iteration++ {
		rig.Check(t, os.WriteFile(file, []byte(best), 0o666))
		call.Noise, _ = record.Spread(rule, best)
		reply, err := tuner.Do(t.Context(), call)
		rig.Check(t, err)
		candidate, err := os.ReadFile(file)
		rig.Check(t, err)
		contest := verdict.Contest{Incumbent: best, Anchor: best, Candidate: string(candidate), Since: record.Len(), Free: true}
		v := decide(func() verdict.Verdict { return record.Judge(rule, contest) })
		call.Trials = append(call.Trials, agent.Trial{Answer: reply.Answer, Loss: -v.Value})
		if v.Outcome == verdict.Better {
			best, call.Loss = contest.Candidate, -v.Value
			c[len(c)-1] = task.regret(pointOf(best))
		}
	}
	return c
}

func pointOf(source string) (point []float64) {
	for l := range strings.Lines(source) {
		v, _ := strconv.ParseFloat(strings.Fields(l)[2], 64)
		point = append(point, v)
	}
	return point
}

// A field is how Optuna, guessing, and the tuner under each rule did on one function: a course for each seed.
type field [][]course

var trusting = verdict.Rule{Noise: &verdict.Amount{}}

func tuneAll(t *testing.T, f function, noise float64, seeds, measurements int, rules ...verdict.Rule) field {
	all := make(field, 2+len(rules))
	var tasks []*task
	for seed := range seeds {
		tasks = append(tasks, newTask(f, seed, noise))
	}
	all[0] = byOptuna(t, tasks, measurements)
	for seed := range seeds {
		all[1] = append(all[1], byGuessing(newTask(f, seed, noise), measurements))
		for i, rule := range rules {
			all[2+i] = append(all[2+i], byTuner(t, newTask(f, seed, noise), rule, measurements))
		}
	}
	return all
}

// medians gives each one's regret after so many measurements.
func (f field) medians(after int) (regrets []float64) {
	for _, courses := range f {
		var values []float64
		for _, c := range courses {
			values = append(values, c[after-1])
		}
		regrets = append(regrets, median(values))
	}
	return regrets
}

func TestTheTunerIsNoWorseThanOptunaOnBranin(t *testing.T) {
	if r := tuneAll(t, functions[0], 0, 5, 30, trusting).medians(30); r[2] < 0 || r[2] > min(r[0], r[1]) {
		t.Errorf("regrets of Optuna, guessing and the tuner = %v", r)
	}
}

func TestUnderNoiseTheTunerLeavesAckleysPlateau(t *testing.T) {
	ackley := functions[slices.IndexFunc(functions, func(f function) bool { return f.name == "Ackley" })]
	var tuned, guessed []float64
	for seed := range 7 {
		tuned = append(tuned, byTuner(t, newTask(ackley, seed, 0.05), verdict.Rule{}, 100)[99])
		guessed = append(guessed, byGuessing(newTask(ackley, seed, 0.05), 100)[99])
	}
	if median(tuned) > 0.75*median(guessed) {
		t.Errorf("regrets = %.3g, and by guessing %.3g", tuned, guessed)
	}
}

func TestTuningTable(t *testing.T) {
	if !*table {
		t.Skip("needs -table")
	}
	rows := make([][][]float64, len(functions))
	t.Run("all", func(t *testing.T) {
		for i, f := range functions {
			t.Run(f.name, func(t *testing.T) {
				t.Parallel()
				exact := tuneAll(t, f, 0, *seeds, 100, trusting)
				noisy := tuneAll(t, f, 0.05, *seeds, 100, verdict.Rule{}, verdict.Rule{Certainty: verdict.Quick})
				rows[i] = [][]float64{exact.medians(25), exact.medians(100), noisy.medians(100)}
			})
		}
	})
	fmt.Println("| Function, dimensions | Exact, 25: TPE | Random | `tune` | Exact, 100: TPE | Random | `tune` | Noisy, 100: TPE | Random | `tune` | `quick` |")
	logRatios := make([]float64, len(slices.Concat(rows[0]...)))
	fmt.Println("|---" + strings.Repeat("|--:", len(logRatios)) + "|")
	for i, f := range functions {
		fmt.Printf("| %s, %d ", f.name, f.dimensions)
		column := 0
		for _, regrets := range rows[i] {
			for _, regret := range regrets {
				fmt.Printf("| %s ", text.Rough(regret, 2))
				logRatios[column] += math.Log(regret/regrets[0]) / float64(len(functions))
				column++
			}
		}
		fmt.Println("|")
	}
	fmt.Print("| Against TPE, geometric mean ")
	for _, logRatio := range logRatios {
		fmt.Printf("| %.2f ", math.Exp(logRatio))
	}
	fmt.Println("|")
}
