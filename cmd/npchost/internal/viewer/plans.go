package viewer

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// maxPlans is as many as the map can show at once.
const maxPlans = 120

// plan is where an NPC means to go, and where it last knew of someone.
type plan struct {
	Name  string    `json:"name"`
	Route []float64 `json:"route,omitzero"` // x, y, z, x, y, z...
	Last  []float64 `json:"last,omitzero"`
}

// plans covers everyone in view, or in a crowd the chosen NPC and those who are roused.
func (r *run) plans(inView []host.Body, chosen string) (plans []plan) {
	if r.world == nil {
		return nil
	}
	var route []geom.Vec3
	for i := range inView {
		body := &inView[i]
		roused := !body.Player && body.State != r.world.Manifest(body.Behaviour).Initial
		if body.Name != chosen && (len(plans) >= maxPlans || len(inView) > maxPlans && !roused) {
			continue
		}
		p := plan{Name: body.Name}
		route = r.world.Route(route[:0], body.Name)
		if p.Route = flatten(route...); roused {
			p.Last = r.lastKnown(body)
		}
		if p.Route != nil || p.Last != nil {
			plans = append(plans, p)
		}
	}
	return plans
}

// lastKnown takes memory.last, as the built-ins have it. For other plugins it takes what
// the NPC has lost sight of or heard since it left its initial state. An NPC with someone
// in sight has none.
func (r *run) lastKnown(body *host.Body) []float64 {
	mind, _ := r.world.Inspect(body.Name) // it is an NPC of this world
	for _, other := range mind.Perceived {
		if other.Seen {
			return nil
		}
	}
	if last, ok := mind.Memory.Get("last").Point(); ok {
		return flatten(last)
	}
	if !r.isWatchful(body.Behaviour) {
		return nil
	}
	role, initial := r.past.cast.role(body.Name), r.world.Manifest(body.Behaviour).Initial
	clue := role.clues.latest(r.tick)
	for _, entered := range slices.Backward(role.changes.until(r.tick)) {
		if entered.Value.State == initial {
			break
		}
		if entered.Tick <= clue.Tick {
			return flatten(clue.Value)
		}
	}
	return nil
}

// isWatchful reports whether a behaviour may act on what it sees or hears.
func (r *run) isWatchful(behaviour string) bool {
	return r.world == nil || slices.ContainsFunc(r.world.Manifest(behaviour).States, func(s abi.State) bool {
		return s.Handles.Has(abi.Seen) || s.Handles.Has(abi.Lost) || s.Handles.Has(abi.Heard) || s.Handles.Has(abi.Tick)
	})
}

// flatten lists the x, y and z of points, to the centimetre.
func flatten(points ...geom.Vec3) (flat []float64) {
	for _, p := range points {
		flat = append(flat, rounded(p.X), rounded(p.Y), rounded(p.Z))
	}
	return flat
}

// fromAbove lists only their x and z.
func fromAbove(points ...geom.Vec3) (flat []float64) {
	for _, p := range points {
		flat = append(flat, rounded(p.X), rounded(p.Z))
	}
	return flat
}

// rounded never gives -0, which would be written with its sign.
func rounded(metres float64) float64 { return math.Round(metres*100)/100 + 0 }
