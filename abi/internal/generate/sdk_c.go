package main

import (
	"cmp"
	"fmt"
	"strings"

	d "github.com/npchost/npchost/abi/internal/description"
)

func cTypeName(t d.Type) string {
	switch {
	case t.Enum != nil:
		return "npc_" + snake(cmp.Or(t.Enum.CName, t.Enum.Name))
	case t.Record != nil:
		return "npc_" + snake(cmp.Or(t.Record.CName, t.Record.SDKName, t.Record.Name))
	case t.Kind == d.Data:
		return "void"
	}
	return "npc_vec3"
}

var (
	cFields = spellings{
		d.Number: "double ", d.Bool: "bool ", d.Count: "uint32_t ", d.EntityID: "npc_id ", d.Point: "npc_vec3 ", d.Choice: "$C ", d.Struct: "$C ", d.Pointer: "void *",
	}
	cArguments = map[class]string{
		float: "double $name", word: "uint32_t $name", long: "int64_t $name", truth: "int $name", length: "size_t $name", choice: "$Type $name",
		text: "const char *$name, size_t $name_length", bytes: "const void *$name, size_t $name_length",
		source: "const $Type *$name", target: "$Type *$name", targets: "$Type *$name",
	}
	cResults = map[class]string{none: "void", float: "double", word: "uint32_t", truth: "int", length: "size_t"}
)

func cRaw(p *printer) {
	for _, e := range d.Enums {
		p.cEnum(e)
	}
	p.line("#define NPC_HANDLERS_ %s", join(d.Events, ", ", func(e d.Event) string { return snake(e.Name) }))
	p.line("#define NPC_EVENT_NAMES_ %s\n", quotedValues(d.EventKind))
	for _, r := range laidOut() {
		p.cRecord(r)
	}
	for _, w := range p.imports() {
		p.line("NPC_IMPORT_(%s, %s, %s)", cResults[w.result], snake(w.Name), cmp.Or(w.arguments(cArguments, snake, cTypeName), "void"))
	}
}

func (p *printer) cEnum(e *d.Enum) {
	p.line("typedef enum {")
	line := " "
	for _, v := range e.Values {
		if len(line) > 90 {
			p.line("%s", line)
			line = " "
		}
		line += " NPC_" + strings.ToUpper(snake(e.CPrefix+cmp.Or(v.CName, v.Name))) + ","
	}
	if e == d.EventKind {
		line += " NPC_EVENT_KINDS"
	}
	p.line("%s\n} %s;\n", line, cTypeName(e.Type()))
}

func (p *printer) cRecord(r *d.Record) {
	name := cTypeName(r.As(d.Struct))
	p.comment("//", name+" "+r.Doc)
	p.line("typedef struct {")
	for _, m := range layOut(r) {
		p.line("  %s", p.cMember(r, m))
	}
	for _, f := range attached(r) {
		p.line("  %s", p.cMember(r, member{Field: f, form: valueMember}))
	}
	p.line("} %s;\n", name)
}

func (p *printer) cMember(r *d.Record, m member) string {
	name, doc := snake(m.Name), prefixed(" // ", m.Doc)
	switch {
	case m.form == sizeMember:
		return "uint32_t size_;"
	case m.form == gapMember:
		return fmt.Sprintf("uint8_t gap_%d_[%d];", m.offset, m.size)
	case m.form == lengthMember && (r.FromGuest || m.Type.Kind == d.Data):
		return "uint32_t " + name + "_length_;"
	case m.form == lengthMember:
		return "uint32_t " + name + "_length;"
	case m.form == nameMember:
		return "npc_name " + name + ";" + doc
	case m.form == textMember:
		return "const char *" + name + ";" + doc
	}
	return p.spell(cFields, m.Type, m.Name, "$C", cTypeName(m.Type)) + name + ";" + doc
}
