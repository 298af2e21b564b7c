package compile

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

func (c *compiler) block(body []ast.Stmt) { c.scoped(func() { c.statements(body) }) }

func (c *compiler) statements(body []ast.Stmt) {
	for _, s := range body {
		c.line = s.Line()
		if local, ok := s.(*ast.LocalAssignStmt); ok {
			c.local(local)
		} else {
			c.scoped(func() { c.statement(s) })
		}
	}
}

func (c *compiler) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.AssignStmt:
		c.assign(s)
	case *ast.FuncCallStmt:
		c.pushOpen(s.Expr, 0)
	case *ast.FuncDefStmt:
		c.define(s)
	case *ast.DoBlockStmt:
		c.statements(s.Stmts)
	case *ast.IfStmt:
		c.conditional(s)
	case *ast.WhileStmt:
		c.loop(func() {
			start := c.label()
			done := c.branch(s.Condition, false)
			c.block(s.Stmts)
			c.aim(start, c.jump())
			c.land(done...)
		})
	case *ast.RepeatStmt:
		c.loop(func() {
			start := c.label()
			c.statements(s.Stmts)
			c.aim(start, c.branch(s.Condition, false)...)
		})
	case *ast.NumberForStmt:
		c.loop(func() { c.numericFor(s) })
	case *ast.GenericForStmt:
		c.loop(func() { c.genericFor(s) })
	case *ast.BreakStmt:
		if c.breaks == nil {
			c.refuse("there is no loop to break out of")
		}
		*c.breaks = append(*c.breaks, c.jump())
	case *ast.ReturnStmt:
		c.leaveFunction(s.Exprs)
	default:
		c.refuse("Lua 5.1 has no goto or labels")
	}
}

func (c *compiler) local(s *ast.LocalAssignStmt) {
	// The parser gives a last line only to the form "local function f".
	if s.LastLine() != 0 {
		name, register := &ast.IdentExpr{Value: s.Names[0]}, c.pushExactly(nil, 1)
		name.SetLine(s.Line())
		if c.declare(name.Value, register).boxed {
			c.scoped(func() { c.assignOne(name, func() int { return c.pushNamed(s.Exprs[0], name.Value) }) })
		} else {
			c.closure(s.Exprs[0].(*ast.FunctionExpr), name.Value, false, register)
		}
		return
	}
	first, isSmall := c.free, make([]bool, len(s.Exprs))
	if len(s.Names) == 1 && len(s.Exprs) == 1 {
		c.pushNamed(s.Exprs[0], s.Names[0])
	} else {
		c.pushExactly(s.Exprs, len(s.Names))
	}
	for i, e := range s.Exprs {
		isSmall[i] = c.isSmall(e)
	}
	for i, name := range s.Names {
		c.declare(name, first+i).startsSmall = i < len(s.Exprs) && isSmall[i]
	}
}

func (c *compiler) define(s *ast.FuncDefStmt) {
	target, method := s.Name.Func, s.Name.Func == nil
	if method {
		key := &ast.StringExpr{Value: s.Name.Method}
		target = &ast.AttrGetExpr{Object: s.Name.Receiver, Key: key}
		key.SetLine(s.Line())
		target.SetLine(s.Line())
	}
	c.assignOne(target, func() int {
		register := c.reserve()
		c.closure(s.Func, keyName(target), method, register)
		return register
	})
}

func (c *compiler) assign(s *ast.AssignStmt) {
	if len(s.Lhs) == 1 && len(s.Rhs) == 1 {
		c.assignOne(s.Lhs[0], func() int { return c.pushNamed(s.Rhs[0], keyName(s.Lhs[0])) })
		return
	}
	// Every table, key and value is worked out before anything is stored.
	objects := make([]int, len(s.Lhs))
	for i, target := range s.Lhs {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			objects[i] = c.push(field.Object)
			c.push(field.Key)
		}
	}
	values := c.pushExactly(s.Rhs, len(s.Lhs))
	pushCopy := func(from int) int {
		to := c.reserve()
		c.move(to, from)
		return to
	}
	for i := len(s.Lhs) - 1; i >= 0; i-- {
		field, ok := s.Lhs[i].(*ast.AttrGetExpr)
		if !ok {
			c.scoped(func() { c.assignOne(s.Lhs[i], func() int { return pushCopy(values + i) }) })
			continue
		}
		base := c.helper(vm.Store)
		pushCopy(objects[i])
		pushCopy(objects[i] + 1)
		pushCopy(values + i)
		c.finishStore(base, field)
	}
}

func (c *compiler) finishStore(base int, field *ast.AttrGetExpr) {
	site := c.operands(field.Object)
	site.Changed, c.line = spell(field), field.Line()
	c.finishCall(base, 0, site)
}

func (c *compiler) assignOne(target ast.Expr, pushValue func() int) {
	if field, ok := target.(*ast.AttrGetExpr); ok {
		base := c.helper(vm.Store)
		c.push(field.Object)
		c.push(field.Key)
		pushValue()
		c.finishStore(base, field)
		return
	}
	name := target.(*ast.IdentExpr).Value
	v, base := c.scope[name], c.free
	if v == nil {
		c.chunk.Writes = append(c.chunk.Writes, vm.Literal{Text: name, Line: target.Line()})
		c.helper(vm.Store)
		c.pushVariable(c.scope[globalsName])
		c.loadConstant(c.reserve(), vm.String(name))
	} else {
		if v.assigned = true; v.owner == c.function && !v.boxed {
			c.store(v.register, pushValue())
			return
		}
		c.helper(vm.SetCell)
		c.holds(c.pushVariable(v), Slot{Kind: CellSlot})
	}
	pushValue()
	c.line = target.Line()
	c.finishCall(base, 0, vm.Site{Changed: c.describe(target)})
}

func (c *compiler) conditional(s *ast.IfStmt) {
	var done []int
	for {
		otherwise := c.branch(s.Condition, false)
		c.block(s.Then)
		if len(s.Else) > 0 {
			done = append(done, c.jump())
		}
		c.land(otherwise...)
		if len(s.Else) != 1 {
			break
		}
		next, ok := s.Else[0].(*ast.IfStmt)
		if !ok {
			break
		}
		s = next
	}
	c.block(s.Else)
	c.land(done...)
}

func (c *compiler) loop(body func()) {
	outer := c.breaks
	c.breaks = new([]int)
	body()
	c.land(*c.breaks...)
	c.breaks = outer
}

func (c *compiler) numericFor(s *ast.NumberForStmt) {
	base := c.free
	for _, e := range []ast.Expr{s.Init, s.Limit, s.Step} {
		switch e.(type) {
		case nil:
			c.loadConstant(c.reserve(), vm.Number(1))
		case *ast.NumberExpr, *ast.UnaryLenOpExpr:
			c.push(e)
		default:
			c.apply(vm.LoopBound, e, c.operands(e), e)
		}
	}
	prepare := c.here()
	c.emitWide(lua.OP_FORPREP, base, 0)
	c.declare(s.Name, c.reserve()).startsSmall = true
	c.statements(s.Stmts)
	c.land(prepare)
	c.line = s.Line()
	c.emitWide(lua.OP_FORLOOP, base, 0)
	c.aim(prepare+1, c.here()-1)
}

func (c *compiler) genericFor(s *ast.GenericForStmt) {
	base := c.pushExactly(s.Exprs, 3)
	start := c.jump()
	first := c.reserveMany(max(len(s.Names), 3)) // the call needs three
	for i, name := range s.Names {
		c.declare(name, first+i)
	}
	c.free = first + len(s.Names)
	c.statements(s.Stmts)
	c.land(start)
	c.line = s.Line()
	site := c.operands(s.Exprs[0])
	site.Loop = true
	c.emitAt(site, lua.OP_TFORLOOP, base, len(s.Names)<<9)
	c.aim(start+1, c.jump())
}

func (c *compiler) leaveFunction(exprs []ast.Expr) {
	base := c.free
	if len(exprs) == 0 {
		c.emit(lua.OP_RETURN, 0, 1, 0)
		return
	}
	c.noteReturned(exprs[0])
	call, isCall := exprs[0].(*ast.FuncCallExpr)
	switch open := isOpen(exprs[len(exprs)-1]); {
	case !open && len(exprs) == 1:
		c.emit(lua.OP_RETURN, c.register(exprs[0]), 2, 0)
		return
	case !open:
		c.pushAll(exprs)
		c.emit(lua.OP_RETURN, base, len(exprs)+1, 0)
		return
	case isCall && len(exprs) == 1 && c.topLevel:
		// A file's own frame stays, so that a library can blame the line that called it.
		c.call(lua.OP_CALL, call, many)
	case isCall && len(exprs) == 1:
		c.call(lua.OP_TAILCALL, call, many)
	default:
		c.helper(vm.Spread)
		c.pushAll(exprs)
		c.finishOpenCall(lua.OP_CALL, base, true, many, vm.Site{})
	}
	c.emit(lua.OP_RETURN, base, 0, 0)
}

// noteReturned finds the strings in `return "a"` and `return x and "a" or "b"`.
func (c *compiler) noteReturned(e ast.Expr) {
	c.enter(e)
	defer c.leave()
	switch e := e.(type) {
	case *ast.StringExpr:
		c.info.Returns = append(c.info.Returns, vm.Literal{Text: e.Value, Line: e.Line()})
	case *ast.LogicalOpExpr:
		if e.Operator == "or" {
			c.noteReturned(e.Lhs)
		}
		c.noteReturned(e.Rhs)
	}
}
