package shadow

import (
	"slices"
	"strconv"
	"strings"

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

// wordsOf returns the names that a plugin may be listening for.
func wordsOf(plugin abi.Plugin) (words []string) {
	const most = 200
	surveyor, can := plugin.(abi.Surveyor)
	if !can {
		return nil
	}
	for _, word := range surveyor.Survey().Words {
		isName := abi.CheckName(word) == nil && !strings.Contains(word, " ") && word != abi.SignalShoved
		if isName && len(words) < most && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// word returns a stock name or one of the plugin's. It draws alike for every plugin.
func (d *director) word(stock ...string) string {
	word, isOwn, which := choose(d, stock...), d.oneIn(2), d.Uint64()
	if isOwn && len(d.words) > 0 {
		return d.words[which%uint64(len(d.words))]
	}
	return word
}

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
	shape("x", "x"), shape("z", "z"), shape("xy", "x", "y"), shape("yz", "y", "z"), shape("xz", "X", "Z"),
	shape("Xz", "x", "z"), shape("xZ", "x", "z"), shape("xYz", "x", "y", "z"), shape("x!z", "x", "y", "z"),
	func(p geom.Vec3) abi.Value { return abi.Table(map[string]abi.Value{"at": abi.Point(p)}) },
	func(p geom.Vec3) abi.Value { return abi.List(abi.Point(p)) },
}
