package description

// Events are numbered in this order.
var Events = []Event{
	{Name: "Enter", Sets: `Name is the state left, or "" at the start`, Carries: "The state before",
		Comes: "A state begins. The first comes on the NPC's first tick, after it has sensed",
		Lua:   []Argument{{"previous", "string?", "textOrNil(e.Name)"}}},
	{Name: "Exit", Sets: "Name is the state to come", Carries: "The state to come",
		Comes: "A state ends",
		Lua:   []Argument{{"next", "string", "textOrNil(e.Name)"}}},
	{Name: "Lost", Sets: "Entity as it was last seen, and Reason", Carries: "The entity as last seen; `range`, `angle`, `hidden` or `gone`",
		Comes: "Someone leaves sight",
		Lua:   []Argument{entity("target"), reason(`"range"|"angle"|"hidden"|"gone"`)}},
	{Name: "Seen", Sets: "Entity", Carries: "The entity",
		Comes: "Someone comes into sight",
		Lua:   []Argument{entity("target")}},
	{Name: "Far", Sets: "Entity as it was last sensed; Name is the watch", Carries: "The entity; the watch's name",
		Comes: "Someone leaves a watch",
		Lua:   []Argument{entity("entity"), name("watch")}},
	{Name: "Near", Sets: "Entity; Name is the watch", Carries: "The entity; the watch's name",
		Comes: "Someone enters a watch",
		Lua:   []Argument{entity("entity"), name("watch")}},
	{Name: "Heard", Sets: "At and Name of the noise; Number is how far it travelled", Carries: "The noise's name, place and distance travelled",
		Comes: "A noise reaches it",
		Lua:   []Argument{{"noise", "npchost.Noise", "newNoise(m, e)"}}},
	{Name: "Signal", Sets: "Name and Data from the game; Entity caused it, if any did", Carries: "A name, data, and who caused it",
		Comes: "The game sends one. The host's own are `interact`, `contact` (a player begins to touch it) and `shoved` (by the game or a closing door)",
		Lua:   []Argument{name("name"), data, sender}},
	{Name: "Message", Sets: "Name and Data; Entity sent it", Carries: "A name, data and the sender",
		Comes: "Another NPC sent it on the last tick",
		Lua:   []Argument{name("name"), data, sender}},
	{Name: "Arrived", Sets: "Reason is ReasonNearest if the goal itself was blocked", Carries: "`nearest`, if it stopped beside a goal that is blocked or taken",
		Comes: "A move ends",
		Lua:   []Argument{reason(`"nearest"?`)}},
	{Name: "Blocked", Sets: "Reason", Carries: "`unreachable`, `stuck` or `no_return`",
		Comes: "A move fails",
		Lua:   []Argument{reason("string")}},
	{Name: "Timer", Sets: "Name", Carries: "Its name",
		Comes: "A timer is due. Several come in the order set",
		Lua:   []Argument{name("name")}},
	{Name: "Tick", Sets: "Number is the seconds in a tick", Carries: "The seconds in a tick",
		Comes: "Every tick, for a state that asks",
		Lua:   []Argument{{"dt", "number", "vm.Number(e.Number)"}}},
	{Name: "Reloaded", Sets: "Name is the state before, and Number the MemoryVersion before", Carries: "The state and memory version before",
		Comes: "The code or the parameters have changed; see [saves.md](saves.md)",
		Lua:   []Argument{{"before", "{ state: string, memory_version: integer }", "newBefore(m, e)"}}},
	{Name: "Changed", Sets: "Name is the fact's key, and Data its new value", Carries: "The fact's key and its new value",
		Comes: "A fact that it watches has changed",
		Lua:   []Argument{name("key"), {"value", "any", data.From}}},
	{Name: "Acted", Sets: "Name; Reason is ReasonNone if it succeeded", Carries: "The action's name, and whether it succeeded",
		Comes: "An action ends",
		Lua:   []Argument{name("name"), {"succeeded", "boolean", "vm.Bool(e.Reason == abi.ReasonNone)"}}},
}

var (
	data   = Argument{"data", "any", "fromData(m, e.Data)"}
	sender = Argument{"from", "npchost.Entity?", entity("").From}
)

func entity(called string) Argument {
	return Argument{called, "npchost.Entity", "newEntity(m, &e.Entity)"}
}

func name(called string) Argument { return Argument{called, "string", "vm.String(e.Name)"} }

func reason(luaType string) Argument {
	return Argument{"reason", luaType, "textOrNil(e.Reason.String())"}
}
