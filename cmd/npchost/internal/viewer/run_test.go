package viewer

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/npchost/npchost/cmd/npchost/internal/session"
)

const stillGuard = `local guard = require("npchost.guard")
guard.states.patrol.enter = function(npc) npc:say("on strike") end
guard.on = { reloaded = function(npc) npc:stop() end }
return guard`

// playAbout plays at random, with a tuning and a reload, and returns each tick's hash.
func playAbout(c *client, ticks int) []string {
	random, hashes := rand.New(rand.NewPCG(1, 2)), []string{c.hash()}
	heading := walk(0, 0)
	for tick := range ticks {
		inputs := []fields{heading}
		switch {
		case tick == 70:
			c.tune(fields{"params": fields{"speed": 4}, "senses": fields{"fov": 120}})
		case tick == 150:
			c.edit("ada.lua", stillGuard)
		case tick%40 == 0:
			heading = walk(random.Float64()*6-4, random.Float64()*6-3)
			inputs = append(inputs, fields{"set_door": fields{"id": "gate", "open": tick%80 != 0}})
		}
		c.step(1, inputs...)
		hashes = append(hashes, c.hash())
	}
	return hashes
}

func TestSeekShowsEachTickAsItWas(t *testing.T) {
	c := show(t, yard, plainGuard, Options{})
	hashes := playAbout(c, 260)
	for _, tick := range rand.New(rand.NewPCG(3, 4)).Perm(len(hashes)) {
		if frame := c.seek(tick); frame.Tick != tick || frame.End != 260 || c.hash() != hashes[tick] {
			t.Fatalf("tick %d came back as tick %d of %d, or with another hash", tick, frame.Tick, frame.End)
		}
	}
	if early, late := c.seek(-5).Tick, c.seek(1e9).Tick; early != 0 || late != 260 {
		t.Errorf("seeks past the ends gave ticks %d and %d", early, late)
	}
	c.seek(200)
	if frame := c.step(60); frame.Branches != 0 || c.hash() != hashes[260] {
		t.Error("playing on with nothing new left the history")
	}
}

func TestRunningOnFromThePastUsesTheNewCodeAndTheOldInput(t *testing.T) {
	c := show(t, yard, plainGuard, Options{})
	c.step(60, walk(0, 1))
	c.step(30, walk(-1, 0))
	hero, ada := c.place("hero"), c.place("ada")
	c.edit("ada.lua", stillGuard)
	c.step(5) // the edit is now in the history, after the tick that is sought
	c.seek(20)
	stoppedAt := c.place("ada")
	if frame := c.step(1); frame.End != 21 || frame.Queued != 95 || frame.Branches != 1 {
		t.Fatalf("after the branch: %+v", frame.extra)
	}
	c.step(69)
	if c.place("hero") != hero || c.place("ada") != stoppedAt || ada == stoppedAt {
		t.Errorf("hero at %s, was %s; ada at %s, stopped at %s, was %s", c.place("hero"), hero, c.place("ada"), stoppedAt, ada)
	}
	ghosts := ask[struct{ Ghosts []ghost }](c, "ghosts", fields{"names": []string{"ada", "nobody"}}).Ghosts
	if len(ghosts) != 1 || ghosts[0].Ticks[0] != 25 {
		t.Fatalf("ghosts: %+v", ghosts)
	}
	for i, tick := range ghosts[0].Ticks[:10] { // the old guard walked along +x at 2.2 m/s
		if got, want := ghosts[0].Points[3*i], 0.5+2.2*float64(tick)/60; got < want-0.05 || got > want+0.05 {
			t.Errorf("the ghost is at x %v on tick %d, want %v", got, tick, want)
		}
	}

	c.seek(30)
	if frame := c.step(1, fields{"noise": fields{"at": []int{1, 1}, "range": 1}}); frame.Queued != 95 {
		t.Errorf("a noise dropped the old input: %+v", frame.extra)
	}
	if frame := c.step(1, walk(0, 0)); frame.Queued != frame.End {
		t.Errorf("the keys did not take over: %+v", frame.extra)
	}
}

func TestHistoryKeepsToItsBudget(t *testing.T) {
	const budget = 200 << 10
	crowd := yard + "[[npc]]\nbehaviour = 'wander'\ncount = 12\nzone = 'all'\n[[zone]]\nid = 'all'\ncenter = [6, 2]\n"
	c := show(t, crowd, plainGuard, Options{HistoryBytes: budget})
	hashes := map[int]string{}
	var frame frameReply
	for range 120 {
		frame = c.step(50, walk(0, 0))
		hashes[frame.Tick] = c.hash()
		if size := c.viewer.run.past.size(); size > budget {
			t.Fatalf("tick %d: %d bytes", frame.Tick, size)
		}
	}
	if frame.Start == 0 || frame.End-frame.Start < 120 {
		t.Fatalf("it keeps ticks %d to %d", frame.Start, frame.End)
	}
	for tick, hash := range hashes {
		if tick >= frame.Start && (c.seek(tick).Tick != tick || c.hash() != hash) {
			t.Errorf("tick %d came back differently", tick)
		}
	}
	past := c.viewer.run.past
	recount := &history{}
	for i := range past.moments {
		recount.weigh(&past.moments[i], 1)
	}
	if recount.bytes != past.bytes {
		t.Errorf("it counts %d bytes and holds %d", past.bytes, recount.bytes)
	}
	verify(t, c.record(), hashes[frame.End])
}

func TestAWorldThatCannotBeSavedStillKeepsToTheBudget(t *testing.T) {
	const budget = 100 << 10
	const script = `return { params = { path = "" }, states = { a = { enter = function(npc) npc.memory.callback = function() end end } } }`
	c := show(t, yard, script, Options{HistoryBytes: budget})
	if c.step(200); c.seek(130).Tick != 130 {
		t.Error("it cannot go back by way of the start")
	}
	if frame := c.step(3000); frame.Start == 0 || c.viewer.run.past.size() > budget {
		t.Errorf("%d bytes from tick %d", c.viewer.run.past.size(), frame.Start)
	}
	c.refuses("seek", fields{"tick": 0}, "memory.callback")
}

func TestSavesAreThinnedBeforeTheyFillTheBudget(t *testing.T) {
	h := newHistory(0, 10, checkpoint{scene: show(t, yard, plainGuard, Options{}).viewer.latest}, 100_000)
	for tick := 1; tick <= 200; tick++ {
		if h.add(moment{}); h.wantsCheckpoint(tick) {
			h.setCheckpoint(tick, checkpoint{scene: h.at(0).checkpoint.scene, save: make([]byte, 10_000)})
		}
	}
	if at, _ := h.checkpointFor(199); h.savedBytes > 50_000 || at != 160 {
		t.Errorf("%d bytes of saves, with one on tick %d", h.savedBytes, at)
	}
}

func TestABrokenEditLeavesTheOldCodeAndAFaultIsShown(t *testing.T) {
	c := show(t, yard, plainGuard, Options{})
	c.step(10)
	if s := c.edit("ada.lua", "\n\nreturn {"); len(s.Errors) != 1 || s.Errors[0].Line != 3 || s.Reloads != 0 {
		t.Fatalf("status %+v", s)
	}
	if before := c.place("ada"); c.step(10).Tick != 20 || c.place("ada") == before {
		t.Error("the old code did not run on")
	}
	if s := c.edit("ada.lua", "return { params = { path = '' }, states = { a = {\nenter = function() error('oops') end } } }"); s.Errors != nil {
		t.Fatalf("status %+v", s)
	}
	if s := c.step(1).Status; s == nil || len(s.Faults) != 1 || !strings.Contains(s.Faults[0].Message, "ada.lua:2: ") {
		t.Fatalf("status %+v", s)
	}
	c.edit("ada.lua", plainGuard)
	if s := c.step(1).Status; s == nil || s.Faults != nil {
		t.Errorf("the fault outlasts its mend: %+v", s)
	}
	if s := c.edit("yard.toml", strings.Replace(yard, "##", "..", 1)); !slices.Equal(s.NeedRestart.Parts, []string{"the level"}) {
		t.Fatalf("status %+v", s)
	}
	c.step(130)
	hash := c.hash()
	if c.seek(0); c.seek(152).Tick != 152 || c.hash() != hash {
		t.Error("a level that waits for a restart changed the past")
	}
	ask[fields](c, "restart", fields{})
	if level := ask[levelReply](c, "level", fields{}); level.Cells[2*12+5] != 0 || c.step(0).Status.NeedRestart != nil {
		t.Error("the restart did not bring the new level")
	}
}

func TestWrongRequestsAreRefused(t *testing.T) {
	c := show(t, yard, plainGuard, Options{})
	hash := c.hash()
	c.refuses("step", fields{"ticks": -1}, "from 0 to")
	c.refuses("step", fields{"ticks": 0, "inputs": []fields{walk(0, 0)}}, "need a tick")
	c.refuses("step", fields{"inputs": []fields{{"npc": fields{"name": "x", "behaviour": "../x.lua", "at": []int{1, 1}}}}}, "inputs are walk")
	c.refuses("start", fields{}, "unknown type")
	c.refuses("open", fields{"name": "a.rec", "recording": []byte("hello")}, "a.rec: this is not an npchost recording")
	c.refuses("tune", fields{"name": "nobody"}, "nobody")
	c.refuses("tune", fields{"name": "ada", "params": fields{"speed": "fast"}}, "speed")
	c.refuses("tune", fields{"name": "ada", "params": fields{"path": "rond"}}, "rond")
	c.refuses("tune", fields{"name": "ada", "senses": fields{"fov": 400}}, "fov")
	c.refuses("tune", fields{"name": "ada", "senses": fields{"smell": 1}}, "smell")
	if c.hash() != hash || c.viewer.run.edited {
		t.Error("a refused request changed something")
	}
	for _, request := range []fields{{"first": -9, "count": 5}, {"first": int64(1) << 62, "count": int64(1) << 62}, {"count": -1, "reveal": "ada"}} {
		c.step(1)
		if reply := ask[struct{ First, Total int }](c, "lanes", request); reply.First != 0 || reply.Total != 1 {
			t.Errorf("lanes %v: %+v", request, reply)
		}
	}
}

func TestAnEditThatTheWorldRefusesStillShowsOnARestart(t *testing.T) {
	c := show(t, yard, plainGuard, Options{})
	c.step(1)
	c.edit("ada.lua", "return +")
	ask[fields](c, "restart", fields{})
	if c.viewer.status.Errors == nil {
		t.Error("a restart hid the error in a file")
	}
	// The scene is now sound, but the running world still has ada and needs her script.
	withoutAda, _, _ := strings.Cut(yard, "[[npc]]")
	c.write("yard.toml", withoutAda)
	for giveUp := time.Now().Add(time.Minute); c.viewer.filesBroken && time.Now().Before(giveUp); time.Sleep(5 * time.Millisecond) {
		c.step(0)
	}
	if c.viewer.status.Errors == nil {
		t.Fatal("the world took the edit")
	}
	ask[fields](c, "restart", fields{})
	if _, living := c.viewer.run.world.Body("ada"); living || c.viewer.status.Errors != nil {
		t.Errorf("the restart has the old files, or the errors %+v", c.viewer.status.Errors)
	}
}

func TestOfSavesBetweenTwoTicksOnlyTheNewestRuns(t *testing.T) {
	const script = `return { params = { path = "" }, initial = "a", states = { a = { enter = function() return "kept" end }, kept = {} } }`
	c := show(t, yard, script, Options{})
	c.step(5)
	edits := c.viewer.edits
	newest := func() *session.Loaded {
		edits.mutex.Lock()
		defer edits.mutex.Unlock()
		return edits.newest
	}
	for _, text := range []string{strings.ReplaceAll(script, "kept", "renamed"), script + " -- again", "return {"} {
		before := newest()
		c.write("ada.lua", text)
		for giveUp := time.Now().Add(time.Minute); newest() == before && time.Now().Before(giveUp); {
			time.Sleep(5 * time.Millisecond)
		}
	}
	s := c.step(5).Status
	if states := c.inspect().Transitions; len(states) != 1 || states[0].State != "kept" || s.Code != "your edit 1" || len(s.Errors) != 1 {
		t.Errorf("it went through %+v, with the status %+v", states, s)
	}
}
