package scene

import (
	"fmt"
	"math"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

func (l *loader) readPlayer(t *table) {
	name := t.get("name")
	player := host.Player{
		Name:       name.id(),
		At:         l.place(t.need("at")),
		Facing:     t.get("facing").number(),
		Radius:     t.get("radius").optionalNumber(),
		BodyHeight: t.get("body_height").optionalNumber(),
		Tags:       t.get("tags").ids(),
		Loop:       t.get("loop").flag(),
		Facts:      factsOf(t, nil),
	}
	if at, hasHeight := t.get("at").point(); hasHeight && at.Y != 0 && l.config.Level != nil {
		player.Airborne = l.hovers(at)
	}
	if !name.present() {
		if player.Name = "player"; len(l.config.Players) > 0 {
			player.Name = fmt.Sprintf("player-%d", len(l.config.Players)+1)
		}
	}
	steps := t.get("script").items("a list of steps such as { wait = 2 }")
	player.Script = make([]host.Action, len(steps)) // each is checked below, on its own line
	t.check(player.Validate())
	for i, item := range steps {
		step := item.table()
		action := host.Action{
			Wait:     step.get("wait").number(),
			MoveTo:   l.optionalPlace(step.get("move_to")),
			Speed:    step.get("speed").between(0.01, 1000),
			Teleport: l.optionalPlace(step.get("teleport")),
			Interact: step.get("interact").flag(),
		}
		if step.finish(); len(step.unknown()) == 0 {
			step.check(action.Validate())
		}
		player.Script[i] = action
	}
	t.finish()
	l.bakeFor(t, player.Size())
	if l.claim(bodyKind, player.Name, t, name) {
		l.config.Players = append(l.config.Players, player)
	}
}

const maxCueTime = 1e9

func (l *loader) readCue(t *table) {
	time := t.need("time").between(0, maxCueTime)
	inputs := l.factCues(t)
	for _, action := range []struct {
		key  string
		read func(t *table, n node) host.Input
	}{
		{"close", l.doorCue}, {"open", l.doorCue}, {"noise", l.noiseCue}, {"signal", l.signalCue},
		{"shove", l.shoveCue}, {"remove", l.removeCue}, {"spawn", l.spawnCue}, {"finish", l.finishCue},
		{"suspend", l.suspendCue}, {"resume", l.resumeCue},
	} {
		if n := t.get(action.key); n.present() {
			inputs = append(inputs, action.read(t, n))
		}
	}
	if t.finish(); len(inputs) == 0 && len(t.unknown()) == 0 {
		t.fail("this cue needs one of facts, close, open, noise, signal, shove, suspend, resume, remove, spawn and finish")
	}
	for _, input := range inputs {
		l.config.Cues = append(l.config.Cues, host.Cue{Time: time, Input: input})
	}
}

func (l *loader) doorCue(_ *table, n node) host.Input {
	return host.SetDoor{ID: l.refer("door", n), Open: n.name == "open"}
}

// details returns the table that holds a cue's further keys: its own value, if that
// is a table, and else the cue.
func details(cue *table, n node) (t *table, name node) {
	if _, isTable := n.value.(map[string]any); isTable {
		t = n.table()
		return t, t.get("name")
	}
	return cue, n
}

func (l *loader) noiseCue(cue *table, n node) host.Input {
	noise := host.Noise{Range: 10}
	t, name := details(cue, n)
	at := name
	if _, isPoint := name.value.([]any); !isPoint {
		noise.Name, at = name.checkedID(), t.need("at")
	}
	if noise.At = l.place(at); !geom.InRange(noise.At) {
		at.fail("%s: a coordinate is further than %g from zero", at.name, geom.MaxCoordinate)
	}
	if distance := t.get("range"); distance.present() {
		noise.Range = distance.between(0, geom.MaxCoordinate)
	}
	if t != cue {
		t.finish()
	}
	return noise
}

func (l *loader) signalCue(cue *table, n node) host.Input {
	t, name := details(cue, n)
	to, tag, squad := t.get("to", "npc"), t.get("tag"), t.get("squad")
	signal := host.Signal{
		Name: name.checkedID(), To: l.referNPC(to), Tag: tag.id(), Squad: squad.id(),
		From: l.refer(bodyKind, t.get("from")), Data: t.get("data").data(),
	}
	if !name.present() {
		t.need("name")
	}
	if to.present() && (tag.present() || squad.present()) || tag.present() && squad.present() {
		n.fail("a signal takes only one of to, tag and squad")
	}
	if err := signal.Data.Check(); err != nil {
		t.get("data").fail("data: %v", err)
	}
	if t != cue {
		t.finish()
	}
	return signal
}

func (l *loader) referNPC(n node) string {
	name := l.refer(bodyKind, n)
	if t := l.places[subject{bodyKind, diag.Fold(name)}]; t != nil && t.name == "player" {
		n.fail("%s: %q is a player, not an NPC", n.name, name)
	}
	return name
}

func (l *loader) shoveCue(t *table, n node) host.Input {
	const furthest = 1e4 // that a world allows
	by := t.need("by")
	shove := host.Shove{Name: l.refer(bodyKind, n), By: by.ground()}
	if shove.By.Length() > furthest {
		by.fail("by: it is further than the limit of %g m", furthest)
	}
	return shove
}

func (l *loader) suspendCue(_ *table, n node) host.Input { return host.Suspend{Name: l.referNPC(n)} }

func (l *loader) resumeCue(_ *table, n node) host.Input { return host.Resume{Name: l.referNPC(n)} }

func (l *loader) removeCue(_ *table, n node) host.Input {
	l.removed[diag.Fold(n.id())] = true
	return host.Remove{Name: l.refer(bodyKind, n)}
}

func (l *loader) finishCue(t *table, n node) host.Input {
	return host.Finish{Name: l.referNPC(n), ID: uint64(t.get("id").whole(1, math.MaxInt32)), Failed: t.get("failed").flag()}
}
