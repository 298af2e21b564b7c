package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	d "github.com/npchost/npchost/abi/internal/description"
)

const importVM = `"github.com/npchost/npchost/plugins/lua/internal/vm"`

// In these, $value is the Lua value, $arg its place, and $label what a message calls it.
var (
	luaReads = spellings{
		d.Number: "asNumber(m, $label, $value)", d.Bool: "asBool(m, $label, $value)", d.Count: "asCount(m, $label, $value)",
		d.Name: "asText(m, $label, $value)", d.Text: "asText(m, $label, $value)", d.Point: "in.point($label, $value)",
		d.EntityID: "asEntityID(m, $value)", d.Data: "payload(m, $value)", d.Address: "address(m, $arg)",
		d.Choice: "asChoice[abi.$Type](m, $label, $value, abi.$TypeCount)",
	}
	luaResults = spellings{
		d.Nothing: "$call\nreturn nil", d.Number: "return vm.Box($call)", d.Bool: "return vm.Bool($call)",
		d.Count: "return vm.Box(float64($call))", d.EntityID: "return vm.Box(float64($call))",
		d.Point: "return newPoint(m, $call).Value()", d.Data: "return fromData(m, $call)", d.Structs: "return new$Plural(m, $call)",
		d.MaybeLength: "length, found := $call\nif !found {\nreturn glua.LNil\n}\nreturn vm.Box(length)",
		d.MaybePoint:  "result, found := $call\nif !found {\nreturn glua.LNil\n}\nreturn newPoint(m, result).Value()",
		d.Points:      "list := m.NewTable(0)\nfor i, result := range $call {\nm.SetAt(list, i+1, newPoint(m, result).Value())\n}\nreturn list.Value()",
	}
)

// luaOption is a key in a method's table of options, and the Go variable that takes its value.
type luaOption struct {
	d.Field
	variable string
}

func isOption(param d.Param) bool { return param.Option || param.Type.Record != nil }

func luaOptions(o d.Operation) (options []luaOption) {
	for _, param := range where(o.Params, isOption) {
		if param.Type.Record == nil {
			options = append(options, luaOption{d.Field{Name: param.Name, Type: param.Type}, param.Name})
			continue
		}
		for _, f := range param.Type.Record.Fields {
			isShared := slices.ContainsFunc(param.Type.Record.Fields, func(other d.Field) bool { return other.OrEntity == f.Name })
			if !isShared && !isCondition(param.Type.Record, f) && (param.Only == nil || slices.Contains(param.Only, f.Name)) {
				options = append(options, luaOption{f, param.Name + "." + f.Name})
			}
		}
	}
	return options
}

func plainInLua() []d.Operation {
	return where(d.Operations, func(o d.Operation) bool { return o.Lua == d.Generated })
}

func luaBinding(p *printer) {
	var body printer
	body.line("func methods() map[string]method {\nreturn map[string]method{")
	for _, method := range body.luaMethods() {
		body.line("%q: (*instance).call%s,", snake(method.Name), method.Name)
	}
	body.line("}\n}")
	for _, o := range plainInLua() {
		body.luaCall(o)
	}
	p.line("package lua\n\nimport (\nglua \"github.com/yuin/gopher-lua\"\n\n%s", importABI)
	if strings.Contains(body.String(), "geom.") {
		p.line(importGeom)
	}
	p.line("%s\n)\n\n%s", importVM, body.String())
	if strings.Contains(body.String(), "asChoice") {
		p.line("%s", asChoice)
	}
	p.err = body.err
}

const asChoice = `
func asChoice[T interface { ~uint8; String() string }](m *vm.VM, name string, v vm.Value, count T) T {
	text, known := asText(m, name, v), []string{}
	for value := T(0); value < count; value++ {
		if value.String() == text {
			return value
		}
		known = append(known, value.String())
	}
	m.Fail("%s: %s must be one of %q, not %.60q", m.Running(), name, known, text)
	return 0
}`

func (p *printer) luaRead(t d.Type, label, value string, arg int) string {
	return p.spell(luaReads, t, label, "$label", fmt.Sprintf("%q", label), "$value", value, "$arg", fmt.Sprint(arg))
}

func (p *printer) luaCall(o d.Operation) {
	p.line("\nfunc (in *instance) call%s(m *vm.VM) vm.Value {", o.Name)
	arg := 2
	for _, param := range o.Params {
		if isOption(param) || param.Optional {
			p.line("var %s %s", param.Name, p.goType(param.Type, "abi.", o.Name))
		}
		if isOption(param) {
			continue
		}
		label, value := "the "+words(param.Name), fmt.Sprintf("m.Arg(%d)", arg)
		if param.Name == "seconds" || param.Name == "degrees" {
			label = param.Name
		}
		if read := p.luaRead(param.Type, label, value, arg); param.Optional {
			p.line("if !vm.IsNil(%s) {\n%s = %s\n}", value, param.Name, read)
		} else {
			p.line("%s := %s", param.Name, read)
		}
		arg++
	}
	if options := luaOptions(o); options != nil {
		p.luaReadOptions(options, arg)
	}
	call := fmt.Sprintf("in.npc.%s(%s)", o.Name, join(o.Params, ", ", func(param d.Param) string { return param.Name }))
	plural := strings.Replace(typeName(o.Result)+"s", "ys", "ies", 1)
	p.line("%s\n}", p.spell(luaResults, o.Result, o.Name, "$call", call, "$Plural", plural))
}

// luaReadOptions lets readOptions fill the variables of the kinds that it knows, and converts the others after it.
func (p *printer) luaReadOptions(options []luaOption, arg int) {
	indirect := func(o luaOption) bool {
		return o.When != "" || !slices.Contains([]d.Kind{d.Number, d.Bool, d.Count, d.Name, d.Text}, o.Type.Kind)
	}
	for _, o := range where(options, indirect) {
		p.line("var %sOption vm.Value", camel(o.Name))
	}
	names := join(options, ", ", func(o luaOption) string { return fmt.Sprintf("%q", snake(o.Name)) })
	p.line("readOptions(m, %d, []string{%s},\n%s)", arg, names, join(options, ", ", func(o luaOption) string {
		if indirect(o) {
			return "&" + camel(o.Name) + "Option"
		}
		return "&" + o.variable
	}))
	for _, o := range where(options, indirect) {
		value := camel(o.Name) + "Option"
		if record := strings.TrimSuffix(o.variable, o.Name); o.OrEntity != "" {
			p.line("if %s != nil {", value)
			p.line("%[1]s%[2]s, %[1]s%[3]s, %[1]s%[4]s = in.entityOrPoint(%[5]q, %[6]s)\n}", record, o.OrEntity, o.Name, o.When, snake(o.Name), value)
			continue
		}
		p.line("if %s != nil {\n%s = %s", value, o.variable, p.luaRead(o.Type, snake(o.Name), value, arg))
		if o.When != "" {
			p.line("%s%s = true", strings.TrimSuffix(o.variable, o.Name), o.When)
		}
		p.line("}")
	}
}

func luaEvents(p *printer) {
	p.line("package lua\n\nimport (\n%s\n%s\n)\n", importABI, importVM)
	p.line("// pushEvent pushes a handler's arguments after npc, no more than are wanted, and returns their count.")
	p.line("func pushEvent(m *vm.VM, e *abi.Event, wanted int) int {\nswitch e.Kind {")
	for _, event := range d.Events {
		p.line("case abi.%s:", event.Name)
		for i, argument := range event.Lua {
			p.line("if wanted > %d {\nm.L.Push(%s)\n}", i, argument.From)
		}
		p.line("return min(wanted, %d)", len(event.Lua))
	}
	p.line("}\nreturn 0\n}")
	p.line("\n// argumentNames returns the names of what pushEvent pushes.")
	p.line("func argumentNames(kind abi.EventKind) []string {\nswitch kind {")
	for _, event := range d.Events {
		p.line("case abi.%s:\nreturn []string{%s}", event.Name, join(event.Lua, ", ", func(a d.Argument) string { return fmt.Sprintf("%q", a.Name) }))
	}
	p.line("}\nreturn nil\n}")
}

var luaTypes = spellings{
	d.Nothing: "", d.Number: "number", d.Bool: "boolean", d.Count: "integer", d.EntityID: "npchost.Entity|integer", d.Name: "string", d.Text: "string",
	d.Point: "npchost.Point", d.Data: "any", d.Choice: "string", d.Structs: "npchost.$Type[]", d.Points: "npchost.Point[]",
	d.MaybeLength: "number?", d.MaybePoint: "npchost.Point?", d.Address: `"squad"|{ squad: string }|{ name: string }|{ tag: string }`,
}

// luaMethods returns every method as a script sees it, queries first.
func (p *printer) luaMethods() []d.LuaMethod {
	var methods []d.LuaMethod
	for _, o := range plainInLua() {
		method := d.LuaMethod{Name: o.Name, Role: o.Role, Doc: o.Doc, OptionsName: o.LuaOptions, Returns: p.spell(luaTypes, o.Result, o.Name)}
		if o.Result.Kind == d.EntityID {
			method.Returns = "integer"
		}
		for _, param := range where(o.Params, func(param d.Param) bool { return !isOption(param) }) {
			luaType := p.spell(luaTypes, param.Type, o.Name)
			if param.Type.Kind == d.EntityID && o.Role == d.Query {
				luaType += "|npchost.NPC" // it may ask about itself
			}
			method.Args = append(method.Args, d.LuaValue{Name: snake(param.Name), Type: luaType, Optional: param.Optional})
		}
		for _, option := range luaOptions(o) {
			luaType := p.spell(luaTypes, option.Type, o.Name)
			if option.OrEntity != "" {
				luaType += "|" + luaTypes[d.EntityID]
			}
			method.Options = append(method.Options, d.LuaValue{Name: snake(option.Name), Type: luaType, Doc: option.Doc})
		}
		methods = append(methods, method)
	}
	for _, method := range d.LuaMethods {
		method.Options = slices.Clone(method.Options)
		for i := range method.Options {
			method.Options[i].Name = snake(method.Options[i].Name)
		}
		methods = append(methods, method)
	}
	slices.SortStableFunc(methods, func(a, b d.LuaMethod) int { return cmp.Compare(a.Role, b.Role) })
	return methods
}
