package bucket

import (
	"slices"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

func TestQueueGivesTheLowestKey(t *testing.T) {
	var q Queue
	for seed := range uint64(50) {
		r := geom.NewRand(seed, "keys")
		q.Reset(int64(r.IntN(1 << 30)))
		var keys, waiting []int64
		for range 2000 {
			if r.IntN(100) < 52 {
				key := q.Floor() + int64(r.IntN(1<<r.IntN(31)))
				q.Push(int32(len(keys)), key)
				keys, waiting = append(keys, key), append(waiting, key)
				continue
			}
			item, ok := q.Pop()
			if ok != (len(waiting) > 0) {
				t.Fatalf("seed %d: Pop said %v with %d waiting", seed, ok, len(waiting))
			}
			if !ok {
				continue
			}
			slices.Sort(waiting)
			if keys[item] != waiting[0] || q.Floor() != waiting[0] {
				t.Fatalf("seed %d: got key %d at floor %d, want %d", seed, keys[item], q.Floor(), waiting[0])
			}
			keys[item], waiting = -1, waiting[1:]
		}
	}
}
