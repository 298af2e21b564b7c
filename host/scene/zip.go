package scene

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Limits on a mod's archive.
const (
	maxZipBytes      = 64 << 20
	maxUnzippedBytes = 128 << 20
	maxZipFiles      = 4096
)

// unzip returns an archive's files by their paths.
func unzip(data []byte) (map[string][]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("a mod is a folder or a zip, and this is neither: %w", err)
	}
	if len(archive.File) > maxZipFiles {
		return nil, fmt.Errorf("its %d files are more than the limit of %d", len(archive.File), maxZipFiles)
	}
	var total uint64
	for _, file := range archive.File {
		total += min(file.UncompressedSize64, maxUnzippedBytes+1)
	}
	if total > maxUnzippedBytes {
		return nil, fmt.Errorf("it unpacks to more than the limit of %d bytes", maxUnzippedBytes)
	}
	files := map[string][]byte{}
	for _, file := range archive.File {
		written := nameInZip(file)
		name := cleanPath(written)
		switch _, isTaken := files[name]; {
		case !isLocal(name):
			return nil, fmt.Errorf("%.128q: %w", written, errOutside)
		case file.Mode().IsDir() || strings.HasSuffix(written, `\`) || name == ".":
			continue
		case !file.Mode().IsRegular():
			return nil, fmt.Errorf("%.128q is a link or a device, which a zipped mod may not hold", name)
		case isTaken:
			return nil, fmt.Errorf("it holds %.128q twice", name)
		}
		if files[name], err = unzipFile(file); err != nil {
			return nil, fmt.Errorf("%.128q: %w", name, err)
		}
	}
	return files, nil
}

// nameInZip reads a name as code page 437, as the format says of one with no UTF-8 flag.
// The tools of macOS and Linux write UTF-8 without that flag, so valid UTF-8 stays.
func nameInZip(file *zip.File) string {
	if utf8.ValidString(file.Name) {
		return file.Name
	}
	name, _ := charmap.CodePage437.NewDecoder().String(file.Name) // every byte has a meaning
	return name
}

// unzipFile relies on package zip to refuse more bytes than the header declared.
func unzipFile(file *zip.File) ([]byte, error) {
	reader, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(reader)
}
