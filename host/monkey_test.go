package host_test

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/internal/save"
)

// The monkey gives random commands with odd but legal arguments, under random inputs.
const (
	monkeySide  = 14
	monkeyRate  = 10
	monkeyTicks = 150 // after these it only listens, so that its moves can end
)

type monkey struct{ manifest abi.Manifest }

// newMonkey makes one of several versions, which differ in states and parameters.
func newMonkey(version int) *monkey {
	m := &monkey{manifest: plugin(nil).manifest}
	m.manifest.Digest, m.manifest.MemoryVersion = fmt.Sprint(version), version
	handles := m.manifest.States[0].Handles
	m.manifest.States = []abi.State{{Name: "a", Handles: handles}, {Name: "b", Handles: handles | abi.Events(abi.Tick)}, {Name: "c", Handles: handles}}[:1+version%3]
	m.manifest.Params = []abi.Param{{Name: "p"}, {Name: "q"}}[:1+version%2]
	return m
}

func (m *monkey) Manifest() *abi.Manifest                               { return &m.manifest }
func (m *monkey) NewInstance(abi.InstanceOptions) (abi.Instance, error) { return m, nil }
func (m *monkey) Footprint() int                                        { return 0 }
func (m *monkey) Close() error                                          { return nil }

func (m *monkey) NewBrain(_ *abi.Params, memory []byte) (abi.Brain, error) {
	if len(memory) > 0 && memory[0] != m.runtime() {
		return nil, errors.New("it is from another runtime")
	}
	return &monkeyBrain{monkey: m, moving: len(memory) > 1}, nil
}

func (m *monkey) runtime() byte { return byte(m.manifest.MemoryVersion / 5) }

// monkeyBrain remembers whether a move has yet to end.
type monkeyBrain struct {
	*monkey
	moving bool
}

func (b *monkeyBrain) Inspect() abi.Value { return abi.Bool(b.moving) }
func (b *monkeyBrain) Release()           {}

func (b *monkeyBrain) Memory(dst []byte) ([]byte, error) {
	if dst = append(dst, b.runtime()); b.moving {
		dst = append(dst, 1)
	}
	return dst, nil
}

const unaskedEnding = "a move ended that was not under way"

func (b *monkeyBrain) Handle(npc abi.NPC, event *abi.Event) (result abi.Result, _ error) {
	d, moving := dice(npc.Random), b.moving
	npc.Log(fmt.Sprint(*event))
	result.Spent, result.Budget = int64(d.below(10)), 100
	switch event.Kind {
	case abi.Arrived, abi.Blocked:
		if !moving {
			npc.Log(unaskedEnding)
		}
		moving = false
	case abi.Reloaded:
		moving = moving && b.manifest.StateIndex(event.Name) == event.State // or else its state has gone
	}
	if npc.Time() < monkeyTicks/monkeyRate {
		for range d.below(4) {
			moving = d.command(npc, event, moving)
		}
		if d.below(60) == 0 {
			return result, errors.New("it broke")
		}
		if d.below(6) == 0 {
			result.Next = pick(d, b.manifest.States...).Name
		}
	}
	b.moving = moving
	return result, npc.Err()
}

type dice func() float64

func (d dice) below(n int) int { return int(d() * float64(n)) }
func (d dice) flag() bool      { return d.below(2) == 0 }
func (d dice) name() string    { return pick(d, "x", "X", "y", "ß ") }

func pick[T any](d dice, choices ...T) T { return choices[d.below(len(choices))] }

func (d dice) point() geom.Vec3 {
	at := func() float64 {
		if d.below(30) == 0 {
			return pick(d, -1, monkeySide, geom.MaxCoordinate, -geom.MaxCoordinate)
		}
		return pick(d, d()*monkeySide, d()*monkeySide, float64(d.below(2*monkeySide))/2)
	}
	return geom.Vec3{X: at(), Y: pick(d, 0, 0, 3.0), Z: at()}
}

func (d dice) length() float64 { return pick(d, 0, 5e-324, 0.5, 3, 8, geom.MaxCoordinate) }

func (d dice) command(npc abi.NPC, event *abi.Event, moving bool) bool {
	move := abi.Move{Returnable: d.flag(), Speed: pick(d, 0, 1, 6, 1e4), ArriveRadius: pick(d, 0, 0, d.length())}
	move.Face, move.Faces, move.FaceEntity = d.point(), d.below(6) == 0, pick(d, 0, 0, 0, event.Entity.ID)
	switch d.below(23) {
	case 0, 1, 2:
		npc.MoveTo(d.point(), move)
		return true
	case 3:
		npc.MoveTo(d.point(), abi.Move{Glide: true, Seconds: pick(d, 1e-9, 1), Ease: d.flag()})
		return true
	case 4:
		npc.Follow(event.Entity.ID, move)
		return true
	case 5:
		npc.Stop()
		return false
	case 6:
		npc.Turn(pick(d, 0, -1e9, 100), pick(d, 0, 0.5, 1e9))
	case 7:
		npc.FaceToward(d.point())
	case 8:
		npc.Watch(d.name(), abi.Watch{
			Radius: d.length(), Release: d.length(), Fixed: d.flag(), At: d.point(), Tag: pick(d, "", d.name()),
			NeedsSight: d.below(4) == 0, NeedsLine: d.flag(), Outlive: d.flag(),
		})
	case 9:
		npc.Unwatch(d.name())
		npc.CancelTimer(d.name())
	case 10, 11:
		npc.SetTimer(d.name(), pick(d, 0, 0.7, 2, 1e9), abi.TimerOptions{Repeat: d.flag(), Outlive: d.flag()})
	case 12:
		npc.SetSolid(d.flag())
		npc.SetPrompt(pick(d, "", "\x1b\xff"))
	case 13:
		npc.Noise(d.name(), d.point(), pick(d, 0, 2.0))
	case 14:
		if event.Kind != abi.Message {
			npc.Send(abi.Address{Kind: abi.AddressKind(d.below(3)), Name: d.name()}, "m", abi.String("\xff"))
		}
	case 15:
		length, _ := npc.PathLength(d.point())
		point, _ := npc.RandomPoint(d.point(), d.length())
		npc.Log(fmt.Sprint(length, point, npc.LineOfSight(d.point()), npc.Nearby(d.point(), d.length())))
		npc.Log(fmt.Sprint(npc.Perceived()))
	case 16, 17, 18:
		d.placeOrDoor(npc)
	default:
		d.factOrAction(npc, event)
	}
	return moving
}

func (d dice) value() abi.Value {
	return pick(d, abi.Value{}, abi.Number(0), abi.Number(1), abi.String("é"), abi.Table(nil))
}

func (d dice) factOrAction(npc abi.NPC, event *abi.Event) {
	switch d.below(4) {
	case 0:
		npc.Act(d.name(), abi.ActOptions{Seconds: pick(d, 0, 0.25, 1e9), Timed: d.flag(), Target: event.Entity.ID}, d.value())
	case 1:
		npc.SetFact(d.name(), d.value(), abi.FactOptions{World: d.flag()})
		npc.Log(npc.Fact(d.name(), event.Entity.ID).String())
	case 2:
		npc.WatchFact(d.name(), abi.FactWatch{Own: d.flag(), Outlive: d.flag()})
	case 3:
		names := []string{d.name(), d.name()}[d.below(3):]
		npc.SetBody(valueOf(pick(d, fields{"sight_range": 20 * d(), "fov": 360 * d()}, fields{"tags": names}, fields{"notices": names, "squad": d.name()})))
	}
}

func (d dice) placeOrDoor(npc abi.NPC) {
	switch d.below(3) {
	case 0:
		npc.Claim(pick(d, "", d.name(), d.name()))
	case 1:
		npc.SetDoor(fmt.Sprint("door", d.below(4)), d.flag())
	case 2:
		npc.Log(fmt.Sprint(npc.FindPoints(abi.Search{
			Radius: pick(d, 0, 0.5, 3), Center: d.point(), HasCenter: d.flag(), HiddenFrom: d.point(), HasHiddenFrom: d.flag(),
			Tag: pick(d, "", d.name()), Order: abi.Order(d.below(int(abi.OrderCount))), Count: d.below(3),
		})))
	}
}

func (d dice) behaviour() string { return pick(d, "one", "one", "one", "two", "two", "three") }

func (d dice) library() host.Plugins {
	return host.Plugins{"one": newMonkey(2), "two": newMonkey(1), pick(d, "three", "four"): newMonkey(d.below(6))}
}

func (d dice) npc(name string) host.NPC {
	return host.NPC{
		Name: name, Behaviour: d.behaviour(), At: d.point(), Airborne: d.below(8) == 0, Facing: pick(d, -1e-20, 200),
		Params: pick(d, abi.Value{}, abi.Table(nil), abi.Table(map[string]abi.Value{pick(d, "p", "q"): abi.Number(1)})),
		Radius: pick(d, nil, nil, new(0.0), new(0.9)), FOV: pick(d, nil, new(360.0)), Avoid: new(d.below(5) > 0),
		Facts: abi.Table(map[string]abi.Value{d.name(): d.value()}), OpensDoors: new(d.below(3) > 0), Keys: []string{d.name()}[d.below(2):],
		Squad: d.name(), Tags: []string{d.name(), d.name()}[d.below(3):], Notices: pick(d, nil, []string{d.name()}),
	}
}

func (d dice) player(name string) host.Player {
	return host.Player{Name: name, At: d.point(), Radius: new(d()), Tags: []string{d.name()}, Loop: d.flag(), Script: []host.Action{
		{MoveTo: new(d.point())}, {Interact: true}, {Wait: d()}, {Teleport: new(d.point())}, {},
	}[d.below(5):]}
}

func (d dice) input() host.Input {
	npc, player, door := fmt.Sprint("npc", d.below(12)), fmt.Sprint("player", d.below(3)), fmt.Sprint("door", d.below(4))
	body, at, by := pick(d, npc, npc, player), d.point(), geom.XZ(4*d()-2, 4*d()-2)
	return pick[host.Input](d,
		d.npc(npc), d.npc(npc), d.player(player), host.Update{NPC: d.npc(npc), Keep: d.flag()}, host.Remove{Name: body, Keep: d.flag()},
		host.Place{Name: body, At: at, Airborne: d.below(4) == 0}, host.Shove{Name: body, By: by}, host.Walk{Name: player, Velocity: by},
		host.Door{ID: door, From: at, To: at.Add(by), Passable: d.below(4) == 0, Key: pick(d, "", "", d.name())}, host.SetDoor{ID: door, Open: d.flag()}, host.RemoveDoor{ID: door},
		host.Noise{At: at, Range: d.length()}, host.Signal{Name: "s", Tag: d.name(), From: body}, host.Interact{Player: player},
		host.Reload{Behaviour: d.behaviour(), Plugin: newMonkey(d.below(6))}, host.SetLibrary{Library: d.library()},
		pick[host.Input](d, host.Path{ID: d.name(), Points: []geom.Vec3{at, d.point()}}, host.Post{ID: d.name(), At: at, Tags: []string{d.name()}}, host.RemoveMarker{ID: d.name()}),
		pick[host.Input](d, host.Suspend{Name: body}, host.Resume{Name: body}, host.Resume{Name: body}),
		host.SetFact{Key: d.name(), Value: d.value(), Of: pick(d, "", body)}, host.Finish{Name: npc, Failed: d.flag()},
	)
}

func (d dice) config() host.Config {
	config := host.Config{TickRate: monkeyRate, Library: d.library(), Limits: abi.Limits{PathNodes: pick(d, 8, 0), TickCalls: 1e6, Faults: 4}}
	if d.flag() {
		config.Limits = abi.Limits{
			PathNodes: pick(d, 1, 30), QueryWork: pick(d, 600, 7000), TickCalls: pick(d, 0.05, 0.3, 1), TickShare: pick(d, 0.01, 0.1),
			Timers: 2, Watches: 2, StateChanges: 2, Inbox: pick(d, 1, 4), Faults: pick(d, 4, 1000),
		}
	}
	config.NPCs = []host.NPC{{Name: "npc0", Behaviour: "one"}, {Name: "npc1", Behaviour: "two"}}
	config.SharedFacts, config.Performs = []string{"*"}, []string{"x", "ladder", "door"}[:2+d.below(2)]
	hills := pick(d, 0, 0.4)
	config.Level = must(host.NewLevel(host.Terrain{
		Layout: geom.Layout{Columns: monkeySide, Rows: monkeySide, CellSize: 1},
		Cell: func(int, int) host.Cell {
			wall := d.below(7) == 0
			return host.Cell{Solid: wall, Opaque: wall, Height: hills * float64(d.below(3))}
		},
	}))
	for range 20 * d.below(2) { // many tries fall in a wall
		link := host.Link{ID: "a", From: d.point(), To: d.point(), BothWays: true, Kind: pick(d, "ladder", "rope"), Seconds: 0.35}
		if linked, err := config.Level.WithLinks([]host.Link{link}); err == nil {
			config.Level = linked
		}
	}
	return config
}

// monkeyRun is one world left alone, one on several workers that is given only the
// inputs that the first accepted, and one restored on every tick.
type monkeyRun struct {
	*testing.T
	config                    host.Config
	unbroken, several, broken *host.World
	// misled holds the NPCs that a fault has cost the news that a move is over.
	misled map[string]bool
	known  mirror
	// acting holds the id of each NPC's action, as its events tell.
	acting map[string]uint64
}

func (r *monkeyRun) noteDrops(events []host.Event) {
	for _, e := range events {
		if e.Kind == host.EventDrop && e.Reason == "fault" && (e.Text == "arrived" || e.Text == "blocked" || e.Text == "reloaded") {
			r.misled[e.NPC] = true
		}
	}
}

// isStrict reports whether the host may fault a call that the monkey took for a success,
// after which its memory no longer says whether it moves.
func (r *monkeyRun) isStrict() bool { return r.config.Limits.QueryWork > 0 }

func (r *monkeyRun) step(give func(*host.World, ...host.Input) ([]host.Event, error), inputs []host.Input) {
	saved := must(r.broken.Save())
	r.broken.Close()
	config, library := r.config, maps.Clone(r.config.Library.(host.Plugins))
	for _, usage := range r.unbroken.Usage() {
		library[usage.Behaviour] = newMonkey(r.unbroken.Manifest(usage.Behaviour).MemoryVersion)
	}
	config.Library = library
	var err error
	if r.broken, err = host.Restore(config, saved, host.RestoreOptions{}); err != nil {
		r.Fatalf("tick %d: %v", r.unbroken.Tick(), err)
	}
	want, refused := give(r.unbroken, inputs...)
	if err := host.CheckSquares(r.unbroken); err != nil {
		r.Fatal(err)
	}
	r.noteDrops(want)
	r.known.check(r.T, r.unbroken)
	r.checkActions(want)
	accepted := acceptedOf(inputs, refused)
	for _, input := range accepted {
		if set, ok := input.(host.SetLibrary); ok {
			r.config.Library = set.Library
		}
	}
	for name, world := range map[string]*host.World{"on several workers": r.several, "restored": r.broken} {
		got := must(give(world, accepted...))
		for i := range max(len(got), len(want)) {
			if a, b := fmt.Sprint(got[i:min(i+1, len(got))]), fmt.Sprint(want[i:min(i+1, len(want))]); a != b {
				r.Fatalf("%s, after %+v:\n got %s\nwant %s", name, inputs, a, b)
			}
		}
		if got, want := must(world.Save()), must(r.unbroken.Save()); string(got) != string(want) {
			r.Fatalf("%s, the save differs on tick %d, after %+v:\n%s", name, world.Tick(), inputs, difference(want, got))
		}
	}
	for _, event := range want {
		if event.Text == unaskedEnding && !r.isStrict() {
			r.Fatalf("tick %d, %s: %s", event.Tick, event.NPC, event.Text)
		}
	}
}

// checkActions holds that each action begins and ends once, and that an NPC has one at a time.
func (r *monkeyRun) checkActions(events []host.Event) {
	for _, e := range events {
		switch {
		case e.Kind == host.EventAction && r.acting[e.NPC] == 0:
			r.acting[e.NPC] = e.ID
		case e.Kind == host.EventActionEnd && r.acting[e.NPC] == e.ID:
			delete(r.acting, e.NPC)
		case e.Kind == host.EventAction || e.Kind == host.EventActionEnd:
			r.Fatalf("%+v comes during the action %d", e, r.acting[e.NPC])
		}
	}
	listed := map[string]uint64{}
	for _, act := range r.unbroken.Acts() {
		listed[act.NPC] = act.ID
	}
	if !maps.Equal(listed, r.acting) {
		r.Fatalf("tick %d: the world lists the actions %v, and its events tell of %v", r.unbroken.Tick(), listed, r.acting)
	}
}

func acceptedOf(inputs []host.Input, refused error) (accepted []host.Input) {
	skip := map[int]bool{}
	if joined, ok := refused.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			if wrong, ok := errors.AsType[*host.InputError](err); ok {
				skip[wrong.Index] = true
			}
		}
	}
	for i, input := range inputs {
		if !skip[i] {
			accepted = append(accepted, input)
		}
	}
	return accepted
}

// settle lets the moves end, and checks that each did and that nobody walked into a wall.
func (r *monkeyRun) settle() {
	world, grid := r.unbroken, cellsOf(r.config.Level).Grid()
	for body := range world.Bodies() {
		if body.Player {
			r.noteDrops(must(world.Step(host.Remove{Name: body.Name})))
			r.settle()
			return
		}
		r.noteDrops(must(world.Apply(host.Resume{Name: body.Name})))
	}
	wasOpen := map[string]bool{}
	for range 120 * monkeyRate {
		var finishes []host.Input
		for _, act := range world.Acts() {
			if act.Performed && act.Elapsed >= 1 {
				finishes = append(finishes, host.Finish{Name: act.NPC, ID: act.ID})
			}
		}
		r.noteDrops(must(world.Step(finishes...)))
		for body := range world.Bodies() {
			open := grid.IsOpen(body.Position) && !body.Airborne
			if wasOpen[body.Name] && !open && !body.Airborne {
				r.Fatalf("tick %d: %s went into a wall at %v", world.Tick(), body.Name, body.Position)
			}
			wasOpen[body.Name] = open
		}
	}
	for body := range world.Bodies() {
		mind := must(world.Inspect(body.Name))
		mayFollow := len(mind.Perceived) > 0 && mind.Moving
		farAway := body.Position.Length() > 10*monkeySide
		if mind.Memory.Bool() && !body.Parked && !mayFollow && !farAway && !r.isStrict() && !r.misled[body.Name] {
			r.Errorf("the move of %s at %v never ended: %s", body.Name, body.Position, mind.Doing)
		}
	}
}

func FuzzMonkey(f *testing.F) {
	for seed := range uint64(12) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) { onBoth(t, func(t *testing.T) { runMonkey(t, seed) }) })
}

func runMonkey(t *testing.T, seed uint64) {
	random := geom.NewRand(seed, "monkey")
	d := dice(random.Float64)
	r := monkeyRun{T: t, config: d.config(), misled: map[string]bool{}, known: mirror{}, acting: map[string]uint64{}}
	r.config.Seed, r.config.Level = seed, backEnd(t, r.config.Level)
	r.unbroken, r.broken = start(t, r.config).World, must(host.New(r.config))
	defer func() {
		if r.broken != nil {
			r.broken.Close()
		}
	}()
	several := r.config
	several.Workers = 3
	r.several = start(t, several).World
	for tick := range monkeyTicks {
		count := d.below(4)
		if tick%50 == 0 {
			count = 60
		}
		inputs := make([]host.Input, count)
		for i := range inputs {
			inputs[i] = d.input()
		}
		if body, ok := r.unbroken.Body(fmt.Sprint("npc", d.below(3)*d.below(6))); ok { // as a game's own physics would
			inputs = append(inputs, host.Place{Name: body.Name, At: random.InCircle(body.Position, 0.3)})
		}
		if npc, err := r.unbroken.Export(fmt.Sprint("npc", d.below(36))); err == nil {
			inputs = append(inputs, host.Import{NPC: npc, At: d.point(), Name: fmt.Sprint("npc", d.below(12)), Airborne: d.below(8) == 0})
		}
		if d.below(4) == 0 {
			r.step((*host.World).Apply, inputs)
			inputs = nil
		}
		r.step((*host.World).Step, inputs)
	}
	r.settle()
}

// difference says how two saves differ.
func difference(want, got []byte) string {
	return cmp.Diff(must(save.Decode(want)), must(save.Decode(got)), cmp.Exporter(func(reflect.Type) bool { return true }))
}
