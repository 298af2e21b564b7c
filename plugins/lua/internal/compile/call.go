package compile

import (
	"cmp"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// batch is how many values of a table constructor wait in registers at once.
const batch = 24

// isOpen reports whether an expression can give any number of values.
func isOpen(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.FuncCallExpr:
		return !e.AdjustRet
	case *ast.Comma3Expr:
		return !e.AdjustRet
	}
	return false
}

// pushOpen pushes some or all of the values of a call or of "...".
func (c *compiler) pushOpen(e ast.Expr, results int) {
	c.enter(e)
	defer c.leave()
	if call, ok := e.(*ast.FuncCallExpr); ok {
		c.call(lua.OP_CALL, call, results)
	} else {
		c.varargs(results)
	}
}

// pushAll pushes a list, and reports whether its length is open.
func (c *compiler) pushAll(exprs []ast.Expr) (open bool) {
	for i, e := range exprs {
		if i == len(exprs)-1 && isOpen(e) {
			c.pushOpen(e, many)
			return true
		}
		c.push(e)
	}
	return false
}

// pushExactly pushes a list, cut or filled with nil to a length.
func (c *compiler) pushExactly(exprs []ast.Expr, count int) (first int) {
	first = c.free
	for i, e := range exprs {
		if i == len(exprs)-1 && isOpen(e) {
			c.pushOpen(e, max(count-i, 0))
		} else {
			c.push(e)
		}
	}
	for c.free < first+count {
		c.loadConstant(c.reserve(), lua.LNil)
	}
	c.free = first + count
	return first
}

func (c *compiler) varargs(results int) {
	if c.proto.IsVarArg == 0 {
		c.refuse("cannot use '...' outside a vararg function")
	}
	if results != many {
		c.emit(lua.OP_VARARG, c.reserveMany(results), results+1, 0)
		return
	}
	base := c.helper(vm.Spread)
	c.emit(lua.OP_VARARG, c.reserve(), 0, 0)
	c.finishOpenCall(lua.OP_CALL, base, true, many, vm.Site{})
}

func (c *compiler) call(op int, e *ast.FuncCallExpr, results int) {
	c.noteCall(e)
	c.noteWait(e)
	if catchesErrors(e) {
		c.protected++
		defer func() { c.protected-- }()
	}
	base, site := c.free, vm.Site{}
	if e.Func != nil {
		site = c.operands(e.Func)
		site.Key = keyName(e.Func)
		c.push(e.Func)
	} else {
		site.Operands[0], site.Key = "method '"+shorten(e.Method)+"'", e.Method
		object := c.register(e.Receiver)
		c.line, c.free = e.Line(), base
		c.reserveMany(2)
		if object == base {
			c.move(base+1, object)
			object = base + 1
		}
		c.emitAt(c.operands(e.Receiver), lua.OP_GETTABLE, base, c.constantOperand(vm.String(e.Method))<<9|object)
		c.move(base+1, object) // last, so that it can join the arguments' moves
		c.free = base + 2
	}
	if len(e.Args) > 0 {
		site.Changed = spell(e.Args[0]) // as in table.insert(list, item)
	}
	open := c.pushArguments(e, base)
	c.line = e.Line()
	c.finishOpenCall(op, base, open, results, site)
	c.noteLayout(base)
}

// pushArguments is pushAll, but lets a method's last table be a reused one.
func (c *compiler) pushArguments(e *ast.FuncCallExpr, function int) (open bool) {
	if e.Func != nil || len(e.Args) == 0 {
		return c.pushAll(e.Args)
	}
	last, ok := e.Args[len(e.Args)-1].(*ast.TableExpr)
	if !ok || shapeOf(last) == nil {
		return c.pushAll(e.Args)
	}
	for _, arg := range e.Args[:len(e.Args)-1] {
		c.push(arg)
	}
	base := c.startRecord(vm.NewOptions, shapeOf(last), last)
	c.move(c.reserve(), function)
	c.finishCall(base, 1, vm.Site{})
	return false
}

func (c *compiler) startRecord(h vm.Helper, shape *vm.Shape, e *ast.TableExpr) (base int) {
	base = c.helper(h)
	c.loadConstant(c.reserve(), shape)
	c.holds(base+1, Slot{Kind: ConstantSlot, Constant: shape})
	for _, field := range e.Fields {
		c.pushNamed(field.Value, fieldName(field))
	}
	c.line = e.Line()
	return base
}

func (c *compiler) table(e *ast.TableExpr) {
	if shape := shapeOf(e); shape != nil {
		c.finishCall(c.startRecord(vm.NewRecord, shape, e), 1, vm.Site{})
		return
	}
	base := c.helper(vm.NewList)
	if len(e.Fields) > batch || slices.ContainsFunc(e.Fields, func(f *ast.Field) bool { return f.Key != nil }) {
		c.finishCall(base, 1, vm.Site{})
		c.fillTable(base, e.Fields)
		return
	}
	items := make([]ast.Expr, len(e.Fields))
	for i, field := range e.Fields {
		items[i] = field.Value
	}
	open := c.pushAll(items)
	c.line = e.Line()
	c.finishOpenCall(lua.OP_CALL, base, open, 1, vm.Site{})
}

func fieldName(field *ast.Field) string {
	if key, ok := field.Key.(*ast.StringExpr); ok {
		return key.Value
	}
	return ""
}

// shapeOf returns the shape of a short constructor of names, or nil.
func shapeOf(e *ast.TableExpr) *vm.Shape {
	if len(e.Fields) == 0 || len(e.Fields) > batch {
		return nil
	}
	shape := &vm.Shape{}
	for i, field := range e.Fields {
		key := vm.String(fieldName(field))
		if key == "" || slices.ContainsFunc(shape.Fields, func(f vm.ShapeField) bool { return f.Key == key }) {
			return nil
		}
		shape.Fields = append(shape.Fields, vm.ShapeField{Key: key, Argument: i + 2, Line: field.Key.Line()})
	}
	slices.SortFunc(shape.Fields, func(a, b vm.ShapeField) int { return cmp.Compare(a.Key.String(), b.Key.String()) })
	return shape
}

// fillTable stores keyed fields at once and the others in batches, as Lua does.
func (c *compiler) fillTable(table int, fields []*ast.Field) {
	base, items := table+1, 0
	c.holds(table, Slot{Kind: TableSlot})
	defer c.holds(table, Slot{})
	for i, field := range fields {
		last, open := i == len(fields)-1, false
		if field.Key != nil {
			store := c.helper(vm.Store)
			c.move(c.reserve(), table)
			c.push(field.Key)
			c.pushNamed(field.Value, fieldName(field))
			c.line = field.Key.Line()
			c.finishCall(store, 0, vm.Site{})
		} else {
			if items++; c.free == base {
				c.helper(vm.Extend)
				c.move(c.reserve(), table)
				c.holds(base+1, Slot{Kind: TableSlot})
				c.loadConstant(c.reserve(), vm.Number(items))
				c.holds(base+2, Slot{Kind: ConstantSlot, Constant: vm.Number(items)})
			}
			if open = last && isOpen(field.Value); open {
				c.pushOpen(field.Value, many)
			} else {
				c.push(field.Value)
			}
		}
		if c.free > base && (last || items%batch == 0) {
			c.finishOpenCall(lua.OP_CALL, base, open, 0, vm.Site{})
		}
	}
}
