// Package examples embeds the demo scene, the manor and the example guards. The folders beside
// it hold more scenes, plugins and programs to read and copy.
package examples

import (
	"embed"
	"io/fs"
)

// Demo is the path of the demo scene in [Files].
const Demo = "keep/keep.toml"

// Manor is the path of the stealth game's scene in [Files].
const Manor = "manor/scene.toml"

//go:embed keep/keep.toml guard-c/guard.wasm
//go:embed manor/*.toml manor/manor.obj manor/behaviours manor/tests manor/mods
//go:embed guard-c/guard.c guard-go/*.go guard-rust/src/lib.rs guard-assemblyscript/guard.ts
var files embed.FS

// Files returns the files of the demo and the manor, and the source of the guard in each compiled language.
func Files() fs.FS { return files }
