package shadow

import (
	"maps"
	"strconv"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// Names that games use, and names that are nearly the one that the guard listens for.
var (
	noiseNames   = []string{"", "thud", "footstep", "footsteps", "step", "door", "shot", "gunshot", "shout", "alarm", "coin", "noise"}
	messageNames = []string{"Sighting", "SIGHTING", "sightings", "sight", "last_sighting", "alarm", "alert", "help", "caught", "all_clear", "noise", "shoved"}
	signalNames  = []string{
		abi.SignalInteract, abi.SignalInteract, abi.SignalContact, abi.SignalContact,
		"hit", "damaged", "alarm", "reset", "sighting", "shove", "Shoved", "shoved_hard",
	}
)

// shape returns a form that gives a table, or with no keys a list. Each of its letters is an
// item: x, y or z for that number, X, Y or Z for it as a string, and ! for true.
func shape(items string, keys ...string) form {
	return func(p geom.Vec3) abi.Value {
		values, fields := make([]abi.Value, len(items)), map[string]abi.Value{}
		for i, item := range items {
			switch item {
			case 'x', 'y', 'z':
				values[i] = abi.Number([...]float64{p.X, p.Y, p.Z}[item-'x'])
			case 'X', 'Y', 'Z':
				values[i] = abi.String(strconv.Itoa(int([...]float64{p.X, p.Y, p.Z}[item-'X'])))
			default:
				values[i] = abi.Bool(true)
			}
		}
		if keys == nil {
			return abi.List(values...)
		}
		for i, key := range keys {
			fields[key] = values[i]
		}
		return abi.Table(fields)
	}
}

func constant(value abi.Value) form { return func(geom.Vec3) abi.Value { return value } }

var pointForms = []form{abi.Point, abi.Point, shape("xz", "x", "z"), shape("xz"), shape("xyz"), shape("xyz!X", "x", "y", "z", "seen", "name")}

var otherForms = []form{
	constant(abi.Value{}), constant(abi.String("here")), constant(abi.String("ab")), constant(abi.Number(3)), constant(abi.Bool(true)),
	constant(abi.Table(nil)), shape("x"), shape("xyzx"),
	shape("Xz"), shape("xZ"), shape("Xyz"), shape("xYz"), shape("xyZ"), shape("x!z"),
	shape("!z"), shape("x!"), shape("!yz"), shape("xy!"), shape("!z", "x", "z"), shape("x!", "x", "z"),
	shape("x", "x"), shape("z", "z"), shape("xy", "x", "y"), shape("yz", "y", "z"), shape("xz", "X", "Z"),
	shape("Xz", "x", "z"), shape("xZ", "x", "z"), shape("xYz", "x", "y", "z"), shape("x!z", "x", "y", "z"),
	func(p geom.Vec3) abi.Value { return abi.Table(map[string]abi.Value{"at": abi.Point(p)}) },
	func(p geom.Vec3) abi.Value { return abi.List(abi.Point(p)) },
}

// extras returns a table whose keys are the plugin's words, as a game's own data may be.
func (d *director) extras() func(geom.Vec3) map[string]abi.Value {
	forms := map[string]form{}
	for range 1 + d.IntN(4) {
		amount := abi.Number(d.number(d.spread(0.1, 1000), 0, 1e6, 1))
		value := choose(d, abi.Point, constant(abi.Bool(true)), constant(abi.Bool(false)), constant(amount), constant(amount), constant(abi.String(d.word("hero"))))
		if key := d.word("at", "position", "target", "id", "amount"); key != "x" && key != "y" && key != "z" {
			forms[key] = value
		}
	}
	return func(p geom.Vec3) map[string]abi.Value {
		fields := map[string]abi.Value{}
		for key, value := range forms {
			fields[key] = value(p)
		}
		return fields
	}
}

func (d *director) pointForm() form {
	if !d.oneIn(4) {
		return choose(d, pointForms...)
	}
	extras := d.extras()
	return func(p geom.Vec3) abi.Value {
		fields := extras(p)
		maps.Insert(fields, abi.Point(p).Fields())
		return abi.Table(fields)
	}
}

func (d *director) otherForm() form {
	if !d.oneIn(4) {
		return choose(d, otherForms...)
	}
	return d.tableForm()
}

func (d *director) tableForm() form {
	extras := d.extras()
	return func(p geom.Vec3) abi.Value { return abi.Table(extras(p)) }
}

// anyForm returns the data of a signal, or of a message with another name.
func (d *director) anyForm() form {
	word, amount := abi.String(d.word("here")), abi.Number(d.number(3, 0, 1e6, 1))
	return choose(d, nil, nil, d.pointForm(), d.pointForm(), d.otherForm(), d.tableForm(), d.tableForm(), choose(d, constant(word), constant(amount)))
}
