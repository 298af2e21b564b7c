package scene

import (
	"math"
	"path"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/codec"
	"github.com/npchost/npchost/host/level"
)

// packedObject is a [level.Object] that the game can no longer change.
type packedObject struct {
	kind, file string
	line       int
	keys       abi.Value
}

// packObjects leaves out each key that is not plain data. Such a key is the game's own,
// or the loader refuses it. Of an object's file it keeps no folder.
func packObjects(objects []level.Object) []packedObject {
	packed := make([]packedObject, len(objects))
	for i, o := range objects {
		keys := map[string]abi.Value{}
		for name, value := range o.Keys {
			keys[name], _ = abi.ValueOf(value)
		}
		packed[i] = packedObject{o.Kind, path.Base(cleanPath(o.File)), max(o.Line, 0), abi.Table(keys)}
	}
	return packed
}

func (o *packedObject) unpack() level.Object {
	keys, _ := o.keys.Any().(map[string]any)
	return level.Object{Kind: o.kind, Keys: keys, File: o.file, Line: o.line}
}

func (o *packedObject) code(c *codec.Codec) {
	c.Text(&o.kind)
	c.Text(&o.file)
	codec.Uint(c, &o.line, math.MaxInt)
	if keys := codeAnyValue(c, o.keys, 0); o.keys.IsNil() { // writing must not change a scene
		o.keys = keys
	}
}

// maxKeyDepth is past all that [abi.ValueOf] makes of Go's own lists and maps.
const maxKeyDepth = 4 * abi.MaxDataDepth

// codeAnyValue is free of a payload's limits, which a long path or a game's own property may pass.
func codeAnyValue(c *codec.Codec, v abi.Value, depth int) abi.Value {
	kind := v.Kind()
	if depth > maxKeyDepth {
		kind = abi.NilKind
	}
	codec.Uint(c, &kind, abi.TableKind)
	if c.Require(depth <= maxKeyDepth || kind == abi.NilKind, "the depth of an object"); c.Err() != nil {
		return abi.Value{}
	}
	switch kind {
	case abi.BoolKind:
		flag := v.Bool()
		c.Bool(&flag)
		return abi.Bool(flag)
	case abi.NumberKind:
		bits := math.Float64bits(v.Number())
		codec.Uint(c, &bits, math.MaxUint64)
		return abi.Number(math.Float64frombits(bits))
	case abi.StringKind:
		text := v.Text()
		c.Text(&text)
		return abi.String(text)
	case abi.ListKind:
		return abi.List(codeItems(c, v, depth)...)
	case abi.TableKind:
		return codeTable(c, v, depth)
	}
	return abi.Value{}
}

func codeItems(c *codec.Codec, v abi.Value, depth int) (items []abi.Value) {
	for i, count := 0, c.Count(v.Len(), math.MaxInt32); i < count && c.Err() == nil; i++ {
		items = append(items, codeAnyValue(c, v.Index(i), depth+1))
	}
	return items
}

// codeTable codes a table's values, and then their names.
func codeTable(c *codec.Codec, v abi.Value, depth int) abi.Value {
	items, fields := codeItems(c, v, depth), map[string]abi.Value{}
	names := make([]string, 0, len(items))
	for name := range v.Fields() {
		names = append(names, name)
	}
	for i, name := range names[:len(items)] {
		c.Text(&name)
		fields[name] = items[i]
	}
	return abi.Table(fields)
}
