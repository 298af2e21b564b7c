// Package mutate changes a Lua behaviour in every mechanical way, to measure how many of
// the changes the suite notices.
package mutate

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/npchost/npchost/abi"
)

// Kind is what a mutant changes.
type Kind string

// The kinds of change.
const (
	Comparison Kind = "comparison" // becomes each of its rivals
	Operator   Kind = "operator"   // becomes another, or one of its operands
	Constant   Kind = "constant"
	Branch     Kind = "branch" // is always taken, never, the other way, or dropped
	Call       Kind = "call"   // is dropped
	Statement  Kind = "statement"
	Argument   Kind = "argument" // becomes nil, or changes places with its neighbour
	Field      Kind = "field"    // becomes another of the same table
	Entry      Kind = "entry"    // of a table, such as a handler or an option, is dropped
)

// Mutant is a behaviour with one change.
type Mutant struct {
	// Name says where and what the change is, and outlasts edits elsewhere in the file.
	Name   string
	Kind   Kind
	Source abi.Source
}

// Program is a behaviour with all the files that it requires, laid in one folder.
type Program struct {
	entry string
	files map[string][]ast.Stmt
}

// Load reads a behaviour, and follows require into its own folder and into the built-ins.
func Load(source abi.Source, builtins fs.FS) (*Program, error) {
	p := &Program{entry: path.Base(source.File), files: map[string][]ast.Stmt{}}
	return p, p.read(source.FS, source.File, p.entry, builtins)
}

func (p *Program) read(folder fs.FS, file, as string, builtins fs.FS) error {
	if _, known := p.files[as]; known {
		return nil
	}
	text, err := fs.ReadFile(folder, file)
	if err != nil {
		return err
	}
	p.files[as], err = parse.Parse(bytes.NewReader(text), file)
	if err != nil {
		return err
	}
	for _, name := range requiresIn(p.files[as]) {
		from, wanted := folder, strings.ReplaceAll(name.Value, ".", "/")+".lua"
		places := []string{path.Join(path.Dir(file), wanted), wanted}
		if rest, isBuiltin := strings.CutPrefix(wanted, "npchost/"); isBuiltin {
			from, places = builtins, []string{rest, "lib/" + rest}
		}
		i := slices.IndexFunc(places, func(place string) bool {
			_, err := fs.Stat(from, place)
			return err == nil
		})
		if i < 0 {
			continue // it is native, as npchost.param is, or loading will say what is wrong
		}
		name.Value = strings.ReplaceAll(name.Value, ".", "_")
		if err := p.read(from, places[i], name.Value+".lua", builtins); err != nil {
			return err
		}
	}
	return nil
}

func requiresIn(block []ast.Stmt) (names []*ast.StringExpr) {
	w := walker{onExpr: func(slot *ast.Expr, _ use) {
		if call, is := (*slot).(*ast.FuncCallExpr); is && showCallee(call) == "require" && len(call.Args) == 1 {
			if name, isLiteral := call.Args[0].(*ast.StringExpr); isLiteral {
				names = append(names, name)
			}
		}
	}}
	w.block(block)
	return names
}

// Source returns the behaviour with no change, as its mutants are written.
func (p *Program) Source() abi.Source {
	folder := fstest.MapFS{}
	for file, block := range p.files {
		folder[file] = &fstest.MapFile{Data: []byte(showBlock(block))}
	}
	return abi.Source{FS: folder, File: p.entry}
}

// Mutants returns every mutant, always in one order. Of several changes that give the
// same text it keeps the first.
func (p *Program) Mutants() (mutants []Mutant) {
	original, uses := p.Source().FS.(fstest.MapFS), map[string]int{}
	for _, file := range slices.Sorted(maps.Keys(p.files)) {
		written := map[string]bool{string(original[file].Data): true}
		mutateBlock(p.files[file], func(kind Kind, scope, what string) {
			text := showBlock(p.files[file])
			if written[text] {
				return
			}
			written[text] = true
			name := strings.TrimSpace(file+" "+scope) + ": " + what
			uses[name]++
			if uses[name] > 1 {
				name += fmt.Sprintf(" (%d)", uses[name])
			}
			folder := maps.Clone(original)
			folder[file] = &fstest.MapFile{Data: []byte(text)}
			mutants = append(mutants, Mutant{Name: name, Kind: kind, Source: abi.Source{FS: folder, File: p.entry}})
		})
	}
	return mutants
}
