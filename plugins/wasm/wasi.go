package wasm

import (
	"math"
	"unicode/utf16"

	"github.com/npchost/npchost/abi"
)

// WASI's error numbers.
const (
	wasiSuccess = 0
	wasiBadFile = 8
)

// wasi returns as much of WASI preview 1 as language runtimes need to start.
func wasi() map[string]hostFunction {
	functions := map[string]hostFunction{
		"args_get":          {"ii:i", answer(wasiSuccess), false},
		"args_sizes_get":    {"ii:i", (*guest).noStrings, false},
		"environ_get":       {"ii:i", answer(wasiSuccess), false},
		"environ_sizes_get": {"ii:i", (*guest).noStrings, false},
		"clock_res_get":     {"ii:i", (*guest).clockResolution, false},
		"clock_time_get":    {"iIi:i", (*guest).clockTime, false},
		"fd_write":          {"iiii:i", (*guest).fileWrite, false},
		"poll_oneoff":       {"iiii:i", (*guest).poll, false},
		"proc_exit":         {"i:", (*guest).exit, false},
		"random_get":        {"ii:i", (*guest).randomBytes, false},
		"sched_yield":       {":i", answer(wasiSuccess), false},
	}
	// Standard libraries link these for the sake of printing. There is no file to use them on.
	for name, params := range map[string]string{
		"fd_close": "i", "fd_fdstat_get": "ii", "fd_fdstat_set_flags": "ii", "fd_filestat_get": "ii",
		"fd_pread": "iiiIi", "fd_prestat_dir_name": "iii", "fd_prestat_get": "ii", "fd_read": "iiii",
		"fd_readdir": "iiiIi", "fd_seek": "iIii", "path_filestat_get": "iiiii", "path_open": "iiiiiIIii",
		"path_readlink": "iiiiii",
	} {
		functions[name] = hostFunction{params + ":i", answer(wasiBadFile), false}
	}
	return functions
}

func answer(errno uint64) func(*guest, []uint64) {
	return func(_ *guest, stack []uint64) { stack[0] = errno }
}

func (g *guest) putU32(address uint64, n uint32) { record(g.bytesAt(uint32(address), 4)).putU32(0, n) }
func (g *guest) putU64(address, n uint64)        { record(g.bytesAt(uint32(address), 8)).putU64(0, n) }

func (g *guest) noStrings(stack []uint64) {
	g.putU32(stack[0], 0)
	g.putU32(stack[1], 0)
	stack[0] = wasiSuccess
}

func (g *guest) clockResolution(stack []uint64) {
	g.putU64(stack[1], 1)
	stack[0] = wasiSuccess
}

// clockTime gives every clock the world's time plus a second, since Go refuses a clock at zero.
func (g *guest) clockTime(stack []uint64) {
	if g.npc != nil {
		g.seconds = max(g.seconds, g.npc.Time())
	}
	g.putU64(stack[2], uint64(min(math.Round((g.seconds+1)*1e9), 1<<62)))
	stack[0] = wasiSuccess
}

func (g *guest) fileWrite(stack []uint64) {
	const stdout, stderr, vectorBytes = 1, 2, 8
	line := &g.output.stdout
	if file := uint32(stack[0]); file == stderr {
		line = &g.output.stderr
	} else if file != stdout {
		stack[0] = wasiBadFile
		return
	}
	var written uint32
	vectors := record(g.bytesAt(uint32(stack[1]), uint64(uint32(stack[2]))*vectorBytes))
	for ; len(vectors) > 0; vectors = vectors[vectorBytes:] {
		g.charge(importFuel)
		g.print(line, g.bytesAt(vectors.u32(0), uint64(vectors.u32(4))))
		written += vectors.u32(4)
	}
	g.putU32(stack[3], written)
	stack[0] = wasiSuccess
}

// poll returns at once with no events, so a guest that sleeps only burns its fuel.
func (g *guest) poll(stack []uint64) {
	g.putU32(stack[3], 0)
	stack[0] = wasiSuccess
}

func (g *guest) exit(stack []uint64) { g.fail("the plugin exited with status %d", int32(stack[0])) }

func (g *guest) randomBytes(stack []uint64) {
	out := g.bytes(stack)
	g.charge(int64(len(out)) * fuelPerDataByte)
	for i := range out {
		out[i] = byte(g.random.Uint64())
	}
	stack[0] = wasiSuccess
}

// assemblyScript returns what that language's standard library imports.
func assemblyScript() map[string]hostFunction {
	return map[string]hostFunction{
		"abort": {"iiii:", func(g *guest, stack []uint64) {
			g.fail("abort: %s (%s:%d)", clip(g.utf16(stack[0])), clip(g.utf16(stack[1])), uint32(stack[2]))
		}, false},
		"trace":       {"iiFFFFF:", (*guest).logUTF16, false},
		"console.log": {"i:", (*guest).logUTF16, false},
		"seed":        {":F", func(g *guest, stack []uint64) { stack[0] = math.Float64bits(g.random.Float64()) }, false},
	}
}

func (g *guest) logUTF16(stack []uint64) { g.logLine(g.utf16(stack[0])) }

// utf16 returns the start of an AssemblyScript string, whose length in bytes lies just before it.
func (g *guest) utf16(slot uint64) []byte {
	address := uint32(slot)
	if address == 0 {
		return nil
	}
	length := min(record(g.bytesAt(address-4, 4)).u32(0), 2*abi.MaxTextBytes)
	bytes := g.bytesAt(address, uint64(length))
	units := make([]uint16, len(bytes)/2)
	for i := range units {
		units[i] = uint16(bytes[2*i]) | uint16(bytes[2*i+1])<<8
	}
	return []byte(string(utf16.Decode(units)))
}
