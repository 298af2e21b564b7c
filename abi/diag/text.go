package diag

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Printable returns text that is safe on one line of a terminal. Control
// characters other than tab, characters that reorder or break a line, and bytes
// that are not UTF-8 become escapes such as \x1b.
func Printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, unsafeRune) {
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

// ReadFile reads a regular file of at most limit bytes. A larger one is refused
// before it is read. Errors name the file as shown.
func ReadFile(fsys fs.FS, name, shown string, limit int64) ([]byte, error) {
	data, err := readRegular(fsys, name, limit)
	if err == nil {
		return data, nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, Errorf(shown, 0, "no such file")
	}
	return nil, Errorf(shown, 0, "%v", err)
}

func readRegular(fsys fs.FS, name string, limit int64) ([]byte, error) {
	// Stat comes first because opening a pipe would wait for ever.
	info, err := fs.Stat(fsys, name)
	tooLarge := fmt.Errorf("the file is larger than the limit of %d bytes", limit)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("this is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("this is not a regular file")
	case info.Size() > limit:
		return nil, tooLarge
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, min(limit, math.MaxInt64-1)+1))
	if int64(len(data)) > limit {
		return nil, tooLarge
	}
	return data, err
}

// DecodeText turns a text file, as editors save it, into UTF-8 with "\n" line
// ends. It accepts UTF-8 and UTF-16, with or without a byte order mark.
func DecodeText(shown string, data []byte) (string, error) {
	if order := utf16Order(data); order != nil {
		if len(data)%2 != 0 {
			return "", Errorf(shown, 0, "the file looks like UTF-16 but is cut short; save it as UTF-8")
		}
		data = fromUTF16(data, order)
	}
	text := strings.TrimLeft(string(data), "\ufeff")
	text = strings.TrimSuffix(text, "\x1a") // the end mark that DOS tools append
	text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	if utf8.ValidString(text) && !strings.Contains(text, "\x00") {
		return text, nil
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			break
		}
	}
	return "", Errorf(shown, number, "this line is not UTF-8 text; save the file as UTF-8")
}

// fromUTF16 turns half of a surrogate pair into a byte that is not UTF-8, so that
// its line is refused and not quietly changed.
func fromUTF16(data []byte, order binary.ByteOrder) []byte {
	text := make([]byte, 0, len(data)/2)
	for ; len(data) > 0; data = data[2:] {
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) && len(data) >= 4 {
			if whole := utf16.DecodeRune(r, rune(order.Uint16(data[2:]))); whole != utf8.RuneError {
				r, data = whole, data[2:]
			}
		}
		if utf16.IsSurrogate(r) {
			return append(text, 0xff)
		}
		text = utf8.AppendRune(text, r)
	}
	return text
}

// utf16Order recognises UTF-16 by its mark, or by the zero bytes of two ASCII
// characters at its start.
func utf16Order(data []byte) binary.ByteOrder {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return binary.BigEndian
	case len(data) < 4:
		return nil
	case data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		return binary.LittleEndian
	case data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		return binary.BigEndian
	}
	return nil
}
