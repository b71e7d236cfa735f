package slurm

import (
	"testing"
)

// The tests here have what a cluster of one node, with no accounting, never says.

func TestWhichReasonsLastForEver(t *testing.T) {
	for reason, want := range map[string]bool{
		"QOSMaxWallDurationPerJobLimit": true, "AssocMaxMemPerNode": true, "QOSMinGRES": true, "MaxMemPerLimit": true, "AccountNotAllowed": true,
		"Job's QOS not permitted to use this partition (gpu allows high not normal)": true,

		"Priority": false, "QOSMaxJobsPerUserLimit": false, "QOSMaxNodePerUserLimit": false, "AssocGrpCPUMinutesLimit": false, "MaxNodePerAccount": false,
		"PartitionNodeLimit": false, // also while nodes are down
	} {
		if never.MatchString(reason) != want {
			t.Errorf("%s: want %v", reason, want)
		}
	}
}

func TestWhichFailuresWaitingMends(t *testing.T) {
	const notices = "yes 'sbatch: Welcome to the cluster' | head -n 40 >&2; "
	for script, want := range map[string][2]bool{ // full, unanswered
		"echo 'Slurm job queue full, sleeping and retrying' >&2; exit 1":                   {true, false},
		notices + "echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2; exit 1":          {true, false},
		"echo 'Slurm backup controller in standby mode' >&2; exit 1":                       {false, true},
		"echo 'Batch job submission failed: Communication connection failure' >&2; exit 1": {false, true},
		notices + "kill -9 $$": {false, true},
		"echo 'Batch job submission failed: Invalid partition name specified' >&2; exit 1": {false, false},
	} {
		_, err := new(Cluster).client(t.Context(), script, "sh")
		if err == nil || want != [2]bool{full.MatchString(err.Error()), unanswered.MatchString(err.Error())} {
			t.Errorf("%s: got %v, want %v", script, err, want)
		}
	}
}

func TestJobsGoWhereSqueueLooks(t *testing.T) {
	t.Setenv("SBATCH_CLUSTERS", "other")
	t.Setenv("SBATCH_ACCOUNT", "ours")
	if out, err := new(Cluster).client(t.Context(), "echo $SBATCH_CLUSTERS $SBATCH_ACCOUNT", "sh"); out != "ours\n" {
		t.Errorf("got %q, %v", out, err)
	}
}
