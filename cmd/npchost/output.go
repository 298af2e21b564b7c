package main

import (
	"io"
	"os"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/cmd/npchost/internal/atomicfile"
)

// fileKind is a kind of file that a command writes, known by how it starts.
type fileKind struct{ noun, mark string }

func saveFile() fileKind      { return fileKind{"a save", "NPCHSAVE"} }
func recordingFile() fileKind { return fileKind{"a recording", "NPCHRECD"} }
func junitFile() fileKind     { return fileKind{"an XML report", "<?xml"} }
func htmlFile() fileKind      { return fileKind{"an HTML report", "<!doctype html"} }

// startOf returns a regular file's first bytes, or "".
func startOf(name string) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 64))
	return string(start)
}

func (k fileKind) is(name string) bool { return strings.HasPrefix(startOf(name), k.mark) }

// checkOutput fails before a long run, and keeps a slip such as "run --save keep.toml"
// from destroying someone's work.
func (k fileKind) checkOutput(name string) error {
	switch {
	case name == "":
		return nil
	case startOf(name) != "" && !k.is(name):
		return diag.Errorf(name, 0, "the file is there and is not %s; choose another name, or delete it first", k.noun)
	}
	return atomicfile.Check(name)
}

func writeIfNamed(name string, content func() ([]byte, error)) error {
	if name == "" {
		return nil
	}
	data, err := content()
	if err != nil {
		return diag.Errorf(name, 0, "not written: %v", err)
	}
	return atomicfile.Write(name, data)
}
