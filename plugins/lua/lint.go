package lua

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/plugins/lua/internal/compile"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

var _ abi.Linter = (*plugin)(nil)

// Lint finds the methods, fields and parameters that an npc does not have.
func (p *plugin) Lint() (problems []*diag.Error) {
	in, problem := p.load(nil, nil, nil)
	if problem != nil {
		return []*diag.Error{problem}
	}
	in.prepare()
	l := &linter{instance: in, methods: fieldNames(in.object), ownKeys: p.ownKeys()}
	for _, mod := range p.modules {
		if !mod.library {
			problems = append(problems, l.lint(mod)...)
		}
	}
	return problems[:min(len(problems), maxProblems)]
}

// ownKeys returns every name that the script may give to a field of its own tables.
func (p *plugin) ownKeys() map[string]bool {
	keys := map[string]bool{}
	for _, constant := range p.survey().code.Others {
		keys[constant.String()] = true
	}
	return keys
}

// isAboutNPC judges whether a member is looked up in the npc. Outside a handler the name is
// only a sign, and an entity or the script's own object may bear it.
func (p *plugin) isAboutNPC(member compile.Member, ownKeys map[string]bool) (isSure, isLikely bool) {
	return member.First && p.handlers[member.Of], member.Named && member.Form == compile.Method && !ownKeys[member.Text]
}

type linter struct {
	*instance
	methods []string
	ownKeys map[string]bool
}

func (l *linter) lint(mod *module) (problems []*diag.Error) {
	for _, member := range mod.chunk.Members {
		if len(problems) == maxProblems {
			break
		}
		if isSure, isLikely := l.isAboutNPC(member, l.ownKeys); !isSure && !isLikely {
			continue
		}
		if message := l.mistake(member, mod); message != "" {
			problems = append(problems, diag.Errorf(mod.chunk.File, member.Line, "%s", message))
		}
	}
	slices.SortStableFunc(problems, func(a, b *diag.Error) int { return cmp.Compare(a.Line, b.Line) })
	return slices.CompactFunc(problems, func(a, b *diag.Error) bool { return a.Line == b.Line && a.Message == b.Message })
}

func (l *linter) mistake(member compile.Member, mod *module) string {
	name, isMethod := member.Text, slices.Contains(l.methods, member.Text)
	switch member.Form {
	case compile.Param:
		// A required file may serve other behaviours too, and ask only if theirs has it.
		if mod == l.entry {
			return l.undeclaredParam(vm.String(name))
		}
	case compile.DotCall:
		if isMethod {
			return needsColon(name)
		}
	default:
		if !isMethod && !slices.Contains(objectFields(), name) {
			return l.noSuchField(vm.String(name))
		}
	}
	return ""
}
