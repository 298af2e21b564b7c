package model

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// placedError is a fault in a glTF's JSON: at a byte, or else in an entry of a top-level list.
type placedError struct {
	offset  int64
	list    string
	index   int
	message string
}

func (e *placedError) Error() string { return e.message }

// at places an error in an entry of a list, unless it has a place already.
func at(list string, index int, err error) error {
	if _, placed := errors.AsType[*placedError](err); placed || err == nil {
		return err
	}
	if list == "asset" || list == "extensionsRequired" {
		return &placedError{list: list, index: index, message: err.Error()}
	}
	return &placedError{list: list, index: index, message: fmt.Sprintf("%s[%d]: %v", list, index, err)}
}

// entry returns what an index in the file refers to.
func entry[T any](list string, entries []T, index int) (*T, error) {
	if index < 0 || index >= len(entries) {
		return nil, fmt.Errorf("there is no %s[%d]: the file has %d", list, index, len(entries))
	}
	return &entries[index], nil
}

// lineOf returns the line of the JSON that an error is about, or 0.
func lineOf(text []byte, err error) int {
	placed, ok := errors.AsType[*placedError](err)
	if !ok {
		return 0
	}
	offset := placed.offset - 1
	if placed.list != "" {
		offset = offsetOf(text, placed.list, placed.index)
	}
	return 1 + bytes.Count(text[:max(offset, 0)], []byte("\n"))
}

// offsetOf finds where an entry starts in valid JSON.
func offsetOf(text []byte, list string, index int) int64 {
	decoder := json.NewDecoder(bytes.NewReader(text))
	var skipped json.RawMessage
	_, err := decoder.Token()
	for err == nil {
		var key json.Token
		if key, err = decoder.Token(); key == list {
			_, err = decoder.Token()
			break
		}
		err = errors.Join(err, decoder.Decode(&skipped))
	}
	for ; index > 0 && err == nil; index-- {
		err = decoder.Decode(&skipped)
	}
	if err != nil {
		return 0
	}
	return int64(len(text) - len(bytes.TrimLeft(text[decoder.InputOffset():], ", \t\n")))
}
