package lua

import (
	"errors"

	glua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/plugins/lua/internal/memory"
	"github.com/npchost/npchost/plugins/lua/internal/stdlib"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// maxLoadLines is how many lines a plugin may print while it loads.
const maxLoadLines = 256

// instance is one VM, which serves all of a plugin's NPCs in a world.
type instance struct {
	*plugin
	m       *vm.VM
	script  *vm.Table            // what the entry file returned
	results map[*module]vm.Value // what each file returned
	states  []state
	named   namedHandlers         // those at the top
	latest  map[*vm.Function]bool // the handlers that npchost.latest has marked
	object  *vm.Table             // the npc that every handler gets
	loaded  int                   // the bytes that the script allocated while it loaded
	closed  bool

	// The read-only tables and functions that NPCs have in common.
	constants, methods *memory.Catalogue
	params             paramSets

	// What npchost.extend has made, and the npc of each extension.
	extensions []layer
	owners     map[vm.Value]*owner
	ownedEvent abi.Event

	saving *memory.Script
	// outdated holds the state of each sequence that was left out of a restored memory.
	outdated map[*brain]string

	// The brain that is being saved.
	savedBrain *brain
	catalogues memory.Catalogues

	// The call that is running.
	npc   abi.NPC
	brain *brain
	state int
	// wait is what its sequence has just begun to wait for, and replaced the waits that its commands have ended.
	wait     vm.Wait
	replaced uint8
}

type state struct {
	name     vm.Value
	handlers [abi.EventKindCount]*vm.Function
	named    namedHandlers
	run      *vm.Function
}

func (p *plugin) loadBudget() vm.Budget {
	return vm.Budget{Instructions: int64(p.runtime.limits.LoadInstructions), Bytes: int64(p.runtime.limits.LoadBytes)}
}

func (p *plugin) callBudget() vm.Budget {
	return vm.Budget{Instructions: int64(p.runtime.limits.Instructions), Bytes: int64(p.runtime.limits.CallBytes)}
}

// load runs the plugin's files in a new VM, and freezes what they made.
func (p *plugin) load(files *reader, log func(string), ran func(block int)) (*instance, *diag.Error) {
	limits := p.runtime.limits
	m := vm.New(vm.Config{
		CallDepth: limits.CallDepth, StringBytes: limits.StringBytes, Unmetered: p.runtime.unmetered, Follower: p.follower(ran), LeftOut: stdlib.LeftOut,
		Heap: vm.HeapLimits{One: limits.MemoryBytes, Shared: limits.PluginBytes, Each: limits.PluginBytesPerNPC},
	})
	m.HasOneAuthor = p.hasOneAuthor
	in := &instance{plugin: p, m: m, outdated: map[*brain]string{}}
	stdlib.Open(m, stdlib.Host{Print: in.printer(log), Random: in.random})
	modules := &loader{m: m, files: files, results: map[*module]vm.Value{}}
	modules.param = openHelpers(m, func(*vm.VM) int { return in.extend(modules) }, in.markLatest).Value()
	if files != nil {
		m.Places = map[vm.Field]vm.Place{}
	}
	m.Allow(p.loadBudget())
	problem := m.Run(func() { in.script = vm.AsTable(modules.run(p.entry)) })
	in.loaded, in.results = m.Allocated(), modules.results
	m.Freeze()
	return in, problem
}

func (in *instance) printer(log func(string)) func(string) {
	lines := 0
	return func(text string) {
		if in.npc != nil {
			in.npc.Log(text)
			in.check()
		} else if lines++; log != nil && lines <= maxLoadLines {
			log(text[:min(len(text), abi.MaxTextBytes)])
		}
	}
}

func (in *instance) random() float64 {
	if in.npc == nil {
		in.m.Fail("math.random works only in a handler, where it draws from the NPC's own stream")
	}
	n := in.npc.Random()
	in.check()
	return n
}

// check stops the script on the running line if the host has found a fault.
func (in *instance) check() {
	if err := in.npc.Err(); err != nil {
		in.m.AbortAs(diag.KindOf(err), "%v", err)
	}
}

// openHelpers makes the global npchost, and returns its param.
func openHelpers(m *vm.VM, extend, latest func(*vm.VM) int) *vm.Table {
	point := func(arg int, name string) geom.Vec3 {
		p, _ := asPoint(m, name, m.Arg(arg))
		return p
	}
	helpers, param := m.NewTable(0), newParamLibrary(m)
	m.Register(helpers, map[string]func(*vm.VM) int{
		"extend": extend,
		"latest": latest,
		"distance": func(m *vm.VM) int {
			return m.Return(vm.Box(point(1, "the first point").Distance(point(2, "the second point"))))
		},
		"bearing": func(m *vm.VM) int {
			m.Charge(vm.PowerSteps)
			from := point(1, "from")
			return m.Return(vm.Box(geom.Bearing(point(2, "to").Sub(from))))
		},
		"offset": func(m *vm.VM) int {
			from, hasY := asPoint(m, "the point", m.Arg(1))
			degrees := asNumber(m, "degrees", m.Arg(2))
			stdlib.ChargeAngle(m, degrees)
			step := geom.Direction(degrees).Scale(asNumber(m, "the distance", m.Arg(3)))
			moved := newPoint(m, from.Add(step))
			if !hasY {
				m.Set(moved, keyY, glua.LNil)
			}
			return m.Return(moved.Value())
		},
	})
	m.SetField(helpers, "restart", vm.String(abi.Restart))
	m.SetField(helpers, "param", param.Value())
	m.SetField(m.Globals, "npchost", helpers.Value())
	return param
}

// prepare readies a loaded VM for calls.
func (in *instance) prepare() {
	in.m.Allow(unlimited())
	states, everywhere := vm.AsTable(in.script.Field("states")), vm.AsTable(in.script.Field("on"))
	in.named = readNamed(in.script)
	in.states = make([]state, len(in.manifest.States))
	for i, described := range in.manifest.States {
		s := &in.states[i]
		s.name = vm.String(described.Name)
		s.named = readNamed(vm.AsTable(states.Get(s.name)))
		if t := vm.AsTable(states.Get(s.name)); t != nil {
			s.run, _ = t.Field("run").(*vm.Function)
		}
		for kind, name := range abi.EventNames() {
			for _, t := range []*vm.Table{vm.AsTable(states.Get(s.name)), everywhere} {
				if t != nil && s.handlers[kind] == nil {
					s.handlers[kind], _ = t.Field(name).(*vm.Function)
				}
			}
		}
	}
	in.object = in.newObject()
	in.params = in.newParamSets()
	in.catalogueScript()
}

// unlimited is the budget for work that the host's own limits bound.
func unlimited() vm.Budget { return vm.Budget{Instructions: 1 << 50, Bytes: 1 << 50} }

var errClosed = errors.New("the Lua instance is closed, or the NPC has been released")

func (in *instance) Footprint() int {
	if in.closed {
		return 0
	}
	return in.loaded + in.m.Heap.Bytes()
}

func (in *instance) Close() error {
	in.closed, in.params.sets = true, nil
	return nil
}
