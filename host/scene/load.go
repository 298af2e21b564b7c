package scene

import (
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/host/scene/internal/tomlpos"
	"github.com/npchost/npchost/navcore/mesh"
)

// loader fills in a Scene, going on after a problem to find the others.
type loader struct {
	*Scene
	found *problems
	// objects holds the tables that came from a level editor, by kind.
	objects map[string][]*table
	// numbered holds the last number given to each group's name.
	numbered map[string]int
	// names holds what an expectation may name.
	names knownNames
	// removed holds the folded names of those whom the cues so far take away.
	removed map[string]bool
	// tunings holds the [[tuning]] tables, by the folded name of their NPC.
	tunings map[string][]*table
	spots   spots
	links   []host.Link
	// baked holds the meshes that the sizes stand for.
	baked map[*mesh.Mesh]bool
	// starting has the closed doors.
	starting grounds
}

func (l *loader) load() {
	top := l.topTable(l.loaded.file)
	if top == nil {
		return
	}
	l.names.scene, l.removed = top, map[string]bool{}
	l.config.Seed = readSeed(top.get("seed"))
	if l.loaded.Seed != nil {
		l.config.Seed = *l.loaded.Seed
	}
	l.config.TickRate = top.get("tick_rate").whole(1, host.MaxTickRate)
	l.config.Facts, l.config.SharedFacts = factsIn(top.get("facts")), top.get("shared_facts").checkedIDs()
	l.config.Performs = top.get("performs").checkedIDs()
	if settings := top.get("level"); l.loaded.Level != nil {
		l.givenObjects = packObjects(l.loaded.Level.Objects)
		l.found.add(l.useLevel(l.loaded.Level, "."))
	} else if settings.present() {
		l.readLevel(settings.table())
	} else if !top.hasTypoOf("level") {
		top.fail(`the scene needs a [level] with "rows" or a "file"`)
	}
	for _, t := range append(l.objects["link"], tablesOfKind(top, "link")...) {
		if !l.found.isFull() {
			l.readLink(t)
		}
	}
	l.joinLinks()
	l.starting = l.groundsWith(everyDoor)
	for id, template := range l.loaded.modTemplates {
		l.places[subject{"template", id}] = template.table
	}

	for _, step := range []struct {
		kind string
		read func(*table)
	}{
		{"path", l.readPath}, {"zone", l.readZone}, {"post", l.readPost}, {"door", l.readDoor}, {"obstacle", l.readDoor},
		{"template", l.readTemplate}, {"tuning", l.noteTuning}, {"npc", l.readNPC}, {"player", l.readPlayer},
		{"cue", l.claimSpawn}, {"cue", l.readCue}, {"expect", l.readExpect},
	} {
		for _, t := range append(l.objects[step.kind], tablesOfKind(top, step.kind)...) {
			if l.found.isFull() {
				l.found.isCutShort = true
				return
			}
			step.read(t)
		}
		if step.kind == "npc" {
			l.readModNPCs()
		}
	}
	l.checkTunings()
	l.readDialogue(top.get("dialogue").table())
	top.finish()
}

// topTable reads the scene's file, or makes up the scene that a level file stands for.
func (l *loader) topTable(name string) *table {
	shown := l.loaded.home.shown(name)
	sceneOf := func(key string) *table {
		keys := map[string]any{key: name}
		maps.Copy(keys, l.loaded.LevelKeys)
		return node{value: map[string]any{"level": keys}, file: shown, place: &tomlpos.Place{}, found: l.found}.table()
	}
	switch {
	case l.loaded.home.isBakedLevel(name):
		return sceneOf("navmesh")
	case level.IsLevel(name):
		return sceneOf("file")
	case len(l.loaded.LevelKeys) > 0:
		l.found.add(diag.Errorf(shown, 0, "this is a scene, which says for itself how its level is read; set %q in its [level]", slices.Min(slices.Collect(maps.Keys(l.loaded.LevelKeys)))))
		return nil
	}
	if l.loaded.isPluginFile(name) {
		l.found.add(diag.Errorf(shown, 0, `this is a behaviour, not a scene; name it in a scene's [[npc]] as behaviour = %q`, name))
		return nil
	}
	return l.readScene(name, nil)
}

func readSeed(n node) uint64 {
	if seed, ok := n.value.(int64); ok {
		return uint64(seed)
	}
	return uint64(n.whole(0, math.MaxInt32))
}

// claim notes where something was written, and refuses a second of the same id.
func (l *loader) claim(kind, id string, t *table, at node) bool {
	if id == "" {
		return false
	}
	if first := l.places[subject{kind, diag.Fold(id)}]; first != nil {
		at.fail("%s %.128q is taken by the %s at %s:%d", at.name, id, first.name, first.file, first.place.Line)
		return false
	}
	l.places[subject{kind, diag.Fold(id)}] = t
	return true
}

// refer checks that an id names something of a kind, and returns it.
func (l *loader) refer(kind string, at node) string {
	id := at.id()
	if _, isText := at.value.(string); !isText || l.places[subject{kind, diag.Fold(id)}] != nil {
		return id
	}
	at.fail("%s: there is no %s %.128q%s", at.name, kind, id, l.suggest(kind, id))
	return id
}

// suggest looks through every id, so it stops once there are more problems than are shown.
func (l *loader) suggest(kind, id string) string {
	if l.found.isFull() {
		return ""
	}
	var known []string
	for s := range l.places {
		if s.kind == kind {
			known = append(known, s.id)
		}
	}
	return diag.DidYouMean(id, known)
}

func (l *loader) readDialogue(t *table) {
	d := &l.Dialogue
	d.Timeout = time.Duration(t.get("timeout").between(0.001, 600) * float64(time.Second))
	d.MaxLength = t.get("max_length").whole(1, 1000)
	d.BlockedWords = t.get("blocked_words").texts()
	lines := t.get("lines").table()
	for _, state := range lines.keys() {
		if d.Lines == nil {
			d.Lines = map[string][]string{}
		}
		d.Lines[state] = lines.child(state).texts()
	}
	for _, key := range t.unknown() {
		if strings.Contains(key, "url") || strings.Contains(key, "key") || key == "model" || key == "endpoint" {
			t.get(key).fail("a scene cannot set %q; use --llm-url, --llm-model and NPCHOST_LLM_KEY", key)
		}
	}
	t.finish()
}
