package main

import (
	"cmp"
	"slices"

	d "github.com/npchost/npchost/abi/internal/description"
)

func annotateHandlers(p *printer) {
	p.line("---Each handler may return the name of a state to change to.\n---@class npchost.Handlers")
	for _, event := range d.Events {
		arguments := join(event.Lua, "", func(a d.Argument) string { return ", " + a.Name + ": " + a.LuaType })
		p.line("---@field %s? fun(npc: npchost.NPC%s): string?", snake(event.Name), arguments)
	}
}

func optionsClass(method d.LuaMethod) string {
	return "npchost." + cmp.Or(method.OptionsName, method.Name) + "Options"
}

// allArguments returns a method's arguments, its table of options included.
func allArguments(method d.LuaMethod) []d.LuaValue {
	if method.Options == nil {
		return method.Args
	}
	options := d.LuaValue{Name: "options", Type: cmp.Or(method.OptionsType, optionsClass(method)), Optional: method.OptionsType == ""}
	return append(slices.Clone(method.Args), options)
}

func annotateMethods(p *printer) {
	for _, method := range p.luaMethods() {
		if method.Options != nil {
			p.line("---@class %s", optionsClass(method))
			for _, option := range method.Options {
				p.line("---@field %s? %s%s", option.Name, option.Type, prefixed(" ", option.Doc))
			}
			p.line("")
		}
		p.comment("---", method.Doc)
		arguments := allArguments(method)
		for _, a := range arguments {
			if a.Optional {
				a.Name += "?"
			}
			p.line("---@param %s %s%s", a.Name, a.Type, prefixed(" ", a.Doc))
		}
		if method.Returns != "" {
			p.line("---@return %s", method.Returns)
		}
		p.line("function NPC:%s(%s) end\n", snake(method.Name), join(arguments, ", ", func(a d.LuaValue) string { return a.Name }))
	}
}
