package model

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
)

// maxBufferBytes is the most that a model's buffer files may hold in all.
const maxBufferBytes = 1 << 30

// buffers fetches each of a model's buffers once.
type buffers struct {
	open     func(relative string) ([]byte, error)
	embedded []byte // a GLB's binary chunk
	byIndex  map[int][]byte
	byURI    map[string][]byte
	fetched  int
}

func (b *buffers) get(index int, uri string) (data []byte, err error) {
	if data, ok := b.byIndex[index]; ok {
		return data, nil
	}
	const dataScheme = "data:"
	switch {
	case uri == "" && index == 0 && b.embedded != nil:
		data = b.embedded
	case uri == "":
		err = errors.New("the buffer has no uri")
	case strings.EqualFold(uri[:min(len(uri), len(dataScheme))], dataScheme):
		data, err = decodeDataURI(uri)
	default:
		data, err = b.fetch(unescape(uri))
	}
	b.byIndex[index] = data
	return data, at("buffers", index, err)
}

// unescape keeps a name such as "100%.bin", which some exporters leave unescaped.
func unescape(uri string) string {
	if plain, err := url.PathUnescape(uri); err == nil {
		return plain
	}
	return uri
}

func decodeDataURI(uri string) ([]byte, error) {
	header, payload, _ := strings.Cut(uri, ",")
	payload = unescape(payload)
	if !strings.HasSuffix(strings.ToLower(header), ";base64") {
		return []byte(payload), nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "="))
	if err != nil {
		return nil, fmt.Errorf("the uri is damaged: %w", err)
	}
	return data, nil
}

func (b *buffers) fetch(uri string) ([]byte, error) {
	relative := strings.ReplaceAll(uri, `\`, "/")
	// A colon marks a scheme or a drive.
	if strings.HasPrefix(relative, "/") || strings.Contains(relative, ":") {
		return nil, fmt.Errorf("%.200q is not a relative path; put the buffer beside the model, or export a .glb", uri)
	}
	relative = path.Clean(relative)
	if data, ok := b.byURI[relative]; ok {
		return data, nil
	}
	if b.open == nil {
		return nil, fmt.Errorf("%.200q is another file, which cannot be read here; export a .glb", uri)
	}
	data, err := b.open(relative)
	if err != nil {
		return nil, fmt.Errorf("cannot read %.200q: %w", relative, err)
	}
	if b.fetched += len(data); b.fetched > maxBufferBytes {
		return nil, fmt.Errorf("the buffers hold more than the limit of %d bytes", maxBufferBytes)
	}
	b.byURI[relative] = data
	return data, nil
}
