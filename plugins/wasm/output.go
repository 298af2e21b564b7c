package wasm

import (
	"bytes"
	"errors"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

const (
	maxStartLines = 64
	lineFuel      = 500
)

// output turns what a guest prints into lines of the log.
type output struct {
	stdout, stderr []byte // their unfinished lines
	startLog       func(text string)
	startLines     int
}

func (o *output) unfinished() bool { return len(o.stdout)+len(o.stderr) > 0 }

// clip returns printable text, cut to the longest that a log line may be.
func clip(text []byte) string {
	printable := diag.Printable(string(text[:min(len(text), abi.MaxTextBytes)]))
	return strings.ToValidUTF8(printable[:min(len(printable), abi.MaxTextBytes)], "")
}

func (g *guest) writeLine(line []byte) {
	switch o := &g.output; {
	case g.npc != nil:
		g.npc.Log(clip(line))
	case o.startLog != nil && o.startLines < maxStartLines:
		o.startLines++
		o.startLog(clip(line))
	}
}

// logLine is writeLine for use inside an import.
func (g *guest) logLine(line []byte) {
	g.charge(lineFuel + int64(min(len(line), abi.MaxTextBytes))*fuelPerDataByte)
	g.writeLine(line)
	if g.npc != nil {
		g.checkNPC()
	}
}

func (g *guest) importLog(stack []uint64) { g.logLine(g.bytes(stack)) }

func (g *guest) importFail(stack []uint64) { g.stop(errors.New(clip(g.bytes(stack)))) }

// print adds to an unfinished line, and logs each line that this completes.
func (g *guest) print(line *[]byte, text []byte) {
	g.charge(int64(len(text)) * fuelPerByte)
	for {
		part, rest, complete := bytes.Cut(text, []byte("\n"))
		*line = append(*line, part[:min(len(part), abi.MaxTextBytes-len(*line))]...)
		if !complete {
			return
		}
		whole := bytes.TrimSuffix(*line, []byte("\r"))
		*line, text = whole[:0], rest
		// Go's runtime says this as it dies. Now is when the stack still shows the culprit.
		if line == &g.output.stderr && (bytes.HasPrefix(whole, []byte("panic: ")) || bytes.HasPrefix(whole, []byte("fatal error: "))) {
			g.stop(errors.New(clip(whole)))
		}
		g.logLine(whole)
	}
}

func (g *guest) flushOutput() {
	for _, line := range []*[]byte{&g.output.stdout, &g.output.stderr} {
		if len(*line) > 0 {
			g.writeLine(*line)
			*line = (*line)[:0]
		}
	}
}
