package mutate

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/gopher-lua/ast"
)

// The functions in this file write a syntax tree back as Lua, on one line.

func joined[T any](items []T, show func(T) string, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = show(item)
	}
	return strings.Join(texts, separator)
}

func showBlock(block []ast.Stmt) string { return joined(block, showStmt, "; ") }

func showList(list []ast.Expr) string { return joined(list, showExpr, ", ") }

func showStmt(stmt ast.Stmt) string {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		return showList(s.Lhs) + " = " + showList(s.Rhs)
	case *ast.LocalAssignStmt:
		return showLocal(s)
	case *ast.FuncCallStmt:
		return showExpr(s.Expr)
	case *ast.DoBlockStmt:
		return "do " + showBlock(s.Stmts) + " end"
	case *ast.WhileStmt:
		return "while " + showExpr(s.Condition) + " do " + showBlock(s.Stmts) + " end"
	case *ast.RepeatStmt:
		return "repeat " + showBlock(s.Stmts) + " until " + showExpr(s.Condition)
	case *ast.IfStmt:
		text := "if " + showExpr(s.Condition) + " then " + showBlock(s.Then)
		if len(s.Else) > 0 {
			text += " else " + showBlock(s.Else)
		}
		return text + " end"
	case *ast.NumberForStmt:
		bounds := []ast.Expr{s.Init, s.Limit}
		if s.Step != nil {
			bounds = append(bounds, s.Step)
		}
		return "for " + s.Name + " = " + showList(bounds) + " do " + showBlock(s.Stmts) + " end"
	case *ast.GenericForStmt:
		return "for " + strings.Join(s.Names, ", ") + " in " + showList(s.Exprs) + " do " + showBlock(s.Stmts) + " end"
	case *ast.FuncDefStmt:
		return "function " + showName(s.Name) + showFunction(s.Func)
	case *ast.ReturnStmt:
		return strings.TrimSpace("return " + showList(s.Exprs))
	case *ast.LabelStmt:
		return "::" + s.Name + "::"
	case *ast.GotoStmt:
		return "goto " + s.Label
	}
	return "break"
}

func showLocal(s *ast.LocalAssignStmt) string {
	names := strings.Join(s.Names, ", ")
	if len(s.Exprs) == 0 {
		return "local " + names
	}
	if function, is := s.Exprs[0].(*ast.FunctionExpr); is && len(s.Names) == 1 {
		return "local function " + names + showFunction(function)
	}
	return "local " + names + " = " + showList(s.Exprs)
}

func showName(name *ast.FuncName) string {
	if name.Func != nil {
		return showExpr(name.Func)
	}
	return showExpr(name.Receiver) + ":" + name.Method
}

func showFunction(f *ast.FunctionExpr) string {
	names := f.ParList.Names
	if f.ParList.HasVargs {
		names = append(names[:len(names):len(names)], "...")
	}
	return "(" + strings.Join(names, ", ") + ") " + showBlock(f.Stmts) + " end"
}

func showExpr(expr ast.Expr) string {
	if operator, left, right := binary(expr); operator != nil {
		return showOperand(*left) + " " + *operator + " " + showOperand(*right)
	}
	if operator, operand := unary(expr); operand != nil {
		return operator + showOperand(*operand)
	}
	switch e := expr.(type) {
	case *ast.TrueExpr:
		return "true"
	case *ast.FalseExpr:
		return "false"
	case *ast.NumberExpr:
		return e.Value
	case *ast.StringExpr:
		return quoted(e.Value)
	case *ast.Comma3Expr:
		return bracketed("...", e.AdjustRet)
	case *ast.IdentExpr:
		return e.Value
	case *ast.AttrGetExpr:
		if name, is := nameIn(e.Key); is {
			return showPrefix(e.Object) + "." + name
		}
		return showPrefix(e.Object) + "[" + showExpr(e.Key) + "]"
	case *ast.TableExpr:
		return "{" + joined(e.Fields, showField, ", ") + "}"
	case *ast.FuncCallExpr:
		return bracketed(showCallee(e)+"("+showList(e.Args)+")", e.AdjustRet)
	case *ast.FunctionExpr:
		return "function" + showFunction(e)
	}
	return "nil"
}

// binary returns the parts of an operation on two values, or nils.
func binary(expr ast.Expr) (operator *string, left, right *ast.Expr) {
	switch e := expr.(type) {
	case *ast.LogicalOpExpr:
		return &e.Operator, &e.Lhs, &e.Rhs
	case *ast.RelationalOpExpr:
		return &e.Operator, &e.Lhs, &e.Rhs
	case *ast.ArithmeticOpExpr:
		return &e.Operator, &e.Lhs, &e.Rhs
	case *ast.StringConcatOpExpr:
		return new(".."), &e.Lhs, &e.Rhs
	}
	return nil, nil, nil
}

// unary returns the parts of an operation on one value, or a nil operand.
func unary(expr ast.Expr) (operator string, operand *ast.Expr) {
	switch e := expr.(type) {
	case *ast.UnaryMinusOpExpr:
		return "- ", &e.Expr
	case *ast.UnaryNotOpExpr:
		return "not ", &e.Expr
	case *ast.UnaryLenOpExpr:
		return "#", &e.Expr
	}
	return "", nil
}

func bracketed(text string, is bool) string {
	if is {
		return "(" + text + ")"
	}
	return text
}

func showOperand(expr ast.Expr) string {
	operator, _, _ := binary(expr)
	_, isNegated := expr.(*ast.UnaryMinusOpExpr)
	return bracketed(showExpr(expr), operator != nil || isNegated)
}

func showPrefix(expr ast.Expr) string {
	switch expr.(type) {
	case *ast.IdentExpr, *ast.AttrGetExpr, *ast.FuncCallExpr:
		return showExpr(expr)
	}
	return "(" + showExpr(expr) + ")"
}

func showCallee(call *ast.FuncCallExpr) string {
	if call.Func != nil {
		return showPrefix(call.Func)
	}
	return showPrefix(call.Receiver) + ":" + call.Method
}

func showField(field *ast.Field) string {
	if field.Key == nil {
		return showExpr(field.Value)
	}
	if name, is := nameIn(field.Key); is {
		return name + " = " + showExpr(field.Value)
	}
	return "[" + showExpr(field.Key) + "] = " + showExpr(field.Value)
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	keyword    = regexp.MustCompile(`^(and|break|do|else|elseif|end|false|for|function|goto|if|in|local|nil|not|or|repeat|return|then|true|until|while)$`)
)

// nameIn returns a key that can be written after a dot.
func nameIn(key ast.Expr) (name string, is bool) {
	text, isText := key.(*ast.StringExpr)
	if !isText {
		return "", false
	}
	return text.Value, identifier.MatchString(text.Value) && !keyword.MatchString(text.Value)
}

func quoted(text string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&out, `\%03d`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return `"` + out.String() + `"`
}
