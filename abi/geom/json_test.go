package geom_test

import (
	"encoding/json"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

func TestPointsInJSON(t *testing.T) {
	for text, want := range map[string]geom.Vec3{"[1.5,0,-2]": geom.XZ(1.5, -2), "[1,2,3]": {X: 1, Y: 2, Z: 3}, "[4, 0]": {X: 4}} {
		var got, again geom.Vec3
		err := json.Unmarshal([]byte(text), &got)
		written, _ := json.Marshal(got)
		if err != nil || got != want || json.Unmarshal(written, &again) != nil || again != want {
			t.Errorf("%s gave %v and %v, and was written as %s", text, got, err, written)
		}
	}
	// JavaScript writes NaN and Infinity as null.
	for _, text := range []string{"[null,2]", "[1,null,3]", "[1,2,null]", "null", "[]", "[1]", "[1,2,3,4]", `["1",2]`, "[[1,2]]", `"[1,2]"`, "[1e999,2]", `{"x":1,"z":2}`} {
		var got geom.Vec3
		if err := json.Unmarshal([]byte(text), &got); err == nil {
			t.Errorf("%s gave %v", text, got)
		}
	}
}
