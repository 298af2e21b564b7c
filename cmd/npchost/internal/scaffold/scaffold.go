// Package scaffold makes a new mod: one behaviour, a scene, a test and whatever
// its language needs to build it.
package scaffold

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/plugins/lua"
	"github.com/npchost/npchost/plugins/wasm/sdk"
)

// Every name here ends in .tmpl, so that no tool takes a template for this module's own.
//
//go:embed all:templates
var templates embed.FS

// Files that every mod or every compiled one has.
const (
	SceneFile = "scene.toml"
	BuildFile = "build.sh"
)

// sdkFolder holds a mod's own copy of its SDK.
const sdkFolder = "npchost"

// language says where a language's source goes, and what builds it.
type language struct {
	name, source, tools string
	// example is the folder and guard the files of its example guard, which finds
	// its SDK by exampleImport. A mod finds it by ownImport.
	example                  string
	guard                    map[string]string
	exampleImport, ownImport string
}

func languages() []language {
	return []language{{name: "lua"}, {
		name: "go", source: "main.go", tools: "Go 1.24 or later",
		example: "guard-go", guard: map[string]string{"main.go": "main.go", "states.go": "states.go"},
		exampleImport: "github.com/npchost/npchost/plugins/wasm/sdk/go", ownImport: "behaviour/" + sdkFolder,
	}, {
		name: "rust", source: "src/lib.rs", tools: "Rust with the wasm32-unknown-unknown target",
		example: "guard-rust", guard: map[string]string{"src/lib.rs": "src/lib.rs"},
	}, {
		name: "c", source: "behaviour.c", tools: "clang and lld",
		example: "guard-c", guard: map[string]string{"behaviour.c": "guard.c"},
	}, {
		name: "assemblyscript", source: "behaviour.ts", tools: "asc, from the npm package assemblyscript",
		example: "guard-assemblyscript", guard: map[string]string{"behaviour.ts": "guard.ts"},
		exampleImport: "../../plugins/wasm/sdk/assemblyscript", ownImport: "./" + sdkFolder,
	}}
}

// Languages returns the names of the languages, the default first.
func Languages() (names []string) {
	for _, l := range languages() {
		names = append(names, l.name)
	}
	return names
}

// Options says what to make.
type Options struct {
	// Name is made safe, and given to the mod. So is Behaviour, whose default is Name.
	Name, Behaviour string
	// Language is one of [Languages].
	Language string
	// From names the built-in to copy or the [Manor], or is "" for a small starter.
	From string
}

// Mod is a mod that is ready to be written.
type Mod struct {
	// ID is the mod's name, and Name its behaviour's. A whole game has no Name.
	ID, Name string
	// Source is the file to edit.
	Source string
	// Tools says what [BuildFile] needs. It is "" if there is nothing to build.
	Tools string
	// Overrides reports whether a built-in has the same name.
	Overrides bool
	// Demo is what its scenes hold.
	Demo demo

	files map[string]string
}

// New makes a mod in memory.
func New(options Options) (*Mod, error) {
	index := slices.Index(Languages(), strings.ToLower(options.Language))
	if index < 0 {
		return nil, unknown("language", options.Language, Languages())
	}
	l, from := languages()[index], strings.ToLower(options.From)
	builtins := builtinNames()
	switch {
	case from == Manor:
		return copyManor(options, l)
	case from != "" && !slices.Contains(builtins, from):
		return nil, unknown("built-in", options.From, append(builtins, Manor))
	case from != "" && from != "guard" && l.name != "lua":
		return nil, fmt.Errorf("%s is written only in Lua; use --lang lua, or --from guard, which comes in every language", from)
	}
	m := &Mod{Source: l.source, Tools: l.tools, Demo: demoOf(from), files: map[string]string{}}
	m.ID, m.Name = safeName(options.Name), safeName(cmp.Or(options.Behaviour, options.Name))
	m.Overrides = slices.Contains(builtins, strings.ToLower(m.Name))
	if l.name == "lua" {
		m.Source = "behaviours/" + m.Name + ".lua"
	}
	return m, errors.Join(m.addTemplates("mod"), m.addTemplates(l.name), m.addSDK(l), m.addBehaviour(l, from))
}

func unknown(kind, name string, known []string) error {
	hint := diag.DidYouMean(name, known)
	if hint == "" {
		hint = "; choose from " + strings.Join(known, ", ")
	}
	return fmt.Errorf("unknown %s %.64q%s", kind, name, hint)
}

var unsafeRun = regexp.MustCompile(`[^\pL\pN_-]+`)

// safeName returns a name that suits mod.toml, a file, a shell and a require.
func safeName(name string) string {
	const mostBytes = 64
	name = strings.Trim(unsafeRun.ReplaceAllString(name, "_"), "_-")
	switch name {
	case "":
		return "behaviour"
	case "npchost", "base": // require has its own meaning for these
		return "my_" + name
	}
	return strings.ToValidUTF8(name[:min(len(name), mostBytes)], "")
}

func (m *Mod) addBehaviour(l language, from string) error {
	switch {
	case from == "":
		return m.addTemplate(m.Source, "starters/"+l.name+".tmpl")
	case l.name == "lua":
		return m.copyBuiltin(from)
	}
	return m.copyGuard(l)
}

func (m *Mod) addSDK(l language) error {
	if l.name == "lua" {
		m.files["npchost.d.lua"] = lua.Annotations()
		return nil
	}
	files := sdk.Files(l.name)
	return eachFile(files, ".", func(name string) error {
		data, err := fs.ReadFile(files, name)
		m.files[sdkFolder+"/"+name] = string(data)
		return err
	})
}

func (m *Mod) addTemplates(folder string) error {
	return eachFile(templates, "templates/"+folder, func(name string) error {
		name = strings.TrimPrefix(name, "templates/")
		return m.addTemplate(strings.TrimSuffix(strings.TrimPrefix(name, folder+"/"), ".tmpl"), name)
	})
}

func (m *Mod) addTemplate(file, name string) error {
	// The usual braces mean something in C, Go and Lua.
	parsed, err := template.New(path.Base(name)).Delims("<%", "%>").
		ParseFS(templates, "templates/"+name, "templates/stage.tmpl")
	if err != nil {
		return err
	}
	var text strings.Builder
	err = parsed.Execute(&text, m)
	m.files[file] = text.String()
	return err
}

func eachFile(files fs.FS, root string, visit func(name string) error) error {
	return fs.WalkDir(files, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return visit(name)
	})
}
