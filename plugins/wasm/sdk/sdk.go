// Package sdk holds the source of the guest SDKs, for copying into a new plugin.
package sdk

import (
	"embed"
	"io/fs"
)

//go:embed go/*.go c/*.h rust/Cargo.toml rust/src/*.rs assemblyscript/*.ts
var files embed.FS

// Files returns the SDK for "go", "c", "rust" or "assemblyscript", and nil for any
// other language.
func Files(language string) fs.FS {
	switch language {
	case "go", "c", "rust", "assemblyscript":
		folder, _ := fs.Sub(files, language) // it fails only for an invalid name
		return folder
	}
	return nil
}
