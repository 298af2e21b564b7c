package model

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
)

// maxDeformingWork bounds the values that sparse accessors and morph targets have us read.
const maxDeformingWork = 50_000_000

var errTooDeformed = fmt.Errorf("morph targets and sparse accessors come to more than the limit of %d values; apply the shape keys before export", maxDeformingWork)

// gltfReader holds what has been checked or fetched so far. Whatever the scene does
// not use is never looked at.
type gltfReader struct {
	*document
	buffers buffers
	columns map[int]*column // by accessor
	shapes  map[int]*shape  // by mesh
	work    allowance
}

// readGLTF tells the two containers apart by their content, as files get renamed.
func readGLTF(name string, data []byte, open func(string) ([]byte, error)) ([]geom.Triangle, error) {
	r := gltfReader{
		buffers: buffers{open: open, byURI: map[string][]byte{}, byIndex: map[int][]byte{}},
		columns: map[int]*column{}, shapes: map[int]*shape{}, work: maxDeformingWork,
	}
	if bytes.HasPrefix(data, []byte("glTF")) {
		triangles, err := r.readBinary(data)
		if err != nil {
			return nil, diag.Errorf(name, 0, "%v", err)
		}
		return triangles, nil
	}
	text, err := diag.DecodeText(name, data)
	switch {
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return nil, diag.Errorf(name, 0, "this is a Git LFS pointer and not the model; run git lfs pull")
	case err != nil && !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")):
		return nil, diag.Errorf(name, 0, `this is not glTF: it starts with neither "glTF" nor JSON`)
	case err != nil:
		return nil, err
	}
	data = []byte(text)
	triangles, err := r.read(data)
	if err != nil {
		return nil, diag.Errorf(name, lineOf(data, err), "%v", err)
	}
	return triangles, nil
}

var errCutShort = errors.New("the file is cut short; export or copy it again")

func (r *gltfReader) readBinary(data []byte) ([]geom.Triangle, error) {
	const fileHeader, chunkHeader = 12, 8
	if len(data) < fileHeader {
		return nil, errCutShort
	}
	if version := binary.LittleEndian.Uint32(data[4:]); version != 2 {
		return nil, fmt.Errorf("the version is %d; export the model as glTF 2.0", version)
	}
	length := int64(binary.LittleEndian.Uint32(data[8:]))
	if length > int64(len(data)) || length < fileHeader {
		return nil, errCutShort
	}
	var text []byte
	for rest := data[fileHeader:length]; len(rest) >= chunkHeader; {
		end := chunkHeader + int64(binary.LittleEndian.Uint32(rest))
		if end > int64(len(rest)) {
			return nil, errCutShort
		}
		switch string(rest[4:chunkHeader]) {
		case "JSON":
			text = bytes.Trim(rest[chunkHeader:end], "\x00\ufeff")
		case "BIN\x00":
			r.buffers.embedded = rest[chunkHeader:end]
		}
		rest = rest[end:]
	}
	return r.read(text)
}

func (r *gltfReader) read(text []byte) (_ []geom.Triangle, err error) {
	if r.document, err = parseDocument(text); err != nil {
		return nil, err
	}
	shown, worlds, err := r.walkScene()
	if err != nil {
		return nil, err
	}
	placements := make([]placement, len(shown))
	total := 0
	for i, index := range shown {
		p := &placements[i]
		if *p, err = r.place(index, worlds); err != nil {
			return nil, at("nodes", index, err)
		}
		if total += p.instances * p.shape.triangles; total > MaxTriangles {
			return nil, at("nodes", index, errTooManyTriangles)
		}
	}
	triangles := make([]geom.Triangle, 0, total)
	for i := range placements {
		if triangles, err = placements[i].appendTo(triangles); err != nil {
			return nil, at("nodes", shown[i], err)
		}
	}
	return triangles, nil
}
