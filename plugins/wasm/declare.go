package wasm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
)

const (
	declarationFuel     = 5000
	fuelPerDeclaredByte = 32
)

func (g *guest) importDeclare(stack []uint64) {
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
		table, err = decodeJSON(encoded)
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
	switch {
	case d.has("state"):
		subject = fmt.Sprintf("state %.128q", d.text("state"))
		p.declareState(d)
	case d.has("param"):
		subject = fmt.Sprintf("param %.128q", d.text("param"))
		p.declareParam(d)
	case d.has("field"):
		subject = fmt.Sprintf("field %.128q", d.text("field"))
		p.declareField(d)
	default:
		p.declareItself(d)
	}
	if err := d.finish(); err != nil {
		return fmt.Errorf("the declaration of %s: %w", subject, err)
	}
	return nil
}

// decodeJSON rounds a whole number past 2^53, which here is a bound such as the largest int64.
func decodeJSON(text []byte) (abi.Value, error) {
	var plain any
	if err := json.Unmarshal(text, &plain); err != nil {
		return abi.Value{}, err
	}
	return abi.ValueOf(plain)
}

func (p *plugin) declareItself(d *declaration) {
	m := &p.manifest
	m.Help, m.Profile, m.Initial = d.text("help"), d.text("profile"), d.text("initial")
	m.MemoryVersion, m.Latest = d.count("memory_version", 0), d.events("latest")
	m.OpensDoors = d.ofKind("opens_doors", abi.BoolKind).Bool()
	d.read["state"], d.read["param"], d.read["field"] = true, true, true // to suggest for a misspelt one
	d.require(!p.declaredItself || d.finish() != nil, "it is declared twice")
	p.declaredItself = true
}

func (p *plugin) declareState(d *declaration) {
	state := abi.State{Name: d.text("state"), Lines: d.texts("lines"), Handles: d.events("handles")}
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
	f := field{name: d.text("field"), offset: d.count("offset", 0)}
	var known bool
	f.fieldType, known = fieldTypeNamed(d.text("type"))
	counts, strides := d.counts("count"), d.counts("stride")
	if d.text("type") == "text" {
		f.fieldType, f.isText, known = u8Field, true, true
		d.require(len(counts) > 0, "a text needs a count of its bytes")
	}
	d.require(known, "unknown type %.128q", d.text("type"))
	d.require(len(counts) <= maxDimensions, "it lies in more arrays than the limit of %d", maxDimensions)
	packed := len(counts) == 1 && len(strides) == 0
	if packed {
		strides = []int{f.size()}
	}
	d.require(len(strides) == len(counts), "it needs a stride for each count")
	for i := range min(len(counts), len(strides)) {
		f.arrays = append(f.arrays, array{count: counts[i], stride: strides[i]})
	}
	err := abi.CheckName(f.name)
	d.require(err == nil, "%v", err)
	d.require(!slices.ContainsFunc(p.fields, func(other field) bool { return other.name == f.name }), "it is declared twice")
	d.require(len(p.fields) < maxFields, "there are more fields than the limit of %d", maxFields)
	p.fields = append(p.fields, f)
}

// checkParamOffsets refuses a parameter that lies outside its record.
func (p *plugin) checkParamOffsets() error {
	var problems []error
	for i, offset := range p.paramOffsets {
		if param := p.manifest.Params[i]; offset != notPlaced && offset+slotBytes(param.Type) > p.paramBytes {
			problems = append(problems, fmt.Errorf("parameter %q lies outside the parameter record of %d bytes", param.Name, p.paramBytes))
		}
	}
	return errors.Join(problems...)
}
