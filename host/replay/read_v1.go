package replay

import "encoding/json"

// headerV1 is the first line of format 1, which was written last. It holds the scenes and
// the hash at the end, and every later line is a frame.
type headerV1 struct {
	header
	Ticks  int           `json:"ticks"`
	Scenes []packedScene `json:"scenes"`
}

func (r *reader) readHeaderV1(line []byte) (err error) {
	r.first = &headerV1{}
	if err := json.Unmarshal(line, r.first); err != nil {
		return err
	}
	r.header = r.first.header
	for _, packed := range r.first.Scenes {
		if r.scenes, err = packed.unpackOnto(r.scenes); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) endV1() error {
	switch ticks := r.end - r.header.Start; {
	case r.isCut || ticks < r.first.Ticks:
		return errCutShort
	case ticks > r.first.Ticks:
		return errMisfit
	}
	r.finished, r.hash, r.hashedAt = true, r.first.Hash, r.end
	return nil
}
