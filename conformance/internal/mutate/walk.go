package mutate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"
)

// walker visits each statement and expression of a file, by the slot that holds it.
type walker struct {
	// scope names the functions and table keys round the present node.
	scope  []string
	onStmt func(slot *ast.Stmt)
	onExpr func(slot *ast.Expr, use use)
}

// use is what is done with an expression's value.
type use uint8

const (
	asValue use = iota
	asCondition
	asTarget // it is assigned to
	asResult // it is returned, perhaps through and or or
	asCallee
)

func (w *walker) where() string { return strings.Join(w.scope, ".") }

func (w *walker) within(name string, visit func()) {
	w.scope = append(w.scope, name)
	visit()
	w.scope = w.scope[:len(w.scope)-1]
}

func (w *walker) block(block []ast.Stmt) {
	for i := range block {
		if w.onStmt != nil {
			w.onStmt(&block[i])
		}
		w.stmt(block[i])
	}
}

func (w *walker) list(list []ast.Expr, u use) {
	for i := range list {
		w.expr(&list[i], u)
	}
}

func (w *walker) stmt(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		w.list(s.Lhs, asTarget)
		w.list(s.Rhs, asValue)
	case *ast.LocalAssignStmt:
		w.within(s.Names[0], func() { w.list(s.Exprs, asValue) })
	case *ast.FuncCallStmt:
		w.expr(&s.Expr, asValue)
	case *ast.DoBlockStmt:
		w.block(s.Stmts)
	case *ast.WhileStmt:
		w.expr(&s.Condition, asCondition)
		w.block(s.Stmts)
	case *ast.RepeatStmt:
		w.block(s.Stmts)
		w.expr(&s.Condition, asCondition)
	case *ast.IfStmt:
		w.expr(&s.Condition, asCondition)
		w.block(s.Then)
		w.block(s.Else)
	case *ast.NumberForStmt:
		for _, slot := range []*ast.Expr{&s.Init, &s.Limit, &s.Step} {
			w.expr(slot, asValue)
		}
		w.block(s.Stmts)
	case *ast.GenericForStmt:
		w.list(s.Exprs, asValue)
		w.block(s.Stmts)
	case *ast.FuncDefStmt:
		w.within(showName(s.Name), func() { w.block(s.Func.Stmts) })
	case *ast.ReturnStmt:
		w.list(s.Exprs, asResult)
	}
}

func (w *walker) expr(slot *ast.Expr, u use) {
	if *slot == nil {
		return
	}
	w.onExpr(slot, u)
	if operator, left, right := binary(*slot); operator != nil {
		if u != asResult || !slices.Contains([]string{"and", "or"}, *operator) {
			u = asValue
		}
		w.expr(left, u)
		w.expr(right, u)
	}
	if _, operand := unary(*slot); operand != nil {
		w.expr(operand, asValue)
	}
	switch e := (*slot).(type) {
	case *ast.AttrGetExpr:
		w.expr(&e.Object, asCallee)
		if _, isName := nameIn(e.Key); !isName {
			w.expr(&e.Key, asValue)
		}
	case *ast.TableExpr:
		for i, field := range e.Fields {
			name, isName := nameIn(field.Key)
			if !isName {
				name = fmt.Sprint(i + 1)
				w.expr(&field.Key, asValue)
			}
			w.within(name, func() { w.expr(&field.Value, asValue) })
		}
	case *ast.FuncCallExpr:
		w.expr(&e.Func, asCallee)
		w.expr(&e.Receiver, asCallee)
		w.list(e.Args, asValue)
	case *ast.FunctionExpr:
		w.block(e.Stmts)
	}
}
