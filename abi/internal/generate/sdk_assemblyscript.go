package main

import (
	"cmp"
	"slices"
	"strconv"

	d "github.com/npchost/npchost/abi/internal/description"
)

func scriptTypeName(t d.Type) string {
	switch {
	case t.Enum != nil:
		return cmp.Or(t.Enum.ScriptName, t.Enum.Name)
	case t.Record != nil:
		return sdkName(t.Record)
	}
	return ""
}

// scriptName steers round the keywords that the ABI's names meet.
func scriptName(name string) string {
	if slices.Contains([]string{"declare", "delete", "get", "set", "type", "in"}, camel(name)) {
		return camel(name) + "_"
	}
	return camel(name)
}

var (
	scriptArguments = map[class]string{
		float: "$name: f64", word: "$name: u32", long: "$name: i64", truth: "$name: bool", length: "$name: i32", choice: "$name: i32",
		text: "$name: usize, $nameLength: i32", bytes: "$name: usize, $nameLength: i32",
		source: "$name: $Type", target: "$name: usize", targets: "$name: usize",
	}
	scriptResults = map[class]string{none: "void", float: "f64", word: "u32", truth: "bool", length: "i32"}

	scriptTypes = spellings{
		d.Number: "f64", d.Bool: "bool", d.Count: "u32", d.EntityID: "EntityId", d.Point: "Vec3", d.Choice: "$Script", d.Pointer: "usize",
		d.Struct: "$Script", d.Name: "string", d.Data: "Value",
	}
	// In these, $this is the record's address, $at and $length are the field's offsets, and $end is where the last attached part ends.
	scriptReads = spellings{
		d.Number: "load<f64>($this, $at)", d.Bool: "load<bool>($this, $at)", d.Count: "load<u32>($this, $at)", d.EntityID: "load<u32>($this, $at)",
		d.Choice: "load<i32>($this, $at)", d.Point: "Vec3.load($this + $at)", d.Struct: "changetype<$Script>($this + $end)",
		d.Name: "String.UTF8.decodeUnsafe($this + $at, load<u32>($this, $length))",
		d.Data: "load<u32>($this, $length) ? Value.decode($this + $end) : Value.nil()",
	}
	scriptWrites = spellings{
		d.Number: "store<f64>($this, value, $at)", d.Bool: "store<bool>($this, value, $at)", d.Count: "store<u32>($this, value, $at)",
		d.EntityID: "store<u32>($this, value, $at)", d.Choice: "store<i32>($this, value, $at)", d.Pointer: "store<usize>($this, value, $at)",
		d.Point: "value.store($this + $at)",
		d.Name:  "const start = text(value); store<usize>($this, start, $at); store<i32>($this, since(start), $length)",
	}
)

func scriptImports(p *printer) {
	options := where(laidOut(), func(r *d.Record) bool { return r.FromGuest && !r.OnlyInWASM })
	p.line("// The host's imports. Text and data go as an address and a length.\n")
	p.line("import { %s } from \"./records\";\n", join(options, ", ", sdkName))
	for _, w := range p.imports() {
		p.line("@external(\"npchost\", %q)", snake(w.Name))
		p.line("export declare function %s(%s): %s;", scriptName(w.Name), w.arguments(scriptArguments, scriptName, scriptTypeName), scriptResults[w.result])
	}
}

func scriptRecords(p *printer) {
	p.line(`// The host's enums, and views of its records. A view is overwritten by the next query or call.

import { Handler, StepList } from "./behaviour";
import { Vec3 } from "./maths";
import { since, text } from "./scratch";
import { Value } from "./value";

/** Names a player or an NPC. */
export type EntityId = u32;
export const NOBODY: EntityId = 0;
`)
	for _, e := range d.Enums {
		name := scriptTypeName(e.Type())
		p.line("/** %s %s. */\nexport enum %[1]s { %[3]s }", name, e.Doc, join(e.Values, ", ", func(v d.Value) string { return v.Name }))
	}
	p.line("\n/** @internal */\nexport const EVENT_NAMES: string[] = [%s];\n", quotedValues(d.EventKind))
	p.line("/** One state's handlers. The plugin is not called for other events. */\nexport class State {")
	p.line("  /** What it may say on entering when no model gives a line. */\n  lines: string[] = [];")
	p.line("  /** What it does after enter. */\n  steps: StepList | null = null;")
	for _, event := range d.Events {
		p.line("  %s: Handler | null = null;", camel(event.Name))
	}
	p.line("}\n\n/** @internal */\nexport function handlersOf(s: State): Array<Handler | null> {")
	p.line("  return [%s];\n}", join(d.Events, ", ", func(e d.Event) string { return "s." + camel(e.Name) }))
	for _, r := range laidOut() {
		p.scriptRecord(r)
	}
}

func (p *printer) scriptRecord(r *d.Record) {
	p.line("\n/** %s %s. */\n@unmanaged\nexport class %[1]s {", sdkName(r), r.Doc)
	p.line("  /** @internal */\n  static readonly BYTES: i32 = %d;\n", sizeOf(r))
	if r.FromGuest {
		p.line("  /** Returns the one record of this kind, with every field at its default. */\n  static blank(): %s {", sdkName(r))
		p.line("    const room = memory.data(%d, 8);\n    memory.fill(room, 0, %[1]d);\n    store<u32>(room, %[1]d);", sizeOf(r))
		p.line("    return changetype<%s>(room);\n  }\n", sdkName(r))
	}
	end := sizeOf(r)
	for _, f := range where(r.Fields, func(f d.Field) bool { return f.Type.Kind != d.Points && !f.OnlyInGo }) {
		spell := func(table spellings) string {
			return p.spell(table, f.Type, f.Name, "$this", "changetype<usize>(this)", "$Script", scriptTypeName(f.Type),
				"$at", strconv.Itoa(f.At), "$length", strconv.Itoa(f.LengthAt), "$end", strconv.Itoa(end))
		}
		if f.Doc != "" {
			p.line("  /** %s. */", f.Doc)
		}
		switch name := camel(f.Name); {
		case r.FromGuest:
			p.line("  set%s(value: %s): void { %s; }", upperFirst(name), spell(scriptTypes), spell(scriptWrites))
		case f.When != "" && f.Type.Kind == d.Point:
			p.line("  get %s(): Vec3 | null { return this.%s ? %s : null; }", name, camel(f.When), spell(scriptReads))
		default:
			p.line("  get %s(): %s { return %s; }", name, spell(scriptTypes), spell(scriptReads))
		}
		if f.Type.Kind == d.Struct {
			end += sizeOf(f.Type.Record)
		}
	}
	p.line("}")
}
