package compile

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// Member is a name that is looked up in a parameter which may be the npc: a function's
// first, or any that is called npc.
type Member struct {
	vm.Literal
	Form Form
	// Of is the function that has the parameter.
	Of           *vm.Info
	First, Named bool
	// Arguments counts those that a [Method] or a [Helper] is given.
	Arguments int
}

// Form is how a [Member] is used.
type Form uint8

// The forms.
const (
	Field   Form = iota // npc.name
	Method              // npc:name()
	DotCall             // npc.name(), with no npc among its arguments
	Param               // npc.params.name
	Helper              // npchost.name(), which has no npc
)

func (c *compiler) noteMember(object ast.Expr, name string, line int, form Form) {
	if c.earlier == nil || c.protected > 0 {
		return
	}
	if member, mayBeNPC := c.memberOf(object, name, line, form); mayBeNPC {
		c.chunk.Members = append(c.chunk.Members, member)
	}
}

func (c *compiler) memberOf(object ast.Expr, name string, line int, form Form) (member Member, mayBeNPC bool) {
	ident, ok := object.(*ast.IdentExpr)
	if !ok {
		return member, false
	}
	v := c.scope[ident.Value]
	if v == nil || v.register >= int(v.owner.proto.NumParameters) || v.changes || v.owner.topLevel {
		return member, false
	}
	member = Member{Literal: vm.Literal{Text: name, Line: line}, Form: form, Of: v.owner.info, First: v.register == 0, Named: v.name == "npc"}
	return member, member.First || member.Named
}

func (c *compiler) noteField(e *ast.AttrGetExpr) {
	key, ok := e.Key.(*ast.StringExpr)
	if !ok {
		return
	}
	if inner, ok := e.Object.(*ast.AttrGetExpr); ok && keyName(inner) == "params" {
		c.noteMember(inner.Object, key.Value, key.Line(), Param)
	}
	c.noteMember(e.Object, key.Value, key.Line(), Field)
}

func (c *compiler) noteCall(e *ast.FuncCallExpr) {
	if e.Func == nil {
		before := len(c.chunk.Members)
		c.noteMember(e.Receiver, e.Method, e.Line(), Method)
		if len(c.chunk.Members) > before {
			c.chunk.Members[before].Arguments = len(e.Args)
		}
		return
	}
	field, ok := e.Func.(*ast.AttrGetExpr)
	if ok && c.isGlobal(field.Object, "npchost") {
		c.chunk.Members = append(c.chunk.Members, Member{Literal: vm.Literal{Text: keyName(field), Line: e.Line()}, Form: Helper, Arguments: len(e.Args)})
	}
	if ok && (len(e.Args) == 0 || isWrittenOut(c, e.Args[0])) {
		c.noteMember(field.Object, keyName(field), e.Line(), DotCall)
	}
}

func (c *compiler) isGlobal(e ast.Expr, name string) bool {
	ident, ok := e.(*ast.IdentExpr)
	return ok && ident.Value == name && c.scope[name] == nil
}

func isWrittenOut(c *compiler, e ast.Expr) bool {
	switch e.(type) {
	case *ast.TableExpr, *ast.StringConcatOpExpr, *ast.ArithmeticOpExpr:
		return true
	}
	_, isLiteral := c.literal(e)
	return isLiteral
}

// catchesErrors reports whether a call may be a script's way to ask what its host has.
func catchesErrors(e *ast.FuncCallExpr) bool {
	name, ok := e.Func.(*ast.IdentExpr)
	return ok && (name.Value == "pcall" || name.Value == "xpcall")
}
