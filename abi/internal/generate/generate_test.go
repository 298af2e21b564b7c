package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	d "github.com/npchost/npchost/abi/internal/description"
)

const moduleRoot = "../../.."

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestGeneratedFilesAreUpToDate(t *testing.T) {
	for file, want := range must(generate(os.DirFS(moduleRoot))) {
		if got, err := os.ReadFile(filepath.Join(moduleRoot, file)); err != nil || string(got) != want {
			t.Errorf(`%s is stale; run "go generate ./abi"`, file)
		}
	}
}

// extend adds to a part of the description until the test ends.
func extend[T any](t *testing.T, list *[]T, items ...T) {
	before := *list
	*list = slices.Concat(before, items)
	t.Cleanup(func() { *list = before })
}

func TestMistakesInTheDescriptionAreRefused(t *testing.T) {
	for want, field := range map[string]d.Field{
		"Extra at 44 overlaps":               {Name: "Extra", Type: d.Is(d.Count), At: 44},
		"Extra at 1001 is not at a multiple": {Name: "Extra", Type: d.Is(d.Number), At: 1001},
		"Extra needs At":                     {Name: "Extra", Type: d.Is(d.Number)},
		"Extra has a kind that a record":     {Name: "Extra", Type: d.Is(d.Address), At: 1000},
		"more than the limit of 1024":        {Name: "Extra", Type: d.Is(d.Point), At: 1016},
	} {
		t.Run(want, func(t *testing.T) {
			extend(t, &d.Entity.Fields, field)
			if _, err := generate(os.DirFS(moduleRoot)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got the error %v", err)
			}
		})
	}
	extend(t, &d.Operations, d.Operation{Name: "Odd", Doc: "Does", Params: []d.Param{{Name: "list", Type: d.Is(d.Points)}}})
	if _, err := generate(os.DirFS(moduleRoot)); err == nil || !strings.Contains(err.Error(), "list of Odd has a kind that WASM cannot pass") {
		t.Errorf("got the error %v", err)
	}
}

// grow makes every record longer, and adds operations of the kinds that today's do not use.
func grow(t *testing.T) {
	for _, r := range []*d.Record{d.Entity, d.EventRecord, d.Self, d.Marker, d.Move, d.Watch} {
		extend(t, &r.Fields,
			d.Field{Name: "Extra", Type: d.Is(d.Number), At: sizeOf(r)},
			d.Field{Name: "Label", Type: d.Is(d.Name), At: sizeOf(r) + 12, LengthAt: sizeOf(r) + 8})
	}
	search := &d.Record{Name: "TestSearch", Doc: "is a test's", Least: 48, FromGuest: true, Fields: []d.Field{
		{Name: "Most", Type: d.Is(d.Count), At: 4},
		{Name: "Near", Type: d.MarkerKind.Type(), At: 8},
		{Name: "HasThreat", Type: d.Is(d.Bool), At: 12},
		{Name: "Threat", Type: d.Is(d.Point), At: 16, When: "HasThreat"},
		{Name: "Who", Type: d.Is(d.EntityID), At: 40},
	}}
	from, to := d.Param{Name: "from", Type: d.Is(d.Point)}, d.Param{Name: "to", Type: d.Is(d.Point)}
	key := d.Param{Name: "key", Type: d.Is(d.Name)}
	extend(t, &d.Records, search)
	extend(t, &d.Operations,
		d.Operation{Name: "TestPoints", Doc: "Tests", Params: []d.Param{from, {Name: "search", Type: search.As(d.Struct)}}, Result: d.Is(d.Points)},
		d.Operation{Name: "TestData", Doc: "Tests", Params: []d.Param{key}, Result: d.Is(d.Data)},
		d.Operation{Name: "TestPoint", Doc: "Tests", Params: []d.Param{from, to}, Result: d.Is(d.Point)},
		d.Operation{Name: "TestOwner", Doc: "Tests", Params: []d.Param{key}, Result: d.Is(d.EntityID)},
		d.Operation{Name: "TestCount", Doc: "Tests", Params: []d.Param{{Name: "most", Type: d.Is(d.Count)}}, Result: d.Is(d.Count)})
}

// A copy of the module is generated from a later ABI, and tested with the files in testdata/grown.
func TestTheABICanGrow(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a copy of the runtimes")
	}
	grow(t)
	root := t.TempDir()
	for _, folder := range []string{"abi", "plugins", "host/testdata/v1"} {
		must(0, os.CopyFS(filepath.Join(root, folder), os.DirFS(filepath.Join(moduleRoot, folder))))
	}
	for _, file := range must(filepath.Glob(filepath.Join(root, "plugins", "*", "*_test.go"))) {
		if strings.Contains(string(must(os.ReadFile(file))), `npchost/npchost/host`) { // which lacks the new operations
			must(0, os.Remove(file))
		}
	}
	must(0, os.CopyFS(root, os.DirFS("testdata/grown")))
	files := must(generate(os.DirFS(moduleRoot)))
	for _, file := range []string{"go.mod", "go.sum"} {
		files[file] = string(must(os.ReadFile(filepath.Join(moduleRoot, file))))
	}
	for file, text := range files {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(root, file)), 0o700))
		must(0, os.WriteFile(filepath.Join(root, file), []byte(text), 0o600))
	}
	command := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-v", "-run", "Grown|EveryBindingMakesTheSameCalls", "./plugins/wasm", "./plugins/lua")
	command.Dir = root
	if output, err := command.CombinedOutput(); err != nil || strings.Count(string(output), "--- PASS: TestGrown") != 4 {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestTheABIStaysSmall(t *testing.T) {
	const most = 42
	names := map[string]bool{}
	for _, operation := range d.Operations {
		names[operation.Name] = true
	}
	if len(names) > most {
		t.Errorf("the ABI has %d operations, and may have %d", len(names), most)
	}
}
