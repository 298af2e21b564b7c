package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/cmd/npchost/internal/outfile"
	"github.com/npchost/npchost/host/driver"
	"github.com/npchost/npchost/host/replay"
)

// gameRecorder records each world that a game starts or loads in a file of its own.
type gameRecorder struct {
	firstFile string
	warn      func(error)
	// played counts the worlds that have had a step. One that had none gives its file to the next.
	played    int
	hasFailed bool
}

func (g *gameRecorder) nextFile() string {
	if g.played == 0 {
		return g.firstFile
	}
	ending := filepath.Ext(g.firstFile)
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(g.firstFile, ending), g.played+1, ending)
}

// record starts on a world, and returns what ends its recording. The game goes on whatever fails.
func (g *gameRecorder) record(d *driver.Driver) (end func()) {
	name, isPlayed := g.nextFile(), false
	d.Observe(func(driver.Tick) {
		if !isPlayed {
			isPlayed = true
			g.played++
		}
	})
	file := outfile.NewStream(name)
	var writer *replay.Writer
	err := output{name: name, kind: recordingFile()}.check()
	if err == nil {
		writer, err = replay.NewWriter(file, d)
	}
	if err != nil {
		g.note(name, fmt.Errorf("not recorded: %w", err))
		return nil
	}
	d.Observe(func(driver.Tick) { g.note(name, writer.Err()) })
	return func() { g.note(name, errors.Join(writer.Close(), file.Close())) }
}

func (g *gameRecorder) note(name string, err error) {
	if err != nil {
		g.hasFailed = true
		g.warn(diag.In(name, 0, err))
	}
}
