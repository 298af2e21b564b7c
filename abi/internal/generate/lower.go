package main

import (
	"errors"
	"fmt"
	"strings"

	d "github.com/npchost/npchost/abi/internal/description"
)

// class is what an import's argument or result is to a guest.
type class int

const (
	none class = iota
	float
	word
	long
	truth
	length  // a size or a count
	choice  // a value of an enum
	text    // an address and a length
	bytes   // the same, of data
	source  // the address of a record that the host reads
	target  // the address of a record or a point that the host fills
	targets // the address of as many as a capacity allows, or of bytes
)

// slot is an argument of an import.
type slot struct {
	name  string
	class class
	of    d.Type
}

var classCodes = [...]string{float: "F", word: "i", long: "I", truth: "i", length: "i", choice: "i", text: "ii", bytes: "ii", source: "i", target: "i", targets: "i"}

// wasmImport is an operation as a module calls it.
type wasmImport struct {
	d.Operation
	slots  []slot
	result class
	// starts holds where each parameter begins on the stack, and last where the result's slots do.
	starts []int
}

func (w *wasmImport) paramCodes() string {
	return join(w.slots, "", func(s slot) string { return classCodes[s.class] })
}

var paramClasses = map[d.Kind]class{
	d.Number: float, d.Bool: truth, d.Count: word, d.EntityID: word, d.Handle: word, d.Flags: word, d.Index: long,
	d.Choice: choice, d.Name: text, d.Text: text, d.Data: bytes, d.Struct: source,
}

func paramSlots(p d.Param, pointNames string) []slot {
	switch p.Type.Kind {
	case d.Point:
		axis := func(name string) slot { return slot{camel(pointNames + name), float, p.Type} }
		return []slot{axis("X"), axis("Y"), axis("Z")}
	case d.Address:
		return []slot{{"kind", choice, d.AddressKind.Type()}, {p.Name, text, d.Is(d.Name)}}
	}
	if class, ok := paramClasses[p.Type.Kind]; ok {
		return []slot{{p.Name, class, p.Type}}
	}
	return nil
}

// resultForms holds, for each kind of result, what the import returns and where it writes the rest.
var resultForms = map[d.Kind]struct{ returns, writes class }{
	d.Nothing: {}, d.Number: {float, none}, d.MaybeLength: {float, none}, d.Bool: {truth, none},
	d.Count: {word, none}, d.EntityID: {word, none}, d.Handle: {word, none},
	d.Struct: {none, target}, d.Point: {none, target}, d.MaybeStruct: {truth, target}, d.MaybePoint: {truth, target},
	d.Structs: {length, targets}, d.Points: {length, targets}, d.Data: {length, targets},
}

func lower(o d.Operation) (*wasmImport, error) {
	w := &wasmImport{Operation: o}
	points := len(where(o.Params, func(p d.Param) bool { return p.Type.Kind == d.Point }))
	for _, p := range o.Params {
		pointNames := ""
		if points > 1 {
			pointNames = p.Name
		}
		slots := paramSlots(p, pointNames)
		if slots == nil {
			return nil, fmt.Errorf("%s of %s has a kind that WASM cannot pass", p.Name, o.Name)
		}
		w.starts = append(w.starts, len(w.paramCodes()))
		w.slots = append(w.slots, slots...)
	}
	w.starts = append(w.starts, len(w.paramCodes()))
	form, ok := resultForms[o.Result.Kind]
	if !ok {
		return nil, fmt.Errorf("the result of %s has a kind that WASM cannot pass", o.Name)
	}
	w.result = form.returns
	if form.writes != none {
		w.slots = append(w.slots, slot{"out", form.writes, o.Result})
	}
	if form.writes == targets {
		w.slots = append(w.slots, slot{name: "capacity", class: length})
	}
	return w, nil
}

func (p *printer) imports() (imports []*wasmImport) {
	for _, o := range where(d.Operations, func(o d.Operation) bool { return o.WASM != d.Absent }) {
		w, err := lower(o)
		if err != nil {
			p.err = errors.Join(p.err, err)
			continue
		}
		imports = append(imports, w)
	}
	return imports
}

// arguments spells an import's arguments by their classes. In a spelling, $name is the
// slot's name and $Type is what typeOf gives.
func (w *wasmImport) arguments(spellings map[class]string, name func(string) string, typeOf func(d.Type) string) string {
	return join(w.slots, ", ", func(s slot) string {
		return strings.NewReplacer("$name", name(s.name), "$Type", typeOf(s.of)).Replace(spellings[s.class])
	})
}
