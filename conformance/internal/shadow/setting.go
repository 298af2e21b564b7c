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
	usualRate = 60
	usualTag  = "intruder"
)

var usualNames = []string{"hero", "thief", "Zed", "ghoul"}

// span is the kind of history that an episode has.
type span uint8

const (
	short span = iota // a few alerts, with any parameters
	long              // some things happen hundreds of times
	ages              // some things take many minutes
)

// plan bounds an episode.
type plan struct {
	span         span
	steps, ticks int
	// only, if not 0, is all that the game does beside waiting.
	only topic
}

// plans lists a search's episodes, the shortest first.
func (d *director) plans() []plan {
	themes := [...]topic{0, ofPeople, ofLeads, ofEndings, ofPeople | ofLeads, ofEndings | ofSignals}
	return slices.Concat(
		slices.Repeat([]plan{{span: short, steps: 36, ticks: 1500}}, 48),
		slices.Repeat([]plan{{span: long, steps: 200, ticks: 3000}}, 4),
		[]plan{
			{span: long, steps: 2500, ticks: 20_000, only: themes[d.index%len(themes)]},
			{span: ages, steps: 120, ticks: 24_000},
		},
	)
}

// open begins an episode.
func (d *director) open(p plan, alertOnly bool) *episode {
	d.episodes++
	d.plan, d.repeats, d.people = p, nil, choose(d, 1, 2, 2, 3, 3, 4, 6)
	d.chooseIdeas(alertOnly)
	e := &episode{rate: choose(d, 60, 60, 60, 30, 20, 20, 10, 120), params: map[string]abi.Value{}, random: geom.Rand(d.Uint64())}
	switch p.span {
	case long:
		e.rate = 10
	case ages:
		e.rate = 5
	}
	home := geom.Vec3{X: hundredths(d.Between(-20, 40)), Y: choose(d, 0, 0, 2.5), Z: hundredths(d.Between(-20, 40))}
	if d.oneIn(8) {
		home = home.Add(geom.XZ(900, -700))
	}
	e.self = abi.Self{
		ID: abi.EntityID(choose(d, 1, 1, 2, 7, 300, 70_000)), Name: choose(d, "ada", "bob", "guard-12"),
		Home: home, HomeFacing: float64(choose(d, 0, 90, d.IntN(360), d.IntN(360))), Radius: 0.35,
	}
	e.names, e.tag = slices.Clone(usualNames), diag.Fold(d.word(usualTag))
	// No two bodies have one name, in any letter case.
	name, role := d.word("hero"), d.IntN(2)
	taken := append([]string{e.self.Name, "mate"}, usualNames...)
	if !slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(name, other) }) {
		e.names[role] = name
	}
	unusual := choose(d, 1, 2, 2, 4)
	for _, name := range tunable {
		if d.oneIn(unusual) {
			e.params[name] = d.value(name, e.rate)
		}
	}
	if p.span != short || !d.oneIn(3) {
		delete(e.params, "hostile")
	}
	if p.span == ages {
		e.params[times[d.index%len(times)]] = abi.Number(choose(d, 3600, d.spread(100, 1000)))
		if d.index < len(times) {
			e.params[times[d.index]] = abi.Number(3600)
		}
	}
	d.layPath(e)
	return e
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
	times   = []string{"notice_time", "give_up_time", "look_time", "move_delay", "move_delay_jitter"}
	tunable = append([]string{"speed", "chase_speed", "arrive_radius", "catch_distance", "hostile"}, times...)
)

// value returns one for a parameter, often at an end of its range. Times are whole ticks, so
// that a guard which rounds them otherwise keeps all its slack.
func (d *director) value(name string, rate int) abi.Value {
	isShort := d.plan.span == short
	switch name {
	case "hostile":
		return abi.Bool(d.oneIn(2))
	case "speed", "chase_speed":
		if isShort && d.oneIn(5) {
			return abi.Number(choose(d, 0.01, 100, d.spread(0.02, 100)))
		}
		return abi.Number(d.spread(2, 30))
	case "arrive_radius", "catch_distance":
		if isShort && d.oneIn(5) {
			return abi.Number(choose(d, 100, d.spread(4, 100)))
		}
		return abi.Number(choose(d, 0, d.spread(0.1, 1), d.spread(1, 5), d.spread(1, 5)))
	}
	seconds := choose(d, 0, d.spread(0.02, 0.5), d.spread(0.5, 4), d.spread(0.5, 4))
	if isShort && d.oneIn(10) {
		seconds = d.spread(4, 20)
	}
	return abi.Number(float64(int(seconds*float64(rate))) / float64(rate))
}

func (d *director) layPath(e *episode) {
	count := choose(d, 0, 0, 0, 1, 1, 2, 2, 2, 3, 3, 4, 5, 7, choose(d, 12, 40, 300, abi.MaxPathPoints))
	if d.plan.only&ofEndings != 0 || d.plan.span == ages && d.index%len(times) > 2 {
		count = max(count, 2+d.IntN(4))
	}
	if d.oneIn(2) {
		e.params["start_index"] = abi.Number(float64(choose(d, 1, max(count-1, 0), count, d.IntN(count+2), d.IntN(1_000_000), 1_000_000)))
	}
	if count == 0 {
		return
	}
	// A guest may keep a marker for good, so no two have one id.
	e.path = &abi.Marker{Kind: abi.Path, ID: fmt.Sprintf("route-%d", d.episodes)}
	reach := 2*e.params["arrive_radius"].Number() + choose(d, 3.0, 3, 6, 15)
	for i := range count {
		point := d.InCircle(e.self.Home, reach)
		point = geom.Vec3{X: hundredths(point.X), Y: e.self.Home.Y, Z: hundredths(point.Z)}
		if i > 1 && d.oneIn(10) {
			point = e.path.Points[choose(d, 0, i-1)]
		}
		e.path.Points = append(e.path.Points, point)
	}
}
