package program

import (
	"maps"
	"slices"
	"testing"

	"autoresearch/internal/contract"
)

func TestEachProgramThatAContractCanNameHasADriver(t *testing.T) {
	driven, named := slices.Sorted(maps.Keys(products)), slices.Sorted(slices.Values(contract.Programs))
	if !slices.Equal(driven, named) {
		t.Errorf("products has %q, and contract.Programs %q", driven, named)
	}
}
