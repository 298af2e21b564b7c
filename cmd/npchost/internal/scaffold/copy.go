package scaffold

import (
	"errors"
	"io/fs"
	"regexp"
	"strings"

	"github.com/npchost/npchost/examples"
	"github.com/npchost/npchost/plugins/lua"
)

// libFolder is below behaviours, where a file is no behaviour but is still found
// when the script is loaded alone.
const libFolder = "behaviours/lib/"

// The suite knows a guard by its states too, so deleting the claim is not enough.
const (
	claimNote = `This claim has "npchost conform" fail the plugin unless it acts as the reference guard does.
Other speech and defaults are fine. To act otherwise, claim "none" in its place.`
	alertNote = `"npchost conform" holds any behaviour with the states notice, chase and give_up to the
reference guard's way of doing them. Once yours differ on purpose, give the behaviour
profile = "none".`
)

var (
	builtinRequire = regexp.MustCompile(`require\("npchost\.(\w+)"\)`)
	profileClaim   = regexp.MustCompile(`(?m)^([ \t]*).*\b[Pp]rofile(?: =|:) "guard"`)
	leadingComment = regexp.MustCompile(`^(//.*\n)+`)
)

func builtinNames() (names []string) {
	for _, source := range lua.New(lua.Options{}).Builtins() {
		names = append(names, source.Name)
	}
	return names
}

// copyBuiltin copies a Lua built-in and all that it requires, so that any of it can be changed.
func (m *Mod) copyBuiltin(name string) error {
	files := lua.New(lua.Options{}).Builtins()[0].FS
	if err := m.copyModule(files, name, m.Source, "lib."); err != nil {
		return err
	}
	if text, copied := m.files[libFolder+"alert.lua"]; copied {
		m.files[libFolder+"alert.lua"] = comment("-- ", alertNote) + "\n" + text
	}
	m.files[m.Source] = comment("-- ", "A copy of the built-in "+name+", yours to change.") + m.files[m.Source]
	return nil
}

// copyModule writes a module to a file, from where prefix leads to libFolder.
func (m *Mod) copyModule(files fs.FS, module, file, prefix string) error {
	data, err := fs.ReadFile(files, module+".lua")
	if errors.Is(err, fs.ErrNotExist) {
		data, err = fs.ReadFile(files, "lib/"+module+".lua")
	}
	if err != nil {
		return err
	}
	text := string(data)
	for _, call := range builtinRequire.FindAllStringSubmatch(text, -1) {
		required := call[1]
		if err := m.copyModule(files, required, libFolder+required+".lua", ""); err != nil {
			return err
		}
		text = regexp.MustCompile(`\bnpchost\.`+required+`\b`).ReplaceAllString(text, prefix+required)
	}
	m.files[file] = explainClaim("-- ", text)
	return nil
}

// copyGuard copies the example guard of a compiled language.
func (m *Mod) copyGuard(l language) error {
	for file, original := range l.guard {
		data, err := fs.ReadFile(examples.Files(), l.example+"/"+original)
		if err != nil {
			return err
		}
		text := strings.ReplaceAll(string(data), l.exampleImport, l.ownImport)
		if file == m.Source {
			text = leadingComment.ReplaceAllString(text, comment("// ", "A copy of the example guard, yours to change. Build it with "+BuildFile+"."))
		}
		m.files[file] = explainClaim("// ", text)
	}
	return nil
}

func explainClaim(marker, text string) string {
	return profileClaim.ReplaceAllString(text, comment("${1}"+marker, claimNote)+"$0")
}

func comment(marker, text string) string {
	return marker + strings.ReplaceAll(text, "\n", "\n"+marker) + "\n"
}
