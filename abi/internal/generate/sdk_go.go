package main

import (
	"cmp"
	"fmt"

	d "github.com/npchost/npchost/abi/internal/description"
)

func goEnumName(e *d.Enum) string {
	if e.Public {
		return e.Name
	}
	return camel(e.Name)
}

func goRecordName(r *d.Record) string { return cmp.Or(r.GoName, r.SDKName, r.Name) }

func goSDKTypeName(t d.Type) string {
	switch {
	case t.Enum != nil:
		return goEnumName(t.Enum)
	case t.Record != nil:
		return goRecordName(t.Record)
	}
	return ""
}

var (
	goFields = spellings{
		d.Number: "float64", d.Bool: "bool", d.Count: "uint32", d.EntityID: "EntityID", d.Point: "Vec3", d.Choice: "$Go", d.Struct: "$Go", d.Pointer: "uint32",
	}
	goArguments = map[class]string{
		float: "$name float64", word: "$name uint32", long: "$name int64", truth: "$name bool", length: "$name uint32", choice: "$name $Type",
		text: "$name string", bytes: "$name string", source: "$name unsafe.Pointer", target: "$name unsafe.Pointer", targets: "$name unsafe.Pointer",
	}
	goResults = map[class]string{float: "float64", word: "uint32", truth: "bool", length: "uint32"}
)

func goRecords(p *printer) {
	p.line("package npc\n")
	for _, e := range d.Enums {
		name, prefix := goEnumName(e), e.Prefix
		if !e.Public {
			prefix = name
		}
		p.comment("//", name+" "+e.Doc)
		p.line("type %s uint32\n", name)
		p.goConstants(e, name, prefix, camel(e.Name)+"Count")
	}
	p.line("var eventNames = [...]string{%s}\n", quotedValues(d.EventKind))
	p.line(`// State is one state and its handlers. The plugin is not called for a nil one.
type State[T any] struct {
Name string
Lines []string // what it may say on entering when no model gives a line
Steps Steps[T] // what it does after Enter

%s Handler[T]
}

func (s *State[T]) handlers() [eventKindCount]Handler[T] {
return [...]Handler[T]{%s}
}
`, join(d.Events, ", ", func(e d.Event) string { return e.Name }), join(d.Events, ", ", func(e d.Event) string { return "s." + e.Name }))
	for _, r := range laidOut() {
		p.comment("//", goRecordName(r)+" "+r.Doc)
		p.line("type %s struct {", goRecordName(r))
		for _, m := range layOut(r) {
			p.line("%s", p.goMember(m))
		}
		for _, f := range attached(r) {
			p.line("%s", p.goMember(member{Field: f, form: valueMember}))
		}
		p.line("}\n")
	}
}

func (p *printer) goMember(m member) string {
	switch m.form {
	case sizeMember:
		return "size uint32"
	case gapMember:
		return fmt.Sprintf("_ [%d]byte", m.size)
	case lengthMember:
		return camel(m.Name) + "Length uint32"
	case nameMember:
		return fmt.Sprintf("%s [%d]byte", camel(m.Name), m.size)
	case textMember:
		return camel(m.Name) + " uint32"
	}
	if m.Internal {
		m.Name = camel(m.Name)
	}
	return m.Name + " " + p.spell(goFields, m.Type, m.Name, "$Go", goSDKTypeName(m.Type)) + prefixed(" // ", m.Doc)
}

func goImport(w *wasmImport) string {
	return fmt.Sprintf("func host%s(%s) %s", w.Name, w.arguments(goArguments, camel, goSDKTypeName), goResults[w.result])
}

func goImports(p *printer) {
	p.line("package npc\n\nimport \"unsafe\"")
	for _, w := range p.imports() {
		p.line("\n//go:wasmimport npchost %s\n//go:noescape\n%s", snake(w.Name), goImport(w))
	}
}

func goImportsWithoutHost(p *printer) {
	p.line(`//go:build !wasip1

package npc

import "unsafe"

// These let a plugin be compiled and vetted for the machine that it is written on.

const noHost = "npc: there is no host; build with GOOS=wasip1 GOARCH=wasm"`)
	for _, w := range p.imports() {
		p.line("\n%s { panic(noHost) }", goImport(w))
	}
}
