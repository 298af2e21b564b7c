package replay

import (
	"bytes"
	"regexp"
)

var (
	longWhole   = regexp.MustCompile(`[:,\[]-?\d{16,}[,\]}]`)
	textOrDigit = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\d[\d.eE+-]*`)
)

// withFloatsV1 gives a point to each long whole number in a frame of format 1. They were
// floats, and data refuses one that is written as an integer past 2^53.
func withFloatsV1(line []byte) []byte {
	if !longWhole.Match(line) {
		return line
	}
	return textOrDigit.ReplaceAllFunc(line, func(token []byte) []byte {
		if len(token) < 16 || bytes.ContainsAny(token, `".eE`) {
			return token
		}
		return append(bytes.Clone(token), ".0"...)
	})
}
