package lua

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/plugins/lua/internal/compile"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

var _ abi.Warner = (*plugin)(nil)

// Warnings finds globals that required files lack, and arguments that nothing reads.
func (p *plugin) Warnings() []*diag.Error {
	warnings, ownKeys := slices.Clone(p.warnings), p.ownKeys()
	for _, mod := range p.modules {
		for _, member := range mod.chunk.Members {
			isSure, isLikely := p.isAboutNPC(member, ownKeys)
			if mod.library || !isSure && !isLikely && member.Form != compile.Helper {
				continue
			}
			if message := extraArguments(member); message != "" {
				warnings = append(warnings, diag.Errorf(mod.chunk.File, member.Line, "%s", message))
			}
		}
	}
	return warnings[:min(len(warnings), maxProblems)]
}

// signatures holds the arguments of each method and helper by its name, as in "NPC:say" and "npchost.offset".
var signatures = sync.OnceValue(func() map[string][]string {
	all := map[string][]string{}
	for _, match := range regexp.MustCompile(`(?m)^function (NPC:\w+|npchost\.\w+)\((.*)\) end`).FindAllStringSubmatch(annotations, -1) {
		all[match[1]] = strings.Fields(strings.ReplaceAll(match[2], ",", ""))
	}
	return all
})

func extraArguments(member compile.Member) string {
	prefix := map[compile.Form]string{compile.Method: "NPC:", compile.Helper: "npchost."}[member.Form]
	takes, isKnown := signatures()[prefix+member.Text]
	if !isKnown || member.Arguments <= len(takes) || slices.Contains(takes, "...") {
		return ""
	}
	return fmt.Sprintf("%s%s(%s) ignores any further argument, and this call gives %d",
		strings.ToLower(prefix), member.Text, strings.Join(takes, ", "), member.Arguments)
}

func (d *describer) warn(place vm.Place, format string, args ...any) {
	warning := diag.Errorf(place.File, place.Line, format, args...)
	repeats := func(other *diag.Error) bool { return other.Error() == warning.Error() }
	if len(d.warnings) < maxProblems && !slices.ContainsFunc(d.warnings, repeats) {
		d.warnings = append(d.warnings, warning)
	}
}

// warnOfLeftOutName is for the handler of one signal or message that expects its data at once.
func (d *describer) warnOfLeftOutName(handler vm.Value) {
	fn, isFunction := handler.(*vm.Function)
	if !isFunction || vm.InfoOf(fn) == nil {
		return
	}
	if info := vm.InfoOf(fn); len(info.Parameters) > 1 && info.Parameters[1] == "data" {
		d.warn(vm.Place{File: info.File, Line: info.Line}, "data gets the name here; a handler by name is function(npc, name, data, from) too")
	}
}
