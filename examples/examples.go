// Package examples embeds the demo scene. The folders beside it hold more scenes,
// plugins and programs to read and copy.
package examples

import (
	"embed"
	"io/fs"
)

// Demo is the path of the demo scene in [Files].
const Demo = "keep/keep.toml"

//go:embed keep/keep.toml guard-c/guard.wasm
var files embed.FS

// Files returns the demo's files.
func Files() fs.FS { return files }
