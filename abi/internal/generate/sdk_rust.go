package main

import (
	"fmt"
	"slices"
	"strings"

	d "github.com/npchost/npchost/abi/internal/description"
)

func rustTypeName(t d.Type) string {
	switch {
	case t.Enum != nil:
		return t.Enum.Name
	case t.Record != nil:
		return sdkName(t.Record)
	case t.Kind == d.Data:
		return "u8"
	}
	return "Vec3"
}

// rustName steers round the keywords that the ABI's names meet.
func rustName(name string) string {
	if slices.Contains([]string{"self", "move", "type", "match", "loop", "use", "ref", "where", "in"}, snake(name)) {
		return snake(name) + "_"
	}
	return snake(name)
}

var (
	rustFields = spellings{
		d.Number: "f64", d.Bool: "bool", d.Count: "u32", d.EntityID: "EntityId", d.Point: "Vec3", d.Choice: "$Rust", d.Struct: "$Rust", d.Pointer: "usize",
	}
	rustArguments = map[class]string{
		float: "$name: f64", word: "$name: u32", long: "$name: i64", truth: "$name: bool", length: "$name: usize", choice: "$name: $Type",
		text: "$name: *const u8, $name_length: usize", bytes: "$name: *const u8, $name_length: usize",
		source: "$name: &$Type", target: "$name: &mut $Type", targets: "$name: *mut $Type",
	}
	rustResults = map[class]string{float: "f64", word: "u32", truth: "bool", length: "usize"}
)

func rustImports(p *printer) {
	p.line(`//! The host's imports. Text and data go as an address and a length.
#![allow(dead_code)]

use crate::records::*;
use crate::Vec3;

// The host checks every address, so those that it only reads are safe to pass.
#[link(wasm_import_module = "npchost")]
unsafe extern "C" {`)
	for _, w := range p.imports() {
		safety, name := "safe ", rustName(w.Name)
		if slices.ContainsFunc(w.slots, func(s slot) bool { return s.class == targets }) {
			safety = ""
		}
		if name != snake(w.Name) {
			p.line("    #[link_name = %q]", snake(w.Name))
		}
		p.line("    pub %sfn %s(%s)%s;", safety, name, w.arguments(rustArguments, rustName, rustTypeName), prefixed(" -> ", rustResults[w.result]))
	}
	p.line("}")
}

func rustRecords(p *printer) {
	p.line(`//! The host's enums and records.
#![allow(dead_code)]

use crate::{EntityId, Handler, State, Value, Vec3};
use std::mem::zeroed;
`)
	for _, e := range d.Enums {
		p.rustEnum(e)
	}
	p.line("pub(crate) const EVENT_NAMES: [&str; EventKind::COUNT] = [%s];\n", quotedValues(d.EventKind))
	p.line("impl<P, M> State<P, M> {")
	for _, event := range d.Events {
		p.line("    pub fn %s(self, handler: Handler<P, M>) -> Self {\n        self.on(EventKind::%s, handler)\n    }", rustName(event.Name), event.Name)
	}
	p.line("}\n")
	for _, r := range laidOut() {
		p.rustStruct(r)
		p.rustMethods(r)
	}
}

func (p *printer) rustEnum(e *d.Enum) {
	p.comment("///", e.Name+" "+e.Doc)
	p.line("#[repr(u32)]\n#[derive(Clone, Copy, Debug, PartialEq, Eq)]\n#[non_exhaustive]\npub enum %s {", e.Name)
	for _, v := range e.Values {
		p.line("    %s,", v.Name)
	}
	if e.Open {
		p.line("    /// One that is newer than this SDK.\n    Unknown = 0x7fff_ffff,")
	}
	p.line("}\n\nimpl %s {\n    pub(crate) const COUNT: usize = %d;\n}\n", e.Name, len(e.Values))
}

func (p *printer) rustStruct(r *d.Record) {
	p.comment("///", sdkName(r)+" "+r.Doc)
	p.line("#[repr(C)]\n#[derive(Clone)]\npub struct %s {", sdkName(r))
	for _, m := range layOut(r) {
		p.rustMember(r, m)
	}
	for _, f := range attached(r) {
		p.rustMember(r, member{Field: f, form: valueMember})
	}
	for _, f := range where(r.Fields, func(f d.Field) bool { return f.Type.Kind == d.Data && !f.OnlyInGo }) {
		p.line("    pub(crate) %s: [u8; 16384],", rustName(f.Name))
	}
	p.line("}\n")
}

func (p *printer) rustMember(r *d.Record, m member) {
	visibility, name, rustType := "pub(crate)", rustName(m.Name), "usize"
	switch m.form {
	case sizeMember:
		name = "size"
	case gapMember:
		name, rustType = fmt.Sprint("gap_", m.offset), fmt.Sprintf("[u8; %d]", m.size)
	case lengthMember:
		name = snake(m.Name) + "_length"
	case nameMember:
		rustType = fmt.Sprintf("[u8; %d]", m.size)
	case textMember:
		rustType = "*const u8"
	case valueMember:
		rustType = p.spell(rustFields, m.Type, m.Name, "$Rust", rustTypeName(m.Type))
		if r.FromGuest || !m.Internal && m.When == "" && !isCondition(r, m.Field) {
			visibility = "pub"
			p.comment("    ///", m.Doc)
		}
	}
	p.line("    %s %s: %s,", visibility, name, rustType)
}

func (p *printer) rustMethods(r *d.Record) {
	p.line("impl %s {\n    pub(crate) fn blank() -> Self {", sdkName(r))
	p.line("        // SAFETY: every field is a number, a bool, an address or an enum with a zero variant.")
	inner := join(attached(r), "", func(f d.Field) string { return rustName(f.Name) + ": " + rustTypeName(f.Type) + "::blank(), " })
	p.line("        Self { size: %d, %s..unsafe { zeroed() } }\n    }", sizeOf(r), inner)
	for _, f := range where(r.Fields, func(f d.Field) bool { return !r.FromGuest && !f.OnlyInGo }) {
		var result, body string
		switch {
		case f.Type.Kind == d.Name:
			result, body = "&str", "std::str::from_utf8(&self.$name[..self.$name_length]).unwrap_or_default()"
		case f.Type.Kind == d.Data:
			result, body = "Value", "Value::decode(&self.$name[..self.$name_length])"
		case f.When != "":
			result = "Option<" + p.spell(rustFields, f.Type, f.Name, "$Rust", rustTypeName(f.Type)) + ">"
			body = "self." + rustName(f.When) + ".then_some(self.$name)"
		default:
			continue
		}
		p.line("")
		p.comment("    ///", f.Doc)
		p.line("    pub fn %s(&self) -> %s {\n        %s\n    }", rustName(f.Name), result, strings.ReplaceAll(body, "$name", rustName(f.Name)))
	}
	p.line("}\n")
}
