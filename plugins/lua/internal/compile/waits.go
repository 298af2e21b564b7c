package compile

import (
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// Wait is a call such as npc:wait(1), on a parameter which may be the npc.
type Wait struct {
	Member
	// In is the function that makes the call.
	In *vm.Info
	// Under names what calls it or that function, if a sequence cannot wait under that.
	Under string
	// Event is the first argument, if that is a string.
	Event *string
}

func isWait(method string) bool {
	return method == "walk" || method == "wait" || method == "wait_for" || method == "perform"
}

func (c *compiler) noteWait(e *ast.FuncCallExpr) {
	if c.earlier == nil {
		return
	}
	if e.Func == nil {
		c.addWait(e.Receiver, e.Method, e.Line(), c.function.under, e.Args)
		return
	}
	name, place := c.callsBack(e.Func)
	if name == "" || place >= len(e.Args) {
		return
	}
	switch callback := e.Args[place].(type) {
	case *ast.FunctionExpr:
		if c.under == nil {
			c.under = map[*ast.FunctionExpr]string{}
		}
		c.under[callback] = name
	case *ast.AttrGetExpr:
		c.addWait(callback.Object, keyName(callback), e.Line(), name, nil)
	}
}

func (c *compiler) addWait(object ast.Expr, method string, line int, under string, args []ast.Expr) {
	if !isWait(method) {
		return
	}
	member, mayBeNPC := c.memberOf(object, method, line, Method)
	if !mayBeNPC {
		return
	}
	wait := Wait{Member: member, In: c.info, Under: under}
	if len(args) > 0 {
		if text, ok := args[0].(*ast.StringExpr); ok {
			wait.Event = &text.Value
		}
	}
	c.chunk.Waits = append(c.chunk.Waits, wait)
}

// callsBack returns the name of a library function that calls one of its arguments, and which one.
func (c *compiler) callsBack(e ast.Expr) (name string, argument int) {
	field, isField := e.(*ast.AttrGetExpr)
	switch name = keyName(e); {
	case c.isGlobal(e, "pcall"), c.isGlobal(e, "xpcall"):
		return name, 0
	case isField && name == "sort" && c.isGlobal(field.Object, "table"):
		return name, 1
	case isField && name == "gsub" && c.isGlobal(field.Object, "string"):
		return name, 2
	}
	return "", 0
}

// callerOf names what will call a function, if a sequence cannot wait under that.
func (c *compiler) callerOf(e *ast.FunctionExpr, name string) string {
	switch strings.Trim(strings.TrimPrefix(name, "function "), "'") {
	case "__index", "__newindex", "__add", "__sub", "__mul", "__div", "__mod", "__pow", "__unm", "__concat", "__eq", "__lt", "__le", "__tostring":
		return vm.AMetamethod
	}
	return c.under[e]
}
