package spy

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// Verb is a query or a command that shows what a plugin knows of, or which way a call went.
type Verb uint8

// The verbs.
const (
	Other Verb = iota
	Search
	AskTag
	AskMarker
	Move
	Watch
	SetTimer
	Say
	Noise
	Send
	Emit
	StartAction
	AskFact
	SetFact
	WatchFact
	FindPoints
	SetDoor
)

// Verbs is a set of verbs.
type Verbs uint32

// Has reports whether the set has a verb.
func (v Verbs) Has(verb Verb) bool { return v&(1<<verb) != 0 }

// Act is one query or command.
type Act struct {
	Verb Verb
	// Name is that of the tag, marker, timer, noise, message, emit, action or fact, or the line.
	Name   string
	Marker abi.MarkerKind
	To     abi.Address
	Data   abi.Value
	// Of is whose fact it is, or 0 for the world's.
	Of abi.EntityID
	// Amount is the argument that the host is likeliest to refuse.
	Amount float64
}

// recorder passes everything on.
type recorder struct {
	abi.NPC
	call *Call
}

func (r *recorder) add(act Act) { r.call.Acts = append(r.call.Acts, act) }

func (r *recorder) Time() float64 {
	r.call.AskedTime = true
	return r.NPC.Time()
}

func (r *recorder) HasTag(entity abi.EntityID, tag string) bool {
	r.add(Act{Verb: AskTag, Name: tag})
	return r.NPC.HasTag(entity, tag)
}

func (r *recorder) Marker(kind abi.MarkerKind, id string) *abi.Marker {
	r.add(Act{Verb: AskMarker, Name: id, Marker: kind})
	return r.NPC.Marker(kind, id)
}

func (r *recorder) PathLength(point geom.Vec3) (float64, bool) {
	r.add(Act{Verb: Search})
	return r.NPC.PathLength(point)
}

func (r *recorder) FindPoints(search abi.Search) []abi.Place {
	r.add(Act{Verb: FindPoints, Name: search.Tag, Amount: search.Radius})
	return r.NPC.FindPoints(search)
}

func (r *recorder) Claim(post string) {
	r.add(Act{Verb: AskMarker, Name: post, Marker: abi.Post})
	r.NPC.Claim(post)
}

func (r *recorder) SetDoor(id string, open bool) {
	r.add(Act{Verb: SetDoor, Name: id})
	r.NPC.SetDoor(id, open)
}

func (r *recorder) LineOfSight(point geom.Vec3) bool {
	r.add(Act{})
	return r.NPC.LineOfSight(point)
}

func (r *recorder) RandomPoint(center geom.Vec3, radius float64) (geom.Vec3, bool) {
	r.add(Act{Amount: radius})
	return r.NPC.RandomPoint(center, radius)
}

func (r *recorder) Nearby(center geom.Vec3, radius float64) []abi.Entity {
	r.add(Act{Amount: radius})
	return r.NPC.Nearby(center, radius)
}

func (r *recorder) MoveTo(goal geom.Vec3, move abi.Move) {
	r.add(Act{Verb: Move, Amount: move.Speed + float64(0*(goal.X+goal.Z+move.Face.X+move.Face.Z))}) // NaN if a point is
	r.NPC.MoveTo(goal, move)
}

func (r *recorder) Follow(entity abi.EntityID, move abi.Move) {
	r.add(Act{Amount: move.Speed + float64(0*(move.Face.X+move.Face.Z))})
	r.NPC.Follow(entity, move)
}

func (r *recorder) Stop() {
	r.add(Act{})
	r.NPC.Stop()
}

func (r *recorder) Face(degrees float64) {
	r.add(Act{Amount: float64(0 * degrees)})
	r.NPC.Face(degrees)
}

func (r *recorder) FaceToward(point geom.Vec3) {
	r.add(Act{})
	r.NPC.FaceToward(point)
}

func (r *recorder) Turn(degrees, seconds float64) {
	r.add(Act{Amount: seconds})
	r.NPC.Turn(degrees, seconds)
}

func (r *recorder) Watch(name string, watch abi.Watch) {
	r.add(Act{Verb: Watch, Name: watch.Tag, Amount: watch.Radius})
	r.NPC.Watch(name, watch)
}

func (r *recorder) SetTimer(name string, seconds float64, options abi.TimerOptions) {
	r.add(Act{Verb: SetTimer, Name: name, Amount: seconds})
	r.NPC.SetTimer(name, seconds, options)
}

func (r *recorder) Say(text string, seconds float64) {
	r.add(Act{Verb: Say, Name: text, Amount: seconds})
	r.NPC.Say(text, seconds)
}

func (r *recorder) Noise(name string, at geom.Vec3, distance float64) {
	r.add(Act{Verb: Noise, Name: name, Amount: distance})
	r.NPC.Noise(name, at, distance)
}

func (r *recorder) Send(to abi.Address, name string, data abi.Value) {
	r.add(Act{Verb: Send, Name: name, To: to, Data: data})
	r.NPC.Send(to, name, data)
}

func (r *recorder) Emit(name string, data abi.Value) {
	r.add(Act{Verb: Emit, Name: name})
	r.NPC.Emit(name, data)
}

func (r *recorder) Act(name string, options abi.ActOptions, data abi.Value) {
	r.add(Act{Verb: StartAction, Name: name, Amount: options.Seconds})
	r.NPC.Act(name, options, data)
}

func (r *recorder) Fact(key string, entity abi.EntityID) abi.Value {
	r.add(Act{Verb: AskFact, Name: key, Of: entity})
	return r.NPC.Fact(key, entity)
}

func (r *recorder) SetFact(key string, value abi.Value, options abi.FactOptions) {
	r.add(Act{Verb: SetFact, Name: key})
	r.NPC.SetFact(key, value, options)
}

func (r *recorder) WatchFact(key string, options abi.FactWatch) {
	act := Act{Verb: WatchFact, Name: key}
	if options.Own {
		act.Of = r.call.Self.ID
	}
	r.add(act)
	r.NPC.WatchFact(key, options)
}

func (r *recorder) SetBody(changes abi.Value) {
	r.add(Act{Amount: changes.Get("sight_range").Number()})
	r.NPC.SetBody(changes)
}
