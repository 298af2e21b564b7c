package viewer

import (
	"cmp"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

// link is a way that is not walked. One that the bake found has no id.
type link struct {
	ID       string    `json:"id,omitzero"`
	Kind     string    `json:"kind"`
	Points   []float64 `json:"points"`
	BothWays bool      `json:"both_ways,omitzero"`
	Seconds  float64   `json:"seconds"`
}

// linksOf lists the placed links, and then the drops and jumps of a body of the default size.
func linksOf(level *host.Level) (links []link, err error) {
	for _, k := range level.Links() {
		from, to := level.OnGround(k.From), level.OnGround(k.To)
		seconds := cmp.Or(k.Seconds, to.Sub(from).Length()/abi.DefaultSpeed)
		links = append(links, link{k.ID, cmp.Or(k.Kind, "link"), flatten(from, to), k.BothWays, seconds})
	}
	if level.Geometry() == nil {
		return links, nil
	}
	ground, err := level.Mesh(host.NPC{}.Size())
	if err != nil {
		return nil, err
	}
	for k := range ground.Links() {
		if k.ID == "" {
			links = append(links, link{Kind: k.Kind, Points: flatten(k.From, k.To), Seconds: k.Seconds})
		}
	}
	return links, nil
}
