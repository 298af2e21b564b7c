package save

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/actions"
	"github.com/npchost/npchost/host/internal/mail"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/motion"
	"github.com/npchost/npchost/host/internal/save/savetest"
	"github.com/npchost/npchost/host/internal/senses"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/navcore/crowd"
)

// derived lists the fields that a restored world works out, or that mean nothing between ticks.
var derived = []string{"Agent.Patience", "Event.State", "Entity.Goal", "Entity.HasGoal", "Message.Loss", "Marker.Free"}

// fullWorld has every field set in at least one place, and is still a world that could be.
func fullWorld() *World {
	w := &World{}
	savetest.Fill(w, derived...)
	npc, sleeper := &w.Entities[0], &w.Sleepers[0].Entity
	player := Entity{ID: 2, Name: "hero", Agent: npc.Agent, Script: npc.Script}
	for _, e := range []*Entity{npc, sleeper} {
		e.Script, e.Mind.Behaviour, e.Ending.Kind = nil, 0, abi.Blocked
		e.Acting.Now.Due = 2
	}
	w.Doors = append(w.Doors, space.Door{ID: "ajar", Ajar: true})
	w.Doors[0].Ajar = false
	glide := npc.Move
	npc.Gait, npc.Move.Elapsed, npc.Move.Ticks, npc.Move.Ease = motion.Walking, 0, 0, false
	sleeper.Gait, sleeper.Move = motion.Gliding, motion.Move{Kind: motion.Glide, Goal: glide.Goal, Elapsed: 1, Ticks: 1, Ease: true}
	w.Entities, w.LastID = append(w.Entities, player), 2
	return w
}

func roundTrip(t *testing.T, w *World) *World {
	t.Helper()
	data, err := w.Encode()
	if err == nil {
		w, err = Decode(data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// A field that a part gains fails here until a section holds it.
func TestEveryFieldIsSaved(t *testing.T) {
	want := fullWorld()
	options := cmp.Options{cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(Game{}, actions.State{}, crowd.Agent{}, motion.Pace{}, senses.Watch{}, mail.Message{}, mail.Reader{}, minds.Account{})}
	if diff := cmp.Diff(want, roundTrip(t, want), options); diff != "" {
		t.Error(diff)
	}
}

func TestAnAbsentSectionMeansItsDefaults(t *testing.T) {
	w := roundTrip(t, &World{Rate: 60, LastID: 1, Entities: []Entity{{ID: 1, Name: "hero", Agent: crowd.Agent{TurnRate: 1}}}})
	if e := w.Entities[0]; e.Orders != (motion.Orders{}) || e.Script != nil || len(w.Doors)+len(w.Outbox)+len(w.Sleepers) > 0 {
		t.Errorf("%+v", w)
	}
}

func TestTheHashMindsStateAndNotNames(t *testing.T) {
	renamed, older := fullWorld(), fullWorld()
	renamed.Behaviours[0].Name, renamed.Game, renamed.Outbox[0].Plugin = "b", nil, "b"
	older.Sleepers[0].Mind.Memory = []byte{2}
	if hash := hashOf(fullWorld()); hashOf(renamed) != hash || hashOf(older) == hash {
		t.Error(hash, hashOf(renamed), hashOf(older))
	}
}

func hashOf(w *World) string { return Hash(w, w.listed()) }
