package viewer

import (
	"fmt"
	"testing"
)

func TestClaimsKeysAndFoundPointsAreShown(t *testing.T) {
	const sitter = `return { params = { path = "" }, states = { only = { enter = function(npc) npc:claim(npc:find_points({ tag = "seat" })[1]) end } } }`
	c := show(t, yard+"opens_doors = true\nkeys = ['brass']\n[[post]]\nid = 'bench'\nat = [3.5, 0.5]\ntags = ['seat']\ncapacity = 2", sitter, Options{})
	const want = "map[bench:[1 2]] {[[has a place at bench 1 of 2 taken] [last search found 1 the best 3.0 m to walk] [opens doors with the keys brass]] [3.5 0 0.5] [3.5 0 0.5]}"
	if got := fmt.Sprint(c.step(2).Claims, c.inspect().Mind.Places); got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}
