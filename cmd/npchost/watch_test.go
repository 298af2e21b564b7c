package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// liveRun is a command that runs while the test edits its files.
type liveRun struct {
	t      *testing.T
	lines  chan string
	status chan int
	stop   context.CancelFunc
}

func startLive(t *testing.T, args ...string) *liveRun {
	ctx, stop := context.WithCancel(t.Context())
	l := &liveRun{t: t, lines: make(chan string, 100_000), status: make(chan int, 1), stop: stop}
	reader, writer := io.Pipe()
	go func() {
		l.status <- execute(ctx, args, strings.NewReader(""), writer, writer)
		writer.Close()
	}()
	go func() {
		for lines := bufio.NewScanner(reader); lines.Scan(); {
			l.lines <- lines.Text()
		}
		close(l.lines)
	}()
	return l
}

func (l *liveRun) await(text string) string {
	l.t.Helper()
	var skipped []string
	for giveUp := time.After(time.Minute); ; {
		select {
		case line, open := <-l.lines:
			if strings.Contains(line, text) {
				return line
			}
			if skipped = append(skipped, line); open {
				continue
			}
		case <-giveUp:
		}
		l.t.Fatalf("no %q in\n%s", text, strings.Join(skipped[max(len(skipped)-20, 0):], "\n"))
	}
}

func writeFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestWatchReloadsWithStateAndSurvivesBrokenFiles(t *testing.T) {
	const scene = "level.rows = '.'\n[[npc]]\nname = 'ada'\nbehaviour = 'a.lua'\nat = [0.5, 0.5]\n"
	const script = `local word = require("%s")
return { params = { mark = "." }, states = { a = {
  enter = function(npc) npc.memory.born = word npc:set_timer(0.05, { repeating = true }) end,
  timer = function(npc) npc:say(npc.memory.born .. " " .. word .. npc.params.mark) end,
} } }`
	dir := t.TempDir()
	edit := func(name, text string) { writeFiles(t, dir, map[string]string{name: text}) }
	writeFiles(t, dir, map[string]string{"s.toml": scene, "a.lua": fmt.Sprintf(script, "lib.word"), "lib/word.lua": `return "one"`})
	recording := filepath.Join(dir, "run.rec")
	run := startLive(t, "run", filepath.Join(dir, "s.toml"), "--watch", "--record", recording)
	run.await(`"one one."`)

	edit("lib/word.lua", `return "two"`)
	run.await(`"one two."`)

	edit("a.lua", "\n\nreturn { states = {")
	run.await("a.lua:3: ")
	run.await("the old code runs on")
	run.await(`"one two."`)

	// Saved by renaming, and in need of a file that is not there yet.
	edit(".a.lua.swp", fmt.Sprintf(script, "later.word"))
	if err := os.Rename(filepath.Join(dir, ".a.lua.swp"), filepath.Join(dir, "a.lua")); err != nil {
		t.Fatal(err)
	}
	run.await("later.word")
	edit("later/word.lua", `return "three"`)
	run.await("the files load again")
	run.await(`"one three."`)

	edit("s.toml", "seed = 4\n"+scene+"params.mark = '!'")
	run.await("restart to see the change to the seed")
	run.await(`"one three!"`)

	run.stop()
	run.await("end at tick")
	if status := <-run.status; status != 0 {
		t.Errorf("exit status %d", status)
	}
	if out, diagnostics, status := npchost(t, "replay", recording); status != 0 || !strings.Contains(out, "one three!") {
		t.Errorf("replay: status %d, %s", status, diagnostics)
	}
}

func TestInterruptedTestDoesNotPass(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		"a.toml": "level.rows = '.'\nexpect = [{ emit = 'x', never = true }]",
		"b.toml": "tick_rate = 1000\nlevel.rows = '.'\nexpect = [{ emit = 'x', never = true, by = 1e6 }]",
	})
	run := startLive(t, "test", dir)
	run.await("a.toml")
	run.stop()
	if status := <-run.status; status != statusInterrupted {
		t.Errorf("exit status %d", status)
	}
}

func TestWatchSwapsAModule(t *testing.T) {
	guard, err := os.ReadFile("../../examples/guard-c/guard.wasm")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		"g.wasm": string(guard),
		"s.toml": "level.rows = '....'\nnpc = [{ name = 'ada', behaviour = 'g.wasm', at = [0.5, 0.5] }]\nplayer = [{ at = [3.5, 0.5] }]",
	})
	run := startLive(t, "run", filepath.Join(dir, "s.toml"), "--watch")
	run.await("enters chase")
	writeFiles(t, dir, map[string]string{"g.wasm": string(guard[:len(guard)/2])})
	run.await("the old code runs on")
	writeFiles(t, dir, map[string]string{"g.wasm": string(guard) + "\x00\x02\x01x"}) // one more custom section
	run.await("reloaded g.wasm")
	run.stop()
	for line := range run.lines {
		if strings.Contains(line, "enters") {
			t.Errorf("the reload changed its state: %s", line)
		}
	}
}

func TestAnNPCThatComesBackUnderWatchHasItsMemory(t *testing.T) {
	const first = "level.rows = '....'\n"
	const second = "npc = [{ name = 'ada', behaviour = 'teller', at = [0.5, 0.5] }]"
	const teller = `return { states = { a = {
  enter = function(npc) npc.memory.born = "%s" npc:set_timer(0.05, { repeating = true }) end,
  timer = function(npc) npc:say("born " .. npc.memory.born .. ", now %[1]s") end,
} } }`
	dir := t.TempDir()
	edit := func(name, text string) { writeFiles(t, dir, map[string]string{name: text}) }
	writeFiles(t, dir, map[string]string{"s.toml": first + second, "m/mod.toml": "name = 'm'\nversion = '1'", "m/behaviours/teller.lua": fmt.Sprintf(teller, "first")})
	recording := filepath.Join(dir, "run.rec")
	run := startLive(t, "run", filepath.Join(dir, "s.toml"), "--mod", filepath.Join(dir, "m"), "--watch", "--record", recording)
	run.await("born first")
	edit("s.toml", first)
	run.await("is removed")
	edit("m/behaviours/teller.lua", fmt.Sprintf(teller, "later"))
	edit("s.toml", first+second)
	if said := run.await("now later"); !strings.Contains(said, "born first") {
		t.Error(said)
	}
	run.stop()
	<-run.status
	if out, diagnostics, status := npchost(t, "replay", recording, "-q"); status != 0 {
		t.Errorf("replay: %s%s", out, diagnostics)
	}
}

func TestAModuleThatIsDeletedAndBuiltAgainLosesNothing(t *testing.T) {
	guard, err := os.ReadFile("../../examples/guard-c/guard.wasm")
	if err != nil {
		t.Fatal(err)
	}
	// With no module, the first has no behaviour at all and the second falls back on the built-in.
	for name, meanwhile := range map[string]string{"sentry": "the old code runs on", "guard": "starts afresh"} {
		dir, module := t.TempDir(), "m/behaviours/"+name+".wasm"
		writeFiles(t, dir, map[string]string{
			module: string(guard), "m/mod.toml": "name = 'm'\nversion = '1'",
			"s.toml": "level.rows = '....'\nplayer = [{ at = [3.5, 0.5] }]\nnpc = [{ name = 'ada', behaviour = '" + name + "', at = [0.5, 0.5] }]",
		})
		run := startLive(t, "run", filepath.Join(dir, "s.toml"), "--mod", filepath.Join(dir, "m"), "--watch")
		run.await("emits caught")
		if err := os.RemoveAll(filepath.Join(dir, "m/behaviours")); err != nil {
			t.Fatal(err)
		}
		run.await(meanwhile)
		writeFiles(t, dir, map[string]string{module: string(guard) + "\x00\x02\x01x"}) // one more custom section
		run.await("reloaded " + name)
		if name == "guard" {
			run.await("takes up the memory that was kept")
		}
		run.stop()
		for line := range run.lines {
			if strings.Contains(line, "enters") || strings.Contains(line, "afresh") {
				t.Errorf("%s: %s", name, line)
			}
		}
	}
}
