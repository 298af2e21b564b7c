package viewer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/perceptcore"
)

const maxAnswers = 4

type inspection struct {
	Name        string        `json:"name"`
	Transitions []transition  `json:"transitions,omitempty"`
	Log         track[string] `json:"log,omitempty"`
	// Mind is nil for an NPC that is not there, and in a recording that only plays back.
	Mind *mind `json:"mind,omitzero"`
}

type mind struct {
	File     string             `json:"file"`
	Doing    string             `json:"doing"`
	Sequence []string           `json:"sequence,omitzero"`
	Answers  []answer           `json:"answers,omitzero"`
	Memory   abi.Value          `json:"memory"`
	Timers   map[string]float64 `json:"timers"`
	Action   *host.Act          `json:"action,omitzero"`
	Facts    []factSheet        `json:"facts"`
	Spent    int64              `json:"spent"`
	Peak     int64              `json:"peak"`
	Budget   int64              `json:"budget"`
	Settings []setting          `json:"settings"`
	Places   places             `json:"places"`
	Unheeded *unheeded          `json:"unheeded,omitzero"`
	// Tuning is nil for an NPC that has none.
	Tuning *tuningText `json:"tuning,omitzero"`
}

// factSheet is the facts of a body, or with no name those of the world.
type factSheet struct {
	Of    string    `json:"of"`
	Facts abi.Value `json:"facts"`
}

// answer says whether an NPC sees someone, and why.
type answer struct {
	Target  string `json:"target"`
	Sees    bool   `json:"sees"`
	Verdict string `json:"verdict"`
	Why     string `json:"why"`
	// Hit is where the ray stopped, if something hides a target that is in range.
	Hit []float64 `json:"hit,omitzero"`
}

func (v *Viewer) inspect(_ context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Header
		Name string `json:"name"`
	}
	if err := request.Decode(&message); err != nil {
		return nil, err
	}
	r := v.run
	reply := inspection{Name: message.Name, Transitions: r.past.cast.role(message.Name).transitions(r.tick)}
	var body host.Body
	if r.world != nil {
		reply.Mind = r.mind(message.Name)
		body, _ = r.world.Body(message.Name)
	}
	reply.Log = r.past.cast.logUntil(r.tick, message.Name, body.Behaviour)
	return reply, nil
}

func (r *run) mind(name string) *mind {
	inside, err := r.world.Inspect(name)
	if err != nil {
		return nil
	}
	manifest := r.world.Manifest(inside.NPC.Behaviour)
	m := &mind{
		File: manifest.File, Doing: inside.Doing, Sequence: inside.Sequence, Answers: r.answers(&inside), Memory: inside.Memory, Timers: inside.Timers,
		Spent: inside.Spent, Settings: r.settings(&inside, manifest), Places: r.placesOf(&inside),
		Unheeded: r.unheededBy(&inside, manifest), Tuning: r.textOfTuning(inside.NPC.Name),
	}
	m.Action, m.Facts = inside.Action, []factSheet{{"", r.world.Facts("")}, {inside.NPC.Name, inside.Facts}}
	for _, answer := range m.Answers {
		m.Facts = append(m.Facts, factSheet{answer.Target, r.world.Facts(answer.Target)})
	}
	if _, err := m.Memory.MarshalJSON(); err != nil { // it holds a number that JSON lacks
		m.Memory = abi.String(m.Memory.String())
	}
	r.noteUsage()
	m.Peak, m.Budget = r.usage[inside.NPC.Behaviour].Peak, r.usage[inside.NPC.Behaviour].Budget
	return m
}

// noteUsage keeps each behaviour's dearest call, which a restored world does not know.
func (r *run) noteUsage() {
	if r.usage == nil {
		r.usage = map[string]host.Usage{}
	}
	for _, usage := range r.world.Usage() {
		if usage.Calls > 0 && usage.Peak >= r.usage[usage.Behaviour].Peak {
			r.usage[usage.Behaviour] = usage
		}
	}
}

// answers covers the nearest of the players, and of the NPCs that it notices.
func (r *run) answers(inside *host.Mind) (answers []answer) {
	self, _ := r.world.Body(inside.NPC.Name)
	var targets []host.Body
	isNoticed := func(name string) bool {
		_, tags := r.world.Groups(name)
		return slices.ContainsFunc(slices.Collect(tags), func(tag string) bool { return slices.Contains(inside.NPC.Notices, tag) })
	}
	for body := range r.world.Bodies() {
		if body.Player || len(inside.NPC.Notices) > 0 && body.ID != self.ID && isNoticed(body.Name) {
			targets = append(targets, body)
		}
	}
	slices.SortStableFunc(targets, func(a, b host.Body) int {
		return cmp.Compare(a.Position.DistanceSquared(self.Position), b.Position.DistanceSquared(self.Position))
	})
	for _, target := range targets[:min(len(targets), maxAnswers)] {
		sighting, _ := r.world.Explain(self.Name, target.Name) // both are in this world
		a := answer{Target: target.Name, Verdict: "does not see " + target.Name, Why: whyUnseen(r.world, self, target, sighting)}
		if a.Sees = sighting.Verdict == perceptcore.Visible; a.Sees {
			a.Verdict = "sees " + target.Name
			a.Why = fmt.Sprintf("%.1f m away, %.0f° off its facing", sighting.Distance, sighting.Angle) + r.inWhatLight(target.Name)
		} else if sighting.Hit.Blocked && sighting.Verdict != perceptcore.OutOfRange {
			a.Hit = flatten(sighting.Hit.At)
		}
		answers = append(answers, a)
	}
	return answers
}
