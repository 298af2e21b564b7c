package main

import (
	"fmt"
	"strconv"
	"strings"

	d "github.com/npchost/npchost/abi/internal/description"
)

// In these, $at is where the value begins on the stack, and $next the place after that.
var (
	hostArguments = spellings{
		d.Number: "g.number(stack[$at])", d.Bool: "uint32(stack[$at]) != 0", d.Count: "int(min(uint32(stack[$at]), math.MaxInt32))",
		d.EntityID: "abi.EntityID(stack[$at])", d.Name: "g.name(stack[$at:])", d.Text: "g.text(stack[$at:], abi.MaxTextBytes)",
		d.Point: "g.point(stack[$at:])", d.Data: "g.data(stack[$at:])", d.Struct: "g.read$Type(stack[$at])", d.Flags: "g.read$Type(stack[$at])",
		d.Choice:  `abi.$Type(g.choice(stack[$at], abi.$TypeCount-1, "$words"))`,
		d.Address: `abi.Address{Kind: abi.AddressKind(g.choice(stack[$at], abi.AddressKindCount-1, "address kind")), Name: g.name(stack[$next:])}`,
	}
	hostResults = spellings{
		d.Nothing: "$call", d.Number: "stack[0] = math.Float64bits($call)", d.Bool: "stack[0] = flag($call)",
		d.Count: "stack[0] = uint64($call)", d.EntityID: "stack[0] = uint64($call)",
		d.MaybeLength: "length, found := $call\nif !found {\nlength = -1\n}\nstack[0] = math.Float64bits(length)",
		d.Point:       "point := $call\ng.putPoint(stack[$at], point)",
		d.MaybePoint:  "point, found := $call\ng.putPoint(stack[$at], point)\nstack[0] = flag(found)",
		d.Struct:      "value := $call\ng.recordToFill(stack[$at], $typeRecord).put$Type(&value)",
		d.Structs:     "stack[0] = putRecords(g, stack[$at:], $typeRecord, $call, record.put$Type)",
		d.Data:        "stack[0] = g.putData(stack[$at:], $call)",
		d.Points: "points := $call\nout, count := g.array(stack[$at:], len(points), pointBytes)\n" +
			"for i := range count {\nout.putPoint(i*pointBytes, points[i])\n}\nstack[0] = uint64(count)",
	}
)

func (p *printer) spellOnStack(table spellings, t d.Type, subject string, at int, call string) string {
	return p.spell(table, t, subject, "$at", strconv.Itoa(at), "$next", strconv.Itoa(at+1), "$call", call, "$words", words(typeName(t)))
}

func hostImports(p *printer) {
	p.line("package wasm\n\nimport (\n\"math\"\n\n%s\n)\n", importABI)
	for _, e := range where(d.Enums, func(e *d.Enum) bool { return e.OnlyInWASM }) {
		p.goConstants(e, "uint32", e.Prefix, camel(e.Name)+"Count")
	}
	imports := p.imports()
	p.line("func hostFunctions() map[string]hostFunction {\nreturn map[string]hostFunction{")
	for _, w := range imports {
		about := "theNPC"
		if w.Role == d.Service {
			about = "anything"
		}
		p.line(`%q: {"%s:%s", (*guest).import%s, %s},`, snake(w.Name), w.paramCodes(), classCodes[w.result], w.Name, about)
	}
	p.line("}\n}")
	for _, w := range where(imports, func(w *wasmImport) bool { return w.WASM == d.Generated }) {
		arguments := make([]string, len(w.Params))
		for i, param := range w.Params {
			arguments[i] = p.spellOnStack(hostArguments, param.Type, w.Name, w.starts[i], "")
		}
		call := fmt.Sprintf("g.npc.%s(%s)", w.Name, strings.Join(arguments, ", "))
		p.line("\nfunc (g *guest) import%s(stack []uint64) {\n%s\n}", w.Name, p.spellOnStack(hostResults, w.Result, w.Name, w.starts[len(w.Params)], call))
	}
}

// In these, $at and $length are the field's offsets, and $value is what the host has.
var (
	fieldWrites = spellings{
		d.Number: "r.putF64($at, $value)", d.Bool: "r[$at] = byte(flag($value))", d.Point: "r.putPoint($at, $value)",
		d.Count: "r.putU32($at, uint32($value))", d.EntityID: "r.putU32($at, uint32($value))", d.Choice: "r.putU32($at, uint32($value))",
		d.Name: "r.putName($length, $at, $value)", d.Data: "r.putU32($length, uint32(dataBytes($value)))",
	}
	fieldReads = spellings{
		d.Number: "g.number(r.u64($at))", d.Bool: "r[$at] != 0", d.Count: "int(min(r.u32($at), math.MaxInt32))", d.EntityID: "abi.EntityID(r.u32($at))",
		d.Point:  "g.point([]uint64{r.u64($at), r.u64($at + 8), r.u64($at + 16)})",
		d.Name:   "g.name([]uint64{uint64(r.u32($at)), uint64(r.u32($length))})",
		d.Choice: `abi.$Type(g.choice(uint64(r.u32($at)), abi.$TypeCount-1, "$words"))`,
	}
)

func hostRecords(p *printer) {
	var body printer
	body.line("var (")
	for _, r := range laidOut() {
		body.line("%sRecord = recordKind{name: %q, least: %d, size: %d}", camel(r.Name), words(r.Name), r.Least, sizeOf(r))
	}
	body.line(")\n")
	for _, r := range d.Records {
		switch {
		case r.OnlyInWASM:
			body.hostOffsets(r)
		case r.Least == 0:
			body.hostFlags(r)
		case r.FromGuest:
			body.hostRead(r)
		default:
			body.hostPut(r)
		}
	}
	p.line("package wasm\n\nimport (")
	if strings.Contains(body.String(), "math.") {
		p.line("\"math\"\n")
	}
	p.line("%s\n%s\n)\n\n%s", importABI, importGeom, body.String())
	p.err = body.err
}

func (p *printer) hostOffsets(r *d.Record) {
	p.line("// The offsets in the %s record.\nconst (", words(r.Name))
	for _, f := range r.Fields {
		p.line("%s%sAt = %d", camel(r.Name), f.Name, f.At)
	}
	p.line(")\n")
}

func (p *printer) hostFlags(r *d.Record) {
	p.line("func (g *guest) read%s(slot uint64) (v abi.%[1]s) {\nbits := g.choice(slot, %d, %q)", r.Name, 1<<len(r.Fields)-1, words(r.Name))
	for i, f := range r.Fields {
		p.line("v.%s = bits&%d != 0", f.Name, 1<<i)
	}
	p.line("return v\n}\n")
}

// hostField writes the code for a field. It is skipped for a guest whose record is older than the field.
func (p *printer) hostField(r *d.Record, f d.Field, table spellings, before, value string) {
	end := endOf(r, f)
	if end == 0 {
		return
	}
	code := before + p.spell(table, f.Type, r.Name+"."+f.Name,
		"$at", strconv.Itoa(f.At), "$length", strconv.Itoa(f.LengthAt), "$value", value, "$words", words(typeName(f.Type)))
	if end > r.Least {
		code = fmt.Sprintf("if len(r) >= %d {\n%s\n}", end, code)
	}
	p.line("%s", code)
}

func (p *printer) hostRead(r *d.Record) {
	p.line("func (g *guest) read%s(address uint64) (v abi.%[1]s) {\nr := g.recordToRead(address, %sRecord)", r.Name, camel(r.Name))
	for _, f := range r.Fields {
		p.hostField(r, f, fieldReads, "v."+f.Name+" = ", "")
	}
	p.line("return v\n}\n")
}

func (p *printer) hostPut(r *d.Record) {
	extras := join(where(r.Fields, func(f d.Field) bool { return f.OnlyInWASM }), "", func(f d.Field) string {
		return ", " + camel(f.Name) + " " + p.goType(f.Type, "abi.", f.Name)
	})
	p.line("func (r record) put%s(v *abi.%[1]s%s) {", r.Name, extras)
	for _, f := range r.Fields {
		value := "v." + f.Name
		if f.OnlyInWASM {
			value = camel(f.Name)
		}
		p.hostField(r, f, fieldWrites, "", value)
	}
	p.line("}\n")
}
