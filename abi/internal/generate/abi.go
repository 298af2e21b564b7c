package main

import (
	"strings"

	d "github.com/npchost/npchost/abi/internal/description"
)

const (
	importABI  = `"github.com/npchost/npchost/abi"`
	importGeom = `"github.com/npchost/npchost/abi/geom"`
)

// In these, @ stands before a name that is in package abi.
var goTypes = spellings{
	d.Nothing: "", d.Number: "float64", d.Bool: "bool", d.Count: "int", d.EntityID: "@EntityID", d.Name: "string", d.Text: "string",
	d.Point: "geom.Vec3", d.Data: "@Value", d.Address: "@Address", d.Choice: "@$Type", d.Struct: "@$Type", d.Flags: "@$Type",
	d.Structs: "[]@$Type", d.Points: "[]geom.Vec3", d.Names: "[]string", d.MaybeLength: "(float64, bool)", d.MaybePoint: "(geom.Vec3, bool)", d.MaybeStruct: "*@$Type",
}

// goType spells a type, with a qualifier before the names of package abi.
func (p *printer) goType(t d.Type, qualifier, subject string) string {
	return p.spell(goTypes, t, subject, "@", qualifier)
}

func (p *printer) goSignature(o d.Operation) string {
	params := join(o.Params, ", ", func(param d.Param) string { return param.Name + " " + p.goType(param.Type, "", o.Name) })
	return strings.TrimSpace(o.Name + "(" + params + ") " + p.goType(o.Result, "", o.Name))
}

// goConstants writes an enum's values and, under the name count, how many there are.
func (p *printer) goConstants(e *d.Enum, goType, prefix, count string) {
	p.line("// The values of %s.\nconst (", goType)
	for i, v := range e.Values {
		p.line("%s%s %s = %d%s", prefix, v.Name, goType, i, prefixed(" // ", v.Doc))
	}
	p.line(")\n\n// %s is how many there are. A later release may have more.\nconst %[1]s = %d\n", count, len(e.Values))
}

func abiEnums(p *printer) {
	p.line("package abi\n")
	for _, e := range where(d.Enums, func(e *d.Enum) bool { return !e.OnlyInWASM }) {
		p.comment("//", e.Name+" "+e.Doc+". Its numbers are part of the WASM binding")
		p.line("type %s uint8\n", e.Name)
		p.goConstants(e, e.Name, e.Prefix, e.Name+"Count")
		p.line("var %sNames = [...]string{%s}\n", camel(e.Name), quotedValues(e))
		p.line("// String returns the name as scripts and traces spell it.")
		p.line("func (v %s) String() string { return nameOf(%sNames[:], v) }\n", e.Name, camel(e.Name))
	}
}

func abiRecords(p *printer) {
	p.line("package abi\n\nimport %s\n", importGeom)
	for _, r := range where(d.Records, func(r *d.Record) bool { return !r.OnlyInWASM }) {
		p.comment("//", r.Name+" "+r.Doc)
		p.line("type %s struct {", r.Name)
		for _, f := range where(r.Fields, func(f d.Field) bool { return !f.OnlyInWASM }) {
			p.line("%s %s%s", f.Name, p.goType(f.Type, "", f.Name), prefixed(" // ", f.Doc))
		}
		p.line("}\n")
	}
}

func goOperations() []d.Operation {
	return where(d.Operations, func(o d.Operation) bool { return o.Go != d.Absent })
}

func abiNPC(p *printer) {
	p.line(`package abi

import %s

// NPC is what a handler can ask and do. Only the host implements it, and later
// releases may add methods.
//
// Queries answer at once, and a slice that one returns is good until the next.
// Commands take effect in order when the handler returns. A bad argument or a spent
// budget is a fault: [NPC.Err] reports it, and the rest of the call does nothing.
type NPC interface {`, importGeom)
	for _, o := range goOperations() {
		p.comment("//", o.Name+" "+lowerFirst(o.Doc))
		p.line("%s", p.goSignature(o))
	}
	p.line(`
// Err returns the call's first fault, or nil. A runtime checks it after each
// query and command, to stop the script on the line at fault.
Err() error
}`)
}
