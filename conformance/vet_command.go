package conformance

import (
	"path"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// commandFor returns the command that checks one behaviour alone, for a POSIX shell.
func (v Vetter) commandFor(name string, mods []string, params abi.Value) string {
	words := []string{"npchost", "conform", name}
	if strings.HasPrefix(name, "-") && path.Ext(name) != "" {
		words[2] = "./" + name
	}
	flag := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, name, value)
			}
		}
	}
	flag("--mod", mods...)
	flag("--scene", v.SceneFiles...)
	flag("--profile", v.Options.Profile)
	flag("--against", v.Against)
	for name, value := range params.Fields() {
		flag("--param", name+"="+value.String())
	}
	if v.Options.Strict {
		words = append(words, "--strict")
	}
	for i, word := range words {
		words[i] = diag.ShellWord(word)
	}
	return strings.Join(words, " ")
}
