package motion

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/clock"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/host/internal/space/spacetest"
	"github.com/npchost/npchost/host/internal/workers"
	"github.com/npchost/npchost/navcore/crowd"
)

type terrainMaker func(testing.TB, string) space.Terrain

var terrains = map[string]terrainMaker{"grid": spacetest.Grid, "mesh": spacetest.Mesh}

// trip is one body's order. One with no speed stands.
type trip struct {
	from, to      geom.Vec3
	radius, speed float64
	start         float64 // seconds
}

// scene is a crowd on rows of floor and "#" walls.
type scene struct {
	rows  []string
	trips []trip
	rate  int
}

// outcome is how a scene went.
type outcome struct {
	*Motion
	endings []Ending
	// last is when the last move ended, and still when the last body came to rest.
	last, still float64
	spent       time.Duration
	walked      []float64
	shoved      []*bodies.Body
	// reversals counts the steps that undid the one before, of the body with the most.
	reversals int
}

func (o *outcome) arrivals() (count int) {
	for _, e := range o.endings {
		if e.Pending && e.Kind == abi.Arrived && e.Reason == abi.ReasonNone {
			count++
		}
	}
	return count
}

func (s scene) enter(t testing.TB, terrain terrainMaker, tracker Tracker) *Motion {
	table := bodies.NewTable()
	ground := space.New(terrain(t, strings.Join(s.rows, " ")), table)
	m := New(Setup{Bodies: table, Space: ground, Clock: clock.New(0, s.rate), Tracker: tracker, Pool: workers.New(1), PathNodes: 20_000})
	for i, trip := range s.trips {
		b := table.Add(bodies.Body{Name: fmt.Sprint("n", i)}, crowd.Agent{Position: trip.from, TurnRate: 360})
		ground.Enter(b.Slot, space.NewWalker(trip.radius, space.UsualHeadroom))
		m.Enter(b, "test", Pace{Avoids: true}, Orders{})
		m.Arrive(b)
	}
	return m
}

func (m *Motion) tick() (shoved []*bodies.Body) {
	m.clock.Tick++
	m.MakeWay()
	m.Plan()
	m.Step()
	m.MakeWay()
	return m.TakeDisplaced()
}

// play runs until all are at rest, and fails if a body ever overlaps another or a wall.
func (s scene) play(t testing.TB, terrain terrainMaker, seconds float64) *outcome {
	t.Helper()
	o := &outcome{Motion: s.enter(t, terrain, nil), endings: make([]Ending, len(s.trips)), walked: make([]float64, len(s.trips))}
	before, reversals := make([]geom.Vec3, len(s.trips)), make([]int, len(s.trips))
	for now := 0.0; now < seconds; now = float64(o.clock.Tick) / float64(s.rate) {
		busy := false
		for i, trip := range s.trips {
			if trip.speed > 0 && int(trip.start*float64(s.rate)) == o.clock.Tick {
				o.MoveTo(bodies.Slot(i), trip.to, abi.Move{Speed: trip.speed})
			}
			busy = busy || trip.speed > 0 && !o.endings[i].Pending || o.paces[i].Gait != Resting
		}
		if o.still = now; !busy && o.clock.Tick > 0 {
			break
		}
		began := time.Now()
		o.shoved = append(o.shoved, o.tick()...)
		o.spent += time.Since(began)
		for _, b := range o.TakeEnded() {
			o.endings[b.Slot], o.last = o.TakeEnding(b.Slot), now
		}
		for i := range s.trips {
			v := o.bodies.Agent(bodies.Slot(i)).Velocity
			if v.X*before[i].X+v.Z*before[i].Z < -0.25 {
				reversals[i]++
			}
			before[i], o.walked[i] = v, o.walked[i]+v.Length()/float64(s.rate)
		}
		s.checkClear(t, o.Motion)
	}
	o.reversals = slices.Max(reversals)
	return o
}

func (s scene) checkClear(t testing.TB, m *Motion) {
	t.Helper()
	for i := range bodies.Slot(len(s.trips)) {
		a := m.bodies.Agent(i)
		// A mesh rounds the corners of walls.
		if gap := s.wallGap(a.Position); gap < min(a.Radius, 0.5)-1e-5 && (gap < a.Radius-0.17 || m.space.ClassOf(*m.space.Walker(i)).Headroom == 0) {
			t.Fatalf("tick %d: body %d at %v is %g from a wall", m.clock.Tick, i, a.Position, gap)
		}
		for j := range i {
			b := m.bodies.Agent(j)
			if room := a.Radius + b.Radius - 1e-6; a.Position.DistanceSquared(b.Position) < room*room {
				t.Fatalf("tick %d: bodies %d and %d are %g apart at %v", m.clock.Tick, i, j, a.Position.Distance(b.Position), a.Position)
			}
		}
	}
}

func (s scene) wallGap(p geom.Vec3) float64 {
	least := 2.0
	for z := max(int(p.Z)-2, 0); z < min(int(p.Z)+3, len(s.rows)); z++ {
		for x := max(int(p.X)-2, 0); x < min(int(p.X)+3, len(s.rows[z])); x++ {
			if s.rows[z][x] == '#' {
				least = min(least, geom.XZ(max(math.Abs(p.X-float64(x)-0.5)-0.5, 0), max(math.Abs(p.Z-float64(z)-0.5)-0.5, 0)).Length())
			}
		}
	}
	return least
}

func rowsOf(columns, rows int, isFloor func(x, z int) bool) (all []string) {
	for z := range rows {
		row := []byte(strings.Repeat("#", columns))
		for x := 1; x < columns-1 && z > 0 && z < rows-1; x++ {
			if isFloor(x, z) {
				row[x] = '.'
			}
		}
		all = append(all, string(row))
	}
	return all
}

// passage is a crowd that goes one way or two through a gap between two halls.
type passage struct{ count, width, length, ways int }

func (p passage) scene(rate int) scene {
	each := p.count / p.ways
	rank := int(math.Ceil(math.Sqrt(float64(each))))
	hall, depth := 2*rank+14, 2*rank+6
	span := 2*hall + p.length
	s := scene{rate: rate, rows: rowsOf(span, depth, func(x, z int) bool {
		return x < hall || x >= hall+p.length || z >= depth/2 && z < depth/2+p.width
	})}
	for i := range each {
		x, z, far := 2.5+float64(2*(i/rank)), 2.5+float64(2*(i%rank)), float64(span)
		both := []trip{{from: geom.XZ(x, z), to: geom.XZ(far-x, z)}, {from: geom.XZ(far-x-1, z+1), to: geom.XZ(x+1, z+1)}}
		for _, trip := range both[:p.ways] {
			trip.radius, trip.speed = 0.35, abi.DefaultSpeed
			s.trips = append(s.trips, trip)
		}
	}
	return s
}

// house makes rooms that doors and corridors join, and a crowd that goes from room to room.
func house(seed uint64, count int) scene {
	random := rand.New(rand.NewPCG(seed, 18))
	across, down, wall := 2+random.IntN(2), 1+random.IntN(3), 1+random.IntN(6)
	room := max(5+random.IntN(6), int(3*math.Sqrt(float64(count)/float64(across*down)))+2)
	pitch, open := room+wall, map[[2]int]bool{}
	for i := range across * down {
		for axis, fits := range [2]bool{i%across < across-1, i/across < down-1 && (i%across == 0 || random.IntN(2) == 0)} {
			width := 1 + random.IntN(3)
			offset := random.IntN(room - width + 1)
			for k := 0; fits && k < width*wall; k++ {
				cell := [2]int{1 + i%across*pitch, 1 + i/across*pitch}
				cell[axis], cell[1-axis] = cell[axis]+room+k%wall, cell[1-axis]+offset+k/wall
				open[cell] = true
			}
		}
	}
	s := scene{rate: []int{10, 20, 30, 60, 120}[random.IntN(5)]}
	s.rows = rowsOf(across*pitch-wall+2, down*pitch-wall+2, func(x, z int) bool { return open[[2]int{x, z}] || (x-1)%pitch < room && (z-1)%pitch < room })
	place := func(taken func(trip) geom.Vec3, apart float64) geom.Vec3 {
		for {
			within := func(rooms int) float64 {
				return float64(1+random.IntN(rooms)*pitch) + 0.5 + random.Float64()*float64(room-1)
			}
			p := geom.XZ(within(across), within(down))
			if !slices.ContainsFunc(s.trips, func(other trip) bool { return taken(other).Distance(p) < apart }) {
				return p
			}
		}
	}
	isMixed := seed%2 == 1
	for range count {
		t := trip{radius: 0.35, speed: abi.DefaultSpeed}
		if isMixed {
			t.radius, t.speed = 0.15+0.22*random.Float64(), 1+3*random.Float64()
		}
		t.from, t.to = place(func(o trip) geom.Vec3 { return o.from }, 0.8), place(func(o trip) geom.Vec3 { return o.to }, 1.2)
		s.trips = append(s.trips, t)
	}
	return s
}
