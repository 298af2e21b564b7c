package viewer

import (
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

// maxGlows is as many lights as the page can draw in a frame.
const maxGlows = 64

// gameState is what the page shows of a scene that is a game. It comes from the world's facts.
type gameState struct {
	Goal   string   `json:"goal,omitzero"`
	Hour   *float64 `json:"hour,omitzero"`
	Keys   []string `json:"keys,omitzero"`
	Ending *ending  `json:"ending,omitzero"`
	// Door is the one that the first player would try, and Light how well lit that player is.
	Door   string   `json:"door,omitzero"`
	Locked bool     `json:"locked,omitzero"`
	Light  *float64 `json:"light,omitzero"`
	// Ambient is the world's light.
	Ambient *float64 `json:"ambient,omitzero"`
	Glows   []glow   `json:"glows,omitzero"`
}

type glow struct {
	Name  string    `json:"name"`
	At    []float64 `json:"at"`
	Reach float64   `json:"reach"`
}

type ending struct {
	Won  bool   `json:"won"`
	Text string `json:"text"`
}

// gameState returns nil for a world that has none of it.
func (r *run) gameState(through lens, inView []host.Body) *gameState {
	if r.world == nil {
		return nil
	}
	facts := r.world.Facts("")
	g := &gameState{Goal: facts.Get("goal").Text(), Hour: numberIn(facts.Get("hour")), Ambient: numberIn(facts.Get("light"))}
	if end := facts.Get("ending"); end.Kind() == abi.TableKind {
		g.Ending = &ending{end.Get("won").Bool(), end.Get("text").Text()}
	}
	if name := firstPlayer(inView); name != "" {
		g.Door, g.Locked = r.world.DoorAtHand(name)
		g.Light, g.Keys = numberIn(r.world.Light(name)), r.world.Keys(name)
	}
	if g.Ambient != nil && *g.Ambient < 1 {
		g.Glows = r.glows(through)
	}
	if g.Goal == "" && g.Ending == nil && g.Door == "" && g.Ambient == nil {
		return nil
	}
	return g
}

func (r *run) glows(through lens) (glows []glow) {
	for body := range r.world.Bodies() {
		body.SightRange = r.world.Glow(body.Name) // a light shows from as far off as a cone of that length
		if body.SightRange > 0 && through.shows(&body) && len(glows) < maxGlows {
			glows = append(glows, glow{body.Name, flatten(body.Position), body.SightRange})
		}
	}
	return glows
}

// inWhatLight tells why a warden may ignore someone whom it sees.
func (r *run) inWhatLight(name string) string {
	if light := numberIn(r.world.Light(name)); light != nil {
		return fmt.Sprintf(", in a light of %.2f", *light)
	}
	return ""
}

func firstPlayer(bodies []host.Body) string {
	var first host.Body
	for _, body := range bodies {
		if body.Player && (first.Name == "" || body.ID < first.ID) {
			first = body
		}
	}
	return first.Name
}

func numberIn(value abi.Value) *float64 {
	if value.Kind() != abi.NumberKind {
		return nil
	}
	return new(value.Number())
}
