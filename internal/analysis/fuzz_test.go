package analysis_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"autoresearch/internal/analysis"
	"autoresearch/internal/results"
)

// Any log that can be read can be analysed, and JSON has no way to say NaN.
func FuzzLog(f *testing.F) {
	f.Add("commit\tval_bpb\tstatus\tdescription\na1\t0.99\tkeep\tbaseline\nb2\t0.97\tkeep\twider\nc3\t0\tcrash\tdeeper\nd4\t0.98\tdiscard\twider\n")
	f.Add("# metric_direction: higher_is_better\niteration;metric;status\n0;1,5;baseline\n1;1e9;keep\n2;-;discard\n")
	f.Add(`{"type":"config","metricName":"ms","bestDirection":"lower"}` + "\n" + `{"run":1,"metric":5,"status":"keep","timestamp":1}` + "\n" + `{"run":2,"metric":0,"status":"keep"}`)
	path := filepath.Join(f.TempDir(), "results.tsv")
	f.Fuzz(func(t *testing.T, content string) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		log, err := results.Read(path, results.Options{})
		if err != nil {
			return
		}
		a := analysis.Of(log)
		said := append(a.Findings(), a.Summary())
		if _, err := json.Marshal(a); err != nil || slices.Contains(said, "") {
			t.Errorf("it says %q, and as JSON: %v", said, err)
		}
	})
}
