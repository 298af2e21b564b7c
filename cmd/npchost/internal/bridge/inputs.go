package bridge

import (
	"bytes"
	"slices"

	"github.com/npchost/npchost/host"
)

// liftInputs reads a request's "inputs", and returns the request with null in their
// place. They are nearly all of a step, and encoding/json would pass over them four
// times. If anything is amiss it reports false, and the whole request gets that slower
// reading, which says what.
func liftInputs(request []byte) (inputs host.Inputs, rest []byte, ok bool) {
	start := findInputs(request)
	if start < 0 {
		return nil, nil, false
	}
	end := endOfList(request, start)
	if inputs.UnmarshalJSON(request[start:end]) != nil {
		return nil, nil, false
	}
	return inputs, slices.Concat(request[:start], []byte("null"), request[end:]), true
}

// findInputs returns where the list starts, or -1. It looks no further than the first
// list or object among the request's fields, as a step has none before its inputs.
func findInputs(request []byte) int {
	var lastString []byte
	for i := bytes.IndexByte(request, '{') + 1; i < len(request); i++ {
		switch request[i] {
		case '"':
			end := closingQuote(request, i)
			lastString, i = request[i+1:end], end
		case '[', '{':
			if string(lastString) != "inputs" {
				return -1
			}
			return i
		}
	}
	return -1
}

// endOfList returns the index after the bracket that closes the one at start.
func endOfList(text []byte, start int) int {
	depth := 0
	for i := start; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = closingQuote(text, i)
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func closingQuote(text []byte, opening int) int {
	i := opening + 1
	for ; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return min(i, len(text))
}
