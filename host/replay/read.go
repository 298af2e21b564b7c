package replay

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/npchost/npchost/host"
)

var (
	errCutShort = errors.New("the recording is cut short")
	errMisfit   = errors.New("its header does not fit its frames")
)

// Read checks a whole recording, and says why if it is damaged, foreign or from a newer
// release. One whose writing never ended is read as far as it is whole. The recording keeps data.
func Read(data []byte) (*Recording, error) {
	format, err := formatOf(data)
	if err != nil {
		return nil, err
	}
	r := &Recording{format: format}
	// The checksums come first, so that a cut file is not blamed on its last line.
	var isCut bool
	if r.parts, isCut, err = wholeParts(data[prefixBytes:]); err == nil {
		err = (&reader{Recording: r, isCut: isCut}).readAll()
	}
	switch {
	case errors.Is(err, errCutShort):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("the recording is damaged: %w", err)
	}
	return r, nil
}

func formatOf(data []byte) (uint32, error) {
	switch {
	case len(data) == 0:
		return 0, errors.New("the recording is empty")
	case len(data) > MaxBytes:
		return 0, fmt.Errorf("the recording is larger than the limit of %d bytes", MaxBytes)
	case !bytes.HasPrefix([]byte(mark), data[:min(len(data), len(mark))]):
		return 0, errors.New("this is not an npchost recording")
	case len(data) < prefixBytes:
		return 0, errCutShort
	}
	switch format := binary.LittleEndian.Uint32(data[len(mark):]); {
	case format > version:
		return 0, fmt.Errorf("the recording has format version %d, from a newer npchost; this one reads up to version %d", format, version)
	case format == 0:
		return 0, errors.New("the recording is damaged: it has no format version")
	default:
		return format, nil
	}
}

// wholeParts checks each part's checksum, and leaves off a last one that is cut.
func wholeParts(data []byte) (whole []byte, isCut bool, err error) {
	rest := bytes.NewReader(data)
	var zip gzip.Reader
	for rest.Len() > 0 {
		if err = zip.Reset(rest); err == nil {
			zip.Multistream(false)
			_, err = io.Copy(io.Discard, &zip)
		}
		if isCut = errors.Is(err, io.ErrUnexpectedEOF); isCut {
			break
		}
		if err != nil {
			return nil, false, err
		}
		whole = data[:len(data)-rest.Len()]
	}
	if len(whole) == 0 {
		return nil, true, errCutShort
	}
	return whole, isCut, nil
}

func (r *Recording) eachLine(take func(line []byte) error) error {
	zip, err := gzip.NewReader(bytes.NewReader(r.parts))
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(zip)
	lines.Buffer(nil, maxHeldBytes+len("\n"))
	for isHeader := true; lines.Scan(); isHeader = false {
		line := lines.Bytes()
		if r.format == 1 && !isHeader {
			line = withFloatsV1(line)
		}
		if err := take(line); err != nil {
			return err
		}
	}
	return lines.Err()
}

// reader fills in a recording from its lines, and checks each.
type reader struct {
	*Recording
	isCut bool

	meter meter
	// first is the header of a file in format 1.
	first          *headerV1
	lines, reloads int
	// hashedAt is the tick of the latest hash.
	hashedAt int
}

func (r *reader) readAll() error {
	if err := r.eachLine(r.readLine); err != nil {
		return err
	}
	if r.first != nil {
		if err := r.endV1(); err != nil {
			return err
		}
	}
	if r.reloads >= len(r.scenes) || r.hashedAt != r.end || r.finished && r.isCut {
		return errMisfit
	}
	return nil
}

func (r *reader) readLine(line []byte) error {
	r.lines++
	size := loadOf(line)
	r.meter.pass(size)
	if err := r.meter.check(prefixBytes + len(r.parts)); err != nil {
		return err
	}
	if r.lines == 1 {
		r.meter.keep(size)
		return r.readHeader(line)
	}
	var e entry
	switch err := json.Unmarshal(line, &e); {
	case err != nil:
		return err
	case r.finished:
		return errors.New("it goes on after its end")
	case e.Scene != nil:
		r.meter.keep(size)
		r.scenes, err = e.Scene.unpackOnto(r.scenes)
		return err
	case e.End:
		r.finished, r.hash, r.hashedAt, r.applied = true, e.Hash, r.end, e.applied()
		return nil
	}
	return r.readFrame(&e)
}

func (r *reader) readHeader(line []byte) (err error) {
	if r.format == 1 {
		err = r.readHeaderV1(line)
	} else {
		err = json.Unmarshal(line, &r.header)
	}
	h := &r.header
	if err == nil && (h.Start < 0 || h.TickRate < 1 || h.TickRate > host.MaxTickRate || h.Start > 0 && h.Save == nil) {
		err = errMisfit
	}
	r.end, r.hashedAt, r.hash = h.Start, h.Start, h.Hash
	return err
}

func (r *reader) readFrame(e *entry) error {
	r.end++
	if e.Reload {
		r.reloads++
	}
	if e.Hash != "" {
		r.hash, r.hashedAt = e.Hash, r.end
	}
	if r.end < r.header.Start || r.end-r.hashedAt >= checkEvery {
		return errMisfit
	}
	if _, err := e.frame(r.end); err != nil {
		return fmt.Errorf("tick %d: %w", r.end, err)
	}
	return nil
}
