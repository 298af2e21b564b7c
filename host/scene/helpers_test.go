package scene_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/testenv"
	"github.com/npchost/npchost/host/scene"
)

const openMap = "type octile\nheight 3\nwidth 3\nmap\n...\n...\n...\n"

// onDisk makes a working folder with some files. A text that starts with "-> " makes a link.
func onDisk(t *testing.T, files map[string]string) (dir string) {
	t.Helper()
	dir = must(filepath.EvalSymlinks(t.TempDir()))
	t.Chdir(dir)
	for name, text := range files {
		write(t, name, text)
	}
	return dir
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if target, isLink := strings.CutPrefix(text, "-> "); isLink {
		if err := os.Symlink(filepath.FromSlash(target), name); err != nil {
			testenv.Missing(t, "this test needs symbolic links: %v", err)
		}
	} else if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func diskOptions(mods ...string) scene.Options {
	o := options(nil, mods...)
	o.FS = nil
	return o
}

func says(text string) string {
	return `return { states = { a = { enter = function(npc) npc:say("` + text + `") end } } }`
}

// npcs returns an NPC's table for each behaviour. They are named n1 and up.
func npcs(behaviours ...string) (text string) {
	for i, behaviour := range behaviours {
		text += fmt.Sprintf("[[npc]]\nname = 'n%d'\nat = [1.5, 1.5]\nbehaviour = '%s'\n", i+1, behaviour)
	}
	return text
}

// wantError takes "" to mean no error.
func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}
