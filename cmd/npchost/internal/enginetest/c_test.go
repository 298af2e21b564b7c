package enginetest

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/testenv"
	"github.com/npchost/npchost/host"
)

var strictC = []string{"-std=c11", "-O2", "-Wall", "-Wextra", "-Werror"}

// compileC links a program with the library.
func compileC(t testing.TB, source string) string {
	lib := library(t)
	return built(t, filepath.Base(source), func(dir string) {
		run(t, nil, "cc", append(strictC, source, "-I"+lib, "-L"+lib, "-lnpchost", "-Wl,-rpath,"+lib, "-pthread", "-o", dir+"/program")...)
	}) + "/program"
}

// converse gives lines to a program made of lines.c, and returns those that it prints.
func converse(t *testing.T, env, program []string, lines ...string) []string {
	t.Helper()
	cmd := command(t.Context(), env, testenv.Tool(t, program[0]), program[1:]...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(lines, "\n")+"\n"), t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(out), "\r\n", "\n")), "\n")
}

func linesProgram(t testing.TB) []string { return []string{compileC(t, testdata("lines.c"))} }

const start, hash = `{"type":"start"}`, `{"type":"hash"}`

func hashReply(world *host.World) string {
	return fmt.Sprintf(`{"type":"hash","tick":%d,"hash":%q}`, world.Tick(), world.Hash())
}

// checkWindow plays the window's scene through a program made of lines.c.
func checkWindow(t *testing.T, env, program []string, options, mode string) {
	t.Helper()
	lines := []string{options, start}
	for tick := range windowTicks {
		lines = append(lines, fmt.Sprintf(`{"type":"step","poses":false,"places":[3,12.5,0,%v]}`, heroZ(tick)))
	}
	replies, world := converse(t, env, program, append(lines, hash, "poses", "mode")...), windowWorld(t)
	poses := "3 poses"
	for b := range world.Bodies() {
		poses += fmt.Sprint(" ", b.ID)
		for _, number := range []float64{b.Position.X, b.Position.Y, b.Position.Z, b.Facing, b.Velocity.X, b.Velocity.Y, b.Velocity.Z} {
			poses += fmt.Sprintf(" %.3f", float32(number))
		}
	}
	if got, want := strings.Join(replies[len(replies)-3:], "\n"), hashReply(world)+"\n"+poses+"\n"+mode; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	wantAll(t, strings.Join(replies, "\n"), `"state":"notice"`, `"state":"chase"`, `"state":"give_up"`)
}

func TestCEndsOnTheHashOfTheGoAPI(t *testing.T) {
	checkWindow(t, nil, linesProgram(t), windowOptions(""), "keeps")
	checkWindow(t, flushToZero(t), linesProgram(t), windowOptions(`, "workers": 3`), "flushes")
	checkWindow(t, flushToZero(t), linesProgram(t), windowOptions(`, "interpreter": true`), "flushes")
}

func TestTheCExample(t *testing.T) {
	file := inRoot("examples/c/window.toml")
	printed := run(t, nil, compileC(t, inRoot("examples/c/demo.c")), file)
	wantAll(t, printed, `"state":"give_up"`, hashReply(playWindow(t, loadScene(file))))
}

func TestCGoesOnAfterMistakes(t *testing.T) {
	spawn := func(name string) string {
		return fmt.Sprintf(`{"type":"step","inputs":[{"npc":{"name":%q,"behaviour":"%[1]s.lua","at":[1,0.5]}}]}`, name)
	}
	script := func(body string) string {
		return strconv.Quote("local function dive() return 1 + dive() end return { initial = 'a', states = { a = { enter = function(npc) " + body + " end } } }")
	}
	files := fmt.Sprintf(`{"loops.lua":%s,"dives.lua":%s,"grows.lua":%s}`,
		script("while true do end"), script("dive()"), script("local s = 'x' while true do s = s .. s end"))
	exchanges := [][2]string{
		{hash, `"code":"no_world"`},
		{"poses", "0 poses"},
		{"", `"code":"bad_message"`},
		{`{"type":"step"`, `"code":"bad_message"`},
		{"\xff\xfe{", `"code":"bad_message"`},
		{strings.Repeat("[", 500_000), `"code":"bad_message"`},
		{`{"type":"start","scene":"[level]\nrows='....'","files":` + files + `}`, `"full":true`},
		{`{"type":"step","places":[1,null]}`, `"code":"bad_message"`},
		{spawn("loops"), `"event":"fault"`},
		{spawn("dives"), `"event":"fault"`},
		{spawn("grows"), `"event":"fault"`},
		{`{"type":"reload","behaviour":"loops.lua","wasm":"AGFzbQEAAAD/"}`, `"code":"failed"`},
		{`{"type":"load","save":"TlBDSFNBVkU="}`, `"code":"failed"`},
		{"poses", "3 poses"},
		{"close\nclose\n" + hash, `"code":"no_handle"`},
		{"poses", "0 poses"},
	}
	lines := []string{"{}"}
	for _, exchange := range exchanges {
		lines = append(lines, exchange[0])
	}
	replies := converse(t, nil, linesProgram(t), lines...)
	for i, exchange := range exchanges {
		wantAll(t, replies[i], exchange[1])
	}
}

func TestAFailedOpenSaysWhy(t *testing.T) {
	wantAll(t, converse(t, nil, linesProgram(t), `{"worker": 2}`, hash)[0], `"type":"error"`, `options: unknown field \"worker\"`)

	alone := t.TempDir()
	must(0, os.WriteFile(alone+"/libnpchost.so", must(os.ReadFile(library(t)+"/libnpchost.so")), 0o777))
	wantAll(t, converse(t, []string{"LD_LIBRARY_PATH=" + alone}, linesProgram(t), "{}", hash)[0], "npchost_core cannot be loaded")
}

func TestCFromSeveralThreads(t *testing.T) {
	printed := run(t, nil, compileC(t, testdata("threads.c")), windowOptions(""))
	wantAll(t, printed, strings.Repeat(hashReply(windowWorld(t))+"\n", 4)+`{"type":"hash","tick":2400,`, `"code":"bad_message"`, `"code":"no_handle"`)
}

func TestWorkersSleepBetweenFrames(t *testing.T) {
	program := linesProgram(t)
	options := fmt.Sprintf(`{"scene": %q, "workers": 4}`, writeGarrison(t, 2000))
	replies := converse(t, nil, program, options, `{"type":"start"}`, "time 20", "idle")
	wantAll(t, replies[0], `"full":true`)
	wantAll(t, replies[2], "rests")
}
