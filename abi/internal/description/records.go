package description

// Records holds every record.
var Records = []*Record{Frame, Entity, EventRecord, Self, Marker, Move, Watch, ActOptions, FactOptions, FactWatch, Search, Place, TimerOptions}

// The records.
var (
	Frame = &Record{Name: "Frame", GoName: "frameRecord", Doc: "says where the host puts what each call needs", Least: 32, FromGuest: true, OnlyInWASM: true, Fields: []Field{
		{Name: "Event", Type: Is(Pointer), At: 4},
		{Name: "Entity", Type: Is(Pointer), At: 8, Doc: "The event's entity"},
		{Name: "Data", Type: Is(Pointer), At: 12, Doc: "A buffer of 16,384 bytes for the event's data"},
		{Name: "Memory", Type: Is(Pointer), At: 16, Doc: "The NPC's memory"},
		{Name: "MemorySize", Type: Is(Count), At: 20},
		{Name: "Params", Type: Is(Pointer), At: 24, Doc: "The parameter record"},
		{Name: "ParamsSize", Type: Is(Count), At: 28},
	}}

	Entity = &Record{Name: "Entity", Doc: "is what an NPC knows of another body", Least: 208, Fields: []Field{
		{Name: "ID", Type: Is(EntityID), At: 4},
		{Name: "Name", Type: Is(Name), At: 72, LengthAt: 12},
		{Name: "Position", Type: Is(Point), At: 16},
		{Name: "Distance", Type: Is(Number), At: 40, Doc: "On the ground, from the NPC that asks"},
		{Name: "Player", Type: Is(Bool), At: 8},
		{Name: "Seen", Type: Is(Bool), At: 9, Doc: "In sight now, as opposed to only watched or nearby"},
		{Name: "Goal", Type: Is(Point), At: 48, When: "HasGoal", Doc: "Where another NPC is walking to. Only `nearby` gives it"},
		{Name: "HasGoal", Type: Is(Bool), At: 10},
		{Name: "Facing", Type: Is(Number), At: 208, Doc: "Where it looked when it was last perceived, in degrees"},
		{Name: "Radius", Type: Is(Number), At: 216, Doc: "Of its body"},
	}}

	EventRecord = &Record{Name: "Event", Doc: "is something that happened to an NPC. Each kind lists the fields that it sets", Least: 192, Fields: []Field{
		{Name: "Kind", Type: EventKind.Type(), At: 4},
		{Name: "State", Type: Is(Count), At: 8, Internal: true, Doc: "The index of the state that handles the event"},
		{Name: "Reason", Type: Reason.Type(), At: 12},
		{Name: "Name", Type: Is(Name), At: 56, LengthAt: 52, Doc: "The name of the timer, watch, noise, signal, message, fact, action or other state"},
		{Name: "Entity", Type: Entity.As(Struct)},
		{Name: "At", Type: Is(Point), At: 16},
		{Name: "Number", Type: Is(Number), At: 40},
		{Name: "Data", Type: Is(Data), LengthAt: 48, Doc: "The payload of a signal or a message, or the value of a fact"},
	}}

	Self = &Record{Name: "Self", SDKName: "Body", Doc: "describes an NPC's own body", Least: 224, Fields: []Field{
		{Name: "ID", Type: Is(EntityID), At: 4},
		{Name: "Name", Type: Is(Name), At: 88, LengthAt: 80},
		{Name: "Position", Type: Is(Point), At: 8},
		{Name: "Facing", Type: Is(Number), At: 32},
		{Name: "Home", Type: Is(Point), At: 40, Doc: "Where it was spawned"},
		{Name: "HomeFacing", Type: Is(Number), At: 64},
		{Name: "Radius", Type: Is(Number), At: 72},
	}}

	Marker = &Record{Name: "Marker", Doc: "is a named place in a level", Least: 192, Fields: []Field{
		{Name: "Kind", Type: MarkerKind.Type(), At: 4, Internal: true},
		{Name: "ID", Type: Is(Name), At: 56, LengthAt: 12},
		{Name: "Points", Type: Is(Points), Doc: "A path's points, a zone's centre or a post's place"},
		{Name: "Count", Type: Is(Count), At: 8, OnlyInWASM: true, Doc: "How many points it has, or 0 if there is no such marker"},
		{Name: "Point", Type: Is(Point), At: 16, OnlyInWASM: true, Doc: "The point asked for, a zone's centre or a post's place"},
		{Name: "Radius", Type: Is(Number), At: 40, Doc: "Of a zone"},
		{Name: "Facing", Type: Is(Number), At: 48, Doc: "Of a post"},
		{Name: "Tags", Type: Is(Names), OnlyInGo: true, Doc: "Of a post"},
		{Name: "Data", Type: Is(Data), OnlyInGo: true, Doc: "Of a post"},
		{Name: "Capacity", Type: Is(Count), At: 192, Doc: "How many NPCs can claim a post. In a config, 0 means 1"},
		{Name: "Free", Type: Is(Count), At: 196, Doc: "How many of a post's places nobody has claimed. The host keeps it"},
	}}

	Move = &Record{Name: "Move", Doc: "holds the options of a move or a follow", Least: 32, FromGuest: true, Fields: []Field{
		{Name: "Speed", Type: Is(Number), At: 8, Doc: "In metres a second. 0 means the default, 2.2"},
		{Name: "ArriveRadius", Type: Is(Number), At: 16, Doc: "How near is near enough, by default 0. A follower waits at this distance"},
		{Name: "Glide", Type: Is(Bool), At: 4, Doc: "Go straight to the point, ignoring the level. A follow does not glide"},
		{Name: "Seconds", Type: Is(Number), At: 24, When: "Timed", Doc: "How long a glide takes, in place of a speed. It takes at least one tick"},
		{Name: "Ease", Type: Is(Bool), At: 5, Doc: "Start and end a glide gently"},
		{Name: "Timed", Type: Is(Bool), At: 32, Doc: "Take the seconds even if they are 0, which otherwise means none"},
		{Name: "Returnable", Type: Is(Bool), At: 33, Doc: "Take no drop or link that it could not come back from. A move then ends as `blocked`, for `no_return`, and a follower waits"},
		{Name: "Face", Type: Is(Point), At: 48, When: "Faces", OrEntity: "FaceEntity", Doc: "What to look at on the way, in place of where it walks"},
		{Name: "Faces", Type: Is(Bool), At: 44, Doc: "Whether it has a point to look at"},
		{Name: "FaceEntity", Type: Is(EntityID), At: 40, Doc: "Whom to look at while the NPC perceives that one, and after that where it last did"},
	}}

	Watch = &Record{Name: "Watch", CName: "WatchOptions", GoName: "watchRecord", Doc: "senses entities by their distance on the ground", Least: 56, FromGuest: true, Fields: []Field{
		{Name: "Radius", Type: Is(Number), At: 8, Doc: "How near an entity must come for `near`"},
		{Name: "Release", Type: Is(Number), At: 16, Doc: "How far it must go for `far`. Less than the radius means the radius"},
		{Name: "Fixed", Type: Is(Bool), At: 4, Doc: "Whether to measure from a point, not from the NPC"},
		{Name: "At", Type: Is(Point), At: 24, Doc: "The point to measure from, in place of the NPC"},
		{Name: "Tag", Type: Is(Name), At: 48, LengthAt: 52, Doc: "Watch the entities with this tag, not those that the NPC notices"},
		{Name: "NeedsSight", Type: Is(Bool), At: 5, Doc: "Count only entities in sight"},
		{Name: "NeedsLine", Type: Is(Bool), At: 6, Doc: "Count only entities that nothing hides, in any direction"},
		{Name: "Outlive", Type: Is(Bool), At: 7, Doc: "Keep the watch when the state changes"},
	}}

	ActOptions = &Record{Name: "ActOptions", SDKName: "Act", CName: "ActOptions", GoName: "ActOptions", Doc: "holds the options of an action", Least: 24, FromGuest: true, Fields: []Field{
		{Name: "Seconds", Type: Is(Number), At: 8, When: "Timed", Doc: "How long it takes, by default 1. It takes at least one tick"},
		{Name: "Target", Type: Is(EntityID), At: 4, Doc: "Whom it is aimed at, for the game to know"},
		{Name: "Timed", Type: Is(Bool), At: 16, Doc: "Take the seconds even if they are 0, which otherwise means the default"},
	}}

	FactOptions = &Record{Name: "FactOptions", Doc: "says whose fact is set", FromGuest: true, Fields: []Field{
		{Name: "World", Type: Is(Bool), Doc: "Set the world's fact, which must be one of `shared_facts`, and not the NPC's own"},
	}}

	FactWatch = &Record{Name: "FactWatch", Doc: "holds the options of a watch on a fact", FromGuest: true, Fields: []Field{
		{Name: "Own", Type: Is(Bool), Doc: "Watch the NPC's own fact, and not the world's"},
		{Name: "Outlive", Type: Is(Bool), Doc: "Keep the watch when the state changes"},
	}}

	TimerOptions = &Record{Name: "TimerOptions", Doc: "holds the options of a timer", FromGuest: true, Fields: []Field{
		{Name: "Repeat", Type: Is(Bool), Doc: "Start the timer again each time that it fires"},
		{Name: "Outlive", Type: Is(Bool), Doc: "Keep the timer when the state changes"},
	}}
)
