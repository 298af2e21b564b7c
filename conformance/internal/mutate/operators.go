package mutate

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// mutator makes each change to one file in turn.
type mutator struct {
	walker
	// fields holds the names that the file reads from each table, and results the strings that it returns.
	fields  map[string][]string
	results []string
	// made is called while a change is in the tree.
	made func(kind Kind, what string)
}

func mutateBlock(block []ast.Stmt, made func(kind Kind, scope, what string)) {
	m := &mutator{fields: map[string][]string{}}
	m.made = func(kind Kind, what string) { made(kind, m.where(), what) }
	m.onExpr = m.learn
	m.block(block)
	m.onStmt, m.onExpr = m.changeStmt, m.changeExpr
	m.block(block)
}

func (m *mutator) learn(slot *ast.Expr, u use) {
	switch e := (*slot).(type) {
	case *ast.AttrGetExpr:
		table := showExpr(e.Object)
		if name, isName := nameIn(e.Key); isName && u != asCallee && !slices.Contains(m.fields[table], name) {
			m.fields[table] = append(m.fields[table], name)
		}
	case *ast.StringExpr:
		if u == asResult && !slices.Contains(m.results, e.Value) {
			m.results = append(m.results, e.Value)
		}
	}
}

// with puts a value in a slot for as long as it takes to make a mutant.
func with[T any](m *mutator, slot *T, value T, kind Kind, what string) {
	old := *slot
	*slot = value
	m.made(kind, what)
	*slot = old
}

func brief(code string) string {
	const most = 60
	if len(code) > most {
		return code[:most] + "…"
	}
	return code
}

func (m *mutator) replace(slot *ast.Expr, kind Kind, others ...ast.Expr) {
	seen := []string{showExpr(*slot)}
	for _, other := range others {
		if text := showExpr(other); !slices.Contains(seen, text) {
			seen = append(seen, text)
			with(m, slot, other, kind, brief(seen[0])+" → "+brief(text))
		}
	}
}

func (m *mutator) changeStmt(slot *ast.Stmt) {
	kind := Statement
	switch (*slot).(type) {
	case *ast.LocalAssignStmt, *ast.FuncDefStmt:
		return // what is left would not load
	case *ast.FuncCallStmt:
		kind = Call
	case *ast.IfStmt:
		kind = Branch
	}
	with(m, slot, ast.Stmt(&ast.DoBlockStmt{}), kind, "drop "+brief(showStmt(*slot)))
}

var rivals = map[string][]string{
	"==": {"~=", "<=", ">="}, "~=": {"==", "<", ">"},
	"<": {"<=", ">", ">=", "==", "~="}, "<=": {"<", ">", ">=", "==", "~="},
	">": {">=", "<", "<=", "==", "~="}, ">=": {">", "<", "<=", "==", "~="},
	"and": {"or"}, "or": {"and"},
	"+": {"-", "*"}, "-": {"+", "*"}, "*": {"/", "+"}, "/": {"*", "-"}, "%": {"/", "+"}, "^": {"*"},
}

func (m *mutator) changeExpr(slot *ast.Expr, u use) {
	if u == asCondition {
		m.replace(slot, Branch, &ast.TrueExpr{}, &ast.FalseExpr{}, &ast.UnaryNotOpExpr{Expr: *slot})
	}
	m.changeOperator(slot)
	m.changeConstant(slot, u)
	switch e := (*slot).(type) {
	case *ast.AttrGetExpr:
		if name, isName := nameIn(e.Key); isName && u != asCallee {
			names := m.fields[showExpr(e.Object)]
			at := slices.Index(names, name)
			neighbour := func(by int) ast.Expr {
				return &ast.AttrGetExpr{Object: e.Object, Key: &ast.StringExpr{Value: names[(at+by)%len(names)]}}
			}
			m.replace(slot, Field, neighbour(1), neighbour(len(names)-1))
		}
	case *ast.TableExpr:
		for i, field := range e.Fields {
			with(m, &e.Fields, slices.Delete(slices.Clone(e.Fields), i, i+1), Entry, "drop "+brief(showField(field)))
		}
	case *ast.FuncCallExpr:
		m.changeArguments(e)
	}
}

func (m *mutator) changeOperator(slot *ast.Expr) {
	if _, operand := unary(*slot); operand != nil {
		m.replace(slot, Operator, *operand)
	}
	operator, left, right := binary(*slot)
	if operator == nil {
		return
	}
	kind := Operator
	if _, compares := (*slot).(*ast.RelationalOpExpr); compares {
		kind = Comparison
	} else {
		m.replace(slot, kind, *left, *right)
	}
	for _, rival := range rivals[*operator] {
		with(m, operator, rival, kind, fmt.Sprintf("%s: %s → %s", brief(showExpr(*slot)), *operator, rival))
	}
}

func (m *mutator) changeConstant(slot *ast.Expr, u use) {
	switch e := (*slot).(type) {
	case *ast.TrueExpr:
		m.replace(slot, Constant, &ast.FalseExpr{})
	case *ast.FalseExpr, *ast.NilExpr:
		m.replace(slot, Constant, &ast.TrueExpr{})
	case *ast.NumberExpr:
		x, _ := strconv.ParseFloat(e.Value, 64) // one in hexadecimal counts as 0, which changes it too
		for _, other := range slices.Compact(slices.Sorted(slices.Values([]float64{x + 1, x - 1, 2 * x, -x, 0}))) {
			if other != x {
				m.replace(slot, Constant, &ast.NumberExpr{Value: strconv.FormatFloat(other+0, 'g', 12, 64)})
			}
		}
	case *ast.StringExpr:
		m.replace(slot, Constant, &ast.StringExpr{Value: "_" + e.Value})
		for _, other := range m.results {
			if u == asResult {
				m.replace(slot, Constant, &ast.StringExpr{Value: other})
			}
		}
	}
}

func (m *mutator) changeArguments(call *ast.FuncCallExpr) {
	callee := brief(showCallee(call))
	for i, argument := range call.Args {
		if _, isNil := argument.(*ast.NilExpr); !isNil {
			with(m, &call.Args[i], ast.Expr(&ast.NilExpr{}), Argument, fmt.Sprintf("%s: %s → nil", callee, brief(showExpr(argument))))
		}
		if i > 0 && showExpr(call.Args[i-1]) != showExpr(argument) {
			swapped := slices.Clone(call.Args)
			swapped[i-1], swapped[i] = swapped[i], swapped[i-1]
			with(m, &call.Args, swapped, Argument, fmt.Sprintf("%s: swap arguments %d and %d", callee, i, i+1))
		}
	}
}
