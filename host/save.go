package host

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

// Revision numbers the rules of the simulation. It rises when a release changes
// what a world does, as a better path search would. Hashes can be compared only
// within one revision.
const Revision = 1

// A save is this mark, then as little-endian uint32s the format's version, the
// revision and the body's length, then the body, and last a CRC-32 of all before it.
const (
	saveMark    = "NPCHSAVE"
	saveVersion = 1
	saveHeader  = len(saveMark) + 12
	saveTrailer = 4
)

// Hash returns a short digest of the whole world, plugin memory included. Two
// worlds with the same hash and config go on the same way, unless a plugin runs out
// of its allowance: recent work is saved, but not hashed.
func (w *World) Hash() string {
	s := snapshot{Codec: &codec.Codec{}, world: w, hashing: true}
	s.all()
	sum := sha256.Sum256(s.Data())
	return hex.EncodeToString(sum[:8])
}

// Save returns all that [Restore] needs beside the config. It fails only if an
// NPC's memory holds something that cannot be saved, and names its path.
func (w *World) Save() ([]byte, error) {
	if w.closed {
		return nil, errClosed
	}
	s := snapshot{Codec: &codec.Codec{}, world: w}
	if s.all(); s.refused != nil {
		return nil, s.refused
	}
	return seal(s.Data()), nil
}

func seal(body []byte) []byte {
	data := append(make([]byte, 0, saveHeader+len(body)+saveTrailer), saveMark...)
	for _, field := range []uint32{saveVersion, Revision, uint32(len(body))} {
		data = binary.LittleEndian.AppendUint32(data, field)
	}
	data = append(data, body...)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func unseal(data []byte) (body []byte, revision uint32, err error) {
	switch {
	case len(data) == 0:
		return nil, 0, errors.New("the save is empty")
	case !bytes.HasPrefix([]byte(saveMark), data[:min(len(data), len(saveMark))]):
		return nil, 0, errors.New("this is not an npchost save")
	case len(data) < saveHeader:
		return nil, 0, errors.New("the save is cut short")
	}
	field := func(i int) uint32 { return binary.LittleEndian.Uint32(data[len(saveMark)+4*i:]) }
	version, revision, size := field(0), field(1), int64(saveHeader)+int64(field(2))+saveTrailer
	switch end := len(data) - saveTrailer; {
	case version > saveVersion:
		return nil, 0, fmt.Errorf("the save has format version %d, from a newer npchost; this one reads up to version %d", version, saveVersion)
	case int64(len(data)) < size:
		return nil, 0, fmt.Errorf("the save is cut short: it has %d of its %d bytes", len(data), size)
	case int64(len(data)) > size || version == 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]):
		return nil, 0, errors.New("the save is damaged: its checksum does not match")
	default:
		return data[saveHeader:end], revision, nil
	}
}

// ErrOtherLevel is why [Restore] refuses a save that [RestoreOptions.AnyLevel] would accept.
var ErrOtherLevel = errors.New("the save was made on another level")

// RestoreOptions holds the options of [Restore].
type RestoreOptions struct {
	// AnyLevel accepts a save that was made on other terrain, as after a game's
	// patch. Bodies are pushed clear of walls, and routes are planned again.
	AnyLevel bool
}

// Restore makes a world from a save. The config gives the level, markers, cues,
// limits and behaviours. NPCs, players, doors, the seed and the tick rate come from
// the save, and the config's are not used.
//
// The new world goes on exactly as the saved one would have. NPCs whose plugin has
// changed since are carried over as by a [Reload].
func Restore(config Config, save []byte, options RestoreOptions) (*World, error) {
	body, revision, err := unseal(save)
	if err != nil {
		return nil, err
	}
	w, err := newEmpty(config)
	if err != nil {
		return nil, err
	}
	s := snapshot{Codec: codec.NewReader(body), world: w, anyLevel: options.AnyLevel, replan: revision != Revision}
	s.all()
	s.Require(len(s.Data()) == 0, "its length")
	switch {
	case s.refused != nil:
		err = s.refused
	case s.Err() != nil:
		err = fmt.Errorf("the save is damaged: %w", s.Err())
	default:
		s.finish()
		return w, nil
	}
	return nil, errors.Join(err, w.Close())
}
