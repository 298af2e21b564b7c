package diag_test

import (
	"encoding/binary"
	"io/fs"
	"math"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/npchost/npchost/abi/diag"
)

func asUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestDecodeTextAsEditorsSaveIt(t *testing.T) {
	const clean = "name = \"Zoë 🗡\"\n\n\tat = 1\n"
	for _, lineEnd := range []string{"\n", "\r\n", "\r", "\r\r\n"} {
		for _, mark := range []string{"", "\ufeff", "\ufeff\ufeff"} {
			for _, fileEnd := range []string{"", "\x1a"} {
				text := mark + strings.ReplaceAll(clean, "\n", lineEnd) + fileEnd
				for _, saved := range []string{text, asUTF16(binary.LittleEndian, "\ufeff"+text), asUTF16(binary.BigEndian, "\ufeff"+text)} {
					if got, err := diag.DecodeText("f", []byte(saved)); got != clean || err != nil {
						t.Errorf("%q: got %q, %v", saved, got, err)
					}
				}
			}
		}
	}
}

func TestDecodeTextRefusesWhatIsNotText(t *testing.T) {
	for saved, want := range map[string]string{
		"one\r\nZo\xeb\r\nthree":                "f:2: the file is not UTF-8",
		"one\ntwo\nthr\x00ee":                   "f:3: the file is not UTF-8",
		"\x00asm\x01\x00\x00\x00":               "f:1: the file is not UTF-8",
		"\xff\xfe\x00\x00a\x00\x00\x00":         "f:1: the file is not UTF-8",
		asUTF16(binary.LittleEndian, "no mark"): "f:1: the file is not UTF-8 text; save it as UTF-8",
		asUTF16(binary.BigEndian, "no mark"):    "f:1: the file is not UTF-8 text; save it as UTF-8",
	} {
		if got, err := diag.DecodeText("f", []byte(saved)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %q, %v, want %q", saved, got, err, want)
		}
	}
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"Zoë\t衛兵 \ufffd":     "Zoë\t衛兵 \ufffd",
		"a\r\nb":             `a\x0d\nb`,
		"\x1b[31m\x7f\x00":   `\x1b[31m\x7f\x00`,
		"\u009b\u2028":       `\u009b\u2028`,
		"\u202egnp.\u2066":   `\u202egnp.\u2066`,
		"\xff\xe2\x82\ufffd": `\xff\xe2\x82` + "\ufffd",
	} {
		if got := diag.Printable(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"", "a\r\n", "\xff\xfea\x00", "\x00a\x00b", "\x1b\xc2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, saved string) {
		if shown := diag.Printable(saved); diag.Printable(shown) != shown || strings.ContainsAny(shown, "\n\r\x1b") {
			t.Errorf("shown as %q", shown)
		}
		if text, _ := diag.DecodeText("f", []byte(saved)); !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") {
			t.Errorf("decoded as %q", text)
		}
	})
}

// growing is a folder whose files are longer than they were when measured.
type growing struct{ fstest.MapFS }

func (g growing) Stat(string) (fs.FileInfo, error) { return g.MapFS.Stat("dir/empty") }

func TestReadFile(t *testing.T) {
	files := fstest.MapFS{"five": {Data: []byte("12345")}, "dir/empty": {}, "pipe": {Mode: fs.ModeNamedPipe}}
	for _, c := range []struct {
		fsys  fs.FS
		name  string
		limit int64
		want  string
	}{
		{files, "five", 5, "12345"},
		{files, "five", math.MaxInt64, "12345"},
		{files, "five", 4, "shown: the file is larger than the limit of 4 bytes"},
		{growing{files}, "five", 4, "shown: the file is larger than the limit of 4 bytes"},
		{files, "six", 5, "shown: no such file"},
		{files, "dir", 5, "shown: this is a folder, not a file"},
		{files, "pipe", 5, "shown: this is not a regular file"},
	} {
		data, err := diag.ReadFile(c.fsys, c.name, "shown", c.limit)
		got := string(data)
		if err != nil {
			got += err.Error()
		}
		if got != c.want {
			t.Errorf("%s, limit %d: got %q, want %q", c.name, c.limit, got, c.want)
		}
	}
}
