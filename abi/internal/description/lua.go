package description

// LuaMethods are the methods that suit Lua better than an operation's own form. Each is
// written by hand, as the method callName of instance in plugins/lua.
var LuaMethods = []LuaMethod{
	{Name: "Position", Returns: point, Doc: "Returns where it stands"},
	{Name: "Facing", Returns: "number", Doc: "Returns where it looks, in degrees"},
	{Name: "Target", Returns: "npchost.Entity?", Doc: "Returns the nearest entity in sight, if there is one. Of two equally near it gives the one with the lower id"},
	{Name: "InSight", Returns: "npchost.Entity?", Doc: "Returns an entity as it is now, or nil if that one is not in sight. It costs less than a search of `perceived`",
		Args: []LuaValue{{Name: "entity", Type: "npchost.Entity|integer|nil", Doc: "An entity or its id. For nil it gives nil"}}},
	{Name: "Nearby", Returns: "npchost.Entity[]", Doc: docOf("Nearby"),
		Args: []LuaValue{{Name: "radius", Type: "number"}, {Name: "center", Type: point, Optional: true, Doc: "Where it stands, if left out"}}},
	{Name: "CountNearby", Returns: "integer", Doc: "Returns how many NPCs `nearby` would give, and stops counting at `most`. In a crowd it costs far less than `nearby`", Args: []LuaValue{
		{Name: "radius", Type: "number"}, {Name: "center", Type: point, Optional: true}, {Name: "most", Type: "integer", Optional: true, Doc: "Where to stop counting"},
	}},
	{Name: "Path", Args: markerID, Returns: point + "[]?", Doc: "Returns a path as a read-only list of points, or nil for a nil or unknown id"},
	{Name: "Zone", Args: markerID, Returns: "npchost.Zone?", Doc: "Returns a zone in the same way, as a point with a `radius`"},
	{Name: "Post", Args: markerID, Returns: "npchost.Post?", Doc: "Returns a post in the same way, as a point with a `facing`. It also has an `id`, `tags`, `data`, a `capacity`, and `free`, its count of free places"},
	{Name: "FindPoints", Returns: "npchost.Place[]", Doc: docOf("FindPoints"), OptionsName: "Search", Options: searchOptions()},

	{Name: "Face", Role: Command, Doc: "Turns to a point or a facing by the shorter way, once it stands still",
		Args: []LuaValue{{Name: "toward", Type: point + "|number", Doc: "A point, or a facing"}}},
	{Name: "Watch", Role: Command, Doc: docOf("Watch"), Args: []LuaValue{{Name: "radius", Type: "number"}}, Options: []LuaValue{
		{Name: "name", Type: "string"},
		{Name: "release", Type: "number", Doc: Watch.docOf("Release")},
		{Name: "at", Type: point, Doc: Watch.docOf("At")},
		{Name: "tag", Type: "string", Doc: Watch.docOf("Tag")},
		{Name: "needs_sight", Type: "boolean", Doc: Watch.docOf("NeedsSight")},
		{Name: "needs_line", Type: "boolean", Doc: Watch.docOf("NeedsLine")},
		{Name: "outlive", Type: "boolean", Doc: Watch.docOf("Outlive")},
	}},
	{Name: "SetTimer", Role: Command, Doc: docOf("SetTimer") + ". A string in place of the options is the name",
		Args: []LuaValue{{Name: "seconds", Type: "number"}}, OptionsName: "Timer", OptionsType: "npchost.TimerOptions|string|nil", Options: []LuaValue{
			{Name: "name", Type: "string"},
			{Name: "outlive", Type: "boolean", Doc: TimerOptions.docOf("Outlive")},
			{Name: "repeating", Type: "boolean", Doc: TimerOptions.docOf("Repeat")},
		}},
	{Name: "Claim", Role: Command, Doc: docOf("Claim"), Args: []LuaValue{{Name: "post", Type: "string|npchost.Post|npchost.Place|nil", Doc: "A post or its id"}}},
	{Name: "SetBody", Role: Command, Doc: "Changes the body", OptionsName: "Body", OptionsType: "npchost.BodyOptions", Options: []LuaValue{
		{Name: "solid", Type: "boolean", Doc: docOf("SetSolid")},
		{Name: "prompt", Type: "string|false", Doc: "A text for the game to offer the player, which `false` or `\"\"` withdraws"},
		{Name: "sight_range", Type: "number", Doc: "How far it sees, up to 100 m or as far as the game has let it"},
		{Name: "fov", Type: "number", Doc: "How wide it sees, in degrees"},
		{Name: "tags", Type: "string[]", Doc: "All of its tags"},
		{Name: "notices", Type: "string[]", Doc: "All the tags of the NPCs that it senses"},
		{Name: "squad", Type: "string|false", Doc: "Its squad, which `false` or `\"\"` leaves"},
	}},
	{Name: "Noise", Role: Command, Doc: docOf("Noise"), Args: []LuaValue{{Name: "range", Type: "number"}}, Options: []LuaValue{
		{Name: "at", Type: point, Doc: "Where it stands, if left out"},
		{Name: "name", Type: "string"},
	}},
	{Name: "Log", Role: Command, Doc: "Writes to the trace, with tabs between the values. Unlike `print`, it shows what is in a table", Args: []LuaValue{{Name: "...", Type: "any"}}},

	{Name: "Walk", Role: Wait, Returns: "boolean arrived, string? reason",
		Doc:  "Is `move_to`, with the same options, and waits for the move to end. It gives true, or false and the reason",
		Args: []LuaValue{{Name: "goal", Type: point}, {Name: "options", Type: "npchost.MoveOptions", Optional: true}}},
	{Name: "Wait", Role: Wait, Doc: "Waits for some seconds, which are counted as a timer's are", Args: []LuaValue{{Name: "seconds", Type: "number"}}},
	{Name: "WaitFor", Role: Wait, Returns: "table<string, any>?",
		Doc: "Waits for an event, or for one with a name. It gives a table of the event's arguments by their names, or nil at the timeout",
		Args: []LuaValue{{Name: "event", Type: "string"},
			{Name: "name", Type: "string|npchost.WaitForOptions", Optional: true, Doc: "The options may stand here if there is no name"}},
		Options: []LuaValue{{Name: "timeout", Type: "number", Doc: "The seconds after which it gives up"}}},
	{Name: "Perform", Role: Wait, Returns: "boolean succeeded, string? reason",
		Doc:  "Is `act`, with the same options, and waits for the action to end. It gives whether that succeeded",
		Args: []LuaValue{{Name: "name", Type: "string"}, {Name: "options", Type: "npchost.ActOptions", Optional: true}}},
}

const point = "npchost.Point"

var markerID = []LuaValue{{Name: "id", Type: "string?"}}

func docOf(name string) string {
	for _, operation := range Operations {
		if operation.Name == name {
			return operation.Doc
		}
	}
	panic("there is no operation " + name)
}

func (r *Record) docOf(name string) string {
	for _, field := range r.Fields {
		if field.Name == name {
			return field.Doc
		}
	}
	panic(r.Name + " has no field " + name)
}
