package abi_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"log"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// bell is a plugin, and since it shares nothing among its NPCs, its own instance too.
type bell struct{ manifest abi.Manifest }

func newBell() *bell {
	return &bell{abi.Manifest{
		ABI: abi.Version, Name: "bell", Digest: "1", Initial: "hang",
		States: []abi.State{{Name: "hang", Handles: abi.Events(abi.Signal)}},
	}}
}

func (b *bell) Manifest() *abi.Manifest                               { return &b.manifest }
func (b *bell) NewInstance(abi.InstanceOptions) (abi.Instance, error) { return b, nil }
func (*bell) Footprint() int                                          { return 0 }
func (*bell) Close() error                                            { return nil }

func (*bell) NewBrain(_ *abi.Params, memory []byte) (abi.Brain, error) {
	switch len(memory) {
	case 0:
		return &ringer{}, nil
	case 4:
		return &ringer{binary.LittleEndian.Uint32(memory)}, nil
	}
	return nil, errors.New("this is not a bell's memory")
}

// ringer is one NPC's memory.
type ringer struct{ rings uint32 }

func (r *ringer) Handle(npc abi.NPC, _ *abi.Event) (abi.Result, error) {
	r.rings++
	npc.Say(fmt.Sprint("Dong ", r.rings), 0)
	return abi.Result{}, nil
}

func (r *ringer) Memory(dst []byte) ([]byte, error) {
	return binary.LittleEndian.AppendUint32(dst, r.rings), nil
}

func (r *ringer) Inspect() abi.Value { return abi.Number(float64(r.rings)) }
func (*ringer) Release()             {}

// A behaviour in native Go saves and restores like any other.
func ExamplePlugin() {
	level, err := host.NewLevel(host.Terrain{Layout: geom.Layout{Columns: 1, Rows: 1}})
	check(err)
	config := host.Config{Level: level, Library: host.Plugins{"bell": newBell()}, NPCs: []host.NPC{{Name: "tom", Behaviour: "bell"}}}
	before, err := host.New(config)
	check(err)
	defer before.Close()
	_, err = before.Step(host.Signal{Name: "pull"})
	check(err)
	save, err := before.Save()
	check(err)

	after, err := host.Restore(config, save, host.RestoreOptions{})
	check(err)
	defer after.Close()
	events, err := after.Step(host.Signal{Name: "pull"})
	check(err)
	fmt.Println(events[len(events)-1].Text)
	// Output: Dong 2
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
