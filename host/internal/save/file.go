package save

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
)

// A save is this mark, then as little-endian uint32s the format's version, the
// revision and the body's length, then the body, and last a CRC-32 of all before it.
const (
	mark         = "NPCHSAVE"
	version      = 2
	headerBytes  = len(mark) + 12
	trailerBytes = 4
)

// Hash returns a short digest of all that decides how the world goes on.
func (w *World) Hash() string {
	sum := sha256.Sum256(appendSections(nil, w, true))
	return hex.EncodeToString(sum[:8])
}

// Encode returns the file.
func (w *World) Encode() ([]byte, error) {
	data := appendSections(make([]byte, headerBytes), w, false)
	size := len(data) - headerBytes
	if uint64(size) > math.MaxInt32 {
		return nil, fmt.Errorf("the save would have %d bytes, and the limit is %d", size, math.MaxInt32)
	}
	header := data[:copy(data, mark)]
	for _, field := range []uint32{version, w.Revision, uint32(size)} {
		header = binary.LittleEndian.AppendUint32(header, field)
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// Decode reads an untrusted file of any format. What it returns may share memory with data.
func Decode(data []byte) (*World, error) {
	w := &World{}
	body, format, err := unseal(data, w)
	if err != nil {
		return nil, err
	}
	if format == 1 {
		err = readFormat1(body, w)
	} else {
		err = readSections(body, w)
	}
	if _, isNewer := errors.AsType[unknownSectionError](err); isNewer {
		return nil, err
	}
	if err == nil {
		err = w.check()
	}
	if err != nil {
		return nil, Damaged(err)
	}
	return w, nil
}

// Damaged says that a save holds what no world could have written.
func Damaged(cause error) error { return fmt.Errorf("the save is damaged: %w", cause) }

func unseal(data []byte, w *World) (body []byte, format uint32, err error) {
	switch {
	case len(data) == 0:
		return nil, 0, errors.New("the save is empty")
	case !bytes.HasPrefix([]byte(mark), data[:min(len(data), len(mark))]):
		return nil, 0, errors.New("this is not an npchost save")
	case len(data) < headerBytes:
		return nil, 0, errors.New("the save is cut short")
	}
	field := func(i int) uint32 { return binary.LittleEndian.Uint32(data[len(mark)+4*i:]) }
	w.Revision = field(1)
	format, size := field(0), int64(headerBytes)+int64(field(2))+trailerBytes
	switch end := len(data) - trailerBytes; {
	case format > version:
		return nil, 0, fmt.Errorf("the save has format version %d, from a newer npchost; this one reads up to version %d", format, version)
	case int64(len(data)) < size:
		return nil, 0, fmt.Errorf("the save is cut short: it has %d of its %d bytes", len(data), size)
	case int64(len(data)) > size || format == 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]):
		return nil, 0, errors.New("the save is damaged: its checksum does not match")
	default:
		return data[headerBytes:end], format, nil
	}
}
