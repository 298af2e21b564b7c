package shadow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
)

const (
	noEnd      = 1 << 30 // ticks
	usualRate  = 60
	usualGuard = "ada"
	usualTag   = "intruder"
)

var (
	usualNames = []string{"hero", "thief", "Zed", "ghoul"}
	mateNames  = [...]string{"mate", "captain", "guard-7"}
	mateIDs    = [...]abi.EntityID{1_000_000, 3, 12}
)

// span is the kind of history that an episode has.
type span uint8

const (
	short span = iota // a few alerts, with any parameters
	long              // some things happen hundreds of times
	ages              // some things take many minutes
)

// reach is how far away a plugin's own number may put something.
func (s span) reach() float64 {
	if s == long {
		return 40 // walks take up its ticks
	}
	return 2000
}

// plan bounds an episode.
type plan struct {
	span         span
	steps, ticks int
	// only, if not 0, is all that the game does beside waiting.
	only topic
	// drill, if not nil, makes the first steps, of which there are drilled.
	drill   *drill
	drilled int
	// vigil is how many seconds then pass with nothing from the game.
	vigil float64
	// patience is the tick up to which any wait may be long.
	patience int
	hasty    bool
}

// plans lists a search's episodes, the shortest first.
func (d *director) plans(alertOnly bool) []plan {
	themes := [...]topic{0, ofPeople, ofLeads, ofEndings, ofPeople | ofLeads, ofEndings | ofSignals}
	return slices.Concat(
		slices.Repeat([]plan{{span: short, steps: 36, ticks: 1500}}, 48+16*min(len(d.oddNumbers)+len(d.oddWords), 3)),
		slices.Repeat([]plan{{span: short, steps: 36, ticks: 600, hasty: true}}, 16),
		slices.Repeat([]plan{{span: long, steps: 200, ticks: 3000}}, 4),
		d.drillPlans(alertOnly),
		[]plan{
			{span: long, steps: 1200, ticks: 12_000, only: themes[d.index%len(themes)]},
			{span: ages, steps: 120, ticks: noEnd, patience: 24_000},
		},
		slices.Repeat([]plan{{span: ages, steps: 30, ticks: noEnd, patience: 6000}}, 2),
		d.vigilPlans(),
		pathPlans(alertOnly),
		retunePlans(alertOnly),
	)
}

// open begins an episode.
func (d *director) open(p plan, alertOnly bool) *episode {
	d.episodes++
	d.plan, d.repeats, d.people = p, nil, choose(d, 1, 2, 2, 3, 3, 4, 6)
	d.credulity = choose(d, 2, 3, 6, 12)
	d.chooseIdeas(alertOnly)
	e := &episode{rate: choose(d, 60, 60, 60, 30, 20, 20, 10, 120), params: map[string]abi.Value{}, random: geom.Rand(d.Uint64())}
	switch p.span {
	case long:
		e.rate = 10
	case ages:
		e.rate = 5
	}
	e.born = e.rate * d.count(choose(d, 0, 0, int(d.spread(10, 1e6))), 0, 1e6)
	d.castPeople(e)
	if p.drill != nil && p.span != short {
		p.drill.prepare(d, e)
		return e
	}
	d.tune(e)
	if p.drill != nil {
		p.drill.insist(e, d.spread(5, 60))
	}
	d.layPath(e, d.pathLength(), 2*e.params["arrive_radius"].Number()+choose(d, 3.0, 3, 6, 15))
	return e
}

func (d *director) castPeople(e *episode) {
	home := geom.Vec3{X: hundredths(d.Between(-20, 40)), Y: choose(d, 0, 0, 2.5, -6), Z: hundredths(d.Between(-20, 40))}
	switch d.IntN(8) {
	case 0:
		home = home.Add(choose(d, geom.XZ(900, -700), geom.XZ(-9000, 7000), geom.XZ(12_000, -11_000)))
	case 1:
		home = geom.XZ(d.coordinate(0), d.coordinate(0))
	}
	e.self = abi.Self{
		ID: abi.EntityID(d.count(choose(d, 1, 1, 2, 7, 300, 70_000), 1, 1e5)), Name: d.word(usualGuard, "bob", "guard-12"), Home: home,
		HomeFacing: d.number(float64(choose(d, 0, 90*d.IntN(4), d.IntN(360), d.IntN(360))), 0, 359, 1), Radius: choose(d, 0.35, 0.35, 0.2, 0.9),
	}
	if slices.Contains(mateIDs[:], e.self.ID) {
		e.self.ID++
	}
	// No two bodies have one name, in any letter case.
	taken := slices.Concat(usualNames, mateNames[:])
	isFree := func(name string) bool {
		return !slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(name, other) })
	}
	if !isFree(e.self.Name) {
		e.self.Name = usualGuard
	}
	taken = append(taken, e.self.Name, usualGuard)
	e.names, e.tag, e.lastID = slices.Clone(usualNames), diag.Fold(d.word(usualTag)), choose(d, 0, e.self.ID)
	if name := d.word("hero", "player", "Zoë", "7", "Sir_Reginald_of_the_Northern_Marches_III"); isFree(name) {
		e.names[d.IntN(2)], taken = name, append(taken, name)
	}
	e.mates, e.mateTag = mateNames, diag.Fold(d.word("guard"))
	if name := d.word("mate"); isFree(name) {
		e.mates[d.IntN(len(e.mates))] = name
	}
}

func (d *director) tune(e *episode) {
	unusual := choose(d, 1, 2, 2, 4)
	for _, name := range tunable {
		if d.oneIn(unusual) {
			e.params[name] = d.value(name, e.rate)
		}
	}
	if d.oneIn(4) {
		alike := choose(d, times, times, speeds, distances)
		value := d.value(alike[0], e.rate)
		for range len(alike) + 1 {
			e.params[choose(d, alike...)] = value
		}
	}
	if d.plan.span != short || !d.oneIn(3) {
		delete(e.params, "hostile")
	}
	switch {
	case d.plan.span != ages:
	case d.plan.steps < 100 && d.oneIn(2): // it is the walks that take long
		e.params["speed"], e.params["chase_speed"] = abi.Number(d.spread(0.01, 0.05)), abi.Number(choose(d, 6, d.spread(0.01, 0.05)))
	case d.plan.steps >= 100 && d.index < len(times):
		e.params[times[d.index]] = abi.Number(3600)
	case d.plan.steps >= 100 && d.index == 8:
		e.params["move_delay"], e.params["move_delay_jitter"] = abi.Number(3600), abi.Number(3600)
	default:
		e.params[times[d.index%len(times)]] = abi.Number(d.number(choose(d, 3600, d.spread(20, 1000)), 10, 3600, 1))
	}
}

// chooseIdeas leaves some ideas out of an episode, so that the rest come in longer runs.
func (d *director) chooseIdeas(alertOnly bool) {
	d.ideas = d.ideas[:0]
	thinned := d.plan.only == 0 && d.oneIn(2)
	for i, idea := range ideas {
		switch {
		case idea.topic == ofTime:
		case d.plan.only != 0 && d.plan.only&idea.topic == 0, thinned && d.oneIn(3):
			continue
		// Beside its alert cycle a plugin may answer any signal or message as it likes.
		case alertOnly && idea.topic&(ofSignals|ofStrays) != 0:
			continue
		}
		d.ideas = append(d.ideas, slices.Repeat([]int{i}, idea.weight)...)
	}
}

var (
	times     = []string{"notice_time", "give_up_time", "look_time", "move_delay", "move_delay_jitter"}
	speeds    = []string{"speed", "chase_speed"}
	distances = []string{"arrive_radius", "catch_distance"}
	tunable   = slices.Concat(speeds, distances, []string{"hostile"}, times)
)

// value returns one for a parameter, often at an end of its range. Most times are whole ticks, so
// that a guard which rounds them otherwise keeps all its slack.
func (d *director) value(name string, rate int) abi.Value {
	isShort := d.plan.span == short
	own := func(usual, low, high, grain float64) float64 {
		if !isShort {
			return usual
		}
		if d.oneIn(6) {
			usual = choose(d, 1, 1, 2, 2, 3, 4, 5, 10, 0.25, 0.5, 1.5) // as people choose them
		}
		return d.number(usual, low, high, grain)
	}
	switch name {
	case "hostile":
		return abi.Bool(d.oneIn(2))
	case "speed", "chase_speed":
		speed := d.spread(2, 30)
		if isShort && d.oneIn(5) {
			speed = choose(d, 0.01, 100, d.spread(0.02, 100))
		}
		return abi.Number(own(speed, 0.01, 100, 0.01))
	case "arrive_radius", "catch_distance":
		metres := choose(d, 0, d.spread(0.1, 1), d.spread(1, 5), d.spread(1, 5))
		if isShort && d.oneIn(5) {
			metres = choose(d, 100, d.spread(4, 100))
		}
		return abi.Number(own(metres, 0, 100, 0.01))
	}
	seconds := choose(d, 0, d.spread(0.02, 0.5), d.spread(0.5, 4), d.spread(0.5, 4))
	if d.oneIn(16) {
		return abi.Number(0.001) // above 0, and yet less than a tick
	}
	if isShort && d.oneIn(10) {
		seconds = d.spread(4, 20)
	}
	return abi.Number(own(float64(int(seconds*float64(rate)))/float64(rate), 0, 120, 1/float64(rate)))
}

func (d *director) pathLength() int {
	count := choose(d, 0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 6+d.IntN(7), choose(d, 17, 40, 300, abi.MaxPathPoints))
	if dr := d.plan.drill; dr != nil && dr.points != nil {
		count = min(choose(d, dr.points...), 12)
	}
	if count > 1 {
		count = d.count(count, 2, abi.MaxPathPoints)
	}
	if d.plan.only&ofEndings != 0 || d.plan.span == ages && d.index%len(times) > 2 {
		count = max(count, 2+d.IntN(4))
	}
	return count
}

// layPath puts some points within reach of the guard's home.
func (d *director) layPath(e *episode, count int, reach float64) {
	if d.oneIn(2) {
		start := choose(d, 1, max(count-1, 0), count, d.IntN(count+2), d.IntN(1_000_000), 1_000_000)
		e.params["start_index"] = abi.Number(float64(d.count(start, 0, 1_000_000)))
	}
	if count == 0 {
		return
	}
	// A guest may keep a marker for good, so no two have one id.
	e.path = &abi.Marker{Kind: abi.Path, ID: fmt.Sprintf("route-%d", d.episodes)}
	for i := range count {
		point := d.InCircle(e.self.Home, reach)
		point = geom.Vec3{X: hundredths(point.X), Y: e.self.Home.Y, Z: hundredths(point.Z)}
		switch {
		case d.plan.drill != nil && d.plan.span != short:
		case i > 1 && d.oneIn(10):
			point = e.path.Points[choose(d, 0, i-1)]
		case d.oneIn(20):
			point = e.self.Home
		case d.oneIn(10):
			point = e.self.Home.Add(d.around(d.number(reach, 0, d.plan.span.reach(), 0.01)).offset)
		}
		e.path.Points = append(e.path.Points, point)
	}
}
