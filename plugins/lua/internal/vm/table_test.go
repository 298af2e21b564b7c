package vm

import (
	"maps"
	"math/rand/v2"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

// A table must act as a map does, and let a traversal remove keys.
func TestTableAgainstMap(t *testing.T) {
	random, m := rand.New(rand.NewPCG(1, 2)), newTestVM(roomy)
	keys := []Value{lua.LTrue, lua.LFalse, Number(0), Number(-1), Number(2.5), Number(1e300), m.Globals.Value(), m.guard}
	for i := range 12 {
		keys = append(keys, Number(i+1), Number(i+1), String(rune('a'+i)))
	}
	for range 300 {
		table, model := m.NewTable(random.IntN(5)), map[Value]Value{}
		for step := range 200 {
			key := keys[random.IntN(len(keys))]
			if model[key] = Number(step); random.IntN(4) == 0 {
				delete(model, key)
				m.Set(table, key, lua.LNil)
			} else {
				m.Set(table, key, model[key])
			}
			if n := table.Len(); model[Number(n+1)] != nil || n > 0 && model[Number(n)] == nil {
				t.Fatalf("%d is no length of %v", n, model)
			}
		}
		visited := map[Value]Value{}
		for e := m.Next(table, lua.LNil); !IsNil(e.Key); e = m.Next(table, e.Key) {
			if visited[e.Key] != nil || table.Get(e.Key) != e.Value {
				t.Fatalf("%v came twice, or Get disagrees", e)
			}
			if visited[e.Key] = e.Value; random.IntN(2) == 0 {
				m.Set(table, e.Key, lua.LNil)
			}
		}
		if !maps.Equal(visited, model) {
			t.Fatalf("visited %v, want %v", visited, model)
		}
	}
}
