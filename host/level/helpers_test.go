package level_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/level"
)

// folder takes names and contents in turn.
func folder(files ...string) level.Files {
	fsys := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		fsys[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return level.Files{FS: fsys}
}

// load reads the first of the files.
func load(t testing.TB, o level.Options, files ...string) *level.Map {
	t.Helper()
	m, err := level.Load(folder(files...), files[0], o)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// picture draws a level with a space between rows, and "o" for glass.
func picture(m *level.Map) string {
	var out strings.Builder
	for row := range m.Terrain.Layout.Rows {
		for column := range m.Terrain.Layout.Columns {
			switch cell := m.Terrain.Cell(column, row); {
			case cell.Solid && cell.Opaque:
				out.WriteByte('#')
			case cell.Solid:
				out.WriteByte('o')
			case cell.Height < m.Terrain.Rules.WaterLevel-0.6:
				out.WriteByte('~')
			default:
				out.WriteByte('.')
			}
		}
		out.WriteByte(' ')
	}
	return strings.TrimSpace(out.String())
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func refused(t testing.TB, err error, want string) {
	t.Helper()
	if _, placed := errors.AsType[*diag.Error](err); !placed || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want a diag.Error with %q", err, want)
	}
}

func megabytesTakenBy(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return (after.TotalAlloc - before.TotalAlloc) >> 20
}

// savedForms returns a text as various editors would save it.
func savedForms(text string) []string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	wide := []byte{0xff, 0xfe}
	for _, r := range crlf {
		wide = append(wide, byte(r), byte(r>>8))
	}
	return []string{text, crlf, "\ufeff" + crlf, string(wide), text + "\n\n"}
}
