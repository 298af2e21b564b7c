package description

// What find_points takes and gives.
var (
	Order = &Enum{Name: "Order", Doc: "says which of the places that a search finds are best", Prefix: "Order", CPrefix: "Order", Public: true, Values: []Value{
		{Name: "Walk", Doc: "the shortest walk"},
		{Name: "Near", Doc: "the nearest to the centre"},
		{Name: "Far", Doc: "the furthest from AwayFrom"},
		{Name: "Random", Doc: "any, by the NPC's own stream"},
	}}

	Search = &Record{Name: "Search", GoName: "searchRecord", Doc: "says which places are wanted", Least: 168, FromGuest: true, Fields: []Field{
		{Name: "Radius", Type: Is(Number), At: 8, Doc: "How far from the centre to look. 0 means 10 m, or for posts the whole level"},
		{Name: "Center", Type: Is(Point), At: 16, When: "HasCenter", Doc: "Where to look, on that point's floor, in place of round the NPC"},
		{Name: "HasCenter", Type: Is(Bool), At: 4},
		{Name: "HiddenFrom", Type: Is(Point), At: 40, When: "HasHiddenFrom", Doc: "Only places where someone who stands here could not see the NPC"},
		{Name: "HasHiddenFrom", Type: Is(Bool), At: 5},
		{Name: "VisibleFrom", Type: Is(Point), At: 64, When: "HasVisibleFrom", Doc: "Only places where someone who stands here could see the NPC"},
		{Name: "HasVisibleFrom", Type: Is(Bool), At: 6},
		{Name: "Height", Type: Is(Number), At: 112, Doc: "How high above a place those looks aim. 0 means the NPC's `body_height`"},
		{Name: "AwayFrom", Type: Is(Point), At: 88, When: "HasAwayFrom", Doc: "What distance is kept from. By default it is `hidden_from`, or else `visible_from`, or else the centre"},
		{Name: "HasAwayFrom", Type: Is(Bool), At: 7},
		{Name: "MinDistance", Type: Is(Number), At: 120, Doc: "The least distance from `away_from`"},
		{Name: "MaxDistance", Type: Is(Number), At: 128, Doc: "The greatest distance from `away_from`. 0 means any"},
		{Name: "MaxWalk", Type: Is(Number), At: 136, Doc: "The longest walk. 0 means the walk to the centre and twice the radius, or for posts any"},
		{Name: "Tag", Type: Is(Name), At: 152, LengthAt: 156, Doc: "Find the posts with this tag and a free place, in place of points on the ground"},
		{Name: "Order", Type: Order.Type(), At: 160, Doc: "Which come first: `walk`, the default, for the shortest walk, `near` the centre, `far` from `away_from`, or `random`"},
		{Name: "Count", Type: Is(Count), At: 164, Doc: "How many to give at most, up to 64. 0 means 4 points or 32 posts"},
		{Name: "Spacing", Type: Is(Number), At: 144, Doc: "The least distance between any two of them"},
	}}

	Place = &Record{Name: "Place", Doc: "is somewhere that an NPC can walk to and back from", Least: 176, Fields: []Field{
		{Name: "Position", Type: Is(Point), At: 8},
		{Name: "Distance", Type: Is(Number), At: 32, Doc: "How far the NPC would walk"},
		{Name: "Post", Type: Is(Name), At: 40, LengthAt: 4, Doc: "The id of the post, if it is one"},
	}}
)

func searchOptions() (options []LuaValue) {
	types := map[Kind]string{Number: "number", Point: point, Name: "string", Count: "integer", Choice: `"walk"|"near"|"far"|"random"`}
	for _, field := range Search.Fields {
		if field.Type.Kind != Bool {
			options = append(options, LuaValue{Name: field.Name, Type: types[field.Type.Kind], Doc: field.Doc})
		}
	}
	return options
}
