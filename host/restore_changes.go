package host

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/internal/facts"
	"github.com/npchost/npchost/host/internal/save"
)

// gameOf notes what a config holds, for the saves of its world.
func gameOf(config Config) save.Game {
	game := save.Game{Mods: savedMods(config.Mods), Bodies: make([]string, 0, len(config.NPCs)+len(config.Players))}
	for _, npc := range config.NPCs {
		game.Bodies = append(game.Bodies, diag.Fold(npc.Name))
		game.Roles = append(game.Roles, save.Role{NPC: diag.Fold(npc.Name), Behaviour: npc.Behaviour})
	}
	for _, player := range config.Players {
		game.Bodies = append(game.Bodies, diag.Fold(player.Name))
	}
	for _, door := range config.Doors {
		game.Doors = append(game.Doors, diag.Fold(door.ID))
	}
	for of, table := range describedFacts(config) {
		for key := range table.Fields() {
			game.Facts = append(game.Facts, save.FactName{Of: diag.Fold(of), Key: key})
		}
	}
	return game
}

// describedFacts yields a config's tables of facts, each with its body's name, or "" for the world's.
func describedFacts(config Config) iter.Seq2[string, abi.Value] {
	return func(yield func(string, abi.Value) bool) {
		more := yield("", config.Facts)
		for i := 0; more && i < len(config.NPCs); i++ {
			more = yield(config.NPCs[i].Name, config.NPCs[i].Facts)
		}
		for i := 0; more && i < len(config.Players); i++ {
			more = yield(config.Players[i].Name, config.Players[i].Facts)
		}
	}
}

// addNewFacts sets the facts that the config has gained since the save. One that an earlier
// config had is not new, even if it has been taken away.
func (r *restoration) addNewFacts() {
	w := r.world
	w.game.Facts = nil
	if r.state.Game != nil {
		w.game.Facts = r.state.Game.Facts
	}
	had := make(map[save.FactName]bool, len(w.game.Facts))
	for _, name := range w.game.Facts {
		had[name] = true
	}
	for of, table := range describedFacts(r.config) {
		slot := facts.World
		if table.Len() > 0 && of != "" {
			b := w.bodies.ByName(of)
			if b == nil {
				continue
			}
			slot = b.Slot
		}
		for key, value := range table.Fields() {
			name := save.FactName{Of: diag.Fold(of), Key: key}
			if had[name] {
				continue
			}
			w.game.Facts = append(w.game.Facts, name)
			if !w.facts.Of(slot).Find(key).Value.IsNil() {
				continue
			}
			if err := (SetFact{Key: key, Value: value, Of: of}).apply(w); err != nil {
				w.trace.notice("the scene has gained what cannot be added: %v", err)
			}
		}
	}
}

func savedMods(mods []Mod) (saved []save.Mod) {
	for _, mod := range mods {
		saved = append(saved, save.Mod(mod))
	}
	return saved
}

// reportMods says which mods have come, gone or changed since the save.
func (r *restoration) reportMods() {
	if r.state.Game == nil {
		return
	}
	trace, before, now := r.world.trace, r.state.Game.Mods, r.world.game.Mods
	find := func(mods []save.Mod, name string) int {
		return slices.IndexFunc(mods, func(mod save.Mod) bool { return diag.Fold(mod.Name) == diag.Fold(name) })
	}
	spell := func(mod save.Mod) string {
		return strings.TrimSpace(fmt.Sprintf("%.128q %.128s", mod.Name, mod.Version))
	}
	for _, mod := range before {
		if place := find(now, mod.Name); place < 0 {
			trace.notice("the save was made with the mod %s, which is not loaded", spell(mod))
		} else if now[place].Version != mod.Version {
			trace.notice("the save was made with the mod %s, which is now %s", spell(mod), spell(now[place]))
		}
	}
	for _, mod := range now {
		if find(before, mod.Name) < 0 {
			trace.notice("the mod %s is new since the save", spell(mod))
		}
	}
}

// sleeper is an NPC that cannot enter the world, and why.
type sleeper struct {
	life *save.Life
	why  error
}

// reportSleepers gives one notice for each behaviour.
func (r *restoration) reportSleepers(sleepers []sleeper) {
	names := map[string][]string{}
	for _, s := range sleepers {
		names[s.life.Origin.Name] = append(names[s.life.Origin.Name], s.life.Name)
	}
	for _, s := range sleepers {
		behaviour := s.life.Origin.Name
		if who := names[behaviour]; who != nil {
			r.world.trace.notice("%s will sleep, and stay in later saves, until the behaviour %.128q can run: %v", listNames(who), behaviour, diag.Split(s.why)[0])
			delete(names, behaviour)
		}
	}
}

func listNames(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// addWhatIsNew adds the doors, NPCs and players that the config has gained since the
// save. One that an earlier config had is not new: the game has removed it.
func (r *restoration) addWhatIsNew() {
	w, game := r.world, r.state.Game
	if game == nil {
		game = r.guessGame()
	}
	var added []string
	adder := func(known *[]string, exists func(name string) bool) func(string, Input) {
		had := make(map[string]bool, len(*known))
		for _, name := range *known {
			had[name] = true
		}
		return func(name string, input Input) {
			if had[diag.Fold(name)] {
				return
			}
			if !exists(name) {
				if err := input.apply(w); err != nil {
					w.trace.notice("the scene has gained what cannot be added: %v", diag.Split(err)[0])
					return
				}
				added = append(added, name)
			}
			*known = append(*known, diag.Fold(name))
		}
	}
	addDoor := adder(&game.Doors, w.space.HasDoor)
	for _, door := range r.config.Doors {
		addDoor(door.ID, door)
	}
	addBody := adder(&game.Bodies, r.hasBody)
	for i := range r.config.NPCs {
		addBody(r.config.NPCs[i].Name, configured{&r.config.NPCs[i]})
	}
	for _, player := range r.config.Players {
		addBody(player.Name, configured{player})
	}
	if len(added) > 0 {
		w.trace.notice("the scene has gained %s since the save", listNames(added))
	}
	w.game.Bodies, w.game.Doors = game.Bodies, game.Doors
}

// savedRole returns the behaviour that the config gave an NPC before the save, if that is known.
func (r *restoration) savedRole(name string) string {
	if r.roles == nil && r.state.Game != nil {
		r.roles = map[string]string{}
		for _, role := range r.state.Game.Roles {
			r.roles[role.NPC] = role.Behaviour
		}
	}
	return r.roles[diag.Fold(name)]
}

// carryRoles keeps the saved role of each NPC that has not taken its new one, so that a later
// load still sees the change, and of each that the config lacks for now.
func (r *restoration) carryRoles() {
	game := &r.world.game
	if r.state.Game != nil && slices.Equal(r.state.Game.Roles, game.Roles) {
		return
	}
	for i, role := range game.Roles {
		if now := r.behaviourOf(role.NPC); now != "" && now != role.Behaviour {
			game.Roles[i].Behaviour = r.savedRole(role.NPC)
		}
	}
	if r.state.Game != nil {
		game.Roles = append(game.Roles, slices.DeleteFunc(r.state.Game.Roles, func(role save.Role) bool { return r.description(role.NPC) != nil })...)
	}
}

// behaviourOf returns the behaviour of an NPC that lives or sleeps, or else nothing.
func (r *restoration) behaviourOf(name string) string {
	if b := r.world.bodies.ByName(name); b != nil && !b.Player {
		return r.world.minds.Of(b.Slot).Behaviour.Name
	}
	if life := r.world.shelf.Sleeper(name); life != nil {
		return life.Origin.Name
	}
	return ""
}

// hasBody counts an NPC that sleeps for want of its behaviour. One that was only kept
// wakes when it is spawned.
func (r *restoration) hasBody(name string) bool {
	life := r.world.shelf.Sleeper(name)
	return r.world.bodies.ByName(name) != nil || life != nil && life.Sleep == save.Absent
}

// guessGame stands in for the list that format 1 lacks. A config's bodies got their ids in
// order, so one that is missing is new for certain if the ids round it leave no gap. A
// removed door leaves no trace, so doors count as new only if some body is.
func (r *restoration) guessGame() *save.Game {
	ids := make(map[string]abi.EntityID, len(r.state.Entities))
	for i := range r.state.Entities {
		ids[diag.Fold(r.state.Entities[i].Name)] = r.state.Entities[i].ID
	}
	nobodyWasRemoved := len(ids) == int(r.state.LastID)
	now, game := r.world.game, &save.Game{}
	var missing []string
	var before abi.EntityID
	closeGap := func(after abi.EntityID) {
		if after != before+1 && !nobodyWasRemoved {
			game.Bodies = append(game.Bodies, missing...)
		}
		missing, before = nil, after
	}
	for _, name := range now.Bodies {
		if id := ids[name]; id != 0 {
			closeGap(id)
			game.Bodies = append(game.Bodies, name)
		} else {
			missing = append(missing, name)
		}
	}
	closeGap(r.state.LastID + 1)
	if len(game.Bodies) == len(now.Bodies) {
		game.Doors = now.Doors
	}
	return game
}
