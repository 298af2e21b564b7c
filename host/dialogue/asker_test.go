package dialogue

import (
	"fmt"
	"testing"
	"time"
)

func TestAllowancesComeBackWithTime(t *testing.T) {
	a, start := newAsker(nil, time.Second), time.Now()
	admitted := func(after time.Duration, npcs int) (n int) {
		for i := range 100 {
			if a.admit(fmt.Sprint(i%npcs), start.Add(after)) {
				n++
			}
		}
		return n
	}
	for _, c := range []struct {
		after      time.Duration
		npcs, want int
	}{
		{0, 1, 4}, {0, 100, 12}, // what one NPC was refused cost the others nothing
		{time.Second, 1, 0}, {time.Second, 100, 4}, {2 * time.Second, 1, 1}, {time.Minute, 100, 16}, {time.Hour, 1, 4},
	} {
		if got := admitted(c.after, c.npcs); got != c.want {
			t.Errorf("after %v, %d NPCs made %d requests, want %d", c.after, c.npcs, got, c.want)
		}
	}
	if len(a.byNPC) != 1 {
		t.Errorf("it remembers %d NPCs", len(a.byNPC))
	}
}
