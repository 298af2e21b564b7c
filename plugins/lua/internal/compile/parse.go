package compile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/npchost/npchost/abi/diag"
)

// MaxNesting is how deep brackets, blocks and unary operators may nest.
const MaxNesting = 200

func parseText(file, text string) ([]ast.Stmt, *diag.Error) {
	if strings.HasPrefix(text, "#") {
		text = "--" + text
	}
	open, problem := outline(file, text)
	if problem != nil {
		return nil, problem
	}
	body, err := parse.Parse(strings.NewReader(text), file)
	if err == nil {
		return body, nil
	}
	syntax, ok := errors.AsType[*parse.Error](err)
	switch {
	case !ok:
		return nil, diag.Errorf(file, 0, "%v", err)
	case syntax.Pos.Line != parse.EOF:
		return nil, diag.Errorf(file, syntax.Pos.Line, "syntax error near '%.40s'%s", syntax.Token, hint(text, syntax.Pos))
	case len(open) > 0:
		return nil, diag.Errorf(file, lastLine(text), "syntax error: the file ends, but %s", unclosed(open[len(open)-1]))
	}
	return nil, diag.Errorf(file, lastLine(text), "syntax error: the file ends in the middle of a statement")
}

func lastLine(text string) int { return strings.Count(strings.TrimRight(text, "\n"), "\n") + 1 }

func closer(opener int) (token int, text string) {
	switch opener {
	case '(':
		return ')', ")"
	case '[':
		return ']', "]"
	case '{':
		return '}', "}"
	case parse.TRepeat:
		return parse.TUntil, "until"
	}
	return parse.TEnd, "end"
}

func unclosed(opener ast.Token) string {
	_, text := closer(opener.Type)
	return fmt.Sprintf("the '%s' on line %d still needs its '%s'", opener.Str, opener.Pos.Line, text)
}

// outline reads the tokens once, to refuse deep nesting before the parser takes
// memory for it. It returns the brackets and blocks that are left open.
func outline(file, text string) (open []ast.Token, problem *diag.Error) {
	scanner, lexer := parse.NewScanner(strings.NewReader(text), file), &parse.Lexer{}
	unary := 0
	for {
		token, err := scanner.Scan(lexer)
		if bad, ok := errors.AsType[*parse.Error](err); ok {
			line := token.Pos.Line
			if line <= 0 {
				line = lastLine(text)
			}
			return nil, diag.Errorf(file, line, "syntax error: %s near '%.40s'%s",
				strings.ToLower(bad.Message), bad.Token, hint(text, token.Pos))
		}
		run := unary
		unary = 0
		switch token.Type {
		case parse.EOF:
			return open, nil
		case '-', '#', parse.TNot:
			unary = run + 1
		case '(', '[', '{', parse.TDo, parse.TIf, parse.TFunction, parse.TRepeat:
			open = append(open, token)
		case ')', ']', '}', parse.TEnd, parse.TUntil:
			if len(open) == 0 {
				return nil, nil // the parser stops here at the latest
			}
			top := open[len(open)-1]
			if want, _ := closer(top.Type); want != token.Type {
				return nil, diag.Errorf(file, token.Pos.Line, "syntax error near '%s': %s", token.Str, unclosed(top))
			}
			open = open[:len(open)-1]
		}
		if len(open) > MaxNesting || unary > MaxNesting {
			return nil, diag.Errorf(file, token.Pos.Line, "the code nests deeper than the limit of %d", MaxNesting)
		}
	}
}

// hint recognises habits from other languages on the line of an error.
func hint(text string, at ast.Position) string {
	lines := strings.Split(text, "\n")
	if at.Line < 1 || at.Line > len(lines) {
		return ""
	}
	for _, habit := range [][2]string{
		{"!=", "write ~= for !="}, {"&&", "write 'and' for &&"}, {"||", "write 'or' for ||"},
		{"+=", "write x = x + 1 for x += 1"}, {"-=", "write x = x - 1 for x -= 1"},
		{"\u00a0", "this line has a no-break space"}, {"“", "use straight quotes"}, {"‘", "use straight quotes"},
		{"//", "a comment starts with --, and math.floor(a / b) divides"},
	} {
		if strings.Contains(lines[at.Line-1], habit[0]) {
			return "; " + habit[1]
		}
	}
	return ""
}
