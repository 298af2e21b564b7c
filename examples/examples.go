// Package examples embeds the demo scene and the example guards. The folders beside
// it hold more scenes, plugins and programs to read and copy.
package examples

import (
	"embed"
	"io/fs"
)

// Demo is the path of the demo scene in [Files].
const Demo = "keep/keep.toml"

//go:embed keep/keep.toml guard-c/guard.wasm
//go:embed guard-c/guard.c guard-go/*.go guard-rust/src/lib.rs guard-assemblyscript/guard.ts
var files embed.FS

// Files returns the demo's files, and the source of the guard in each compiled language.
func Files() fs.FS { return files }
