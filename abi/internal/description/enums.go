package description

// Enums holds every enum.
var Enums = []*Enum{EventKind, Reason, MarkerKind, AddressKind, MathFunction, Order}

// The enums.
var (
	EventKind = &Enum{Name: "EventKind", Doc: "says what happened", Public: true, Values: eventKinds()}

	Reason = &Enum{Name: "Reason", Doc: "says why sight was lost, or a move or an action ended", Prefix: "Reason", Public: true, Open: true, Values: []Value{
		{Name: "None", CName: "NoReason"},
		{Name: "Range", Doc: "too far to see"},
		{Name: "Angle", Doc: "outside the cone"},
		{Name: "Hidden", Doc: "behind something"},
		{Name: "Gone", Doc: "removed from the world"},
		{Name: "Unreachable", Doc: "no path leads there"},
		{Name: "Stuck", Doc: "the body made no progress"},
		{Name: "Nearest", Doc: "stopped at the nearest free place"},
		{Name: "NoReturn", Doc: "no path leads back from there"},
		{Name: "Failed", Doc: "the action did not succeed"},
		{Name: "Cancelled", Doc: "the route needed an action of its own"},
	}}

	MarkerKind = &Enum{Name: "MarkerKind", Doc: "is a kind of named place", Values: named("Path", "Zone", "Post")}

	AddressKind = &Enum{Name: "AddressKind", Doc: "says how a message finds its readers",
		Prefix: "To", CPrefix: "To", CName: "Address", ScriptName: "To", Values: []Value{
			{Name: "Squad", Doc: `the squad called Name, or the sender's own if Name is ""`},
			{Name: "Name", Doc: "the NPC called Name"},
			{Name: "Tag", Doc: "every NPC with the tag Name"},
		}}

	MathFunction = &Enum{Name: "MathFunction", Doc: "is one of the host's portable functions", Prefix: "math", CPrefix: "Math", OnlyInWASM: true,
		Values: named("Sin", "Cos", "Tan", "Asin", "Acos", "Atan2", "Exp", "Ln", "Log10", "Pow", "Remainder",
			"Bearing", "DirectionX", "DirectionZ", "WrapDegrees", "TurnBetween")}
)

func named(names ...string) []Value {
	values := make([]Value, len(names))
	for i, name := range names {
		values[i].Name = name
	}
	return values
}

func eventKinds() []Value {
	values := make([]Value, len(Events))
	for i, event := range Events {
		values[i] = Value{Name: event.Name, Doc: event.Sets}
	}
	return values
}
