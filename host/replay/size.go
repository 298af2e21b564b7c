package replay

import (
	"errors"
	"fmt"
)

// MaxBytes is the size of the largest recording.
const MaxBytes = 1 << 30

// A few bytes of gzip can hold millions of values, each far larger in memory than as text.
// So text is weighed before it is decoded, and what a reader holds at once may weigh only
// so much more than its file.
const (
	maxHeldBytes = 512 << 20 // of text

	objectWeight, valueWeight = 256, 32 // roughly their bytes in memory
	freeWeight                = 256 << 20
	weightPerFileByte         = 512
)

var errInflates = errors.New("it lists far more than a file of its size can hold")

// load is what some lines take to read.
type load struct{ bytes, weight int64 }

func loadOf(line []byte) load {
	l := load{bytes: int64(len(line))}
	inString := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{':
			l.weight += objectWeight
		case c == ',' || c == '[':
			l.weight += valueWeight
		}
	}
	return l
}

// meter adds up what a reader holds: the header and scenes for good, and a frame at a time.
// The writer keeps one too, so that it writes nothing that would be refused.
type meter struct{ kept, peak load }

func (m *meter) pass(l load) {
	m.peak.bytes = max(m.peak.bytes, l.bytes)
	m.peak.weight = max(m.peak.weight, l.weight)
}

func (m *meter) keep(l load) {
	m.kept.bytes += l.bytes
	m.kept.weight += l.weight
	m.pass(m.kept)
}

func (m *meter) check(fileBytes int) error {
	switch {
	case m.peak.bytes > maxHeldBytes:
		return fmt.Errorf("its scenes or one of its ticks pass the limit of %d bytes", maxHeldBytes)
	case m.peak.weight > freeWeight+weightPerFileByte*int64(fileBytes):
		return errInflates
	}
	return nil
}
