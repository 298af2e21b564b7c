package reach

import (
	"fmt"
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/host"
)

const rate = scenario.ReachRate

// theNPC stands in a move's description for the NPC that it is aimed at.
const theNPC = "\x00"

// move is something that is done to an NPC.
type move struct {
	about string
	make  func(st *stage, npc int)
	// settle is how many ticks are given to what follows from it.
	settle int
	// repeats means that it is worth making many times over, and tours that it is part of each cast's tour.
	repeats, tours bool

	// topic is the kind and name of what it sends, if it sends anything.
	topic string
	// isLarge means that its data has a number which could count a great many hops.
	madeUp, isLarge bool
	// sets is the fact that it gives a value, if any.
	sets  fact
	value abi.Value
}

// step is a move as it is played: on an NPC, so many more times, and then some ticks.
type step struct {
	*move
	npc, again, ticks int
}

func (m *move) isMail() bool { return m.topic != "" }

func (m *move) on(npc int) step { return step{move: m, npc: npc, ticks: m.settle} }

// pause only lets time pass.
var pause = &move{make: func(*stage, int) {}}

// The players, by their places in a cast.
const (
	hero = iota
	rogue
)

// ahead returns a point before an NPC, or behind it if the distance is negative.
func (st *stage) ahead(npc int, metres float64) geom.Vec3 {
	body, _ := st.world.Body(st.cast.npcs[npc].Name)
	return body.Position.Add(geom.Direction(body.Facing).Scale(metres))
}

// bring returns the input that puts a player at a point, whether or not it is in the world.
func (st *stage) bring(player int, to geom.Vec3) host.Input {
	described := st.cast.players[player]
	if _, found := st.world.Body(described.Name); found {
		return host.Place{Name: described.Name, At: to}
	}
	described.At = to
	for _, s := range st.steps { // a player who comes later has what the others were given
		if s.sets.whose == thePlayers {
			described.Facts = withField(described.Facts, s.sets.key, s.value)
		}
	}
	return described
}

func (st *stage) dismiss(player int) host.Input {
	return host.Remove{Name: st.cast.players[player].Name}
}

func (st *stage) use() host.Input { return host.Interact{Player: st.cast.players[hero].Name} }

// peer returns another NPC of the plugin, and the input that brings it back if it has gone.
func (st *stage) peer(npc int) (string, []host.Input) {
	return st.summon(st.cast.npcs[(npc+1)%len(st.cast.npcs)])
}

func (st *stage) summon(n host.NPC) (string, []host.Input) {
	if _, found := st.world.Body(n.Name); found {
		return n.Name, nil
	}
	return n.Name, []host.Input{n}
}

// armsLength is near enough to interact, and too far to touch.
const armsLength = 0.9

// hostMoves returns what any game can do to any NPC.
func hostMoves(plugin abi.Plugin) []*move {
	const moment = 3
	far := geom.XZ(38.5, 22.5)
	at := func(about string, inputs func(st *stage, npc int) []host.Input) *move {
		return &move{about: about, settle: moment, make: func(st *stage, npc int) { st.tick(inputs(st, npc)...) }}
	}
	put := func(about string, player int, metres float64) *move {
		return at(about, func(st *stage, npc int) []host.Input { return []host.Input{st.bring(player, st.ahead(npc, metres))} })
	}
	toured := func(m *move, ticks int) *move {
		m.tours, m.settle = true, ticks
		return m
	}
	repeated := func(m *move) *move {
		m.repeats = true
		return m
	}
	interact := at("A player interacts with "+theNPC, func(st *stage, npc int) []host.Input {
		return []host.Input{st.bring(hero, st.ahead(npc, armsLength)), st.use()}
	})
	interact.topic = topicOf(abi.Signal, abi.SignalInteract)
	return []*move{
		toured(put("A player stands 3 m before "+theNPC, hero, 3), 3*rate),
		toured(repeated(interact), moment),
		toured(at("The player goes far away", func(st *stage, _ int) []host.Input { return []host.Input{st.bring(hero, far)} }), 10*rate),
		toured(repeated(at("There is a noise near "+theNPC, func(st *stage, npc int) []host.Input {
			return []host.Input{noiseNear(st, npc, "thud")}
		})), 8*rate),
		{about: "Nothing happens", make: pause.make, settle: 40 * rate},
		{about: "The next timer of " + theNPC + " runs out", make: runOutTimer, settle: moment, repeats: true},
		put("A player stands 8 m before "+theNPC, hero, 8),
		put("A player stands behind "+theNPC, hero, -1.5),
		put("A player touches "+theNPC, hero, 0.4),
		put("Another player stands before "+theNPC, rogue, 2),
		at("The players leave the world", func(st *stage, _ int) []host.Input { return []host.Input{st.dismiss(hero), st.dismiss(rogue)} }),
		at("A player interacts with "+theNPC+" and leaves the world at once", func(st *stage, npc int) []host.Input {
			return []host.Input{st.bring(hero, st.ahead(npc, armsLength)), st.use(), st.dismiss(hero)}
		}),
		{about: "A player appears before " + theNPC + " and leaves the world", settle: moment, repeats: true, make: func(st *stage, npc int) {
			st.tick(st.bring(hero, st.ahead(npc, 2)))
			st.tick(st.dismiss(hero))
		}},
		at("The game shoves "+theNPC, func(st *stage, npc int) []host.Input {
			return []host.Input{host.Shove{Name: st.cast.npcs[npc].Name, By: geom.XZ(1, 1)}}
		}),
		at("Bars close round "+theNPC+", or open again", cage),
		at("The plugin is reloaded", func(*stage, int) []host.Input {
			return []host.Input{host.Reload{Behaviour: scenario.Subject, Plugin: plugin}}
		}),
		at("The NPC after "+theNPC+" leaves the world, or comes back", func(st *stage, npc int) []host.Input {
			name, comeBack := st.peer(npc)
			if comeBack != nil {
				return comeBack
			}
			return []host.Input{host.Remove{Name: name}}
		}),
		at("The NPC after "+theNPC+" is put before it", func(st *stage, npc int) []host.Input {
			name, inputs := st.peer(npc)
			return append(inputs, host.Place{Name: name, At: st.ahead(npc, 1)})
		}),
	}
}

// finishMoves returns what any game can do to an NPC that acts.
func finishMoves() (moves []*move) {
	for _, outcome := range []string{"succeeded", "failed"} {
		about := "The game says that the action of " + theNPC + " has " + outcome
		moves = append(moves, &move{about: about, settle: rate, repeats: true, make: func(st *stage, npc int) {
			st.tick(host.Finish{Name: st.cast.npcs[npc].Name, Failed: outcome == "failed"})
		}})
	}
	return moves
}

// tour returns a short story that shows most of what sets a cast apart, for the first NPC and then the next.
func tour(moves []*move) (steps []step) {
	for npc := range 2 {
		for _, m := range moves {
			if m.tours {
				steps = append(steps, m.on(npc))
			}
		}
	}
	return steps
}

func noiseNear(st *stage, npc int, name string) host.Input {
	return host.Noise{Name: name, At: st.ahead(npc, -2), Range: 8}
}

// runOutTimer waits for a timer that is too long for any other move. Waiting for it again
// and again is bounded by the time of the world.
func runOutTimer(st *stage, npc int) {
	const longestGame = 3600 * rate
	inside, _ := st.world.Inspect(st.cast.npcs[npc].Name) // one that has gone has no timers
	longest := 0.0
	for _, seconds := range inside.Timers {
		longest = max(longest, seconds)
	}
	end := st.world.Tick() + int(math.Ceil(min(longest*rate, longestGame+1)))
	for st.world.Tick() < end && end <= longestGame && !st.isOver {
		st.tick()
	}
}

func cage(st *stage, npc int) (inputs []host.Input) {
	at, isShut := st.ahead(npc, 0), len(st.world.Doors()) > 0
	corner := geom.XZ(math.Floor(at.X), math.Floor(at.Z))
	for i, side := range [][4]float64{{-1, -1, 2, 0}, {-1, 1, 2, 2}, {-1, 0, 0, 1}, {1, 0, 2, 1}} {
		id := fmt.Sprint("bars-", i)
		if isShut {
			inputs = append(inputs, host.RemoveDoor{ID: id})
		} else {
			inputs = append(inputs, host.Door{ID: id, From: corner.Add(geom.XZ(side[0], side[1])), To: corner.Add(geom.XZ(side[2], side[3])), Transparent: true})
		}
	}
	return inputs
}

// sender is who a signal or a message comes from.
type sender uint8

const (
	nobody sender = iota
	aPlayer
	anotherPlayer
	aPlayerWhoLeaves
	aPeer
	aPeerThatLeaves
	aStranger
)

func (s sender) String() string {
	return [...]string{
		"nobody", "a player", "another player", "a player who has left the world",
		"an NPC of its own kind", "an NPC of its own kind that has left the world", "an NPC of another kind",
	}[s]
}

// sendersOf lists who can send a kind of event.
func sendersOf(kind abi.EventKind) []sender {
	switch kind {
	case abi.Signal:
		return []sender{aPlayer, nobody, aPlayerWhoLeaves, aPeer, anotherPlayer}
	case abi.Message:
		return []sender{aPeer, aStranger, aPeerThatLeaves}
	}
	return []sender{nobody}
}

func lessonMove(lesson Lesson) *move {
	from := nobody
	switch {
	case lesson.From.Player:
		from = aPlayer
	case lesson.From.ID != 0 || lesson.Kind == abi.Message:
		from = aStranger
	}
	m := mailMove(lesson.Kind, lesson.Name, lesson.Data, from)
	if lesson.Kind == abi.Changed {
		m = factMove(fact{lesson.Name, map[sender]holder{nobody: theWorld, aPlayer: thePlayers, aStranger: itself}[from]}, lesson.Data)
	}
	m.about += ", as in the scene"
	m.repeats, m.tours = true, true
	return m
}

func madeUpMove(kind abi.EventKind, name string, data abi.Value, from sender) *move {
	m := mailMove(kind, name, data, from)
	m.madeUp, m.isLarge = true, hasLargeNumber(data)
	return m
}

func hasLargeNumber(data abi.Value) bool {
	const largest = 5
	for i := range data.Len() {
		if hasLargeNumber(data.Index(i)) {
			return true
		}
	}
	return math.Abs(data.Number()) > largest
}

func topicOf(kind abi.EventKind, name string) string { return kind.String() + " " + name }

func mailMove(kind abi.EventKind, name string, data abi.Value, from sender) *move {
	m := &move{topic: topicOf(kind, name), settle: 2 * rate}
	carrying := "no data"
	if !data.IsNil() {
		carrying = fmt.Sprintf("%.120s", data)
	}
	m.about = fmt.Sprintf("The %s %q comes to %s with %s, from %s", kind, name, theNPC, carrying, from)
	switch kind {
	case abi.Signal:
		m.make = func(st *stage, npc int) {
			origin, before, after := st.enlist(npc, from)
			signal := host.Signal{Name: name, To: st.cast.npcs[npc].Name, From: origin, Data: data}
			st.tick(slices.Concat(before, []host.Input{signal}, after)...)
		}
	case abi.Message:
		m.make = func(st *stage, npc int) {
			origin, before, after := st.enlist(npc, from)
			order := host.Signal{Name: name, To: origin, Data: data}
			if from != aStranger {
				order = orderToSend(origin, st.cast.npcs[npc].Name, name, data)
			}
			st.tick(append(before, order)...)
			st.tick(after...)
		}
	default:
		m.about = fmt.Sprintf("There is the noise %q near %s", name, theNPC)
		m.make = func(st *stage, npc int) {
			st.tick(noiseNear(st, npc, name))
			st.tick()
		}
	}
	return m
}

// enlist returns a sender's name, and the inputs that bring it and take it away.
func (st *stage) enlist(npc int, from sender) (name string, before, after []host.Input) {
	switch from {
	case aPlayer, anotherPlayer, aPlayerWhoLeaves:
		player := hero
		if from == anotherPlayer {
			player = rogue
		}
		name = st.cast.players[player].Name
		// Behind the NPC, so that seeing it does not change the state first.
		if _, found := st.world.Body(name); !found {
			before = []host.Input{st.bring(player, st.ahead(npc, -2))}
		}
	case aPeer, aPeerThatLeaves:
		name, before = st.peer(npc)
	case aStranger:
		name = scenario.Herald
	}
	if from == aPlayerWhoLeaves || from == aPeerThatLeaves {
		after = []host.Input{host.Remove{Name: name}}
	}
	return name, before, after
}
