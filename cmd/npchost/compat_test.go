package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var writeAPI = flag.Bool("write-api", false, "write what is exported to testdata/api.txt")

// supported lists the packages whose exported names are promised.
var supported = []string{
	"abi", "abi/diag", "abi/geom", "conformance", "host", "host/dialogue", "host/driver", "host/level", "host/replay", "host/scene",
	"navcore", "navcore/crowd", "perceptcore", "plugins/lua", "plugins/wasm", "plugins/wasm/sdk", "plugins/wasm/sdk/go",
}

func TestTheListedAPIIsWhatIsExported(t *testing.T) {
	const file = "testdata/api.txt"
	now := slices.Concat(goAPI(t), commandAPI(t))
	slices.Sort(now)
	if *writeAPI {
		if err := os.WriteFile(file, []byte(strings.Join(now, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	for _, line := range listed {
		if !slices.Contains(now, line) {
			t.Errorf("gone or changed, which needs an upgrade step if a doc showed it: %s", line)
		}
	}
	for _, line := range now {
		if !slices.Contains(listed, line) {
			t.Errorf("new; if a doc shows it, run this test with -write-api: %s", line)
		}
	}
}

func goAPI(t *testing.T) (lines []string) {
	exports := map[string]string{}
	for line := range strings.Lines(goTool(t, nil, "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "./...")) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	imports := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, path := range supported {
		pkg, err := imports.Import(module + path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				for _, line := range describeObject(object) {
					lines = append(lines, path+": "+line)
				}
			}
		}
	}
	return lines
}

func describeObject(object types.Object) []string {
	short := func(other *types.Package) string {
		if other == object.Pkg() {
			return ""
		}
		return other.Name()
	}
	// Parameters' names are left out, as no caller depends on them.
	signature := func(t types.Type) string {
		var lists []string
		s := t.(*types.Signature)
		for _, tuple := range []*types.Tuple{s.Params(), s.Results()} {
			var list []string
			for v := range tuple.Variables() {
				list = append(list, types.TypeString(v.Type(), short))
			}
			if s.Variadic() && tuple == s.Params() {
				list[len(list)-1] = "..." + list[len(list)-1][2:]
			}
			lists = append(lists, "("+strings.Join(list, ", ")+")")
		}
		return strings.TrimSuffix(strings.Join(lists, " "), " ()")
	}
	name := object.Name()
	switch object := object.(type) {
	case *types.Func:
		return []string{"func " + name + signature(object.Type())}
	case *types.Var:
		return []string{types.ObjectString(object, short)}
	case *types.Const:
		// A revision is meant to rise, and so may a limit that no guest sets memory aside by.
		if name == "Revision" || strings.HasPrefix(name, "Max") && object.Pkg().Name() != "abi" {
			return []string{types.ObjectString(object, short)}
		}
		return []string{types.ObjectString(object, short) + " = " + object.Val().String()}
	}

	lines, receiver := []string{"type " + name}, object.Type()
	switch shape := object.Type().Underlying().(type) {
	case *types.Struct:
		for i := range shape.NumFields() {
			if field := shape.Field(i); field.Exported() {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("field %s.%s %s %s", name, field.Name(), types.TypeString(field.Type(), short), shape.Tag(i))))
			}
		}
	case *types.Interface:
		// Others implement these, so one more method would break them.
		if name != "NPC" && name != "Input" {
			lines[0] += fmt.Sprintf(" interface of %d methods", shape.NumMethods())
		}
	default:
		lines[0] += " " + types.TypeString(shape, short)
	}
	if !types.IsInterface(receiver) {
		receiver = types.NewPointer(receiver)
	}
	for method := range types.NewMethodSet(receiver).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, "method "+name+"."+method.Obj().Name()+signature(method.Type()))
		}
	}
	return lines
}

// commandAPI lists the commands and their flags, and checks that each has an example.
func commandAPI(t *testing.T) (lines []string) {
	help, _, _ := npchost(t, "--help")
	_, commands, _ := strings.Cut(help, "Available Commands:")
	for _, command := range regexp.MustCompile(`(?m)^  ([a-z]+) `).FindAllStringSubmatch(commands, -1) {
		name := command[1]
		if name == "help" || name == "completion" {
			continue
		}
		help, _, _ := npchost(t, name, "--help")
		if !strings.Contains(help, "Examples:\n  npchost ") {
			t.Errorf("the help of %s has no example", name)
		}
		lines = append(lines, "npchost "+name)
		for _, option := range regexp.MustCompile(`(?m)^  (?:-\w,|   ) (--[\w-]+)`).FindAllStringSubmatch(help, -1) {
			if option[1] != "--help" {
				lines = append(lines, "npchost "+name+" "+option[1])
			}
		}
	}
	return lines
}

// A reply may gain fields, and another revision of the simulation may change its
// numbers. All else that a version 1 client read must still be there.
func TestVersion1ClientIsStillUnderstood(t *testing.T) {
	text, err := os.ReadFile("testdata/transcript-v1.txt")
	if err != nil {
		t.Fatal(err)
	}
	server := startServe(t)
	for pair := range slices.Chunk(strings.Split(strings.TrimSpace(string(text)), "\n"), 2) {
		var then, now any
		reply := server.ask(pair[0][2:])
		if strings.Contains(pair[1], "inputs need a tick") && strings.HasPrefix(reply, `{"type":"step"`) {
			continue // what was refused may be accepted
		}
		if json.Unmarshal([]byte(pair[1][2:]), &then) != nil || json.Unmarshal([]byte(reply), &now) != nil || !stillHolds("", then, now) {
			t.Errorf("%s\n%s\nnow gives\n%s", pair[0], pair[1], reply)
		}
	}
}

func stillHolds(key string, then, now any) bool {
	switch then := then.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for key, value := range then {
			if !stillHolds(key, value, fields[key]) {
				return false
			}
		}
		return true
	case []any:
		items, _ := now.([]any)
		for _, item := range then {
			found := slices.IndexFunc(items, func(other any) bool { return stillHolds(key, item, other) })
			if found < 0 {
				return false
			}
			items = items[found+1:]
		}
		return true
	}
	if slices.Contains([]string{"poses", "at", "hash", "revision", "message"}, key) {
		return fmt.Sprintf("%T", then) == fmt.Sprintf("%T", now)
	}
	return then == now
}
