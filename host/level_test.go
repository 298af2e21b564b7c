package host_test

import (
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

func TestOnlyTheSameTerrainSharesAPreparedLevel(t *testing.T) {
	wallAt := func(at int) func(column, row int) host.Cell {
		return func(column, _ int) host.Cell { return host.Cell{Solid: column == at} }
	}
	terrain := host.Terrain{Layout: geom.Layout{Columns: 7, Rows: 3}, Cell: wallAt(2)}
	for name, change := range map[string]func(*host.Terrain){
		"":       func(*host.Terrain) {},
		"cells":  func(t *host.Terrain) { t.Cell = wallAt(3) },
		"rules":  func(t *host.Terrain) { t.Rules.MaxStep = 1 },
		"origin": func(t *host.Terrain) { t.Layout.Origin.X = 1 },
	} {
		first, changed := must(host.NewLevel(terrain)), terrain
		change(&changed)
		if isShared := must(host.NewLevel(changed)) == first; isShared != (name == "") {
			t.Errorf("with the change %q, sharing is %v", name, isShared)
		}
	}
}
