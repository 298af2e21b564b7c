package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/perceptcore"
)

// query answers each question that a request has, with no tick.
func (b *Bridge) query(_ context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Header
		Path        *pathQuery    `json:"path"`
		LineOfSight *sightQuery   `json:"line_of_sight"`
		Explain     *explainQuery `json:"explain"`
		Inspect     *inspectQuery `json:"inspect"`
	}
	if err := b.decodeForWorld(request, &message); err != nil {
		return nil, err
	}
	world := b.world.World
	reply := map[string]any{"tick": world.Tick()}
	err := errors.Join(
		answer(reply, "path", message.Path, world), answer(reply, "line_of_sight", message.LineOfSight, world),
		answer(reply, "explain", message.Explain, world), answer(reply, "inspect", message.Inspect, world),
	)
	if err == nil && len(reply) == 1 {
		err = protocol.BadMessage(`query: it needs "path", "line_of_sight", "explain" or "inspect"`)
	}
	return reply, err
}

type question interface {
	ask(world *host.World) (any, error)
}

func answer[Q question](reply map[string]any, key string, query *Q, world *host.World) (err error) {
	if query != nil {
		reply[key], err = (*query).ask(world)
	}
	return err
}

// point remembers whether it was sent with a height.
type point struct {
	geom.Vec3
	hasHeight bool
}

func (p *point) UnmarshalJSON(data []byte) error {
	var numbers []json.RawMessage
	p.hasHeight = json.Unmarshal(data, &numbers) == nil && len(numbers) == 3
	return p.Vec3.UnmarshalJSON(data)
}

// above returns the point, or if it has no height the place that far above its one floor.
func (p *point) above(level *host.Level, height float64) (geom.Vec3, error) {
	if p.hasHeight {
		return p.Vec3, nil
	}
	floor, err := level.OnOnlyFloor(p.Vec3)
	return level.OnGround(floor).Add(geom.Vec3{Y: height}), err
}

type pathQuery struct {
	NPC  string `json:"npc"`
	From *point `json:"from"`
	To   *point `json:"to"`
}

type pathLink struct {
	Kind  string `json:"kind"`
	Point int    `json:"point"`
}

func (q pathQuery) ask(world *host.World) (any, error) {
	if q.To == nil || q.From == nil && q.NPC == "" {
		return nil, protocol.BadMessage(`query: a path needs "to", and "from" or "npc"`)
	}
	query := host.PathQuery{NPC: q.NPC}
	var err error
	if query.To, err = q.To.above(world.Level(), 0); err != nil {
		return nil, err
	}
	if q.From != nil {
		query.From = new(geom.Vec3)
		if *query.From, err = q.From.above(world.Level(), 0); err != nil {
			return nil, err
		}
	}
	path, err := world.FindPath(query)
	reply := struct {
		Status string      `json:"status"`
		Length float64     `json:"length"`
		Points []geom.Vec3 `json:"points,omitempty"`
		Links  []pathLink  `json:"links,omitempty"`
	}{Status: path.Status.String(), Length: path.Length, Points: path.Points}
	for _, leap := range path.Leaps {
		reply.Links = append(reply.Links, pathLink{leap.Link.Kind, leap.Point})
	}
	return reply, err
}

type sightQuery struct {
	From *point `json:"from"`
	To   *point `json:"to"`
}

// stop is where a ray ended, if something stopped it.
type stop struct {
	At *geom.Vec3 `json:"at,omitzero"`
	By string     `json:"by,omitzero"`
}

func stopOf(hit perceptcore.Hit) stop {
	if !hit.Blocked {
		return stop{}
	}
	return stop{&hit.At, hit.By.String()}
}

func (q sightQuery) ask(world *host.World) (any, error) {
	const eyeHeight, bodyHeight = 1.5, 1 // an NPC's defaults
	if q.From == nil || q.To == nil {
		return nil, protocol.BadMessage(`query: a line of sight needs "from" and "to"`)
	}
	from, noFrom := q.From.above(world.Level(), eyeHeight)
	to, noTo := q.To.above(world.Level(), bodyHeight)
	hit, err := world.LineOfSight(from, to)
	return struct {
		Clear bool `json:"clear"`
		stop
	}{!hit.Blocked, stopOf(hit)}, errors.Join(noFrom, noTo, err)
}

type explainQuery struct {
	NPC    string `json:"npc"`
	Target string `json:"target"`
}

func (q explainQuery) ask(world *host.World) (any, error) {
	sighting, err := world.Explain(q.NPC, q.Target)
	return struct {
		Verdict  string  `json:"verdict"`
		Why      string  `json:"why"`
		Distance float64 `json:"distance"`
		Angle    float64 `json:"angle"`
		stop
	}{strings.ReplaceAll(sighting.Verdict.String(), " ", "_"), sighting.String(), sighting.Distance, sighting.Angle, stopOf(sighting.Hit)}, err
}

type inspectQuery struct {
	NPC string `json:"npc"`
}

func (q inspectQuery) ask(world *host.World) (any, error) {
	mind, err := world.Inspect(q.NPC)
	body, _ := world.Body(q.NPC)
	perceived := []string{}
	for _, other := range mind.Perceived {
		perceived = append(perceived, other.Name)
	}
	return struct {
		NPC       host.NPC           `json:"npc"`
		State     string             `json:"state"`
		Params    abi.Value          `json:"params"`
		Memory    any                `json:"memory"`
		Timers    map[string]float64 `json:"timers"`
		Perceived []string           `json:"perceived"`
		Claim     string             `json:"claim,omitzero"`
		Doing     string             `json:"doing"`
		Moving    bool               `json:"moving"`
		Sequence  []string           `json:"sequence,omitempty"`
		Facts     abi.Value          `json:"facts,omitzero"`
		Action    *host.Act          `json:"action,omitzero"`
	}{mind.NPC, body.State, mind.Params, finite(mind.Memory.Any()), mind.Timers, perceived, mind.Claim, mind.Doing, mind.Moving, mind.Sequence, mind.Facts, mind.Action}, err
}

// finite spells out the numbers that JSON lacks, such as a script's math.huge.
func finite(value any) any {
	switch v := value.(type) {
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return abi.Number(v).String()
		}
	case []any:
		for i := range v {
			v[i] = finite(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = finite(v[key])
		}
	}
	return value
}
