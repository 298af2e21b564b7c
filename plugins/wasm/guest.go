package wasm

import (
	"context"
	"errors"
	"fmt"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/plugins/wasm/internal/meter"
)

// guest is one instantiation of a module. After a trap it is put back as it started, because
// its own stack is not unwound.
type guest struct {
	// A guest is the context of its calls, which is how imports find it.
	context.Context
	plugin *plugin

	module       api.Module
	memory       *linearMemory
	work, upkeep tank
	depth        api.MutableGlobal
	handle       api.Function
	stack        [1]uint64
	frame        frame

	charged  *tank // the one that the running import is charged to
	failure  error // why an import stopped the guest
	hasSlept bool  // in this call

	npc     abi.NPC // these three are set only while an event is handled
	params  *abi.Params
	markers []*abi.Marker // what find_marker has returned

	onDeclare     func(declaration []byte) error
	output        output
	random        geom.Rand // for a language's runtime as it starts
	handlerRandom *tickRandom
	seconds       float64           // the last time that it was told
	texts         map[string]string // so that a name that it has used before is not allocated again
}

// Value spares wazero's lookup on each call a trip through the embedded context.
func (*guest) Value(any) any { return nil }

func newGuest(p *plugin, options abi.InstanceOptions) *guest {
	return &guest{
		Context: context.Background(),
		plugin:  p,
		memory:  &linearMemory{limit: uint64(p.limits.MemoryBytes)},
		output:  output{startLog: options.Log},
		random:  geom.NewRand(options.Seed, "wasi"),
		texts:   map[string]string{},
	}
}

// instantiate makes the module anew, and runs none of its code.
func (g *guest) instantiate() error {
	c := g.plugin.code
	ctx := experimental.WithMemoryAllocator(context.Background(), g.memory)
	module, err := c.engine.InstantiateModule(ctx, c.compiled, wazero.NewModuleConfig().WithName("").WithStartFunctions())
	if err != nil {
		return fmt.Errorf("the module cannot be started: %w", err)
	}
	g.module = module
	global := func(name string) api.MutableGlobal { return g.module.ExportedGlobal(name).(api.MutableGlobal) }
	g.work = tank{level: global(meter.FuelGlobal), pause: global(meter.PauseGlobal)}
	g.upkeep = tank{level: global(meter.UpkeepGlobal), pause: global(meter.UpkeepPauseGlobal), onlyByHost: !c.hasUpkeep}
	g.depth = global(meter.DepthGlobal)
	g.resetDepth()
	g.handle = g.module.ExportedFunction(handleExport)
	return nil
}

// start instantiates the module and runs it up to the end of npchost_describe.
func (g *guest) start() (err error) {
	if err := g.instantiate(); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			g.close()
		}
	}()
	g.allow(g.plugin.limits.StartFuel, g.plugin.limits.StartFuel)
	for _, name := range []string{meter.StartFunction, initializeExport, describeExport} {
		if function := g.module.ExportedFunction(name); function != nil {
			if err := g.call(function, name); err != nil {
				return err
			}
		}
	}
	g.frame, err = readFrame(g.memory.bytes, uint32(g.stack[0]), g.plugin.limits)
	return err
}

func (g *guest) close() { _ = g.module.Close(context.Background()) } // it has no files to fail on

func (g *guest) resetDepth() { g.depth.Set(uint64(min(g.plugin.limits.CallDepth, 1<<30))) }

// allow sets the fuel for the calls to come.
func (g *guest) allow(work, upkeep int64) {
	g.work.fill(work)
	g.upkeep.fill(upkeep)
}

// call runs an export, and brings what the tanks have spent up to date.
func (g *guest) call(function api.Function, name string) error {
	g.hasSlept = false
	err := function.CallWithStack(g, g.stack[:])
	g.work.measure()
	g.upkeep.measure()
	if g.output.unfinished() {
		g.flushOutput()
	}
	if err != nil || g.ranOut() {
		return g.explain(err, name)
	}
	return nil
}

func (g *guest) ranOut() bool { return g.work.isEmpty() || g.upkeep.isEmpty() }

// charge counts the host's work. The guest's code does not see it, which saves
// each import a trip to the fuel global, so a call can run for at most twice its
// fuel before it is stopped.
func (g *guest) charge(fuel int64) {
	t := g.charged
	t.byHost += fuel
	if t.byHost > t.allowed {
		g.stop(nil)
	}
}

var errStopped = errors.New("stopped by the host")

// stop ends the guest's call from inside an import.
func (g *guest) stop(failure error) {
	g.failure = failure
	panic(errStopped)
}

// fail refuses what a guest has passed to an import.
func (g *guest) fail(format string, args ...any) {
	g.stop(diag.Faultf(diag.FaultCommand, format, args...))
}

func (g *guest) checkNPC() {
	if err := g.npc.Err(); err != nil {
		g.stop(err)
	}
}

// linearMemory is a guest's memory. It doubles, so that growing page by page stays cheap.
type linearMemory struct {
	bytes   []byte
	limit   uint64
	refused bool // it was asked to grow past its limit
}

func (m *linearMemory) Allocate(_, _ uint64) experimental.LinearMemory { return m }

func (m *linearMemory) Reallocate(size uint64) []byte {
	if size > m.limit {
		m.refused = true
		return nil
	}
	if room := uint64(cap(m.bytes)); size > room {
		m.bytes = append(make([]byte, 0, min(max(size, 2*room), m.limit)), m.bytes...)
	}
	m.bytes = m.bytes[:size]
	return m.bytes
}

func (m *linearMemory) Free() { m.bytes = nil }
