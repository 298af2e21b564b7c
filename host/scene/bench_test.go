package scene_test

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkLoad should grow with the number of NPCs, and no faster.
func BenchmarkLoad(b *testing.B) {
	for _, keys := range []string{"at = [1.5, 1.5]", "zone = 'yard'", "zone = 'yrad'"} {
		for _, count := range []int{2000, 20_000} {
			text := room + "[[zone]]\nid = 'yard'\ncenter = [2, 2]\nradius = 1\n" + strings.Repeat("[[npc]]\n"+keys+"\n", count)
			b.Run(fmt.Sprint(keys, "/", count), func(b *testing.B) {
				for b.Loop() {
					if _, err := load(text); (err != nil) != strings.Contains(keys, "yrad") {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
