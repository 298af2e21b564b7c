// Command generate writes what is mechanical in every binding, from package description.
// It runs in the folder abi, by "go generate".
package main

import (
	"fmt"
	"go/format"
	"io/fs"
	"log"
	"os"
	"path"
	"strings"
)

// output is a generated file, or the part of a handwritten one between two marks.
type output struct {
	file, part string
	write      func(*printer)
}

const sdkFolder = "plugins/wasm/sdk/"

var outputs = []output{
	{"abi/enums_gen.go", "", abiEnums},
	{"abi/records_gen.go", "", abiRecords},
	{"abi/npc_gen.go", "", abiNPC},
	{"plugins/wasm/imports_gen.go", "", hostImports},
	{"plugins/wasm/records_gen.go", "", hostRecords},
	{"plugins/lua/methods_gen.go", "", luaBinding},
	{"plugins/lua/events_gen.go", "", luaEvents},
	{"plugins/lua/npchost.d.lua", "handlers", annotateHandlers},
	{"plugins/lua/npchost.d.lua", "methods", annotateMethods},
	{sdkFolder + "c/npchost.h", "raw layer", cRaw},
	{sdkFolder + "go/records_gen.go", "", goRecords},
	{sdkFolder + "go/imports_gen_wasip1.go", "", goImports},
	{sdkFolder + "go/imports_gen_other.go", "", goImportsWithoutHost},
	{sdkFolder + "rust/src/records.rs", "", rustRecords},
	{sdkFolder + "rust/src/host.rs", "", rustImports},
	{sdkFolder + "assemblyscript/records.ts", "", scriptRecords},
	{sdkFolder + "assemblyscript/imports.ts", "", scriptImports},
	{"docs/abi.md", "events", eventTable},
	{"docs/abi.md", "commands", commandTable},
	{"docs/abi.md", "queries", queryTable},
	{"docs/wasm.md", "records", recordTables},
	{"docs/wasm.md", "imports", importTable},
	{"docs/reference.md", "", referencePage},
}

func main() {
	log.SetFlags(0)
	files, err := generate(os.DirFS(".."))
	if err != nil {
		log.Fatal(err)
	}
	for file, text := range files {
		if err := os.WriteFile(path.Join("..", file), []byte(text), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns the text that each output's file should have, by its path in the module.
func generate(module fs.FS) (map[string]string, error) {
	if err := checkDescription(); err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, o := range outputs {
		text, err := o.text(module, files[o.file])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", o.file, err)
		}
		files[o.file] = text
	}
	return files, nil
}

// text returns the whole file. soFar is that file with its earlier parts written, if it has any.
func (o output) text(module fs.FS, soFar string) (string, error) {
	var p printer
	o.write(&p)
	if p.err != nil {
		return "", p.err
	}
	if o.part == "" {
		return o.whole(p.String())
	}
	if soFar == "" {
		content, err := fs.ReadFile(module, o.file)
		if err != nil {
			return "", err
		}
		soFar = string(content)
	}
	begin, end := o.comment("Begin generated "+o.part+": edit abi/internal/description."), o.comment("End generated "+o.part+".")
	before, rest, _ := strings.Cut(soFar, begin)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return "", fmt.Errorf("it needs the line %q, and later %q", begin, end)
	}
	return before + begin + "\n\n" + strings.TrimSpace(p.String()) + "\n\n" + end + after, nil
}

func (o output) whole(body string) (string, error) {
	text := o.comment("Code generated from abi/internal/description. DO NOT EDIT.") + "\n\n" + strings.TrimSpace(body) + "\n"
	if path.Ext(o.file) != ".go" {
		return text, nil
	}
	formatted, err := format.Source([]byte(text))
	return string(formatted), err
}

func (o output) comment(text string) string {
	switch path.Ext(o.file) {
	case ".md":
		return "<!-- " + text + " -->"
	case ".lua":
		return "-- " + text
	}
	return "// " + text
}
