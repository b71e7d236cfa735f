package results_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"autoresearch/internal/results"
	"autoresearch/internal/text"
)

// A log that a spreadsheet or a program wrote comes back row for row, whatever its description holds.
func FuzzRowsComeBack(f *testing.F) {
	f.Add(`Tried "a; b", and then
keep going`, 1234.5, uint8(1))
	f.Add("café NaN", -1e-9, uint8(3))
	path := filepath.Join(f.TempDir(), "log")
	f.Fuzz(func(t *testing.T, description string, value float64, form uint8) {
		// Tabs within a cell could as well be between two, and a leading apostrophe is a spreadsheet's.
		description = strings.TrimLeft(strings.ReplaceAll(text.Plain(description), "\t", " "), "' \n")
		if !(math.Abs(value) < 1e99) || strings.HasPrefix(text.Line(description), "'") {
			return
		}
		rows := [][]string{{"0", "0.25", "baseline", "start"}, {"1", fmt.Sprint(value), "keep", description}, {"2", "0.5", "discard", "end"}}
		var saved bytes.Buffer
		if form%4 == 3 {
			for _, row := range rows {
				_ = json.NewEncoder(&saved).Encode(map[string]any{"run": row[0], "metric": json.Number(row[1]), "status": row[2], "description": row[3]})
			}
		} else {
			w := csv.NewWriter(&saved)
			w.Comma, w.UseCRLF = rune("\t,;"[form%4]), form&4 != 0
			_ = w.WriteAll(append([][]string{{"iteration", "metric", "status", "description"}}, rows...))
		}
		if err := os.WriteFile(path, saved.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		log, err := results.Read(path, results.Options{Direction: "minimize"})
		if err != nil {
			t.Fatalf("%s: %v", &saved, err)
		}
		if got := outline(log); got != fmt.Sprint("minimize B0.25 K", value, " N0.5") || log.Rows[1].Description != text.Line(description) {
			t.Errorf("%s is read as %s, %+v", &saved, got, log.Rows)
		}
	})
}
