package compile

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// Routine is what it takes to save a call of a function that waits. It speaks of the
// source and not of the bytecode, which a later compiler may emit otherwise.
type Routine struct {
	Proto *lua.FunctionProto
	// Hash is of its text, less comments and spacing, and of the variables that it captures.
	Hash uint64
	// Calls has each call in its text, in the order that they are made.
	Calls []Layout
	// Upvalues says what each of those holds.
	Upvalues []Slot
}

// Layout is a call, and what each of the registers under it holds.
type Layout struct {
	PC    int
	Slots []Slot
}

// Slot is a register or an upvalue.
type Slot struct {
	Kind     SlotKind
	Constant vm.Value
}

// SlotKind is what the code takes for granted in a slot.
type SlotKind uint8

// The kinds.
const (
	ValueSlot    SlotKind = iota // any value that a script can hold
	CellSlot                     // the cell of a local
	TableSlot                    // a table that is being filled
	ConstantSlot                 // always the same, so it need not be saved
)

type layouts map[*lua.FunctionProto]*Routine

// Routines describes the file's functions. It compiles the file again, so that only a
// script whose sequences are saved pays for that.
func (c *Chunk) Routines() []*Routine {
	found := layouts{}
	again, _ := compile(c.File, c.module, c.text, found) // it has compiled before
	protos, hashes := inner(nil, c.proto), hashFunctions(c.File, c.text)
	routines := make([]*Routine, len(protos))
	for i, twin := range inner(nil, again.proto) {
		r := found[twin]
		fmt.Fprint(hashes[i], twin.NumParameters)
		for j, name := range twin.DbgUpvalues {
			fmt.Fprint(hashes[i], " ", name, " ", r.Upvalues[j].Kind == CellSlot)
		}
		r.Proto, r.Hash, routines[i] = protos[i], binary.LittleEndian.Uint64(hashes[i].Sum(nil)), r
	}
	return routines
}

// inner appends the functions inside one, in the order that they begin.
func inner(protos []*lua.FunctionProto, outer *lua.FunctionProto) []*lua.FunctionProto {
	for _, proto := range outer.FunctionPrototypes {
		protos = inner(append(protos, proto), proto)
	}
	return protos
}

// hashFunctions hashes the tokens of each function after its name, in the order that they begin.
func hashFunctions(file, text string) (hashes []hash.Hash) {
	text, _ = prepare(file, text)
	scanner, lexer := parse.NewScanner(strings.NewReader(text), file), &parse.Lexer{}
	open := []hash.Hash{sha256.New()} // for each block, that of its function
	for inName := false; ; {
		token, err := scanner.Scan(lexer)
		if err != nil || token.Type == parse.EOF {
			return hashes
		}
		current := open[len(open)-1]
		if inName = inName && token.Type != '('; inName {
			current = open[len(open)-2]
		}
		fmt.Fprintf(current, "%t %q", token.Type == parse.TString, token.Str)
		switch token.Type {
		case parse.TFunction:
			hashes, inName = append(hashes, sha256.New()), true
			open = append(open, hashes[len(hashes)-1])
		case parse.TDo, parse.TIf:
			open = append(open, current)
		case parse.TEnd:
			if open = open[:len(open)-1]; open[len(open)-1] != current {
				open[len(open)-1].Write(current.Sum(nil))
			}
		}
	}
}

func (c *compiler) routine() *Routine {
	if c.layouts[c.proto] == nil {
		c.layouts[c.proto] = &Routine{}
	}
	return c.layouts[c.proto]
}

// holds says what a register holds until it is next reserved.
func (c *compiler) holds(register int, slot Slot) {
	if c.layouts != nil {
		c.slots[register] = slot
	}
}

// noteLayout follows the instruction that calls the function in base.
func (c *compiler) noteLayout(base int) {
	if c.layouts != nil {
		c.routine().Calls = append(c.routine().Calls, Layout{PC: c.here() - 1, Slots: slices.Clone(c.slots[:base])})
	}
}

func (c *compiler) noteUpvalues() {
	if c.layouts == nil {
		return
	}
	r := c.routine()
	r.Upvalues = make([]Slot, len(c.upvalues))
	for i, v := range c.upvalues {
		if v.boxed {
			r.Upvalues[i].Kind = CellSlot
		}
	}
}
