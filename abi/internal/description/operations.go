package description

// Operations holds every query, command and service. Their order does not matter to a module.
var Operations = []Operation{
	{Name: "Self", Result: Self.As(Struct), Lua: Absent,
		Doc: "Returns the NPC's own id, name, position, facing, home and radius"},
	{Name: "Time", Result: Is(Number),
		Doc: "Returns the seconds since the world began"},
	{Name: "Marker", Params: []Param{of("kind", MarkerKind.Type()), p("id", Name)}, Result: Marker.As(MaybeStruct), Lua: Absent, WASM: Absent,
		Doc: "Returns the path, zone or post with an id in any letter case, if there is one. It is always the same one, and is read-only"},
	{Name: "Perceived", Result: Entity.As(Structs),
		Doc: "Returns the entities in sight or inside a watch, nearest first and ties by id"},
	{Name: "Nearby", Params: []Param{p("center", Point), p("radius", Number)}, Result: Entity.As(Structs), Lua: Absent,
		Doc: "Returns the other NPCs that stand in a circle or are walking to it, with their goals, nearest first. " +
			"It never gives players, or the goal of an NPC that follows someone"},
	{Name: "HasTag", Params: []Param{p("entity", EntityID), p("tag", Name)}, Result: Is(Bool),
		Doc: "Reports whether an entity has a tag"},
	{Name: "Fact", Params: []Param{p("key", Name), optional("entity", EntityID)}, Result: Is(Data),
		Doc: "Returns a fact of the world, or of an entity. The entity must be the NPC itself, someone whom it perceives, " +
			"or the sender of this signal or message. Anyone else's fact is nil, and so is one that is not set"},
	{Name: "Random", Result: Is(Number),
		Doc: "Returns the next number of the NPC's own stream, from 0 up to 1"},
	{Name: "RandomPoint", Params: []Param{p("center", Point), p("radius", Number)}, Result: Is(MaybePoint),
		Doc: "Returns a point in a circle that the NPC can walk to and back from, if it finds one. " +
			"The walk between the centre and the point is no longer than the radius either"},
	{Name: "LineOfSight", Params: []Param{p("point", Point)}, Result: Is(Bool),
		Doc: "Reports whether nothing hides a body that stands at a point, whatever the range and the cone"},
	{Name: "PathLength", Params: []Param{p("point", Point)}, Result: Is(MaybeLength),
		Doc: "Returns how far the NPC would walk to a point, if it can get there"},
	{Name: "FindPoints", Params: []Param{of("search", Search.As(Struct))}, Result: Place.As(Structs), Lua: Absent,
		Doc: "Returns places that the NPC can walk to and back from, best first: points on the ground, or with a tag the posts that have a free place"},

	{Name: "MoveTo", Role: Command, Params: []Param{p("goal", Point), of("move", Move.As(Struct))}, LuaOptions: "Move",
		Doc: "Walks to a goal, and ends with exactly one `arrived` or `blocked`. It goes by path to within the arrival radius, and never overshoots. " +
			"It replaces the current move and turn, and drops the old move's queued arrival. Asking again for the same goal changes only the " +
			"options. A glide goes straight in three dimensions, ignores the level, and does not turn. If the game " +
			"places or shoves a gliding NPC, it glides on from there and ends when it would have"},
	{Name: "Follow", Role: Command, Params: []Param{p("entity", EntityID), {Name: "move", Type: Move.As(Struct), Only: []string{"Speed", "ArriveRadius", "Returnable", "Face"}}},
		Doc: "Keeps up with an entity that the NPC perceives. It waits at the arrival radius, facing the entity. It walks straight when it can, and " +
			"otherwise plans twice a second, or less often from far off. It does not end while the entity is perceived, even with no way there. " +
			"Once the entity is not perceived, it becomes a move to the last known place. Following one that is not perceived at the start is `blocked`"},
	{Name: "Stop", Role: Command,
		Doc: "Ends the move and any turn, with no event"},
	{Name: "Face", Role: Command, Params: []Param{p("degrees", Number)}, Lua: Absent,
		Doc: "Turns to a facing by the shorter way, at the body's `turn_rate`. During a move it waits for the move to end"},
	{Name: "FaceToward", Role: Command, Params: []Param{p("point", Point)}, Lua: Absent,
		Doc: "Turns to face a point in the same way. During a move the point is faced as from the goal"},
	{Name: "Turn", Role: Command, Params: []Param{p("degrees", Number), optional("seconds", Number)},
		Doc: "Turns by an angle, spread evenly over some seconds, or at the body's own rate if that is 0. It waits for a move to end, " +
			"and a new move cancels it"},
	{Name: "Watch", Role: Command, Params: []Param{p("name", Name), of("watch", Watch.As(Struct))}, Lua: Absent,
		Doc: "Starts or replaces the watch with a name, which tells the NPC who comes near. It senses by distance, round the NPC or a fixed point, " +
			"from the next tick. `near` comes at the radius, and `far` beyond the release distance. It can ask for a tag, for sight, " +
			"or for a clear line in any direction. Replacing a watch keeps who is inside it"},
	{Name: "Unwatch", Role: Command, Params: []Param{optional("name", Name)},
		Doc: "Ends a watch, with no event"},
	{Name: "SetTimer", Role: Command, Params: []Param{p("name", Name), p("seconds", Number), of("timer", TimerOptions.As(Flags))}, Lua: Absent,
		Doc: "Starts or restarts the timer with a name. Its time is rounded to the nearest whole tick, and is at least one. A timer of n ticks " +
			"that is set on tick T fires on tick T+n. What rounding leaves over passes to its next round, and to what its handler starts"},
	{Name: "CancelTimer", Role: Command, Params: []Param{optional("name", Name)},
		Doc: "Ends a timer, with no event, even if it is due on this tick. A restart does so too"},
	{Name: "Act", Role: Command, Params: []Param{p("name", Name), of("options", ActOptions.As(Struct)), {Name: "data", Type: Is(Data), Option: true}},
		Doc: "Starts an action, which ends with one `acted` after its seconds, or when the game says if the game performs it. " +
			"Another action or a change of state cancels it, with no event"},
	{Name: "SetDoor", Role: Command, Params: []Param{p("id", Name), p("open", Bool)},
		Doc: "Opens or closes the door with an id. It starts the action `door`, and the door changes when that ends. It fails unless the door is " +
			"within 1.5 m and the NPC can open it. It fails on an obstacle"},
	{Name: "Claim", Role: Command, Params: []Param{p("post", Name)}, Lua: Absent,
		Doc: "Takes a place at the post with an id, if one is free. The NPC gives up the place that it had, and with no id does only that. " +
			"A claim outlives states"},
	{Name: "SetFact", Role: Command, Params: []Param{p("key", Name), optional("value", Data), of("options", FactOptions.As(Flags))}, LuaOptions: "Fact",
		Doc: "Sets one of the NPC's own facts, or one of the world's that the game shares. Nil takes the fact away"},
	{Name: "WatchFact", Role: Command, Params: []Param{p("key", Name), of("options", FactWatch.As(Flags))},
		Doc: "Starts or replaces the watch whose name is the key. Each later change of that fact of the world, or of the NPC's own, comes as `changed`"},
	{Name: "SetBody", Role: Command, Params: []Param{p("changes", Data)}, Lua: Absent,
		Doc: "Changes how the NPC senses and whom it belongs to. It takes a table with any of `sight_range`, `fov`, `tags`, `notices` and `squad`"},
	{Name: "SetSolid", Role: Command, Params: []Param{p("solid", Bool)}, Lua: Absent,
		Doc: "Makes the body block the cells under it while it stands still"},
	{Name: "SetPrompt", Role: Command, Params: []Param{p("text", Text)}, Lua: Absent,
		Doc: "Gives the game a text to offer the player, or withdraws it if the text is empty"},
	{Name: "Say", Role: Command, Params: []Param{p("text", Text), {Name: "seconds", Type: Is(Number), Option: true}},
		Doc: "Shows a line for some seconds, or for the game's own time if that is 0"},
	{Name: "Noise", Role: Command, Params: []Param{p("name", Name), p("at", Point), p("distance", Number)}, Lua: Absent,
		Doc: "Makes a sound that other NPCs hear on the next tick, round walls"},
	{Name: "Send", Role: Command, Params: []Param{p("to", Address), p("name", Name), optional("data", Data)},
		Doc: "Gives a `message` on the next tick to a squad, a name or a tag, never to the sender"},
	{Name: "Emit", Role: Command, Params: []Param{p("name", Name), optional("data", Data)},
		Doc: "Tells the game something"},
	{Name: "Log", Role: Service, Params: []Param{p("text", Text)}, Lua: Absent, WASM: Handwritten,
		Doc: "Writes to the trace. It is the one command that a fault does not drop"},

	{Name: "Declare", Role: Service, Params: []Param{p("declaration", Data)}, Go: Absent, Lua: Absent, WASM: Handwritten},
	{Name: "Math", Role: Service, Params: []Param{of("which", MathFunction.Type()), p("a", Number), p("b", Number)}, Result: Is(Number),
		Go: Absent, Lua: Absent, WASM: Handwritten,
		InWASM: "`atan2`, `pow`, `remainder`, `bearing` (of x and z) and `turn_between` use b"},
	{Name: "Fail", Role: Service, Params: []Param{p("message", Text)}, Go: Absent, Lua: Absent, WASM: Handwritten,
		InWASM: "It ends the call as a fault with this message"},
	{Name: "Param", Params: []Param{p("handle", Handle)}, Result: Is(Data), Go: Absent, Lua: Absent, WASM: Handwritten},
	{Name: "PostData", Params: []Param{p("handle", Handle), p("tags", Bool)}, Result: Is(Data), Go: Absent, Lua: Absent, WASM: Handwritten,
		InWASM: "It gives a post's data, or with tags the list of its tags"},
	{Name: "FindMarker", Params: []Param{of("kind", MarkerKind.Type()), p("id", Name)}, Result: Is(Handle), Go: Absent, Lua: Absent, WASM: Handwritten},
	{Name: "Marker", Params: []Param{p("handle", Handle), p("index", Index)}, Result: Marker.As(MaybeStruct), Go: Absent, Lua: Absent, WASM: Handwritten,
		InWASM: "Its point is the one at the index modulo their number, so -1 is the last. With none, the fields are zero"},
}

func p(name string, kind Kind) Param { return of(name, Is(kind)) }

func of(name string, t Type) Param { return Param{Name: name, Type: t} }

func optional(name string, kind Kind) Param { return Param{Name: name, Type: Is(kind), Optional: true} }
