package scene_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/scene"
)

const payer = `return { initial = "open", states = { open = {}, shut = {} }, on = {
  enter = function(npc) npc.memory.gold = npc.memory.gold or 0 end,
  signal = function(npc, name, data)
    if name == "shut" then return npc.state == "open" and "shut" or "open" end
    npc.memory.gold = npc.memory.gold + data.gold
    npc.memory.last = { sums = { data.gold, npc.memory.gold }, none = {} }
    npc:emit("paid", { gold = data.gold, by = { name = npc.name } })
    npc:emit("quest_" .. npc.name)
    npc:say("Thanks, thanks.")
  end,
} }`

// Ada is paid 100 at 1 s and 5 at 2 s. Bo is paid at 2 s, shuts at 3 s and goes at 4 s. Cy comes at 5 s.
const market = room + `[[template]]
id = "trader"
behaviour = "payer.lua"
tags = ["Seller"]
[[npc]]
name = "ada"
template = "trader"
squad = "north"
at = [1.5, 1.5]
[[npc]]
name = "bo"
template = "trader"
at = [1.5, 3.5]
[[player]]
name = "hero"
at = [2.5, 1.5]
script = [{ wait = 2 }, { teleport = [5.5, 1.5] }]
[[cue]]
time = 1
signal = { name = "pay", to = "ada", data = { gold = 100 } }
[[cue]]
time = 2
signal = { name = "pay", data = { gold = 5 } }
[[cue]]
time = 3
signal = { name = "shut", to = "bo" }
[[cue]]
time = 4
signal = { name = "pay", to = "bo", data = { gold = 7 } }
remove = "bo"
[[cue]]
time = 6
signal = { name = "pay", to = "cy", data = { gold = 1 } }
[[cue]]
time = 5
spawn = "trader"
name = "cy"
at = [6.5, 3.5]
`

func loadMarket(more string) (*scene.Scene, error) {
	return scene.Load("s.toml", options(map[string]string{"s.toml": market + strings.ReplaceAll(more, "; ", "\n"), "payer.lua": payer}))
}

func TestExpectationsPassOrSayWhatWasSeen(t *testing.T) {
	for expect, want := range map[string]string{
		"emit = 'paid'; data = { gold = 100 }; count = 1":                                                   "",
		"emit = 'paid'; data.by.name = 'bo'; count = 2":                                                     "",
		"emit = 'paid'; tag = 'SELLER'; count = 5":                                                          "",
		"emit = 'paid'; squad = 'north'; count = 2; after = 1; by = 2":                                      "",
		"emit = 'paid'; count = 0; after = 6.1":                                                             "",
		"emit = 'quest_hero'; never = true":                                                                 "",
		"event = 'signal'; name = 'pay'; data.gold = 5; count = 2":                                          "",
		"event = 'spawn'; npc = 'cy'; after = 5; by = 5":                                                    "",
		"event = 'seen'; name = 'Hero'; npc = 'ada'; count = 1":                                             "",
		"event = 'lost'; name = 'hero'; outcome = 'range'; never = true":                                    "",
		"say = 'hanks'; npc = 'ada'; count = 2":                                                             "",
		"state = 'open'; count = 3":                                                                         "",
		"state = 'open'; squad = 'north'; always = true":                                                    "",
		"memory = { gold = 105, last = { sums = [5, 105], none = [] } }":                                    "",
		"memory.gold = 105; npc = 'ada'; after = 2; always = true":                                          "",
		"memory.gold = 6; never = true":                                                                     "",
		"near = 'hero'; npc = 'ada'; always = true; by = 2":                                                 "",
		"near = 'ada'; tag = 'seller'; within = 1.9; never = true":                                          "",
		"fact.hp = 3; npc = 'hero'; after = 1; always = true; [[cue]]; time = 1; of = 'hero'; facts.hp = 3": "",
		"fact.hp = 4; npc = 'ada'; [[cue]]; time = 1; of = 'ada'; facts.hp = 3":                             `to have the fact {"hp":4} by 10 s; instead: ada had none of those keys at 0.02 s, ada had {"hp":3} at 1.00 s`,
		"near = 'cy'; npc = 'hero'; within = 2.3":                                                           "",

		"emit = 'paid'; npc = 'ada'; count = 1":                      `expected ada to emit "paid" exactly once by 10 s, but it happened 2 times: ada at 1.00 s, ada at 2.00 s`,
		"emit = 'paid'; count = 0; after = 6":                        `expected the NPCs to emit "paid" exactly 0 times between 6 s and 16 s, but it happened once: cy at 6.00 s`,
		"emit = 'paid'; data.gold = 10; count = 1; npc = 'cy'":       `to emit "paid" with {"gold":10} exactly once by 10 s; instead: "paid" with {"by":{"name":"cy"},"gold":1} at 6.00 s, "quest_cy" with no data at 6.00 s`,
		"emit = 'paid'; data.gold = 7; tag = 'seller'; never = true": `every NPC with the tag "seller" never to emit "paid" with {"gold":7} by 10 s, but bo did at 4.00 s`,
		"emit = 'paid'; tag = 'buyer'; never = true":                 `but no NPC ever had that tag`,
		"say = 'Thanks'; npc = 'ada'; after = 3":                     `instead: "Thanks, thanks." at 1.00 s, "Thanks, thanks." at 2.00 s`,
		"state = 'open'; tag = 'seller'; always = true":              `always to be in state "open" between 0 s and 10 s, but bo was in "shut" at 3.00 s`,
		"state = 'shut'; npc = 'bo'; after = 3; always = true":       `but bo was not there at 4.00 s`,
		"memory.gold = 101; npc = 'ada'":                             `instead: ada had {"gold":0} at 0.02 s, ada had {"gold":100} at 1.00 s, ada had {"gold":105} at 2.00 s`,
		"memory.last.sums = [100]; npc = 'ada'; by = 1":              `instead: ada had none of those keys at 0.02 s, ada had {"last":{"sums":[100,100]}} at 1.00 s`,
		"memory.last = {}; npc = 'ada'":                              `to have the memory {"last":{}}`,
		"memory.gold = 0; always = true":                             `but ada had {"gold":100} at 1.00 s`,
		"near = 'hero'; npc = 'ada'; within = 3; always = true":      `expected ada always to be within 3 m of hero between 0 s and 10 s, but ada was 4.00 m away, at (1.5, 1.5) at 2.02 s`,
		"near = 'bo'; npc = 'ada'":                                   `expected ada to be beside bo by 10 s; instead: the nearest was 2.00 m`,
		"near = 'bo'; npc = 'ada'; within = 3; always = true":        `but bo was not there at 4.00 s`,
	} {
		t.Run(expect, func(t *testing.T) {
			s := must(loadMarket("[[expect]]; " + expect))
			wantError(t, errors.Join(s.Warnings...), "")
			wantError(t, s.Test(t.Context()), want)
		})
	}
}

func TestAnExpectationThatCannotFailIsRefused(t *testing.T) {
	for expect, want := range map[string]string{
		"event = 'seen'; name = 'heor'; never = true":     `s.toml:49: name: there is no NPC or player "heor"; did you mean "hero"?`,
		"event = 'lost'; name = 'hiden'; never = true":    `did you mean "hidden"?`,
		"event = 'blocked'; name = 'stcuk'; never = true": `did you mean "stuck"?`,
		"event = 'signal'; name = 'pya'; never = true":    `did you mean "pay"?`,
		"event = 'say'; name = 'Thanks'; never = true":    `the event "say" has no name`,
		"event = 'seen'; data.a = 1; never = true":        `the event "seen" has no data`,
		"event = 'door'; npc = 'ada'; never = true":       `is nobody's`,
		"event = 'action_end'; outcome = 'canceled'":      `did you mean "cancelled"?`,
		"event = 'seen'; outcome = 'done'; never = true":  `never has the outcome "done"`,
		"emit = 'piad'; count = 0":                        `did you mean "paid"?`,
		"emit = 'paid'; data.glod = 1; never = true":      `did you mean "gold"?`,
		"memory.last.smus = 1; never = true":              `did you mean "sums"?`,
		"memory = {}":                                     `everything contains an empty table`,
		"memory = 3":                                      `expected a table`,
		"state = 'shtu'; npc = 'cy'; never = true":        `did you mean "shut"?`,
		"state = 'shut'; tag = 'seler'; never = true":     `did you mean "seller"?`,
		"state = 'shut'; squad = 'nroth'; never = true":   `did you mean "north"?`,
		"say = 'a'; npc = 'hero'; never = true":           `is a player`,
		"near = 'ADA'; npc = 'ada'":                       `is always near itself`,
		"near = 'heor'; never = true":                     `did you mean "hero"?`,
		"say = 'a'; always = true":                        `"always" goes with`,
		"state = 'open'; always = true; never = true":     `only one of "always" and "never"`,
		"state = 'open'; within = 1":                      `"within" goes with`,
		"state = 'open'; data.a = 1":                      `"data" goes with`,
		"near = 'ada'; count = 1":                         `"count" goes with`,
		"say = 'a'; count = 1; never = true":              `"count" cannot go with`,
		"say = 'a'; npc = 'ada'; tag = 'seller'":          `only one of npc, tag and squad`,
	} {
		t.Run(expect, func(t *testing.T) {
			_, err := loadMarket("[[expect]]; " + expect)
			wantError(t, err, want)
		})
	}
	s := must(loadMarket("[[expect]]; emit = 'earthquake'; never = true"))
	wantError(t, errors.Join(s.Warnings...), "may be unable to fail")
}

func TestASpawnCue(t *testing.T) {
	const cue = "[[cue]]; time = 7; spawn = 'trader'; "
	for text, want := range map[string]string{
		cue + "at = [4.5, 1.5]; [[expect]]; npc = 'trader-1'; at = [4.5, 1.5]; after = 7; always = true": "",
		cue + "at = [4.5, 1.5]; name = 'bo'; [[expect]]; npc = 'bo'; state = 'open'; after = 7":          "",
		cue + "at = [4.5, 1.5]; facts.hp = 2; [[expect]]; npc = 'trader-1'; fact.hp = 2":                 "",
		cue + "at = [4.5, 1.5]; name = 'Ada'":                                                            `name "Ada" is taken by the npc at s.toml:13`,
		cue + "at = [4.5, 1.5]; name = 'cy'":                                                             `name "cy" is taken by the cue at s.toml:42`,
		cue + "at = [4.5, 1.5]; params.sped = 1":                                                         `s.toml:51: parameter "sped"`,
		cue + "at = [4.5, 1.5]; fov = 1":                                                                 `unknown key "fov"`,
		cue + "name = 'di'":                                                                              `needs "at"`,
		"[[cue]]; time = 7; spawn = 'tradre'; at = [4.5, 1.5]":                                           `did you mean "trader"?`,
	} {
		t.Run(text, func(t *testing.T) {
			s, err := loadMarket(text)
			if err == nil {
				err = s.Test(t.Context())
			}
			wantError(t, err, want)
		})
	}
}

func TestManyExpectedPlacesAgreeWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	point := func() geom.Vec3 { return geom.XZ(1+float64(random.IntN(500))/100, 3.4+float64(random.IntN(20))/100) }
	text, bodies, want := room, []geom.Vec3{}, 0
	for range 50 {
		at := point().Add(geom.XZ(0.5, 0))
		bodies = append(bodies, at)
		text += fmt.Sprintf("[[npc]]\nat = [%g, %g]\navoid = false\n", at.X, at.Z)
	}
	for range 300 {
		at, nearest := point(), 1e9
		for _, body := range bodies {
			nearest = min(nearest, body.Distance(at))
		}
		if nearest > 0.0555 {
			want++
		}
		text += fmt.Sprintf("[[expect]]\nat = [%g, %g]\nwithin = 0.0555\nby = 0.02\n", at.X, at.Z)
	}
	if got := len(diag.Split(must(load(text)).Test(t.Context()))); got != want || want < 50 || want > 250 {
		t.Errorf("%d fail, want %d", got, want)
	}
}

func BenchmarkExpectations(b *testing.B) {
	const npc = "[[npc]]\nname = 'N#'\nbehaviour = 'a.lua'\ntags = ['all']\nat = [#.5, 0.5]\n[[expect]]\nby = 0.1\n"
	for name, each := range manyExpectations {
		for _, count := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				level := "[level]\ncell_size = 10\nrows = '" + strings.Repeat(".", 1000) + "'\n"
				s := must(scene.Load("s.toml", options(map[string]string{"s.toml": level + numbered(count, npc+each), "a.lua": namesItself})))
				for b.Loop() {
					if err := s.Test(b.Context()); err != nil {
						b.Fatal(diag.Split(err)[0])
					}
				}
			})
		}
	}
}

const namesItself = `return { states = { a = { enter = function(npc)
  npc.memory.name = npc.name
  npc:emit("here", { name = npc.name })
  npc:say("I am " .. npc.name .. ".")
end } } }`

var manyExpectations = map[string]string{
	"data":   "tag = 'all'\nemit = 'here'\ndata.name = 'N#'\ncount = 1\n",
	"text":   "say = 'N#.'\ncount = 1\n",
	"memory": "tag = 'all'\nmemory.name = 'N#'\n",
	"state":  "state = 'a'\nalways = true\n",
	"near":   "near = 'N#'\nwithin = 0.001\nnever = true\n",
}
