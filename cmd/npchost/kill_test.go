//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/replay"
)

// inHoard moves to a folder whose scene talks on every tick and has a save of some megabytes.
func inHoard(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFiles(t, ".", map[string]string{
		"s.toml": "level.rows = '....'\nzone = [{ id = 'z', center = [2, 0.5], radius = 2 }]\n" +
			"npc = [{ behaviour = 'hoard.lua', count = 40, zone = 'z', avoid = false }, { behaviour = 'talk.lua', at = [1, 0.5] }]",
		"hoard.lua": `return { states = { a = { enter = function(npc) npc.memory.gold = string.rep("x", 50000) end } } }`,
		"talk.lua":  `return { states = { a = { tick = function(npc) npc:say("word") end } } }`,
	})
}

// child is the command in a process of its own.
type child struct {
	*exec.Cmd
	trace *bufio.Scanner
	leave func() error
}

func startChild(t *testing.T, args string) child {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "npchost", strings.Fields(args)...)
	cmd.Stderr = t.Output()
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	return child{cmd, bufio.NewScanner(out), out.Close}
}

// readUntil returns the first event that passes a test, or else the last.
func (c child) readUntil(found func(host.Event) bool) (event host.Event) {
	for c.trace.Scan() {
		if json.Unmarshal(c.trace.Bytes(), &event) == nil && found(event) {
			break
		}
	}
	return event
}

func mustSucceed(t *testing.T, args string) string {
	t.Helper()
	out, diagnostics, status := npchost(t, strings.Fields(args)...)
	if status != 0 {
		t.Fatalf("%s: status %d: %s", args, status, diagnostics)
	}
	return out
}

func recordedInfo(t *testing.T, name string) replay.Info {
	t.Helper()
	data, _ := os.ReadFile(name)
	recording, err := replay.Read(data)
	if err != nil {
		t.Fatal(err)
	}
	return recording.Info()
}

func TestAKillDuringASaveLeavesOneThatOpens(t *testing.T) {
	inHoard(t)
	const run = "run s.toml --json --ticks 1 --save s.save"
	mustSucceed(t, run)
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		c := startChild(t, run+" --load s.save")
		c.readUntil(func(e host.Event) bool { return e.Kind == host.EventEnd }) // the save comes next
		time.Sleep(time.Duration(random.IntN(6000)) * time.Microsecond)
		_ = c.Process.Kill() // it may have ended
		_ = c.Wait()
		mustSucceed(t, "run s.toml --ticks 1 --load s.save")
	}
	mustSucceed(t, run)
	if entries, _ := os.ReadDir("."); len(entries) != 4 {
		t.Errorf("the folder has %v", entries)
	}
}

func TestAKillDuringARecordingLosesAtMostASecond(t *testing.T) {
	inHoard(t)
	mustSucceed(t, "run s.toml --ticks 5 --record r.rec")
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 12 {
		c := startChild(t, "run s.toml --json --ticks 100000000 --record r.rec")
		if round%2 == 0 { // and otherwise it is killed as it starts
			c.readUntil(func(host.Event) bool { return true })
		}
		time.Sleep(time.Duration(random.IntN(40_000)) * time.Microsecond)
		_ = c.Process.Kill()
		last := c.readUntil(func(host.Event) bool { return false })
		_ = c.Wait()
		if info := recordedInfo(t, "r.rec"); info.End < last.Tick-60 {
			t.Errorf("it had printed tick %d, and the recording has %+v", last.Tick, info)
		}
		mustSucceed(t, "replay r.rec --quiet")
	}
}

func TestAHangUpEndsARunAsCtrlCDoes(t *testing.T) {
	// Under nohup a child would inherit the ignoring, unless this process handles the signal.
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)
	inHoard(t)
	c := startChild(t, "run s.toml --json --ticks 100000 --realtime --record r.rec --save s.save")
	c.readUntil(func(host.Event) bool { return true })
	if err := c.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	end := c.readUntil(func(e host.Event) bool { return e.Kind == host.EventEnd })
	_ = c.Wait()
	if info := recordedInfo(t, "r.rec"); info.Unfinished || info.Hash != end.Hash || !strings.Contains(mustSucceed(t, "run s.toml --ticks 0 --load s.save"), end.Hash) {
		t.Errorf("the run ended with %+v, and the recording has %+v", end, info)
	}
}

func TestFilesAreWrittenThoughTheReaderLeaves(t *testing.T) {
	inHoard(t)
	for _, args := range []string{
		"run s.toml --ticks 3000 --save s.save --record r.rec", "run s.toml --watch --record endless.rec",
		"conform idle stand --scenario no-player --junit r.xml",
	} {
		c := startChild(t, args)
		c.trace.Scan()
		_ = c.leave()
		if err := c.Wait(); err != nil {
			t.Errorf("%s: %v", args, err)
		}
	}
	if out := mustSucceed(t, "run s.toml --ticks 0 --load s.save"); !strings.Contains(out, "end at tick 3000, hash "+recordedInfo(t, "r.rec").Hash) {
		t.Error(out)
	}
	if recordedInfo(t, "endless.rec").Unfinished || !junitFile().is("r.xml") {
		t.Error("a file is not whole")
	}
}
