// Uses all of the binding. See binding_test.go.
package main

import (
	"fmt"

	. "github.com/npchost/npchost/plugins/wasm/sdk/go"
)

type probe struct {
	Params struct {
		Flag  bool    `default:"true" help:"A flag"`
		Count int     `default:"3" min:"-5" max:"10"`
		Rate  float64 `default:"1.5"`
		Spot  Vec3    `default:"[1, 2]"`
		Label Text    `default:"a" choices:"a,b"`
		Route Path    `required:"true"`
		Area  Zone    `required:"true"`
		Stand Post
		Items Data `type:"list" of:"number"`
	}
	Memory struct {
		calls uint32
		marks [3]int16
		where Vec3
		_, _  byte
	}
}

func n[T ~uint32 | ~int | ~float64](x T) Value { return Number(float64(x)) }

func when(ok bool, v Value) Value {
	if ok {
		return v
	}
	return Value{}
}

func entity(e *Entity) Value {
	return List(n(e.ID), String(e.Name()), Point(e.Position), n(e.Distance), Bool(e.Player), Bool(e.Seen), when(e.HasGoal, Point(e.Goal)), n(e.Facing), n(e.Radius))
}

func marker(m Marker) Value {
	return when(m.Count > 0, List(String(m.ID()), n(m.Count), Point(m.Point), n(m.Radius), n(m.Facing)))
}

func echo(p *probe, e *Event) string {
	data, m := e.Data(), &p.Memory
	Emit("event", List(n(e.Kind), n(e.Reason), String(e.Name()), Point(e.At), n(e.Number), entity(&e.Entity), data))
	Emit("read", List(n(data.Get("n").Number()), String(data.Get("s").Text()), Bool(data.Get("b").Bool()), data.Get("l").Index(1), Bool(e.Succeeded())))
	m.calls++
	m.marks[m.calls%3], m.where = -int16(m.calls), e.At
	if e.Kind == Timer {
		return "second"
	}
	return Stay
}

func everything(probe *probe, _ *Event) string {
	a, b, s, p := Vec3{X: 1, Y: 2, Z: 3}, Vec3{X: 4, Y: 5, Z: 6}, Self(), &probe.Params
	Emit("params", List(Bool(p.Flag), n(p.Count), n(p.Rate), Point(p.Spot), String(p.Label.Read()), p.Items.Read()))
	Emit("self", List(n(s.ID), String(s.Name()), Point(s.Position), n(s.Facing), Point(s.Home), n(s.HomeFacing), n(s.Radius), n(Time())))
	Emit("markers", List(marker(p.Route.Read(0)), Point(p.Route.Read(4).Point), Point(p.Route.Read(-1).Point), marker(p.Area.Read()), marker(p.Stand.Read()),
		marker(FindPath("SPOT").Read(0)), marker(FindZone("gate").Read()), marker(FindPost("gate").Read())))
	for _, e := range Perceived() {
		Emit("perceived", entity(&e))
	}
	for _, e := range Nearby(a, 4) {
		Emit("nearby", entity(&e))
	}
	search := Search{Radius: 1, Center: &a, HiddenFrom: &b, Height: 2, MinDistance: 3, MaxDistance: 4, MaxWalk: 5, Tag: "seat", Order: OrderFar, Count: 6, Spacing: 7}
	for _, place := range FindPoints(search) {
		Emit("place", List(Point(place.Position), Number(place.Distance), String(place.Post())))
	}
	FindPoints(Search{VisibleFrom: &a, AwayFrom: &b})
	gate := FindPost("gate")
	Emit("post", List(Number(float64(gate.Read().Capacity)), Number(float64(gate.Read().Free)), gate.Tags(), gate.Data(), FindPost("none").Data()))
	Claim("gate")
	Claim("")
	SetDoor("shop", true)
	tagged, random := HasTag(2, "tag"), Random()
	point, found := RandomPoint(a, 2)
	_, foundAgain := RandomPoint(a, 0)
	seesA, seesB := LineOfSight(a), LineOfSight(b)
	length, _ := PathLength(a)
	_, reachable := PathLength(b)
	Emit("answers", List(Bool(tagged), n(random), when(found, Point(point)), Bool(foundAgain), Bool(seesA), Bool(seesB), n(length), Bool(reachable)))
	Emit("maths", List(n(Bearing(a)), Point(Direction(30)), n(WrapDegrees(-10)), n(TurnBetween(10, 350)), n(a.Distance(b))))
	MoveTo(a, Move{Speed: 4, ArriveRadius: 5, Glide: true, Seconds: 6, Timed: true})
	MoveTo(a, Move{Glide: true, Seconds: 0, Timed: true})
	MoveTo(a, Move{Glide: true})
	Follow(9, Move{Ease: true, Returnable: true, Face: Vec3{X: 4, Y: 5, Z: 6}, Faces: true, FaceEntity: 7})
	Stop()
	Face(10)
	FaceToward(b)
	Turn(20, 30)
	Watch("w", WatchOptions{Radius: 1, Release: 2, Fixed: true, At: b, Tag: "tag", NeedsSight: true})
	Watch("x", WatchOptions{NeedsLine: true, NeedsSight: true})
	Watch("y", WatchOptions{Outlive: true})
	Unwatch("w")
	SetTimer("t", 1, Repeat)
	SetTimer("", 2, Outlive)
	CancelTimer("t")
	Emit("facts", List(WorldFact("hour"), Fact(2, "bag"), Fact(3, "bag"), Fact(Nobody, "hour")))
	SetFact("hp", n(3))
	SetWorldFact("alarm", Value{})
	WatchFact("hp", FactWatch{Own: true})
	WatchFact("hour", FactWatch{Outlive: true})
	Act("swing", ActOptions{Seconds: 2, Timed: true, Target: 2}, n(5))
	SetBody(Field{Key: "fov", Value: n(90)})
	SetSolid(true)
	SetPrompt("Press É")
	Say("Hello", 3)
	Noise("bang", a, 8)
	Send(ToSquad("red"), "m", Value{})
	Send(ToName("bob"), "m", n(1))
	Send(ToTag("tag"), "m", Table(Field{Key: "k", Value: Bool(false)}))
	fmt.Println("logged")
	return "first"
}

//go:noinline
func explode(*probe, *Event) string { panic("boom") }

func init() {
	Register(Behaviour[probe]{Help: "Probes", Initial: "second", MemoryVersion: 7, OpensDoors: true, States: []State[probe]{
		{"first", []string{"One", `"Two"`}, Steps[probe]{}, echo, echo, echo, echo, echo, echo, echo, echo, echo, echo, echo, echo, echo, echo, echo, echo},
		{Name: "second", Tick: everything, Signal: explode},
	}})
}

func main() {}
