package compile

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// literal returns the value of an expression that is written out.
func (c *compiler) literal(e ast.Expr) (vm.Value, bool) {
	switch e := e.(type) {
	case *ast.NilExpr:
		return lua.LNil, true
	case *ast.TrueExpr:
		return lua.LTrue, true
	case *ast.FalseExpr:
		return lua.LFalse, true
	case *ast.StringExpr:
		return vm.String(e.Value), true
	case *ast.NumberExpr:
		n, ok := vm.ParseNumber(e.Value)
		if !ok {
			c.line = e.Line()
			c.refuse("malformed number near '%.40s'", e.Value)
		}
		return vm.Number(n), true
	case *ast.UnaryMinusOpExpr:
		if number, ok := e.Expr.(*ast.NumberExpr); ok {
			value, _ := c.literal(number)
			return -value.(vm.Number), true
		}
	}
	return nil, false
}

// push evaluates an expression into a new register.
func (c *compiler) push(e ast.Expr) int { return c.pushNamed(e, "") }

// pushNamed is push with a name for tracebacks, in case e is a function.
func (c *compiler) pushNamed(e ast.Expr, name string) int {
	c.enter(e)
	defer c.leave()
	target := c.free
	if value, ok := c.literal(e); ok {
		c.loadConstant(c.reserve(), value)
		return target
	}
	switch e := e.(type) {
	case *ast.IdentExpr:
		c.pushName(e)
	case *ast.FuncCallExpr:
		c.call(lua.OP_CALL, e, 1)
	case *ast.Comma3Expr:
		c.varargs(1)
	case *ast.FunctionExpr:
		c.closure(e, name, false, c.reserve())
	case *ast.TableExpr:
		c.table(e)
	case *ast.AttrGetExpr:
		c.noteField(e)
		c.operation(lua.OP_GETTABLE, e.Key, c.register(e.Object), c.operand(e.Key), target, c.operands(e.Object))
	case *ast.ArithmeticOpExpr:
		c.arithmetic(e)
	case *ast.UnaryMinusOpExpr:
		c.operation(lua.OP_UNM, e, c.register(e.Expr), 0, target, c.operands(e.Expr))
	case *ast.UnaryNotOpExpr:
		c.operation(lua.OP_NOT, e, c.register(e.Expr), 0, target, vm.Site{})
	case *ast.UnaryLenOpExpr:
		c.apply(vm.Length, e, c.operands(e.Expr), e.Expr)
	case *ast.StringConcatOpExpr:
		c.concat(e)
	case *ast.LogicalOpExpr:
		c.logical(e)
	case *ast.RelationalOpExpr:
		isTrue := c.branch(e, true)
		c.emit(lua.OP_LOADBOOL, c.reserve(), 0, 1)
		c.land(isTrue...)
		c.emit(lua.OP_LOADBOOL, target, 1, 0)
	}
	return target
}

func (c *compiler) logical(e *ast.LogicalOpExpr) {
	target, first := c.free, e.Lhs
	var otherwise []int
	// In "a and b or c", the value of a is never the result.
	if choice, ok := first.(*ast.LogicalOpExpr); ok && choice.Operator == "and" && e.Operator == "or" {
		otherwise, first = c.branch(choice.Lhs, false), choice.Rhs
	}
	c.push(first)
	c.emit(lua.OP_TEST, target, 0, bit(e.Operator == "or"))
	done := c.jump()
	c.land(otherwise...)
	c.free = target
	c.push(e.Rhs)
	c.land(done)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// operation emits an instruction that leaves its result in target, the new top.
func (c *compiler) operation(op int, at ast.Expr, b, cc, target int, site vm.Site) {
	c.line, c.free = at.Line(), target
	c.emitAt(site, op, c.reserve(), cc<<9|b)
}

// apply pushes what a helper gives for some arguments.
func (c *compiler) apply(h vm.Helper, at ast.Expr, site vm.Site, args ...ast.Expr) {
	base := c.helper(h)
	for _, arg := range args {
		c.push(arg)
	}
	c.line = at.Line()
	c.finishCall(base, 1, site)
}

// register returns a register that holds an expression's value.
func (c *compiler) register(e ast.Expr) int {
	if name, ok := e.(*ast.IdentExpr); ok {
		if v := c.scope[name.Value]; v != nil && v.owner == c.function && !v.boxed {
			return v.register
		}
	}
	return c.push(e)
}

// operand is like register, but may return a constant.
func (c *compiler) operand(e ast.Expr) int {
	if value, ok := c.literal(e); ok {
		return c.constantOperand(value)
	}
	return c.register(e)
}

func (c *compiler) pushName(e *ast.IdentExpr) {
	switch v := c.scope[e.Value]; {
	case v == nil:
		c.chunk.Reads = append(c.chunk.Reads, vm.Literal{Text: e.Value, Line: e.Line()})
		globals := c.pushVariable(c.scope[globalsName])
		c.operation(lua.OP_GETTABLE, e, globals, c.constantOperand(vm.String(e.Value)), globals, vm.Site{})
	case v.boxed:
		base := c.helper(vm.GetCell)
		c.pushVariable(v)
		c.finishCall(base, 1, vm.Site{})
	default:
		c.pushVariable(v)
	}
}

// pushVariable pushes a local, or its cell if it has one.
func (c *compiler) pushVariable(v *variable) int {
	target := c.reserve()
	if v.owner == c.function {
		c.move(target, v.register)
	} else {
		c.emit(lua.OP_GETUPVAL, target, c.upvalue(v), 0)
	}
	return target
}

func (c *compiler) arithmetic(e *ast.ArithmeticOpExpr) {
	site, target := c.operands(e.Lhs, e.Rhs), c.free
	switch e.Operator {
	case "%":
		c.apply(vm.Modulo, e, site, e.Lhs, e.Rhs)
	case "^":
		c.apply(vm.Power, e, site, e.Lhs, e.Rhs)
	default:
		op := lua.OP_ADD + strings.Index("+-*/", e.Operator)
		c.operation(op, e, c.operand(e.Lhs), c.operand(e.Rhs), target, site)
	}
}

func (c *compiler) concat(e *ast.StringConcatOpExpr) {
	parts := []ast.Expr{e.Lhs, e.Rhs}
	for {
		rest, ok := parts[len(parts)-1].(*ast.StringConcatOpExpr)
		if !ok {
			break
		}
		parts = append(parts[:len(parts)-1], rest.Lhs, rest.Rhs)
	}
	names := make([]string, len(parts))
	for i, part := range parts {
		names[i] = strings.ReplaceAll(c.describe(part), "\n", " ")
	}
	c.apply(vm.Concat, e, vm.Site{Operands: [2]string{strings.Join(names, "\n")}}, parts...)
}

// branch emits jumps that are taken when an expression's truth is when.
func (c *compiler) branch(e ast.Expr, when bool) (jumps []int) {
	c.enter(e)
	defer c.leave()
	free := c.free
	switch e := e.(type) {
	case *ast.UnaryNotOpExpr:
		return c.branch(e.Expr, !when)
	case *ast.LogicalOpExpr:
		if when == (e.Operator == "or") {
			return append(c.branch(e.Lhs, when), c.branch(e.Rhs, when)...)
		}
		decided := c.branch(e.Lhs, !when)
		jumps = c.branch(e.Rhs, when)
		c.land(decided...)
		return jumps
	case *ast.RelationalOpExpr:
		c.compare(e, when)
	default:
		c.emit(lua.OP_TEST, c.register(e), 0, bit(when))
	}
	c.free = free
	return []int{c.jump()}
}

// compare emits a test that skips the next instruction unless the answer is when.
func (c *compiler) compare(e *ast.RelationalOpExpr, when bool) {
	op, helper, swap := lua.OP_EQ, vm.Equal, e.Operator[0] == '>'
	switch e.Operator {
	case "~=":
		when = !when
	case "<", ">":
		op, helper = lua.OP_LT, vm.Less
	case "<=", ">=":
		op, helper = lua.OP_LE, vm.LessEqual
	}
	site := c.operands(e.Lhs, e.Rhs)
	if swap {
		site = c.operands(e.Rhs, e.Lhs)
	}
	if c.cheapToCompare(e.Lhs) || c.cheapToCompare(e.Rhs) {
		left, right := c.operand(e.Lhs), c.operand(e.Rhs)
		if c.line = e.Line(); swap {
			left, right = right, left
		}
		c.emitAt(site, op, bit(when), right<<9|left)
		return
	}
	base := c.helper(helper)
	if swap {
		c.loadConstant(c.reserve(), lua.LNil)
		c.push(e.Lhs)
		c.move(base+1, c.push(e.Rhs))
		c.free--
	} else {
		c.push(e.Lhs)
		c.push(e.Rhs)
	}
	c.line = e.Line()
	c.finishCall(base, 1, site)
	c.emit(lua.OP_TEST, base, 0, bit(when))
}

// cheapToCompare reports whether a value cannot be a long string that has not
// been paid for.
func (c *compiler) cheapToCompare(e ast.Expr) bool {
	switch e.(type) {
	case *ast.ArithmeticOpExpr, *ast.UnaryMinusOpExpr:
		return true
	}
	return c.isSmall(e)
}

// isSmall reports whether a value cannot be a long string at all.
func (c *compiler) isSmall(e ast.Expr) bool {
	const shortString = 32
	switch e := e.(type) {
	case *ast.StringExpr:
		return len(e.Value) <= shortString
	case *ast.UnaryLenOpExpr:
		return true
	case *ast.IdentExpr:
		v := c.scope[e.Value]
		return v != nil && v.startsSmall && !v.changes
	}
	_, ok := c.literal(e)
	return ok
}

// describe says where a value comes from, in Lua's words but for "upvalue".
func (c *compiler) describe(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.IdentExpr:
		if c.scope[e.Value] == nil {
			return "global '" + shorten(e.Value) + "'"
		}
		return "local '" + shorten(e.Value) + "'"
	case *ast.AttrGetExpr:
		if key := keyName(e); key != "" {
			return "field '" + key + "'"
		}
	}
	return ""
}

// spell writes an expression such as a.b[...] in full, as far as it is names.
func spell(e ast.Expr) string {
	const mostSteps = 6
	text := ""
	for range mostSteps {
		switch step := e.(type) {
		case *ast.IdentExpr:
			return "'" + shorten(step.Value) + text + "'"
		case *ast.AttrGetExpr:
			if key := keyName(step); key != "" {
				text = "." + key + text
			} else {
				text = "[...]" + text
			}
			e = step.Object
		}
	}
	return ""
}

// keyName returns the last name in an expression such as a.b, or "".
func keyName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.IdentExpr:
		return shorten(e.Value)
	case *ast.AttrGetExpr:
		if key, ok := e.Key.(*ast.StringExpr); ok {
			return shorten(key.Value)
		}
	}
	return ""
}

func shorten(name string) string { return name[:min(len(name), 60)] }

func (c *compiler) operands(exprs ...ast.Expr) (site vm.Site) {
	for i, e := range exprs {
		site.Operands[i] = c.describe(e)
		if field, ok := e.(*ast.AttrGetExpr); ok {
			site.InMemory[i] = keyName(field.Object) == "memory"
		}
	}
	return site
}
