// Package diag is how loaders and plugin runtimes read users' files and report
// what is wrong with them.
package diag

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Error is a problem at a place in a user's file. Unknown parts are zero.
type Error struct {
	File     string
	Line     int
	Function string // for compiled code, which has no lines
	Message  string // the cause, and a likely mend
	// Traceback lists the calls that led to a script's error, innermost first.
	Traceback []string
	// Kind is set for a fault in a call to a plugin. [KindOf] reads it.
	Kind FaultKind
}

// Errorf returns an [Error] at a line of a file.
func Errorf(file string, line int, format string, args ...any) *Error {
	return &Error{File: file, Line: line, Message: fmt.Sprintf(format, args...)}
}

// Error returns "file:line: message" as one printable line.
func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place += ":" + strconv.Itoa(e.Line)
	}
	if place != "" {
		place += ": "
	}
	if e.Function != "" {
		place += "in " + e.Function + ": "
	}
	return Printable(place + e.Message)
}

// Split returns the single errors that [errors.Join] put into err.
func Split(err error) []error {
	if err == nil {
		return nil
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []error{err}
	}
	var all []error
	for _, part := range joined.Unwrap() {
		all = append(all, Split(part)...)
	}
	return all
}

// In gives a file and line to each error in err that names no file yet.
func In(file string, line int, err error) error {
	parts := Split(err)
	for i, part := range parts {
		placed := Error{Message: part.Error()}
		if known, ok := errors.AsType[*Error](part); ok {
			placed = *known
		}
		if placed.File == "" {
			placed.File, placed.Line = file, line
			parts[i] = &placed
		}
	}
	return errors.Join(parts...)
}

// DidYouMean returns `; did you mean "x"?` for the known word nearest to a wrong
// one, or "" when none is near. The order of known does not matter.
func DidYouMean(wrong string, known []string) string {
	const longestWord = 128
	if len(wrong) > longestWord {
		return ""
	}
	folded := strings.ToLower(wrong)
	best, bestDistance := "", min(3, (len(wrong)+2)/3)+1
	for _, word := range known {
		if word == wrong || len(word) > longestWord {
			continue
		}
		distance := levenshtein.ComputeDistance(folded, strings.ToLower(word))
		if distance == 2 && isSwap(folded, strings.ToLower(word)) {
			distance = 1
		}
		if distance < bestDistance || distance == bestDistance && word < best {
			best, bestDistance = word, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// IsSlip reports whether a word is so near to a known one that it is hardly a word of its
// own: it differs in letter case, in separators, or by one slip after its first letter.
func IsSlip(word, known string) bool {
	plain := strings.NewReplacer("_", "", "-", "", " ", "")
	word, known = plain.Replace(strings.ToLower(word)), plain.Replace(strings.ToLower(known))
	const shortest = 5 // below this, one letter makes another word: "mood", "moon"
	switch {
	case word == known:
		return true
	case word == "" || known == "" || word[0] != known[0] || len(word) > len(known)+1:
		return false
	case isSwap(word, known) || word+"s" == known:
		return true
	}
	return min(len(word), len(known)) >= shortest && levenshtein.ComputeDistance(word, known) == 1
}

// isSwap reports whether two words differ only in the order of two neighbouring letters.
func isSwap(a, b string) bool {
	for len(a) > 1 && len(b) > 1 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	return len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
}
