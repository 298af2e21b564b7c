package save

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"

	"github.com/npchost/npchost/host/internal/codec"
)

// A save is this mark, then as little-endian uint32s the format's version, the
// revision and the body's length, then the body, and last a CRC-32 of all before it.
const (
	mark         = "NPCHSAVE"
	version      = 2
	headerBytes  = len(mark) + 12
	trailerBytes = 4
)

// fileKind is a save or an export, which differ in their marks.
type fileKind struct{ mark, noun string }

var saveFile = fileKind{mark: mark, noun: "save"}

// Encode returns the file of a world that lists its entities.
func (w *World) Encode() ([]byte, error) { return Take(w, w.listed()).Encode() }

// Encode returns the file. It may run on any goroutine, once.
func (d *Draft) Encode() ([]byte, error) { return saveFile.encode(d) }

func (k fileKind) encode(d *Draft) ([]byte, error) {
	defer d.release()
	header, size := make([]byte, headerBytes), uint64(0)
	pieces := [][]byte{header}
	for _, s := range d.sections {
		if content := s.Data(); len(content) > 0 {
			label := codec.NewWriter(nil)
			label.Text(&s.tag)
			label.Count(len(content), math.MaxInt32)
			pieces, size = append(pieces, label.Data(), content), size+uint64(len(label.Data()))+uint64(len(content))
		}
	}
	if most := uint64(math.MaxInt32 - headerBytes - trailerBytes); size > most {
		return nil, fmt.Errorf("the %s would have %d bytes, and the limit is %d", k.noun, size, most)
	}
	for i, field := range []uint32{version, d.revision, uint32(size)} {
		binary.LittleEndian.PutUint32(header[copy(header, k.mark)+4*i:], field)
	}
	data := bytes.Join(append(pieces, make([]byte, trailerBytes)), nil)
	end := len(data) - trailerBytes
	binary.LittleEndian.PutUint32(data[end:], crc32.ChecksumIEEE(data[:end]))
	return data, nil
}

// Decode reads an untrusted file of any format. What it returns may share memory with data.
func Decode(data []byte) (*World, error) { return saveFile.decode(data) }

func (k fileKind) decode(data []byte) (*World, error) {
	w := &World{}
	body, format, err := k.unseal(data, w)
	if err != nil {
		return nil, err
	}
	if format == 1 {
		err = readFormat1(body, w)
	} else {
		err = readSections(body, w)
	}
	if _, isNewer := errors.AsType[unknownSectionError](err); isNewer {
		return nil, fmt.Errorf("the %s has %w", k.noun, err)
	}
	if err == nil {
		err = w.check()
	}
	if err != nil {
		return nil, k.damaged(err)
	}
	return w, nil
}

// Damaged says that a save holds what no world could have written.
func Damaged(cause error) error { return saveFile.damaged(cause) }

func (k fileKind) damaged(cause error) error {
	return fmt.Errorf("the %s is damaged: %w", k.noun, cause)
}

func (k fileKind) unseal(data []byte, w *World) (body []byte, format uint32, err error) {
	switch {
	case len(data) == 0:
		return nil, 0, fmt.Errorf("the %s is empty", k.noun)
	case !bytes.HasPrefix([]byte(k.mark), data[:min(len(data), len(mark))]):
		return nil, 0, fmt.Errorf("this is not an npchost %s", k.noun)
	case len(data) < headerBytes:
		return nil, 0, fmt.Errorf("the %s is cut short", k.noun)
	}
	field := func(i int) uint32 { return binary.LittleEndian.Uint32(data[len(mark)+4*i:]) }
	w.Revision = field(1)
	format, size := field(0), int64(headerBytes)+int64(field(2))+trailerBytes
	switch end := len(data) - trailerBytes; {
	case format > version:
		return nil, 0, fmt.Errorf("the %s has format version %d, from a newer npchost; this one reads up to version %d", k.noun, format, version)
	case int64(len(data)) < size:
		return nil, 0, fmt.Errorf("the %s is cut short: it has %d of its %d bytes", k.noun, len(data), size)
	case int64(len(data)) > size || format == 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]):
		return nil, 0, k.damaged(errors.New("its checksum does not match"))
	default:
		return data[headerBytes:end], format, nil
	}
}
