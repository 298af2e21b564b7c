package wasm

import (
	"bytes"
	"encoding/hex"
	"regexp"
	"strings"

	"github.com/npchost/npchost/abi"
)

// lengthName matches the field that says how much of a list is in use. After the # comes
// the number of arrays round the list, if there are any.
var lengthName = regexp.MustCompile(`^(.+)#\d?$`)

// inspect returns an NPC's memory by field, or in hexadecimal if the plugin names none.
func (p *plugin) inspect(memory record) abi.Value {
	lengths := map[string][]*field{}
	var shown []*field
	for i := range p.fields {
		f := &p.fields[i]
		if match := lengthName.FindStringSubmatch(f.name); match != nil && f.fieldType == u32Field {
			lengths[match[1]] = append(lengths[match[1]], f)
		} else {
			shown = append(shown, f)
		}
	}
	values := map[string]abi.Value{}
	for _, f := range shown {
		view := fieldView{field: f, memory: memory}
		for end := range len(f.name) + 1 {
			if end == len(f.name) || f.name[end] == '.' {
				view.addLengths(lengths[f.name[:end]])
			}
		}
		values[f.name] = view.value(nil)
	}
	if len(p.fields) == 0 && len(memory) > 0 {
		values["bytes"] = abi.String(hex.EncodeToString(memory))
	}
	return abi.Table(values)
}

// fieldView reads one field of one memory.
type fieldView struct {
	*field
	memory record
	// lengths holds, for each of its arrays that is a list, the field with its length.
	lengths [maxDimensions + 1]*field
}

func (v *fieldView) addLengths(lengths []*field) {
	for _, length := range lengths {
		v.lengths[len(length.arrays)] = length
	}
}

// at returns the offset of a value, or of the array that some outer indices lead to.
func (f *field) at(indices []int) (offset int, exists bool) {
	offset = f.offset
	for i, index := range indices {
		if index >= f.arrays[i].count {
			return 0, false
		}
		offset += index * f.arrays[i].stride
	}
	return offset, true
}

func (v *fieldView) value(indices []int) abi.Value {
	depth := len(indices)
	start, _ := v.at(indices)
	switch {
	case depth == len(v.arrays):
		return v.show(v.memory[start:])
	case v.items() == 0:
		return abi.List()
	case v.isText && depth == len(v.arrays)-1 && v.arrays[depth].stride == 1:
		text, _, _ := bytes.Cut(v.memory[start:start+v.arrays[depth].count], []byte{0})
		return abi.String(strings.ToValidUTF8(string(text), ""))
	}
	items := make([]abi.Value, v.used(indices))
	for i := range items {
		items[i] = v.value(append(indices, i))
	}
	return abi.List(items...)
}

func (v *fieldView) used(indices []int) int {
	count := v.arrays[len(indices)].count
	if length := v.lengths[len(indices)]; length != nil {
		if offset, exists := length.at(indices); exists {
			return int(min(v.memory.u32(offset), uint32(count)))
		}
	}
	return count
}
