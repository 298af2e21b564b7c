package compile

import (
	"strings"

	"github.com/npchost/npchost/abi/diag"
)

// prepare deals with what gopher-lua's scanner reads otherwise than Lua does: a
// first line with #, a short comment that starts with [=, rare white space, and an
// escape above 255. Lines keep their numbers.
func prepare(file, text string) (string, *diag.Error) {
	if strings.HasPrefix(text, "#") {
		text = "--" + text
	}
	out := []byte(text)
	for at := 0; at < len(text); {
		rest, size := text[at:], 1
		switch rest[0] {
		case '\f', '\v':
			out[at] = ' '
		case '[':
			size = max(longBracket(rest), 1)
		case '"', '\'':
			var escape string
			if size, escape = quoted(rest); escape != "" {
				return "", diag.Errorf(file, lastLine(text[:at+size+1]), "syntax error: the escape %s is above 255", escape)
			}
		case '-':
			if !strings.HasPrefix(rest, "--") {
				break
			}
			if size = 2 + longBracket(rest[2:]); size == 2 {
				size = through(rest, "\n")
				if strings.HasPrefix(rest, "--[") {
					out[at+2] = ' '
				}
			}
		}
		at += size
	}
	return string(out), nil
}

// through returns how much of a text there is up to and including an ending.
func through(text, ending string) int {
	_, after, _ := strings.Cut(text, ending)
	return len(text) - len(after)
}

// longBracket returns the length of a [[...]] or [=[...]=] at the start, or 0.
func longBracket(text string) int {
	rest, ok := strings.CutPrefix(text, "[")
	if !ok {
		return 0
	}
	level := rest[:len(rest)-len(strings.TrimLeft(rest, "="))]
	if !strings.HasPrefix(rest[len(level):], "[") {
		return 0
	}
	return through(text, "]"+level+"]")
}

// quoted returns the length of the string at the start, or up to a wrong escape.
func quoted(text string) (size int, wrongEscape string) {
	for size = 1; size < len(text); size++ {
		switch text[size] {
		case text[0], '\n':
			return size + 1, ""
		case '\\':
			digits := text[size+1 : min(size+4, len(text))]
			if len(digits) == 3 && strings.Trim(digits, "0123456789") == "" && digits > "255" {
				return size, `\` + digits
			}
			size++
		}
	}
	return size, ""
}
