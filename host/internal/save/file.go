package save

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/npchost/npchost/host/internal/codec"
)

// A save is this mark, then as little-endian uint32s the format's version, the
// revision and the body's length, then the body, and last a CRC-32 of all before it.
const (
	mark         = "NPCHSAVE"
	version      = 1
	headerBytes  = len(mark) + 12
	trailerBytes = 4
)

// Hash returns a short digest of all that decides how the world goes on.
func (w *World) Hash() string {
	s := format1{Codec: &codec.Codec{}, hashing: true}
	s.world(w)
	sum := sha256.Sum256(s.Data())
	return hex.EncodeToString(sum[:8])
}

// Encode returns the file.
func (w *World) Encode() []byte {
	s := format1{Codec: &codec.Codec{}}
	s.world(w)
	body := s.Data()
	data := append(make([]byte, 0, headerBytes+len(body)+trailerBytes), mark...)
	for _, field := range []uint32{version, w.Revision, uint32(len(body))} {
		data = binary.LittleEndian.AppendUint32(data, field)
	}
	data = append(data, body...)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// Decode reads an untrusted file. What it returns may share memory with data.
func Decode(data []byte) (*World, error) {
	body, revision, err := unseal(data)
	if err != nil {
		return nil, err
	}
	w, s := &World{Revision: revision}, format1{Codec: codec.NewReader(body)}
	s.world(w)
	s.Require(len(s.Data()) == 0, "its length")
	if s.Err() == nil {
		s.Check(w.check())
	}
	if s.Err() != nil {
		return nil, Damaged(s.Err())
	}
	return w, nil
}

// Damaged says that a save holds what no world could have written.
func Damaged(cause error) error { return fmt.Errorf("the save is damaged: %w", cause) }

func unseal(data []byte) (body []byte, revision uint32, err error) {
	switch {
	case len(data) == 0:
		return nil, 0, errors.New("the save is empty")
	case !bytes.HasPrefix([]byte(mark), data[:min(len(data), len(mark))]):
		return nil, 0, errors.New("this is not an npchost save")
	case len(data) < headerBytes:
		return nil, 0, errors.New("the save is cut short")
	}
	field := func(i int) uint32 { return binary.LittleEndian.Uint32(data[len(mark)+4*i:]) }
	format, revision, size := field(0), field(1), int64(headerBytes)+int64(field(2))+trailerBytes
	switch end := len(data) - trailerBytes; {
	case format > version:
		return nil, 0, fmt.Errorf("the save has format version %d, from a newer npchost; this one reads up to version %d", format, version)
	case int64(len(data)) < size:
		return nil, 0, fmt.Errorf("the save is cut short: it has %d of its %d bytes", len(data), size)
	case int64(len(data)) > size || format == 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]):
		return nil, 0, errors.New("the save is damaged: its checksum does not match")
	default:
		return data[headerBytes:end], revision, nil
	}
}
