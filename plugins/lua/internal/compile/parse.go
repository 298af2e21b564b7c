package compile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/npchost/npchost/abi/diag"
)

// maxNesting is how deep brackets, blocks and unary operators may nest.
const maxNesting = 200

func parseText(file, text string) ([]ast.Stmt, *diag.Error) {
	text, problem := prepare(file, text)
	if problem == nil { // refuse deep nesting before the parser takes memory for it
		_, problem = readOutline(file, text, ast.Position{})
	}
	if problem != nil {
		return nil, problem
	}
	body, err := parse.Parse(strings.NewReader(text), file)
	if err == nil {
		return body, nil
	}
	syntax, ok := errors.AsType[*parse.Error](err)
	if !ok {
		return nil, diag.Errorf(file, 0, "%v", err)
	}
	if syntax.Pos.Line != parse.EOF {
		o, _ := readOutline(file, text, syntax.Pos) // it has read this far before
		return nil, diag.Errorf(file, syntax.Pos.Line, "syntax error near '%.40s'%s", syntax.Token, o.explain(text))
	}
	if o, _ := readOutline(file, text, ast.Position{}); len(o.open) > 0 {
		return nil, diag.Errorf(file, lastLine(text), "syntax error: the file ends, but %s", o.unclosed())
	}
	return nil, diag.Errorf(file, lastLine(text), "syntax error: the file ends in the middle of a statement")
}

func lastLine(text string) int { return strings.Count(strings.TrimRight(text, "\n"), "\n") + 1 }

// outline is what is known at a token without parsing.
type outline struct {
	previous, token ast.Token
	open            []ast.Token // the brackets and blocks that are open before it
	header          ast.Token   // an if, elseif, while or for that has yet to reach its body
	elseIfLine      int         // the last line with an "else if"
}

// readOutline reads tokens up to the one that ends at stop, or that closes the wrong
// thing. The parser gets no further than that.
func readOutline(file, text string, stop ast.Position) (o outline, problem *diag.Error) {
	scanner, lexer := parse.NewScanner(strings.NewReader(text), file), &parse.Lexer{}
	for unary := 0; ; {
		token, err := scanner.Scan(lexer)
		if bad, ok := errors.AsType[*parse.Error](err); ok {
			line := token.Pos.Line
			if line <= 0 {
				line = lastLine(text)
			}
			if mistake := foreignCharacter(text, line, bad); mistake != "" {
				return o, diag.Errorf(file, line, "syntax error: %s", mistake)
			}
			return o, diag.Errorf(file, line, "syntax error: %s near '%.40s'%s", strings.ToLower(bad.Message), bad.Token, habit(text, line))
		}
		o.previous, o.token = o.token, token
		if token.Type == parse.EOF || scanner.Pos == stop || isCloser(token) && !o.closes() {
			return o, nil
		}
		if isSeparator(token) && isSeparator(o.previous) && o.innermost().Type == '{' { // the parser lets it pass
			return o, diag.Errorf(file, token.Pos.Line, "syntax error near '%s'; a value is missing before it", token.Str)
		}
		if unary++; token.Type != '-' && token.Type != '#' && token.Type != parse.TNot {
			unary = 0
		}
		if o.advance(); len(o.open) > maxNesting || unary > maxNesting {
			return o, diag.Errorf(file, token.Pos.Line, "the code nests deeper than the limit of %d", maxNesting)
		}
	}
}

func (o *outline) advance() {
	switch o.token.Type {
	case parse.TIf, parse.TElseIf, parse.TWhile, parse.TFor:
		o.header = o.token
	case parse.TThen, parse.TDo:
		o.header = ast.Token{}
	}
	if o.token.Type == parse.TIf && o.previous.Type == parse.TElse && o.previous.Pos.Line == o.token.Pos.Line {
		o.elseIfLine = o.token.Pos.Line
	}
	if isCloser(o.token) {
		o.open = o.open[:len(o.open)-1]
	} else if kind, _ := closer(o.token); kind != 0 {
		o.open = append(o.open, o.token)
	}
}

// closer returns what ends a bracket or a block, or zero for any other token.
func closer(opener ast.Token) (kind int, text string) {
	switch opener.Type {
	case '(':
		return ')', ")"
	case '[':
		return ']', "]"
	case '{':
		return '}', "}"
	case parse.TRepeat:
		return parse.TUntil, "until"
	case parse.TDo, parse.TIf, parse.TFunction:
		return parse.TEnd, "end"
	}
	return 0, ""
}

func isSeparator(t ast.Token) bool { return t.Type == ',' || t.Type == ';' }

func isCloser(t ast.Token) bool {
	return t.Type == ')' || t.Type == ']' || t.Type == '}' || t.Type == parse.TEnd || t.Type == parse.TUntil
}

// innermost returns the bracket or block that the token is in, or zero.
func (o *outline) innermost() ast.Token {
	if len(o.open) == 0 {
		return ast.Token{}
	}
	return o.open[len(o.open)-1]
}

func (o *outline) closes() bool {
	kind, _ := closer(o.innermost())
	return kind == o.token.Type
}

func (o *outline) unclosed() string {
	opener := o.innermost()
	_, end := closer(opener)
	text := fmt.Sprintf("the '%s' on line %d still needs its '%s'", opener.Str, opener.Pos.Line, end)
	if end == "end" && o.elseIfLine >= opener.Pos.Line {
		text += fmt.Sprintf("; the 'else if' on line %d may be meant as 'elseif'", o.elseIfLine)
	}
	return text
}
