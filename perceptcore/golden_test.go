package perceptcore

import (
	"fmt"
	"hash/fnv"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

// If this hash changes, recorded simulations may change too.
func TestSameBitsOnEveryProcessor(t *testing.T) {
	const want = 0x346819bb259c1ef7
	hash, r := fnv.New64a(), geom.Rand(1)
	m := roughLevel(seeded(14), 40, 40).buildAt(t, geom.XZ(-13.1, -14.3), 0.7)
	points := make([]geom.Vec3, 100)
	for i := range points {
		points[i] = r.InCircle(geom.Vec3{}, 18)
	}
	var sound Sound
	var index Index
	index.Build(points, 4)
	for _, from := range points {
		fmt.Fprintln(hash, sound.Spread(m, from, 15), index.Within(nil, from, 4))
		for _, to := range points {
			s := m.Explain(Eye{from, 1.7, r.Between(0, 360), 200, 20}, Body{to, 0.9})
			travelled, _ := sound.Reaches(to)
			fmt.Fprintln(hash, s.Verdict, s.Distance, s.Angle, s.Hit, travelled)
		}
	}
	if got := hash.Sum64(); got != want {
		t.Errorf("the hash is %#x", got)
	}
}

func TestSameBitsOnEveryProcessorAmongTriangles(t *testing.T) {
	const want = 0xc340238088638039
	hash, r := fnv.New64a(), seeded(15)
	s := furnished(soup(r, 2000), crates(r, 100, 20)...)
	for range 5000 {
		from, to := within(r, 20), within(r, 20)
		seen := s.Explain(Eye{from, 1.7, 30, 200, 30}, Body{to, 0.9})
		below, _ := s.Below(from)
		above, _ := s.Above(from)
		fmt.Fprintln(hash, seen.Verdict, seen.Hit, below, above)
	}
	if got := hash.Sum64(); got != want {
		t.Errorf("the hash is %#x", got)
	}
}
