package lua

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
)

func surveyed(t *testing.T, text string) *plugin {
	t.Helper()
	p, err := New(Options{}).Compile(abi.Source{FS: fstest.MapFS{"a.lua": {Data: []byte(text)}}, File: "a.lua"})
	if err != nil {
		t.Fatal(err)
	}
	return p.(*plugin)
}

// signal sends each name, and returns what each call spent or failed with.
func signal(t *testing.T, p *plugin, ran func(int), names ...string) (outcomes []string) {
	t.Helper()
	in, err := p.NewInstance(abi.InstanceOptions{Ran: ran})
	if err != nil {
		t.Fatal(err)
	}
	b, _ := in.NewBrain(nil, nil)
	for _, name := range names {
		result, err := b.Handle(nil, &abi.Event{Kind: abi.Signal, Name: name})
		outcomes = append(outcomes, fmt.Sprint(result, err))
	}
	return outcomes
}

const branching = `local function twice(n) return 2 * n end
local function never() return 1 end
return { states = { idle = { signal = function(npc, name)
  local sum, big = 0, name > "b"
  for i = 1, 3 do sum = sum + twice(i) end
  for _, n in ipairs({ 1 }) do
    if n then break end
  end
  if name == "loop" then
    while true do end
  elseif name == "deep" then
    local function f() return 1 + f() end
    f()
  elseif name == "rare" then
    return never()
  else
    npc.memory.n = sum > 77 and sum or 0
  end
end } } }`

func TestFollowingShowsWhatNeverRanAndChangesNoCharge(t *testing.T) {
	p := surveyed(t, branching)
	survey, names := p.Survey(), []string{"a", "loop", "deep", "c"}
	ran := make([]bool, len(survey.Blocks))
	if got, want := signal(t, p, func(block int) { ran[block] = true }, names...), signal(t, p, nil, names...); !slices.Equal(got, want) {
		t.Errorf("followed, it gives %q, and otherwise %q", got, want)
	}
	var never, partly []int
	for i, block := range survey.Blocks {
		if !ran[i] && block.Leads {
			never = append(never, block.Line)
		} else if !ran[i] {
			partly = append(partly, block.Line)
		}
	}
	slices.Sort(never)
	if got := fmt.Sprint(never, partly); got != "[2 15] [17]" {
		t.Errorf("the lines that never ran, and that ran in part, are %s", got)
	}
	if !slices.Contains(survey.Words, "rare") || !slices.Contains(survey.Words, "idle") || !slices.Contains(survey.Numbers, 77) {
		t.Errorf("it holds %q and %v", survey.Words, survey.Numbers)
	}
}

func TestLint(t *testing.T) {
	for _, c := range [][3]string{
		{"", `function(npc) npc:sya("Hi") end`, `a.lua:2: there is no npc.sya; did you mean "say"?`},
		{"", `function(me) local function f() return me.memroy end end`, `did you mean "memory"?`},
		{"", `function(npc) npc.say("Hi") end`, "call it with a colon"},
		{"", `function(npc) return npc.params.sped end`, `did you mean "speed"?`},
		{`local function greet(who, npc) npc:sya(who) end`, `function(npc) greet("you", npc) end`, "a.lua:1: there is no npc.sya"},
		{"", `function(npc) npc.say(npc, npc.name .. npc.params.speed) npc.memory.sya = 1 end`, ""},
		{"", `function(npc) for _, npc in ipairs(npc:nearby(3)) do print(npc.x) end end`, ""},
		{"", `function(npc) npc = npc:target() print(npc.x) end`, ""},
		{"", `function(npc) pcall(function() npc:sing() end) end`, ""},
		{`local function far(npc) return npc.distance > 3 end`, `function(npc, who) far(who) end`, ""},
		{`local Own = {} function Own:wave() end local function greet(npc) npc:wave() end`, `function() greet(Own) end`, ""},
	} {
		got := surveyed(t, c[0]+"\nreturn { params = { speed = 1 }, states = { idle = { seen = "+c[1]+" } } }").Lint()
		if c[2] == "" && len(got) > 0 || c[2] != "" && (len(got) != 1 || !strings.Contains(got[0].Error(), c[2])) {
			t.Errorf("%s: got %v, want %q", c[1], got, c[2])
		}
	}
}

func TestBuiltinsHaveNoLint(t *testing.T) {
	runtime := New(Options{})
	for _, source := range runtime.Builtins() {
		p, err := runtime.Compile(source)
		if err != nil {
			t.Fatal(err)
		}
		if problems := p.(abi.Linter).Lint(); len(problems) > 0 {
			t.Error(problems)
		}
	}
}
