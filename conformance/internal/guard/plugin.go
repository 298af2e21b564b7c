// Package guard is the reference guard of docs/guard.md, in native Go.
package guard

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// The states' names.
const (
	Patrol = "patrol"
	Notice = "notice"
	Chase  = "chase"
	GiveUp = "give_up"
)

// The states' places in the manifest.
const (
	inPatrol = iota
	inNotice
	inChase
	inGiveUp
)

// New returns the reference guard.
func New() abi.Plugin {
	const hour = 3600
	number := func(name string, value, low, high float64, help string) abi.Param {
		return abi.Param{
			Name: name, Type: abi.NumberParam, Default: abi.Number(value),
			Min: abi.Number(low), Max: abi.Number(high), Help: help,
		}
	}
	start := number("start_index", 0, 0, 1_000_000, "The first point to head for, counted from 0")
	start.Type = abi.IntegerParam
	alert := abi.Events(abi.Enter, abi.Seen, abi.Message, abi.Timer)
	moves := abi.Events(abi.Arrived, abi.Blocked)
	return &plugin{manifest: abi.Manifest{
		ABI: abi.Version, Name: "reference", File: "reference", Digest: "reference-guard-1",
		Help:    "Patrols a path, notices intruders, chases them and gives up",
		Profile: abi.ProfileGuard, Initial: Patrol,
		States: []abi.State{
			inPatrol: {Name: Patrol, Handles: alert | moves | abi.Events(abi.Heard, abi.Signal)},
			inNotice: {Name: Notice, Handles: alert | abi.Events(abi.Heard, abi.Lost)},
			inChase:  {Name: Chase, Handles: alert | abi.Events(abi.Lost, abi.Near)},
			inGiveUp: {Name: GiveUp, Handles: alert | moves | abi.Events(abi.Heard)},
		},
		Params: []abi.Param{
			{Name: "path", Type: abi.PathParam, Help: "The points to walk in a loop"},
			start,
			number("speed", 2.2, 0.01, 100, "Walking speed"),
			number("chase_speed", 6, 0.01, 100, "Running speed"),
			number("notice_time", 0.5, 0, hour, "The pause before it acts"),
			number("give_up_time", 3, 0, hour, "How long it chases without sight"),
			number("look_time", 2, 0, hour, "How long it looks around"),
			number("arrive_radius", 0.5, 0, 100, "How near to a point is near enough"),
			number("catch_distance", 0.8, 0, 100, "How near it must come to catch someone"),
			number("move_delay", 0, 0, hour, "The pause at each point"),
			number("move_delay_jitter", 0, 0, hour, "The most that chance adds to a pause"),
			{Name: "hostile", Type: abi.BoolParam, Default: abi.Bool(true), Help: "Whether it heeds sightings, noises and reports"},
		},
	}}
}

// NewReturning returns the guard with its leads and chases returnable, which the rules leave open.
func NewReturning() abi.Plugin { return &plugin{manifest: *New().Manifest(), returns: true} }

type plugin struct {
	manifest abi.Manifest
	returns  bool
}

func (p *plugin) Manifest() *abi.Manifest { return &p.manifest }

func (p *plugin) NewInstance(abi.InstanceOptions) (abi.Instance, error) {
	return &instance{returns: p.returns}, nil
}

type instance struct {
	brains  int
	returns bool
	// NPCs with equal parameters tend to come in a row, and then share their settings.
	lastParams   *abi.Params
	lastSettings *settings
}

// settings holds the parameters, read once.
type settings struct {
	path                             string
	startIndex                       uint64
	speed, chaseSpeed                float64
	noticeTime, giveUpTime, lookTime float64
	arriveRadius, catchDistance      float64
	moveDelay, moveDelayJitter       float64
	hostile                          bool
}

func readSettings(params *abi.Params) *settings {
	number := func(name string) float64 { return params.Get(name).Number() }
	return &settings{
		path: params.Get("path").Text(), startIndex: uint64(number("start_index")),
		speed: number("speed"), chaseSpeed: number("chase_speed"),
		noticeTime: number("notice_time"), giveUpTime: number("give_up_time"), lookTime: number("look_time"),
		arriveRadius: number("arrive_radius"), catchDistance: number("catch_distance"),
		moveDelay: number("move_delay"), moveDelayJitter: number("move_delay_jitter"),
		hostile: params.Get("hostile").Bool(),
	}
}

// Memory is all that a guard remembers, laid out as it is saved.
type Memory struct {
	Passed   uint64
	Failures uint32
	Quarry   abi.EntityID
	Last     geom.Vec3
	Sighted  bool
}

const memoryBytes = 8 + 4 + 4 + 3*8 + 1

func (in *instance) NewBrain(params *abi.Params, saved []byte) (abi.Brain, error) {
	if params != in.lastParams {
		in.lastParams, in.lastSettings = params, readSettings(params)
	}
	b := &brain{owner: in, settings: in.lastSettings}
	if saved != nil {
		_, err := binary.Decode(saved, binary.LittleEndian, &b.memory)
		if err != nil || len(saved) != memoryBytes || !b.Last.Finite() {
			return nil, errors.New("the memory is not that of the reference guard")
		}
	}
	in.brains++
	return b, nil
}

func (in *instance) Footprint() int { return in.brains * memoryBytes }

func (in *instance) Close() error { return nil }

type brain struct {
	owner *instance
	*settings
	memory
}

// memory lets a brain embed its [Memory] beside the method of that name.
type memory = Memory

// MemoryOf returns the memory of one of the reference guard's brains, to read or change.
func MemoryOf(b abi.Brain) *Memory { return &b.(*brain).memory }

func (b *brain) Memory(dst []byte) ([]byte, error) {
	order := binary.LittleEndian
	dst = order.AppendUint64(dst, b.Passed)
	dst = order.AppendUint32(dst, b.Failures)
	dst = order.AppendUint32(dst, uint32(b.Quarry))
	for _, x := range [...]float64{b.Last.X, b.Last.Y, b.Last.Z} {
		dst = order.AppendUint64(dst, math.Float64bits(x))
	}
	if b.Sighted {
		return append(dst, 1), nil
	}
	return append(dst, 0), nil
}

func (b *brain) Inspect() abi.Value {
	return abi.Table(map[string]abi.Value{
		"passed": abi.Number(float64(b.Passed)), "failures": abi.Number(float64(b.Failures)),
		"quarry": abi.Number(float64(b.Quarry)), "sighted": abi.Bool(b.Sighted), "last": abi.Point(b.Last),
	})
}

func (b *brain) Release() { b.owner.brains-- }
