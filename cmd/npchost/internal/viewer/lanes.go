package viewer

import (
	"context"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
)

const (
	maxLanes = 64
	// laneDetail is how many states a lane can show side by side.
	laneDetail = 2000
	maxGhosts  = 48
	// ghostDetail is the most points in a ghost's route.
	ghostDetail = 1200
)

type lane struct {
	Name   string   `json:"name"`
	Ticks  []int    `json:"ticks"`
	States []string `json:"states"`
}

// lanes returns the states of some NPCs over the whole history.
func (v *Viewer) lanes(_ context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Header
		First int `json:"first"`
		Count int `json:"count"`
		// Reveal moves First so that this NPC's lane is among them.
		Reveal string `json:"reveal"`
		// Find holds words that must each be in an NPC's name, state or behaviour.
		Find string `json:"find"`
	}
	if err := request.Decode(&message); err != nil {
		return nil, err
	}
	past := v.run.past
	npcs := slices.DeleteFunc(slices.Clone(past.cast.roles), func(r *role) bool { return len(r.changes) == 0 })
	npcs = v.run.matching(npcs, strings.Fields(diag.Fold(message.Find)))
	first, count := message.First, min(max(message.Count, 0), maxLanes, len(npcs))
	if i := slices.IndexFunc(npcs, func(r *role) bool { return r.name == message.Reveal }); i >= 0 && (i < first || i >= first+count) {
		first = i - count/2
	}
	first = max(min(first, len(npcs)-count), 0)
	lanes := make([]lane, count)
	for i := range lanes {
		lanes[i] = npcs[first+i].lane(len(past.moments) / laneDetail)
	}
	return map[string]any{"first": first, "total": len(npcs), "lanes": lanes}, nil
}

// matching goes by the tick that is showing. An NPC that is not there then has only its name.
func (r *run) matching(npcs []*role, words []string) []*role {
	if len(words) == 0 {
		return npcs
	}
	traits := map[string]string{}
	bodies, _ := r.picture()
	for body := range bodies {
		traits[body.Name] = body.State + " " + body.Behaviour
		switch {
		case body.Suspended:
			traits[body.Name] += " suspended"
		case body.Parked:
			traits[body.Name] += " resting"
		case body.Waiting:
			traits[body.Name] += " waiting"
		}
	}
	return slices.DeleteFunc(npcs, func(npc *role) bool {
		text := diag.Fold(npc.name + " " + traits[npc.name])
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
}

// lane keeps at most two changes in any span of ticks that is too short to see.
func (r *role) lane(unseen int) lane {
	l := lane{Name: r.name}
	for _, c := range r.changes {
		if n := len(l.Ticks); n >= 2 && c.Tick-l.Ticks[n-2] <= unseen {
			l.States[n-1] = c.Value.State
			continue
		}
		l.Ticks, l.States = append(l.Ticks, c.Tick), append(l.States, c.Value.State)
	}
	return l
}

type ghost struct {
	Name   string    `json:"name"`
	Ticks  []int     `json:"ticks"`
	Points []float64 `json:"points"`
}

// ghosts returns where some bodies went in the future that was last given up.
func (v *Viewer) ghosts(_ context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Header
		Names []string `json:"names"`
	}
	if err := request.Decode(&message); err != nil {
		return nil, err
	}
	r, ghosts, wanted := v.run, []*ghost{}, map[int32]*ghost{}
	for _, name := range message.Names[:min(len(message.Names), maxGhosts)] {
		if who, known := r.past.cast.byName[name]; known {
			wanted[who] = &ghost{Name: name, Ticks: []int{}, Points: []float64{}}
			ghosts = append(ghosts, wanted[who])
		}
	}
	for i := 0; i < len(r.ghost); i += len(r.ghost)/ghostDetail + 1 {
		for _, p := range r.ghost[i].places {
			if g := wanted[p.who]; g != nil {
				g.Ticks = append(g.Ticks, r.ghost[i].tick)
				g.Points = append(g.Points, flatten(p.position())...)
			}
		}
	}
	return map[string]any{"ghosts": ghosts}, nil
}
