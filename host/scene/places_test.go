package scene_test

import (
	"fmt"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/host/scene"
)

func TestAnEditorsObjectsHavePostsAndKeysUnlessTheyAreTheGamesOwn(t *testing.T) {
	o := options(map[string]string{"s.toml": "", "pianist.lua": `return { params = { keys = 88 }, states = { a = {} } }`})
	at, corner := []any{1.0, 1.0}, []any{2.0, 2.0}
	o.Level = &level.Map{Terrain: host.Terrain{Layout: geom.Layout{Columns: 4, Rows: 4}}, Objects: []level.Object{
		{Kind: "post", Keys: map[string]any{"id": "bench", "at": at, "tags": "seat, wood", "capacity": 2.0, "data": map[string]any{"comfort": 3.0}}},
		{Kind: "post", Keys: map[string]any{"id": "tank", "at": at, "capacity": "large"}},
		{Kind: "door", Keys: map[string]any{"id": "shop", "from": at, "to": corner, "key": "brass"}},
		{Kind: "npc", Keys: map[string]any{"at": corner, "opens_doors": true, "keys": "brass,iron"}},
		{Kind: "npc", Keys: map[string]any{"at": corner, "behaviour": "pianist.lua", "keys": 61.0}},
	}}
	c := must(scene.Load("s.toml", o)).Config()
	got := fmt.Sprintln(c.Markers[0].Tags, c.Markers[0].Capacity, c.Markers[0].Data, c.Markers[1].Capacity, c.Doors[0].Key,
		*c.NPCs[0].OpensDoors, c.NPCs[0].Keys, c.NPCs[1].Keys, c.NPCs[1].Params)
	if want := `[seat wood] 2 {"comfort":3} 0 brass true [brass iron] [] {"keys":61}` + "\n"; got != want {
		t.Errorf(" got %swant %s", got, want)
	}
}

func TestWrongPostsAndKeysAreRefusedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"[[post]]\nid = 'p'\nat = [1.5, 1.5]\ncapacity = 0":      "s.toml:12: capacity: 0 is not between 1 and",
		"[[post]]\nid = 'p'\nat = [1.5, 1.5]\ntags = ['']":       "s.toml:12: tags: the name is empty",
		"[[obstacle]]\nfrom = [1, 1]\nto = [2, 2]\nkey = 'iron'": `s.toml:12: unknown key "key"`,
		"[[npc]]\nat = [1.5, 1.5]\nkeys = [7]":                   "s.toml:11: keys",
	} {
		_, err := load(room + text)
		wantError(t, err, want)
	}
}
