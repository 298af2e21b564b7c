package compile

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/gopher-lua/parse"
)

// explain guesses why the parser stopped at the outline's token. The text follows
// the error's own.
func (o *outline) explain(text string) string {
	token, previous, header := o.token, o.previous, o.header
	testing := header.Type == parse.TIf || header.Type == parse.TElseIf
	switch known := habit(text, token.Pos.Line); {
	case isCloser(token) && len(o.open) > 0 && !o.closes():
		return ": " + o.unclosed()
	case token.Type == parse.TGoto || previous.Type == parse.TGoto:
		return "; goto is a reserved word"
	case previous.Type == parse.TIdent && (previous.Str == "elif" || previous.Str == "elsif"):
		return "; write elseif for " + previous.Str
	case previous.Type == parse.TIdent && previous.Str == "continue":
		return "; Lua has no continue, so put the rest of the loop in an if"
	case token.Type == '=' && (testing || header.Type == parse.TWhile):
		return "; write == to compare"
	case known != "":
		return known
	case !endsValue(previous.Type) || token.Type != parse.TIdent && token.Pos.Line == previous.Pos.Line:
		return ""
	case testing:
		return fmt.Sprintf("; the '%s' on line %d may lack its 'then'", header.Str, header.Pos.Line)
	case header.Type != 0:
		return fmt.Sprintf("; the '%s' on line %d may lack its 'do'", header.Str, header.Pos.Line)
	case o.innermost().Type == '{':
		return fmt.Sprintf("; a comma may be missing on line %d", previous.Pos.Line)
	}
	return ""
}

func endsValue(kind int) bool {
	switch kind {
	case parse.TIdent, parse.TNumber, parse.TString, parse.TTrue, parse.TFalse, parse.TNil, parse.TEnd, ')', ']', '}':
		return true
	}
	return false
}

// foreignCharacter explains a character outside ASCII, of which the scanner saw only the first byte, or returns "".
func foreignCharacter(text string, line int, bad *parse.Error) string {
	lines := strings.Split(text, "\n")
	if line > len(lines) || bad.Pos.Column < 1 || bad.Pos.Column > len(lines[line-1]) || bad.Message != "Invalid token" {
		return ""
	}
	switch character, size := utf8.DecodeRuneInString(lines[line-1][bad.Pos.Column-1:]); {
	case size == 1:
		return ""
	case unicode.In(character, unicode.Letter, unicode.Digit, unicode.Mark):
		return fmt.Sprintf("%q cannot be part of a name; a name has only the letters a to z and A to Z, digits and _", character)
	default:
		return fmt.Sprintf("%q can stand only in a string or a comment%s", character, habit(text, line))
	}
}

// habit recognises the ways of other languages on the line of an error.
func habit(text string, line int) string {
	lines := strings.Split(text, "\n")
	if line < 1 || line > len(lines) {
		return ""
	}
	for _, habit := range [][2]string{
		{"!=", "write ~= for !="}, {"&&", "write 'and' for &&"}, {"||", "write 'or' for ||"}, {"if !", "write 'not' for !"},
		{"+=", "write x = x + 1 for x += 1"}, {"-=", "write x = x - 1 for x -= 1"}, {"++", "write x = x + 1 for x++"},
		{"\u00a0", "this line has a no-break space"}, {"“", "use straight quotes"}, {"‘", "use straight quotes"},
		{"//", "a comment starts with --, and math.floor(a / b) divides"},
	} {
		if strings.Contains(lines[line-1], habit[0]) {
			return "; " + habit[1]
		}
	}
	return ""
}
