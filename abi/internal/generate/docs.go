package main

import (
	"fmt"
	"strings"

	d "github.com/npchost/npchost/abi/internal/description"
)

func (p *printer) table(headings ...string) {
	p.row(headings...)
	p.line("|%s", strings.Repeat("---|", len(headings)))
}

func (p *printer) row(cells ...string) {
	p.line("|%s", join(cells, "", func(cell string) string { return prefixed(" ", strings.ReplaceAll(cell, "|", `\|`)) + " |" }))
}

func code(text string) string { return "`" + text + "`" }

func eventTable(p *printer) {
	p.table("Event", "Carries", "Comes when")
	for _, event := range d.Events {
		p.row(code(snake(event.Name)), event.Carries, event.Comes)
	}
}

func commandTable(p *printer) { p.operationTable("Command", false) }

func queryTable(p *printer) { p.operationTable("Query", true) }

// inBrief returns a doc as a table's cell. One of more than two sentences is cut to the first,
// with a link to a section on a page, and the other sentences are the rules for that section.
func inBrief(name, doc, page string) (cell string, rules []string) {
	sentences := strings.Split(doc, ". ")
	if len(sentences) <= 2 {
		return doc, nil
	}
	return fmt.Sprintf("%s; see [its rules](%s#%s)", sentences[0], page, strings.ReplaceAll(words(name), " ", "-")), sentences[1:]
}

func (p *printer) operationTable(heading string, queries bool) {
	operations := where(goOperations(), func(o d.Operation) bool { return (o.Role == d.Query) == queries })
	p.table(heading, "Does")
	for _, o := range operations {
		cell, _ := inBrief(o.Name, o.Doc, "")
		p.row(words(o.Name), cell)
	}
	for _, o := range operations {
		if _, rules := inBrief(o.Name, o.Doc, ""); rules != nil {
			p.line("\n### %s\n\n- %s.", upperFirst(words(o.Name)), strings.Join(rules, ".\n- "))
		}
	}
}

var memberNotes = map[d.Kind]string{d.Number: " (`f64`)", d.Bool: " (flag)", d.Point: " (point)", d.Name: " (name)", d.Pointer: " (address)"}

func describeMember(m member) string {
	switch m.form {
	case lengthMember:
		return fmt.Sprintf("%d length of the %s", m.offset, words(m.Name))
	case textMember:
		return fmt.Sprintf("%d %s (address)", m.offset, words(m.Name))
	}
	return fmt.Sprintf("%d %s%s", m.offset, words(m.Name), memberNotes[m.Type.Kind])
}

func recordTables(p *printer) {
	p.table("Record", "Least size", "Size", "Fields")
	for _, r := range laidOut() {
		p.row(words(r.Name), fmt.Sprint(r.Least), fmt.Sprint(sizeOf(r)), join(sortedMembers(r)[1:], "; ", describeMember))
	}
	p.line("")
	p.table("Numbers", "From 0")
	for _, e := range d.Enums {
		p.row(upperFirst(words(e.Name))+"s", join(e.Values, ", ", func(v d.Value) string { return code(snake(v.Name)) }))
	}
}

// In these, $name is the parameter's name, and $words that of its enum or record.
var (
	importArguments = spellings{
		d.Number: "$name `f64`", d.Bool: "$name (truth)", d.Count: "$name", d.EntityID: "$name's id", d.Handle: "$name", d.Index: "$name `i64`",
		d.Name: "$name *text*", d.Text: "$name *text*", d.Point: "$name *xyz*", d.Data: "$name *data*", d.Choice: "$words",
		d.Address: "address kind, address *text*", d.Struct: "$words record", d.Flags: "flags: $bits",
	}
	importTargets = map[d.Kind]string{
		d.Struct: "$words record", d.MaybeStruct: "$words record", d.Point: "address of a point", d.MaybePoint: "address of a point",
		d.Structs: "array of $words records, capacity", d.Points: "array of points, capacity", d.Data: "buffer, capacity",
	}
	importResults = map[d.Kind]string{
		d.Number: "`f64`", d.MaybeLength: "`f64`, or -1 if there is none", d.Bool: "Truth", d.Count: "A count", d.EntityID: "An id, or 0",
		d.Handle: "A handle, or 0", d.MaybeStruct: "Whether there is one", d.MaybePoint: "Whether there is one", d.Points: "How many were written",
		d.Structs: "How many were written. The size in the first record is the distance between records",
		d.Data:    "The length of the value as data. It is written only if it fits",
	}
)

func bitsOf(r *d.Record) string {
	var bits []string
	for i, f := range r.Fields {
		bits = append(bits, fmt.Sprintf("%d to %s", 1<<i, words(f.Name)))
	}
	return strings.Join(bits, ", ")
}

func importTable(p *printer) {
	p.table("Import", "Arguments", "Result")
	for _, w := range p.imports() {
		var arguments []string
		for _, param := range w.Params {
			pairs := []string{"$name", words(param.Name), "$words", words(typeName(param.Type))}
			if param.Type.Kind == d.Flags {
				pairs = append(pairs, "$bits", bitsOf(param.Type.Record))
			}
			arguments = append(arguments, p.spell(importArguments, param.Type, w.Name, pairs...))
		}
		if target, ok := importTargets[w.Result.Kind]; ok {
			arguments = append(arguments, strings.ReplaceAll(target, "$words", words(typeName(w.Result))))
		}
		result := strings.TrimPrefix(importResults[w.Result.Kind]+prefixed(". ", w.InWASM), ". ")
		p.row(code(snake(w.Name)), strings.Join(arguments, ", "), result)
	}
}

func referencePage(p *printer) {
	p.line(`# Handlers and methods

This page spells every handler, query and command in Lua and in Go. [The ABI](abi.md) has their rules, [Behaviours in Lua](lua.md)
says how to write a script, and [WASM plugins](wasm.md#imports) says how a module imports them.

## Lua handlers
`)
	p.table("Handler", "Runs when")
	for _, event := range d.Events {
		p.row(code(snake(event.Name)+"(npc"+join(event.Lua, "", func(a d.Argument) string { return ", " + a.Name })+")"), event.Comes)
	}
	p.luaMethodTables()
	p.line("\n## Go\n\nThese are the methods of `abi.NPC`, besides `Err`.\n\n```text")
	for _, o := range goOperations() {
		p.line("%s", p.goSignature(o))
	}
	p.line("```\n\nA value of an enum is valid if it is below the enum's count, which a later release may raise. `String` gives its name.\n")
	p.table("Enum", "Values, from 0", "Count")
	for _, e := range where(d.Enums, func(e *d.Enum) bool { return !e.OnlyInWASM }) {
		p.row(code("abi."+e.Name), join(e.Values, ", ", func(v d.Value) string { return code(e.Prefix + v.Name) }), code("abi."+e.Name+"Count"))
	}
}

func (p *printer) luaMethodTables() {
	methods := p.luaMethods()
	for role, heading := range []string{d.Query: "queries", d.Command: "commands", d.Wait: "waits"} {
		if heading == "" {
			continue
		}
		p.line("\n## Lua %s\n", heading)
		p.table("Method", "Does")
		for _, method := range where(methods, func(m d.LuaMethod) bool { return m.Role == d.Role(role) }) {
			arguments := join(allArguments(method), ", ", func(a d.LuaValue) string {
				if a.Optional || strings.HasSuffix(a.Type, "|nil") {
					return "[" + a.Name + "]"
				}
				return a.Name
			})
			cell, _ := inBrief(method.Name, method.Doc, "abi.md")
			p.row(code("npc:"+snake(method.Name)+"("+arguments+")"), cell)
		}
	}
	p.line("\n## Lua options\n\nOptions go in a table, as in `npc:move_to(goal, { speed = 3 })`, and each can be left out.\n")
	p.table("Method", "Option", "Type", "Meaning")
	for _, method := range methods {
		for _, option := range method.Options {
			p.row(code(snake(method.Name)), code(option.Name), code(option.Type), option.Doc)
		}
	}
}
