package tiled

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"unicode"

	"github.com/klauspost/compress/zstd"
)

// Chunk is a block of a tile layer, or all of it in a map of fixed size.
type Chunk struct {
	X, Y, Width, Height int

	data                         *element
	layer, encoding, compression string
	unpacker                     *unpacker
}

func (r *reader) readChunks(m *Map, layer *element) (chunks []Chunk) {
	data := cmp.Or(layer.first("data"), layer) // in JSON the layer holds its data itself
	whole := Chunk{
		data: data, layer: layer.get("name"), unpacker: &r.unpacker,
		encoding: cmp.Or(data.get("encoding"), "csv"), compression: data.get("compression"),
	}
	if whole.encoding != "csv" && whole.encoding != "base64" {
		r.fail(data, "the encoding %.40q is not supported, only csv and base64", whole.encoding)
	}
	if !slices.Contains([]string{"", "zlib", "gzip", "zstd"}, whole.compression) {
		r.fail(data, "the compression %.40q is not supported, only zlib, gzip and zstd", whole.compression)
	}
	for e := range data.all("chunk") {
		c := whole
		c.data, c.X, c.Y, c.Width, c.Height = e, r.whole(e, "x"), r.whole(e, "y"), r.whole(e, "width"), r.whole(e, "height")
		chunks = append(chunks, c)
	}
	if chunks == nil && (!m.Infinite || len(bytes.TrimSpace(data.text)) > 0) {
		whole.X, whole.Y = r.whole(layer, "x"), r.whole(layer, "y")
		whole.Width, whole.Height = cmp.Or(r.whole(layer, "width"), m.Width), cmp.Or(r.whole(layer, "height"), m.Height)
		chunks = append(chunks, whole)
	}
	for _, c := range chunks {
		r.checkSize(c.data, c.Width, c.Height)
		if r.tiles += c.Width * c.Height; r.tiles > maxTiles {
			r.fail(c.data, "the layers hold more than the limit of %d tiles", maxTiles)
		}
		if c.Width*c.Height/c.densest() > len(c.data.text) {
			r.fail(c.data, "%v", c.explain(errTooFew))
		}
	}
	return chunks
}

// densest is the most tiles that one character of data can hold. It refuses a size
// that the data cannot reach before any memory is taken for it.
func (c Chunk) densest() int {
	const deflateRatio, zstdRatio, tileBytes = 1032, 32768, 4
	switch {
	case c.encoding == "csv" || c.compression == "":
		return 1
	case c.compression == "zstd":
		return zstdRatio / tileBytes
	}
	return deflateRatio / tileBytes
}

func (c Chunk) explain(err error) string {
	if errors.Is(err, errTooFew) || errors.Is(err, errTooMany) {
		err = fmt.Errorf("%w than its size of %d by %d", err, c.Width, c.Height)
	}
	return fmt.Sprintf("layer %.80q: %v", c.layer, err)
}

// Tiles decodes the chunk's tiles, row by row.
func (c Chunk) Tiles() ([]GID, error) {
	decode := c.fromCSV
	if c.encoding == "base64" {
		decode = c.fromBase64
	}
	tiles, err := decode()
	if err == nil && len(tiles) < c.Width*c.Height {
		err = errTooFew
	}
	if err != nil {
		return nil, c.data.errorf("%s", c.explain(err))
	}
	return tiles, nil
}

var (
	errTooFew  = errors.New("the data has fewer tiles")
	errTooMany = errors.New("the data has more tiles")
)

func (c Chunk) fromCSV() ([]GID, error) {
	count := c.Width * c.Height
	tiles := make([]GID, 0, min(count, len(c.data.text)))
	for field := range bytes.FieldsFuncSeq(c.data.text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		var gid uint64
		for _, digit := range field {
			if gid = gid*10 + uint64(digit-'0'); digit-'0' > 9 || gid > math.MaxUint32 {
				return nil, fmt.Errorf("%.40q is not a tile's number", field)
			}
		}
		if len(tiles) == count {
			return nil, errTooMany
		}
		tiles = append(tiles, GID(gid))
	}
	return tiles, nil
}

func (c Chunk) fromBase64() ([]GID, error) {
	data, err := base64.RawStdEncoding.AppendDecode(nil, bytes.Map(func(r rune) rune {
		if r == '=' || unicode.IsSpace(r) {
			return -1
		}
		return r
	}, c.data.text))
	if err != nil {
		return nil, errors.New("the data is not base64")
	}
	size := 4 * c.Width * c.Height
	if c.compression != "" {
		if data, err = c.unpacker.unpack(c.compression, data, size); err != nil {
			return nil, err
		}
	}
	if len(data) > size {
		return nil, errTooMany
	}
	tiles := make([]GID, len(data)/4)
	for i := range tiles {
		tiles[i] = GID(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return tiles, nil
}

// unpacker keeps one zstd decoder for a map's many chunks. It starts no goroutines.
type unpacker struct{ zstd *zstd.Decoder }

// unpack stops soon after size bytes, however many there would be.
func (u *unpacker) unpack(compression string, packed []byte, size int) (data []byte, err error) {
	if compression == "zstd" {
		data, err = u.unzstd(packed, size)
	} else {
		data, err = inflate(compression, packed, size)
	}
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return nil, errTooMany
	}
	if err != nil {
		return nil, fmt.Errorf("the %s data is damaged: %w", compression, err)
	}
	return data, nil
}

func (u *unpacker) unzstd(packed []byte, size int) (data []byte, err error) {
	if u.zstd == nil {
		if u.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)); err != nil {
			return nil, err
		}
	}
	return u.zstd.DecodeAll(packed, make([]byte, 0, size))
}

func inflate(compression string, packed []byte, size int) (data []byte, err error) {
	var stream io.Reader
	if compression == "gzip" {
		stream, err = gzip.NewReader(bytes.NewReader(packed))
	} else {
		stream, err = zlib.NewReader(bytes.NewReader(packed))
	}
	if err != nil {
		return nil, err
	}
	out := bytes.NewBuffer(make([]byte, 0, size+1+bytes.MinRead))
	_, err = out.ReadFrom(io.LimitReader(stream, int64(size)+1))
	return out.Bytes(), err
}
