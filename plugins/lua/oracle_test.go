package lua

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/testenv"
	"github.com/npchost/npchost/plugins/lua/internal/compile"
	"github.com/npchost/npchost/plugins/lua/internal/stdlib"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

var programs = flag.Int("programs", 3000, "how many generated programs to compare with lua5.1")

func runReal(t *testing.T, source string) []string {
	t.Helper()
	command := exec.Command(testenv.Tool(t, "lua5.1"), "-")
	command.Stdin = strings.NewReader(source)
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("lua5.1: %v\n%s", err, out[max(0, len(out)-500):])
	}
	return strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
}

func runOurs(t *testing.T, source string) (lines []string) {
	t.Helper()
	chunk, problem := compile.Compile("stdin", "", source)
	if problem != nil {
		t.Fatal(problem)
	}
	m := vm.New(vm.Config{CallDepth: 200, StringBytes: 1 << 26})
	stdlib.Open(m, stdlib.Host{Print: func(text string) { lines = append(lines, strings.Split(text, "\n")...) }})
	if problem := m.Run(func() { chunk.Run(m, vm.Bool(false)) }); problem != nil {
		t.Fatal(problem)
	}
	return lines
}

func TestGeneratedProgramsAgreeWithLua(t *testing.T) {
	const batch = 500
	g, finished, wrong := newGenerator(nil), 0, 0
	for first := 0; first < *programs; first += batch {
		sources := make([]string, min(batch, *programs-first))
		for i := range sources {
			sources[i] = g.program(first + i)
		}
		source := prelude + strings.Join(sources, "")
		want, got := runReal(t, source), runOurs(t, source)
		if len(want) != len(sources) || len(got) != len(sources) {
			t.Fatalf("%d programs printed %d lines, and %d in lua5.1", len(sources), len(got), len(want))
		}
		for i := range sources {
			if !strings.HasSuffix(want[i], `"error" ;`) {
				finished++
			}
			if got[i] == want[i] {
				continue
			}
			t.Errorf("%s got: %s\nwant: %s", sources[i], got[i], want[i])
			if wrong++; wrong == 5 {
				t.FailNow()
			}
		}
	}
	if t.Logf("%d of %d programs ran to their end", finished, *programs); finished < *programs*9/10 {
		t.Error("too many programs stop early to test much")
	}
}

// Each line of corners is a program whose output, messages included, must be Lua's own.
const corners = `print(pcall(function() local t = {} return t.a.b end))
print(pcall(function() local n return n + 1 end))
print(pcall(function() local n = {} return "a" .. n .. "b" end))
print(pcall(function() return #nowhere end))
print(pcall(function() local t = {} t:go() end))
print(pcall(function() local t = {} t[nil] = 1 end)) print(pcall(function() local t = {} t[0/0] = 1 end))
print(pcall(function() return {} < {} end)) print(pcall(function() return 1 < "2" end))
local function f() error("deep", 2) end print(pcall(function() f() end)) print(pcall(error, "plain", 0))
print(pcall(assert, false, "50% off")) print(select("#", pcall(error))) print(select(2, pcall(error, { 7 }))[1])
print(pcall(function() return string.rep() .. "" end)) print(pcall(function() setmetatable(1, {}) end))
print(1e15, 1e14, 2^53, -1/0, 1/3, 1e-5, 123456789012345678, math.huge, math.pi)
print(tonumber("1e1"), tonumber(" 0x1p4 "), tonumber("1_0"), tonumber(""), tonumber("- 1"), tonumber("z", 36), tonumber("8", 8))
print(tonumber("ffffffffffffffff", 16), tonumber("+8000000000000000", 16), tonumber(("z"):rep(20), 36), tonumber(("7"):rep(30) .. "8", 8))
getmetatable("").__mod = string.format print("%03d" % 7, "7" % 4)
print(("%5.2s|%x|%X|%#o|%#x|%u|% d|%.3d|%d"):format("abc", -1, 255, 8, 255, 3, 4, 5, 2^63))
print(("%#g %#.3g %#g"):format(1.5, 100, 1e-9))
print(("%q"):format("a\0\r\n\\\""))
print(5 % -3, -5 % 3, 5.5 % 2, 2^3^2, -2^2, not 1 == 2, 1 .. 2, #{ 1, nil, 3 }, #{ nil, nil }, #{ n = 1 })
print(math.sinh(0.3), math.sinh(2), math.cosh(1), math.tanh(0.7), math.atan(2), math.deg(1), math.rad(30), math.ldexp(3, 4))
local function count(n) if n == 0 then return "done" end return count(n - 1) end print(count(100000))
print("--[=", '\'--[=', [==[ ]] --[= ]==], 1 - -1, "\2555") --[=[ " ]=] print(2) --[== a short comment
local n = 0 local function up() n = n + 1 end pcall(error) up() pcall(function() return 1 < nil end) up() print(n)
local function f() return 1 end local g = f function f() return 2 end print(f(), g())
local function f() return 1 + f() end print((pcall(f))) print(xpcall(error, function() return "handled" end))
local a, b, t = {}, print, {} t[a], t[b] = 1, 2 local s = 0 for k, v in pairs(t) do s = s + v t[k] = nil end print(s, next(t))
local t = {} for i = 1, 5000 do t[i] = "ab" end print(#table.concat(t), select("#", unpack(t)))
for a in next, { 5 } do print(a) end for a, b, c, d in pairs({ 5 }) do print(a, b, c, d) end
local t = setmetatable({}, { __call = function(_, _, i) if not i then return 1 end end }) for i in t do print(i) end`

func TestCornersAgreeWithLua(t *testing.T) {
	for line := range strings.Lines(corners + "\nprint(\f1,\v'\f')") {
		if got, want := strings.Join(runOurs(t, line), "\n"), strings.Join(runReal(t, line), "\n"); got != want {
			t.Errorf("%s got: %s\nwant: %s", line, got, want)
		}
	}
}

func TestManyConstants(t *testing.T) {
	var source strings.Builder
	source.WriteString("local t, s = { f = function(_, n) return n end }, 0\n")
	for i := range 400 {
		source.WriteString(strings.ReplaceAll("t.k# = #.5 s = s + t.k# * #.25 + t['f'](t, 1) t.m# = t.f s = t:m#(s) g# = s < #.1\n", "#", vm.FormatNumber(float64(i))))
	}
	source.WriteString("print(s, g399)")
	if got, want := runOurs(t, source.String()), runReal(t, source.String()); got[0] != want[0] {
		t.Errorf("got %s, want %s", got, want)
	}
}

// Lua must accept just the same jumbles of quotes, brackets and dashes.
func TestCommentsAndStringsAgreeWithLua(t *testing.T) {
	pieces := []string{"--", "--[", "[=[", "]=]", "]", "=", "--[=", "--[==[", "]==]", `"`, "'", `\`, `\25`, "6", "5", "\n", "\n", " ", "\f", ",", "-"}
	random, accepted := rand.New(rand.NewPCG(5, 1)), 0
	var sources []string
	var script strings.Builder
	for range 5000 {
		source := "return {"
		for range 1 + random.IntN(7) {
			source += pieces[random.IntN(len(pieces))]
		}
		sources = append(sources, source+"\n}")
		fmt.Fprintf(&script, "print(loadstring([====[%s\n}]====]) ~= nil)\n", source)
	}
	for i, want := range runReal(t, script.String()) {
		_, problem := compile.Compile("stdin", "", sources[i])
		if (problem == nil) != (want == "true") {
			t.Errorf("%q: got %v, and lua5.1 accepts it: %s", sources[i], problem, want)
		} else if problem == nil {
			accepted++
		}
	}
	if accepted < 500 {
		t.Errorf("only %d were Lua", accepted)
	}
}
