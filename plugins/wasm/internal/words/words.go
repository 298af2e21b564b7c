// Package words guesses at the strings in a compiled module. C ends one with a zero byte,
// AssemblyScript keeps UTF-16 after a length, Go and Rust give an address and a length, and
// any of them may compare a short one piece by piece, so that it is only in the code.
package words

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/wasm/internal/meter"
)

const (
	mostWords = 8000
	// mostTries bounds the time that a module can make the search take.
	mostTries = 2_000_000
	// firstFunctions is how many have their less likely words put before the rest's likely ones.
	firstFunctions = 24
)

type finder struct {
	memory []byte
	words  []string
	known  map[string]bool
	tries  int
}

// Find returns the likeliest words first, given the likeliest functions first.
func Find(functions [][]meter.Literal, memory []byte) []string {
	f := &finder{memory: memory, known: map[string]bool{}}
	first := min(len(functions), firstFunctions)
	f.inCode(functions[:first])
	f.inCode(functions[first:])
	f.inTable(0, int64(len(memory)))
	for text := range bytes.SplitSeq(memory, []byte{0}) {
		if len(text) > 1 && !f.isFull() {
			f.add(string(text))
		}
	}
	return f.words
}

func (f *finder) isFull() bool { return len(f.words) == mostWords || f.tries > mostTries }

func (f *finder) add(word string) {
	f.tries++
	if len(word) <= abi.MaxNameBytes && !f.isFull() && !f.known[word] && abi.CheckName(word) == nil {
		f.known[word], f.words = true, append(f.words, word)
	}
}

func (f *finder) inCode(functions [][]meter.Literal) {
	const lengthWithin, tableBytes = 3, 256
	var runs [][]string
	for _, constants := range functions {
		for i, constant := range constants {
			f.atAddress(constant.Integer)
			for _, length := range constants[i+1 : min(i+1+lengthWithin, len(constants))] {
				f.withLength(constant.Integer, length.Integer)
			}
		}
		for _, run := range matchedRuns(constants) {
			f.join(run)
			runs = append(runs, run)
		}
	}
	// Nothing need stand between the comparisons of two words.
	for _, run := range runs {
		for from := 0; from < len(run) && !f.isFull(); from++ {
			for to := from + 1; to <= min(len(run), from+mostPieces); to++ {
				f.join(run[from:to])
			}
		}
	}
	for _, constants := range functions {
		for _, constant := range constants {
			if constant.Integer >= lowestAddress {
				f.inTable(constant.Integer, tableBytes)
			}
		}
	}
}

// lowestAddress keeps small numbers from being taken for addresses. No linker puts data there.
const lowestAddress = 1024

// at returns up to so many bytes from an address.
func (f *finder) at(address, length int64) []byte {
	if address < 0 || address >= int64(len(f.memory)) || length < 0 || f.isFull() {
		return nil
	}
	return f.memory[address:][:min(length, int64(len(f.memory))-address)]
}

func (f *finder) u32(address int64) int64 {
	var padded [4]byte
	copy(padded[:], f.at(address, 4))
	return int64(binary.LittleEndian.Uint32(padded[:]))
}

func (f *finder) withLength(address, length int64) {
	if text := f.at(address, length); address >= lowestAddress && len(text) > 0 && length <= abi.MaxNameBytes && text[0] != 0 {
		f.add(string(text))
	}
}

// atAddress reads a string of C or of AssemblyScript.
func (f *finder) atAddress(address int64) {
	const stringClass = 2 // in the header of an AssemblyScript object
	if address < lowestAddress || address >= int64(len(f.memory)) {
		return
	}
	if length := f.u32(address - 4); f.u32(address-8) == stringClass && length <= 2*abi.MaxNameBytes {
		units := make([]uint16, length/2)
		for i := range units {
			units[i] = uint16(f.u32(address + 2*int64(i)))
		}
		f.add(string(utf16.Decode(units)))
	} else if text, _, _ := bytes.Cut(f.at(address, abi.MaxNameBytes+1), []byte{0}); len(text) > 0 {
		f.add(string(text))
	}
}

// inTable follows the addresses in a stretch of memory. Go's are 8 bytes long.
func (f *finder) inTable(start, length int64) {
	end := start + int64(len(f.at(start, length)))
	for at := start; at < end; at += 4 {
		if address := f.u32(at); address >= lowestAddress {
			f.atAddress(address)
			f.withLength(address, f.u32(at+4))
			f.withLength(address, f.u32(at+8))
		}
	}
}

// mostPieces is the most in a word that is cut from a longer run.
const mostPieces = 16

// matchedRuns returns the texts that a function tests for, cut wherever it tests for something else.
func matchedRuns(constants []meter.Literal) (runs [][]string) {
	var run []string
	for _, constant := range constants {
		piece := strings.TrimRight(string(binary.LittleEndian.AppendUint64(nil, uint64(constant.Integer))), "\x00")
		switch {
		case !constant.Matched:
		case len(piece) == 8 && isText(piece): // Go makes one number of two overlapping halves
			run = append(run, piece[:4], piece[4:])
		case piece != "" && isText(piece):
			run = append(run, piece)
		case len(run) > 0:
			runs, run = append(runs, run), nil
		}
	}
	if len(run) > 0 {
		runs = append(runs, run)
	}
	return runs
}

// isText lets a piece start or end inside a character.
func isText(piece string) bool {
	for _, b := range []byte(piece) {
		if b < ' ' || b == 0x7f || b > 0xf4 {
			return false
		}
	}
	return true
}

// join adds the word that pieces spell. The last load of a comparison, of 2, 4 or 8 bytes,
// may overlap the one before it.
func (f *finder) join(pieces []string) {
	f.add(strings.Join(pieces, ""))
	for cut := max(len(pieces)-2, 1); cut < len(pieces); cut++ {
		head, tail := strings.Join(pieces[:cut], ""), strings.Join(pieces[cut:], "")
		for overlap := 1; overlap < len(tail) && len(pieces[cut]) > 1; overlap++ {
			if strings.HasSuffix(head, tail[:overlap]) {
				f.add(head + tail[overlap:])
			}
		}
	}
}
