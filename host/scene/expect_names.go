package scene

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// knownNames is what the scene and its behaviours offer to an expectation. It is gathered when first needed.
type knownNames struct {
	scene *table
	// states holds the states of each NPC, and under "" everyone's.
	states map[string][]string
	// words holds every text and key in the scene and in its behaviours' code.
	words map[string]bool
	// hasUnreadCode means that a native behaviour may use any other word.
	hasUnreadCode bool
	// groups holds the NPCs' tags and squads, folded.
	groups map[who]bool
	// checked holds the words that were found missing and yet allowed.
	checked map[string]bool
}

// Which events carry what, apart from those whose names are a script's or the game's own.
var (
	namelessEvents = []string{"say", "prompt", "log", "rest", "wake", "spawn", "remove"}
	datalessEvents = slices.Concat(namelessEvents, []string{"seen", "lost", "heard", "contact", "arrived", "blocked", "noise", "drop", "door", "locked", "action_end", "claim"})
	eventsOfBodies = []string{"seen", "lost", "contact"}
	eventOutcomes  = map[string][]string{
		"lost":       reasons(abi.ReasonRange, abi.ReasonAngle, abi.ReasonHidden, abi.ReasonGone),
		"arrived":    reasons(abi.ReasonNearest),
		"blocked":    reasons(abi.ReasonUnreachable, abi.ReasonStuck, abi.ReasonNoReturn),
		"drop":       {"fault", "flood", "gone"},
		"door":       {"open", "closed", "removed"},
		"claim":      {"taken", "released", "refused"},
		"action_end": {"done", "failed", "cancelled"},
	}
	hostWords = []string{abi.SignalInteract, abi.SignalShoved, "full", "unknown", "door", "drop", "jump"}
)

func reasons(all ...abi.Reason) (names []string) {
	for _, reason := range all {
		names = append(names, reason.String())
	}
	return names
}

// checkCanFail refuses what could never happen or never be false, since a test of it would say nothing.
func (l *loader) checkCanFail(e *expectation, t *table) {
	n := t.get(e.key)
	switch e.key {
	case "event":
		checkAmong(n, expectedEvents)
	case "state":
		checkAmong(n, l.statesOf(e.who))
	}
	if l.found.isRecorded {
		return
	}
	patternAt := t.get("data")
	if !patternAt.present() {
		patternAt = n
	}
	holder := l.places[subject{bodyKind, diag.Fold(e.who.name)}]
	switch {
	case e.who.key == "npc" && holder != nil && holder.name == "player" && !slices.Contains([]string{"at", "near", "fact"}, e.key):
		t.get("npc").fail("npc: %q is a player, which %q says nothing of", e.who.name, e.key)
	case e.who.key == "npc" && e.key == "near" && diag.Fold(e.text) == diag.Fold(e.who.name):
		n.fail("near: %q is always near itself", e.text)
	case e.who.key != "" && e.key == "event" && e.text == "door":
		t.get(e.who.key).fail(`the event "door" is nobody's; an NPC that works one has the event "action" of "door"`)
	case t.get("within").present() && e.key != "at" && e.key != "near":
		t.get("within").fail(`"within" goes with "at" or "near"`)
	case e.pattern.Kind() == abi.TableKind && e.pattern.Len() == 0:
		patternAt.fail("%s: everything contains an empty table", patternAt.name)
	case e.key == "event" && !e.pattern.IsNil() && slices.Contains(datalessEvents, e.text):
		patternAt.fail("the event %q has no data", e.text)
	case e.key == "event" && e.name != "":
		l.checkEventName(e, t.get("name"))
	case e.key == "emit" && e.isNegative():
		l.checkWord(n, e.text)
	}
	if outcomes := eventOutcomes[e.text]; e.key == "event" && e.outcome != "" && !slices.Contains(outcomes, e.outcome) {
		t.get("outcome").fail("the event %q never has the outcome %.128q%s", e.text, e.outcome, diag.DidYouMean(e.outcome, outcomes))
	}
	if e.who.isGroup() {
		l.checkGroup(t.get(e.who.key), e.who)
	}
	if e.isNegative() {
		l.checkKeys(patternAt, e.pattern)
	}
}

func checkAmong(n node, known []string) {
	if name := n.text(); len(known) > 0 && !slices.Contains(known, name) {
		n.fail("unknown %s %.128q%s", n.name, name, diag.DidYouMean(name, known))
	}
}

func (l *loader) checkEventName(e *expectation, n node) {
	reasons, isOfBodies := eventOutcomes[e.text], slices.Contains(eventsOfBodies, e.text)
	switch {
	case slices.Contains(reasons, e.name):
	case slices.Contains(namelessEvents, e.text):
		n.fail("the event %q has no name", e.text)
	case e.text == "arrived" || e.text == "blocked":
		n.fail("name: the reason of %q is one of %s, and not %.128q%s", e.text, strings.Join(reasons, ", "), e.name, diag.DidYouMean(e.name, reasons))
	case l.places[subject{bodyKind, diag.Fold(e.name)}] != nil:
	case diag.DidYouMean(e.name, reasons) != "" && (isOfBodies || !l.knownNames().mayMake(e.name)):
		checkAmong(n, reasons)
	case isOfBodies:
		l.refer(bodyKind, n)
	case e.isNegative():
		// What is sent has a target such as "squad watch".
		l.checkWord(n, strings.TrimPrefix(strings.TrimPrefix(e.name, "squad "), "tag "))
	}
}

func (l *loader) checkGroup(n node, w who) {
	known := l.knownNames()
	if known.groups[w.folded()] || known.words[w.name] || known.hasUnreadCode || l.found.isFull() {
		return // a behaviour may give it, and the run tells if none does
	}
	var names []string
	for group := range known.groups {
		if group.key == w.key {
			names = append(names, group.name)
		}
	}
	if hint := diag.DidYouMean(w.name, names); hint != "" {
		n.fail("%s: no NPC has the %s %.128q%s", w.key, w.key, w.name, hint)
	}
}

func (l *loader) checkKeys(n node, pattern abi.Value) {
	for key, part := range pattern.Fields() {
		l.checkWord(n, key)
		l.checkKeys(n, part)
	}
}

// checkWord is for a name that a script could also put together as it runs. So it refuses only a near miss.
func (l *loader) checkWord(n node, word string) {
	const mostSearches = 100 // each looks through every word
	known := l.knownNames()
	if known.mayMake(word) || known.checked[word] || len(known.checked) >= mostSearches || l.found.isFull() {
		return
	}
	if hint := diag.DidYouMean(word, slices.Collect(maps.Keys(known.words))); hint != "" {
		n.fail("%s: neither the scene nor its behaviours have %.128q%s", n.name, word, hint)
		return
	}
	known.checked[word] = true
	l.found.warnings = append(l.found.warnings, n.errorf("neither the scene nor its behaviours have %.128q, so this may be unable to fail", word))
}

func (l *loader) statesOf(w who) []string {
	if w.key != "npc" {
		return l.knownNames().states[""]
	}
	return l.knownNames().states[diag.Fold(w.name)]
}

func (l *loader) knownNames() *knownNames {
	known := &l.names
	if known.states != nil {
		return known
	}
	known.states, known.words, known.groups, known.checked = map[string][]string{}, map[string]bool{}, map[who]bool{}, map[string]bool{}
	known.addWords(hostWords...)
	for top := known.scene; top != nil; top = top.under {
		for key, value := range top.values {
			if key != "expect" && key != "level" {
				known.addValue(value)
			}
		}
	}
	for _, objects := range l.objects {
		for _, object := range objects {
			known.addValue(object.values)
		}
	}
	byBehaviour := map[string][]string{}
	for _, npc := range slices.Concat(l.config.NPCs, l.spawned) {
		if _, isDone := byBehaviour[npc.Behaviour]; !isDone {
			plugin, _ := l.loaded.Plugin(npc.Behaviour) // one that fails has been reported
			byBehaviour[npc.Behaviour] = known.addPlugin(plugin)
		}
		if name := diag.Fold(npc.Name); name != "" {
			known.states[name] = append(known.states[name], byBehaviour[npc.Behaviour]...)
		}
		known.groups[who{"squad", npc.Squad}.folded()] = true
		for _, tag := range npc.Tags {
			known.groups[who{"tag", tag}.folded()] = true
		}
	}
	return known
}

// mayMake allows for a name that a script joins to a number, or to a beginning such as "quest_".
func (k *knownNames) mayMake(word string) bool {
	stem := strings.TrimRightFunc(word, unicode.IsDigit)
	isStart := func(start string) bool {
		return start != "" && (k.words[start] || k.words[start+"%d"] || k.words[start+"%s"])
	}
	return k.hasUnreadCode || k.words[word] || isStart(stem) || isStart(word[:strings.LastIndexAny(word, "_-:./ ")+1])
}

func (k *knownNames) addPlugin(plugin abi.Plugin) (states []string) {
	if surveyor, isReadable := plugin.(abi.Surveyor); isReadable {
		k.addWords(surveyor.Survey().Words...)
	} else {
		k.hasUnreadCode = true
	}
	if plugin != nil {
		for _, state := range plugin.Manifest().States {
			states = append(states, state.Name)
		}
	}
	k.states[""] = append(k.states[""], states...)
	return states
}

func (k *knownNames) addWords(words ...string) {
	for _, word := range words {
		k.words[word] = true
	}
}

func (k *knownNames) addValue(value any) {
	switch value := value.(type) {
	case string:
		k.addWords(value)
	case []any:
		for _, item := range value {
			k.addValue(item)
		}
	case []map[string]any:
		for _, item := range value {
			k.addValue(item)
		}
	case map[string]any:
		for key, item := range value {
			k.addWords(key)
			k.addValue(item)
		}
	}
}
