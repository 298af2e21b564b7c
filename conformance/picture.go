package conformance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/trial"
	"github.com/npchost/npchost/host"
)

// picture is two runs of a scenario, ready to draw. Lengths are in metres. Its
// fields are exported for the page's template.
type picture struct {
	ViewBox string
	// These are SVG path data: the scenery, the players' routes and where they
	// appear, and the routes of the two sides and where they start.
	Walls, Glass, Water, Waypoints, Noises string
	Players, Spots                         string
	Other, Plugin, Starts                  string
	// A mesh has these in place of cells: its lowest ground, and what lies over that.
	Ground, Upstairs string
	Links            string

	Ticks     int
	Timelines []timeline

	calmStates []string // as they first appear
}

// timeline is the states of one NPC on both sides.
type timeline struct {
	NPC  string
	Rows [2]row
}

type row struct {
	Side  string
	Spans []span
}

type span struct {
	State, Colour string
	First, Ticks  int
}

// Before returns how many ticks come before the span.
func (s span) Before() int { return s.First - 1 }

func draw(sc *scenario.Scenario, want, got *trial.Recording) *picture {
	p := &picture{Ticks: sc.Ticks()}
	var view bounds
	for i := range min(len(want.Tracks), len(got.Tracks)) {
		a, b := &want.Tracks[i], &got.Tracks[i]
		if a.Player {
			line, spots := route(b)
			p.Players, p.Spots = p.Players+line, p.Spots+spots
		}
		if !a.Subject {
			continue
		}
		other, _ := route(a)
		plugin, starts := route(b)
		p.Other, p.Plugin, p.Starts = p.Other+other, p.Plugin+plugin, p.Starts+starts
		p.Timelines = append(p.Timelines, timeline{a.Name, [2]row{{"expected", p.spans(a)}, {"actual", p.spans(b)}}})
		for _, poses := range [][]trial.Pose{a.Poses, b.Poses} {
			for _, pose := range poses {
				view.add(pose.At)
			}
		}
	}
	p.drawScenery(sc, &view)
	p.ViewBox = view.box()
	return p
}

func (p *picture) drawScenery(sc *scenario.Scenario, view *bounds) {
	for _, door := range sc.World.Doors {
		p.drawBlock(host.Cell{Solid: true, Opaque: !door.Transparent && !door.Open}, door.From, door.To)
	}
	for _, marker := range sc.World.Markers {
		for _, point := range marker.Points {
			if marker.Kind == abi.Path {
				p.Waypoints += dot(point)
				view.add(point)
			}
		}
	}
	for _, cue := range sc.World.Cues {
		switch input := cue.Input.(type) {
		case host.Noise:
			p.Noises += dot(input.At)
			view.add(input.At)
		case host.Player:
			view.add(input.At)
		}
	}
	p.drawLevel(sc.World.Level, view.frame())
}

func (p *picture) drawBlock(cell host.Cell, from, to geom.Vec3) {
	var layer *string
	switch {
	case cell.Solid && cell.Opaque:
		layer = &p.Walls
	case cell.Solid || cell.Opaque:
		layer = &p.Glass
	case cell.Height < 0:
		layer = &p.Water
	default:
		return
	}
	*layer += fmt.Sprintf("M%g %gH%gV%gH%gz", from.X, from.Z, to.X, to.Z, from.X)
}

// dot is a path with no length, which a round cap shows.
func dot(at geom.Vec3) string { return fmt.Sprintf("M%.2f %.2fh0", at.X, at.Z) }

// route draws a track in short strides, and lifts the pen where the body jumps.
// Starts has a dot for each place where the pen comes down.
func route(track *trial.Track) (line, starts string) {
	const stride, leap = 0.25, 1.4
	var path strings.Builder
	var drawn geom.Vec3
	for i, pose := range track.Poses {
		last := i == len(track.Poses)-1 || pose.At.Distance(track.Poses[i+1].At) > leap
		switch {
		case i == 0 || pose.At.Distance(track.Poses[i-1].At) > leap:
			path.WriteString(dot(pose.At))
			starts += dot(pose.At)
		case last || pose.At.Distance(drawn) >= stride:
			fmt.Fprintf(&path, "L%.2f %.2f", pose.At.X, pose.At.Z)
		default:
			continue
		}
		drawn = pose.At
	}
	return path.String(), starts
}

func (p *picture) spans(track *trial.Track) []span {
	var all []span
	for _, stay := range stays(track) {
		all = append(all, span{diag.Printable(stay.state), p.colour(stay.state), stay.first, stay.last - stay.first + 1})
	}
	return all
}

// colour returns a state's class in the page. The alert states have their own.
func (p *picture) colour(state string) string {
	const calmColours = 4
	if !trial.IsCalm(state) {
		return state
	}
	if !slices.Contains(p.calmStates, state) {
		p.calmStates = append(p.calmStates, state)
	}
	return fmt.Sprint("calm", slices.Index(p.calmStates, state)%calmColours)
}

// bounds is the smallest rectangle round some points.
type bounds struct {
	low, high geom.Vec3
	begun     bool
}

func (b *bounds) add(p geom.Vec3) {
	if !b.begun {
		*b = bounds{p, p, true}
	}
	b.low, b.high = geom.XZ(min(b.low.X, p.X), min(b.low.Z, p.Z)), geom.XZ(max(b.high.X, p.X), max(b.high.Z, p.Z))
}

// frame returns a view of 3 by 2 round the points, with a margin.
func (b *bounds) frame() geom.Rect {
	const margin, narrowest = 3, 15
	size, middle := b.high.Sub(b.low), b.low.Lerp(b.high, 0.5)
	width := max(size.X+margin, 1.5*(size.Z+margin), narrowest)
	half := geom.XZ(float64(width/2), width/3)
	return geom.Rect{From: middle.Sub(half), To: middle.Add(half)}
}

func (b *bounds) box() string {
	frame := b.frame()
	return fmt.Sprintf("%.2f %.2f %.2f %.2f", frame.From.X, frame.From.Z, frame.To.X-frame.From.X, frame.To.Z-frame.From.Z)
}
