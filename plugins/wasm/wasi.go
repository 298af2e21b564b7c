package wasm

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"unicode/utf16"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// WASI's error numbers.
const (
	wasiSuccess = 0
	wasiBadFile = 8
)

// wasi returns as much of WASI preview 1 as language runtimes need to start.
func wasi() map[string]hostFunction {
	functions := map[string]hostFunction{
		"args_get":          {"ii:i", answer(wasiSuccess), theRuntime},
		"args_sizes_get":    {"ii:i", (*guest).noStrings, theRuntime},
		"environ_get":       {"ii:i", (*guest).environment, theRuntime},
		"environ_sizes_get": {"ii:i", (*guest).environmentSize, theRuntime},
		"clock_res_get":     {"ii:i", (*guest).clockResolution, theRuntime},
		"clock_time_get":    {"iIi:i", (*guest).clockTime, theRuntime},
		"fd_write":          {"iiii:i", (*guest).fileWrite, anything},
		"poll_oneoff":       {"iiii:i", (*guest).poll, theRuntime},
		"proc_exit":         {"i:", (*guest).exit, anything},
		"random_get":        {"ii:i", (*guest).randomBytes, theRuntime},
		"sched_yield":       {":i", answer(wasiSuccess), theRuntime},
	}
	// Standard libraries link these whether or not they are used. There is no file or socket to use them on.
	for name, params := range map[string]string{
		"fd_close": "i", "fd_fdstat_get": "ii", "fd_fdstat_set_flags": "ii", "fd_filestat_get": "ii",
		"fd_pread": "iiiIi", "fd_prestat_dir_name": "iii", "fd_prestat_get": "ii", "fd_read": "iiii",
		"fd_readdir": "iiiIi", "fd_seek": "iIii", "path_filestat_get": "iiiii", "path_open": "iiiiiIIii",
		"path_readlink": "iiiiii", "fd_advise": "iIIi", "fd_allocate": "iII", "fd_datasync": "i", "fd_fdstat_set_rights": "iII",
		"fd_filestat_set_size": "iI", "fd_filestat_set_times": "iIIi", "fd_pwrite": "iiiIi", "fd_renumber": "ii", "fd_sync": "i",
		"fd_tell": "ii", "path_create_directory": "iii", "path_filestat_set_times": "iiiiIIi", "path_link": "iiiiiii",
		"path_remove_directory": "iii", "path_rename": "iiiiii", "path_symlink": "iiiii", "path_unlink_file": "iii",
		"proc_raise": "i", "sock_accept": "iii", "sock_recv": "iiiiii", "sock_send": "iiiii", "sock_shutdown": "ii",
	} {
		functions[name] = hostFunction{params + ":i", answer(wasiBadFile), theRuntime}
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

// goSetting has Go finish a collection before the plugin's code goes on. Otherwise that code
// would run its write barriers meanwhile, and so cost more in some calls than in others.
const goSetting = "GODEBUG=gcstoptheworld=1\x00"

func (g *guest) environmentSize(stack []uint64) {
	if !g.plugin.code.isGo {
		g.noStrings(stack)
		return
	}
	g.putU32(stack[0], 1)
	g.putU32(stack[1], uint32(len(goSetting)))
	stack[0] = wasiSuccess
}

func (g *guest) environment(stack []uint64) {
	if g.plugin.code.isGo {
		g.putU32(stack[0], uint32(stack[1]))
		copy(g.bytesAt(uint32(stack[1]), uint64(len(goSetting))), goSetting)
	}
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
	const tagAt, timeoutAt, subscriptionBytes, clockTag = 8, 24, 48, 0
	if uint32(stack[2]) > 0 { // Go's collector polls too, with no timeout
		first := record(g.bytesAt(uint32(stack[0]), subscriptionBytes))
		g.hasSlept = g.hasSlept || first[tagAt] == clockTag && first.u64(timeoutAt) > 0
	}
	g.putU32(stack[3], 0)
	stack[0] = wasiSuccess
}

func (g *guest) exit(stack []uint64) { g.fail("the plugin exited with status %d", int32(stack[0])) }

// tickRandom is a stream that starts anew on each tick, so that a save need not hold it.
type tickRandom struct {
	seed    uint64
	seconds float64
	stream  *geom.Rand
}

func (r *tickRandom) at(seconds float64) *geom.Rand {
	if r.stream == nil || seconds != r.seconds {
		r.seconds, r.stream = seconds, new(geom.NewRand(r.seed, fmt.Sprint("wasi ", seconds)))
	}
	return r.stream
}

func (g *guest) randomBytes(stack []uint64) {
	out := g.bytes(stack)
	g.charge(int64(len(out)) * fuelPerDataByte)
	random := &g.random
	if g.npc != nil {
		random = g.handlerRandom.at(g.npc.Time())
	}
	for i := range out {
		out[i] = byte(random.Uint64())
	}
	stack[0] = wasiSuccess
}

// assemblyScript returns what that language's standard library imports.
func assemblyScript() map[string]hostFunction {
	return map[string]hostFunction{
		"abort":           {"iiii:", (*guest).abort, anything},
		"console.debug":   {"i:", (*guest).logUTF16, anything},
		"console.info":    {"i:", (*guest).logUTF16, anything},
		"console.warn":    {"i:", (*guest).logUTF16, anything},
		"console.error":   {"i:", (*guest).logUTF16, anything},
		"console.assert":  {"ii:", (*guest).logUnless, anything},
		"Date.now":        {":F", (*guest).milliseconds, anything},
		"performance.now": {":F", (*guest).milliseconds, anything},
		"process.exit":    {"i:", (*guest).exit, anything},
		"trace":           {"iiFFFFF:", (*guest).logUTF16, anything},
		"console.log":     {"i:", (*guest).logUTF16, anything},
		"seed":            {":F", func(g *guest, stack []uint64) { stack[0] = math.Float64bits(g.random.Float64()) }, theRuntime},
	}
}

// abort leaves out a line of the SDK or the standard library, which would only mislead.
func (g *guest) abort(stack []uint64) {
	message, file := cmp.Or(clip(g.utf16(stack[0])), "an assertion failed"), clip(g.utf16(stack[1]))
	if file != "" && !isLibrary(file) {
		message = fmt.Sprintf("%s:%d: %s", file, uint32(stack[2]), message)
	}
	g.fail("%s", message)
}

func (g *guest) logUnless(stack []uint64) {
	if uint32(stack[0]) == 0 {
		g.logLine(append([]byte("assertion failed: "), g.utf16(stack[1])...))
	}
}

// milliseconds gives the world's time, which is 0 while the guest starts.
func (g *guest) milliseconds(stack []uint64) {
	stack[0] = 0
	if g.npc != nil {
		stack[0] = math.Float64bits(math.Round(g.npc.Time() * 1000))
	}
}

// insteadOf names the call to use in place of one that AssemblyScript expects of JavaScript, or returns "".
func insteadOf(name string) string {
	switch object, _, _ := strings.Cut(name, "."); object {
	case "console":
		return "; use console.log, and npc.time() to tell the time"
	case "crypto":
		return "; use npc.random()"
	case "Math":
		return "; use the SDK's maths"
	}
	return ""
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
