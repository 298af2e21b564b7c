package diag

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Printable returns text that is safe on one line of a terminal. Control
// characters other than tab, characters that reorder or break a line, and bytes
// that are not UTF-8 become escapes such as \x1b.
func Printable(text string) string {
	plain := 0
	for plain < len(text) && text[plain] >= ' ' && text[plain] <= '~' {
		plain++
	}
	if rest := text[plain:]; utf8.ValidString(rest) && !strings.ContainsFunc(rest, unsafeRune) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\n':
			out.WriteString(`\n`)
		case size == 1 && (r == utf8.RuneError || unsafeRune(r)):
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case unsafeRune(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

func unsafeRune(r rune) bool {
	return r != '\t' && unicode.IsControl(r) ||
		r >= 0x2028 && r <= 0x202e || r >= 0x2066 && r <= 0x2069
}

// Fold makes ids equal that differ only in letter case, or in whether an editor saved
// an accent as part of its letter.
func Fold(id string) string {
	for i := range len(id) {
		if id[i] >= utf8.RuneSelf {
			return norm.NFC.String(strings.ToLower(id))
		}
	}
	return strings.ToLower(id)
}

// DecodeText turns a text file, as editors save it, into UTF-8 with "\n" line
// ends. It accepts UTF-8, and UTF-16 with a byte order mark.
func DecodeText(shown string, data []byte) (string, error) {
	data, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", Errorf(shown, 0, "%v; save it as UTF-8", err)
	}
	text := strings.TrimLeft(string(data), "\ufeff")
	text = strings.TrimSuffix(text, "\x1a") // the end mark that DOS tools append
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return "", Errorf(shown, number, "the file is not UTF-8 text; save it as UTF-8")
		}
	}
	return text, nil
}
