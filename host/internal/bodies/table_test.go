package bodies

import (
	"fmt"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/crowd"
)

func TestColumnsAndGroupsFollowTheirBodies(t *testing.T) {
	table, random := NewTable(), geom.NewRand(1, "")
	var names Column[string]
	table.Attach(&names)
	var living []*Body
	for round := range 2000 {
		switch squad := fmt.Sprint(random.IntN(3)); {
		case len(living) == 0 || random.IntN(2) == 0:
			b := table.Add(Body{Name: fmt.Sprint("Ada", round), Traits: Traits{Squad: squad}}, crowd.Agent{Position: geom.XZ(float64(table.LastID+1), 0)})
			names[b.Slot], living = b.Name, append(living, b)
		case random.IntN(2) == 0:
			table.SetTraits(living[random.IntN(len(living))], Traits{Squad: squad})
		default:
			gone := random.IntN(len(living))
			table.Remove(living[gone])
			living = slices.Delete(living, gone, gone+1)
		}
		if random.IntN(5) == 0 {
			table.Compact()
		}
	}
	if !slices.Equal(slices.Collect(table.All()), living) {
		t.Fatal("the table does not list those who live, in order")
	}
	for _, b := range living {
		if names[b.Slot] != b.Name || table.Agent(b.Slot).Position.X != float64(b.ID) || table.ByName("a"+b.Name[1:]) != b || table.ByID(b.ID) != b {
			t.Errorf("%+v has the cells of %s", b, names[b.Slot])
		}
	}
	want := slices.DeleteFunc(slices.Clone(living), func(b *Body) bool { return b.Squad != "1" })
	if got := table.Group(abi.Address{Kind: abi.ToSquad, Name: "1"}); len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("the squad has %d, want %d", len(got), len(want))
	}
}

func TestNearestAgreesWithSorting(t *testing.T) {
	random := geom.NewRand(2, "")
	for range 200 {
		var distances []float64
		var indexes []int32
		for i := range int32(9 + random.IntN(100)) {
			distances, indexes = append(distances, float64(random.IntN(20))), append(indexes, i)
		}
		want := slices.SortedStableFunc(slices.Values(indexes), func(a, b int32) int { return int(distances[a] - distances[b]) })[:8]
		if got := Nearest(indexes, 8, func(i int32) float64 { return distances[i] }); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestByIDFindsJustThoseWhoAreThere(t *testing.T) {
	random, table, there := geom.NewRand(1, ""), NewTable(), map[abi.EntityID]*Body{}
	for round := range 600 {
		switch b := there[abi.EntityID(random.Between(0, float64(table.LastID)+1))]; {
		case b != nil && round%5 < 3:
			table.Remove(b)
			delete(there, b.ID)
		case round%5 == 3:
			table.Compact()
		default:
			b = table.Add(Body{Name: fmt.Sprint(round)}, crowd.Agent{})
			there[b.ID] = b
		}
		for id := range table.LastID + 3 {
			if table.ByID(id) != there[id] {
				t.Fatalf("round %d: the id %d gives %+v", round, id, table.ByID(id))
			}
		}
	}
}
