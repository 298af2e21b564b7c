package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"sync/atomic"
	"syscall"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/cmd/npchost/internal/outfile"
)

// fileKind is a kind of file that a command writes, known by a pattern for how it starts.
type fileKind struct{ noun, pattern string }

func saveFile() fileKind      { return fileKind{"a save", `^NPCHSAVE`} }
func recordingFile() fileKind { return fileKind{"a recording", `^NPCHRECD`} }

// junitFile is known by its name or its first check, since other tools write JUnit too.
func junitFile() fileKind {
	return fileKind{"an XML report from npchost", `^<\?xml[^>]*>\s*<testsuites (name="npchost conformance"|[^>]*>\s*<testsuite [^>]*>\s*<testcase name="load" classname=)`}
}

func htmlFile() fileKind {
	return fileKind{"an HTML report from npchost", `(?s)^<!doctype html>.*<title>npchost conformance</title>`}
}

// startOf returns a regular file's first bytes, or nil.
func startOf(name string) []byte {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 16<<10))
	return start
}

func (k fileKind) is(name string) bool { return regexp.MustCompile(k.pattern).Match(startOf(name)) }

// output is a file that a flag asks for, or with no name does not.
type output struct {
	flag, name string
	kind       fileKind
}

// prepareOutputs fails before a long run, and keeps a slip such as "run --save keep.toml"
// from destroying someone's work.
func (a *app) prepareOutputs(outputs ...output) error {
	outputs = slices.DeleteFunc(outputs, func(o output) bool { return o.name == "" })
	var problems []error
	for i, o := range outputs {
		problems = append(problems, diag.In(o.name, 0, o.check()))
		for _, earlier := range outputs[:i] {
			if outfile.Same(earlier.name, o.name) {
				return fmt.Errorf("%s and %s name the same file", earlier.flag, o.flag)
			}
		}
	}
	if len(outputs) > 0 {
		a.outliveReaders()
	}
	return errors.Join(problems...)
}

func (o output) check() error {
	if len(startOf(o.name)) > 0 && !o.kind.is(o.name) {
		return fmt.Errorf("the file is there and is not %s; choose another name, or delete it first", o.kind.noun)
	}
	return outfile.Check(o.name)
}

// outliveReaders lets the command go on to write its files after a reader such as "head" has left.
func (a *app) outliveReaders() {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if isPipe(a.stdout) {
		a.stdout = pipeWriter{a.stdout, &a.readerLeft}
	}
}

// pipeWriter drops what nobody is left to read.
type pipeWriter struct {
	pipe       io.Writer
	readerLeft *atomic.Bool
}

func (p pipeWriter) Write(data []byte) (int, error) {
	if _, err := p.pipe.Write(data); err != nil {
		p.readerLeft.Store(true)
	}
	return len(data), nil
}

func writeIfNamed(name string, content func() ([]byte, error)) error {
	if name == "" {
		return nil
	}
	data, err := content()
	if err != nil {
		return diag.Errorf(name, 0, "not written: %v", err)
	}
	return diag.In(name, 0, outfile.Write(name, data))
}
