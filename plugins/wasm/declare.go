package wasm

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

const (
	maxFields           = 1024
	declarationFuel     = 5000
	fuelPerDeclaredByte = 32
)

func (g *guest) declare(stack []uint64) {
	declaration := g.bytes(stack)
	if g.npc != nil {
		g.fail("declare is called in a handler; it belongs in %s", describeExport)
	}
	g.charge(declarationFuel + int64(len(declaration))*fuelPerDeclaredByte)
	if g.onDeclare != nil {
		if err := g.onDeclare(declaration); err != nil {
			g.stop(err)
		}
	}
}

// declare adds a table, as data or as JSON, to the manifest.
func (p *plugin) declare(encoded []byte) error {
	var table abi.Value
	var err error
	if bytes.HasPrefix(encoded, []byte("{")) && len(encoded) <= abi.MaxDataBytes {
		err = table.UnmarshalJSON(encoded)
	} else {
		table, err = abi.DecodeValue(encoded)
	}
	if err == nil && table.Kind() != abi.TableKind {
		err = errors.New("it is not a table")
	}
	if err != nil {
		return fmt.Errorf("the declaration %.80q cannot be read: %w", encoded, err)
	}
	d := &declaration{table: table, read: map[string]bool{}}
	subject := "the plugin"
	for _, kind := range []string{"state", "param", "field"} {
		if name := d.text(kind); name != "" {
			subject = fmt.Sprintf("%s %.128q", kind, name)
		}
	}
	switch {
	case d.has("state"):
		p.declareState(d)
	case d.has("param"):
		p.declareParam(d)
	case d.has("field"):
		p.declareField(d)
	default:
		m := &p.manifest
		m.Help, m.Profile, m.Initial = d.text("help"), d.text("profile"), d.text("initial")
		m.MemoryVersion = d.count("memory_version", 0)
	}
	if err := d.finish(); err != nil {
		return fmt.Errorf("the declaration of %s: %w", subject, err)
	}
	return nil
}

func (p *plugin) declareState(d *declaration) {
	state := abi.State{Name: d.text("state"), Lines: d.texts("lines")}
	for _, name := range d.texts("handles") {
		kind, ok := abi.ParseEventKind(name)
		d.require(ok, "unknown event %.128q%s", name, diag.DidYouMean(name, abi.EventNames()))
		state.Handles |= abi.Events(kind)
	}
	d.require(len(p.manifest.States) < abi.MaxStates, "there are more states than the limit of %d", abi.MaxStates)
	p.manifest.States = append(p.manifest.States, state)
}

func (p *plugin) declareParam(d *declaration) {
	paramType := func(key string) abi.ParamType {
		t, ok := abi.ParseParamType(d.text(key))
		d.require(ok || !d.has(key), "unknown type %.128q", d.text(key))
		return t
	}
	d.require(len(p.manifest.Params) < abi.MaxParams, "there are more parameters than the limit of %d", abi.MaxParams)
	p.paramOffsets = append(p.paramOffsets, d.count("offset", notPlaced))
	p.manifest.Params = append(p.manifest.Params, abi.Param{
		Name: d.text("param"), Type: paramType("type"), Of: paramType("of"),
		Default: d.value("default"), Required: d.ofKind("required", abi.BoolKind).Bool(),
		Min: d.value("min"), Max: d.value("max"), Choices: d.texts("choices"), Help: d.text("help"),
	})
}

func (p *plugin) declareField(d *declaration) {
	f := field{name: d.text("field"), offset: d.count("offset", 0), count: d.count("count", single)}
	var known bool
	f.fieldType, known = fieldTypeNamed(d.text("type"))
	d.require(known, "unknown type %.128q", d.text("type"))
	err := abi.CheckName(f.name)
	d.require(err == nil, "%v", err)
	d.require(len(p.fields) < maxFields, "there are more fields than the limit of %d", maxFields)
	p.fields = append(p.fields, f)
}

// checkOffsets refuses a parameter or a field that lies outside its record.
func (p *plugin) checkOffsets() error {
	var problems []error
	for i, offset := range p.paramOffsets {
		if param := p.manifest.Params[i]; offset != notPlaced && offset+slotBytes(param.Type) > p.paramBytes {
			problems = append(problems, fmt.Errorf("parameter %q lies outside the parameter record of %d bytes", param.Name, p.paramBytes))
		}
	}
	var total int64
	for _, f := range p.fields {
		if total += f.bytes(); int64(f.offset)+f.bytes() > int64(p.memoryBytes) {
			problems = append(problems, fmt.Errorf("field %q lies outside the NPC memory of %d bytes", f.name, p.memoryBytes))
		}
	}
	if problems == nil && total > int64(p.memoryBytes) {
		return errors.New("the fields of the NPC memory overlap")
	}
	return errors.Join(problems...)
}

// declaration reads a table's keys, and keeps the first problem.
type declaration struct {
	table abi.Value
	read  map[string]bool
	err   error
}

func (d *declaration) require(ok bool, format string, args ...any) {
	if !ok && d.err == nil {
		d.err = fmt.Errorf(format, args...)
	}
}

func (d *declaration) has(key string) bool { return !d.table.Get(key).IsNil() }

func (d *declaration) value(key string) abi.Value {
	d.read[key] = true
	return d.table.Get(key)
}

func (d *declaration) ofKind(key string, kind abi.Kind) abi.Value {
	value := d.value(key)
	d.require(value.IsNil() || value.Kind() == kind, "%s must be a %s", key, kind)
	return value
}

func (d *declaration) text(key string) string { return d.ofKind(key, abi.StringKind).Text() }

func (d *declaration) texts(key string) []string {
	var texts []string
	list := d.ofKind(key, abi.ListKind)
	for i := range list.Len() {
		d.require(list.Index(i).Kind() == abi.StringKind, "%s must hold only strings", key)
		texts = append(texts, list.Index(i).Text())
	}
	return texts
}

func (d *declaration) count(key string, absent int) int {
	const largest = 1 << 30
	n := d.ofKind(key, abi.NumberKind).Number()
	whole := n >= 0 && n <= largest && n == math.Trunc(n)
	d.require(whole, "%s must be a whole number from 0 to %d", key, largest)
	if !d.has(key) || !whole {
		return absent
	}
	return int(n)
}

func (d *declaration) finish() error {
	for key := range d.table.Fields() {
		if !d.read[key] && d.err == nil {
			return fmt.Errorf("unknown key %.128q%s", key, diag.DidYouMean(key, slices.Collect(maps.Keys(d.read))))
		}
	}
	return d.err
}
