package shelf

import (
	"testing"

	"github.com/npchost/npchost/host/internal/save"
)

func code(version int, lineage ...string) save.Origin {
	return save.Origin{Name: "guard", MemoryVersion: version, Lineage: lineage}
}

func life(origin save.Origin) save.Life {
	return save.Life{Entity: save.Entity{Name: "Ada", Mind: &save.Mind{}}, Origin: origin}
}

func TestCodeTakesUpItsOwnNewestMemory(t *testing.T) {
	var s Shelf
	lives := []save.Origin{code(1, "a/guard"), code(3, "a/guard"), code(0, "npchost/guard"), code(0, "b/guard", "npchost/guard")}
	for _, origin := range lives {
		s.Put(life(origin), save.Shelved)
	}
	for _, c := range []struct {
		code save.Origin
		want int
	}{
		{code(0, "a/guard"), -1}, {code(2, "a/guard"), 0}, {code(4, "a/guard"), 1}, {code(0, "npchost/guard"), 2},
		{code(5, "b/guard", "npchost/guard"), 3}, {code(0, "c/guard", "npchost/guard"), 3}, {code(9, "c/guard"), -1},
	} {
		got := s.Candidates("ada", nil, c.code)
		if c.want < 0 && len(got) > 0 || c.want >= 0 && (len(got) == 0 || got[0] != s.Of("ada")[c.want]) {
			t.Errorf("%v has %d candidates, and the first is not number %d", c.code, len(got), c.want)
		}
	}
}

func TestANameHoldsABoundedNumberOfLives(t *testing.T) {
	var s Shelf
	for version := range MaxLives + 1 {
		if lost := s.Put(life(code(version)), save.Shelved); (lost != nil) != (version == MaxLives) || lost != nil && lost.Origin.MemoryVersion != 0 {
			t.Errorf("life %d pushes out %v", version, lost)
		}
	}
}
