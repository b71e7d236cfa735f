package measure

import (
	"testing"

	"autoresearch/internal/contract"
)

func TestItemsAsWcPrintsThem(t *testing.T) {
	if got := Items("  12 a\n  30 total\n", contract.Metric{}, "ns/op", 0); got["value"] != 30 {
		t.Errorf("got %v", got)
	}
}
