package scene

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/internal/codec"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/navcore"
)

// packedLevel is a level that came from the game and not from a file. It is packed as named
// parts. A part's fields are fixed, so a new field goes in a new part, and an absent part
// means its defaults. The ranges of real numbers are left to [host.NewLevel].
type packedLevel struct {
	layout  geom.Layout
	rules   navcore.Rules
	objects []packedObject
	palette []host.Cell
	cells   []uint32 // indexes into palette, row by row
	// baked is a level of triangles, which has no other part but its objects.
	baked []byte
}

func (p *packedLevel) parts() map[string]func(*codec.Codec) {
	return map[string]func(*codec.Codec){
		"layout": p.codeLayout, "rules": p.codeRules, "objects": p.codeObjects, "palette": p.codePalette, "cells": p.codeCells,
	}
}

func codeFloats(c *codec.Codec, values ...*float64) {
	for _, value := range values {
		c.Float(value, math.Inf(-1), math.Inf(1))
	}
}

func (p *packedLevel) codeLayout(c *codec.Codec) {
	codec.Uint(c, &p.layout.Columns, math.MaxInt32)
	codec.Uint(c, &p.layout.Rows, math.MaxInt32)
	codeFloats(c, &p.layout.CellSize, &p.layout.Origin.X, &p.layout.Origin.Y, &p.layout.Origin.Z)
}

func (p *packedLevel) codeRules(c *codec.Codec) {
	codeFloats(c, &p.rules.WaterLevel, &p.rules.MaxWade, &p.rules.MaxStep, &p.rules.MaxDrop, &p.rules.ClimbCost)
}

func (p *packedLevel) codeObjects(c *codec.Codec) {
	codec.List(c, &p.objects, math.MaxInt32, func(o *packedObject) { o.code(c) })
}

func (p *packedLevel) codePalette(c *codec.Codec) {
	codec.List(c, &p.palette, geom.MaxCells, func(cell *host.Cell) {
		codeFloats(c, &cell.Height, &cell.Cost, &cell.Cover)
		c.Bool(&cell.Solid, &cell.Opaque)
	})
}

func (p *packedLevel) codeCells(c *codec.Codec) {
	codec.List(c, &p.cells, geom.MaxCells, func(index *uint32) { codec.Uint(c, index, math.MaxUint32) })
}

// bakedPart is what [host.Level.Baked] wrote.
const bakedPart = "baked"

func packLevel(l *host.Level, objects []packedObject) map[string][]byte {
	p := packedLevel{layout: l.Layout(), rules: l.Rules(), objects: objects}
	if baked, err := l.Baked(); err == nil {
		var c codec.Codec
		p.codeObjects(&c)
		return map[string][]byte{bakedPart: baked, "objects": c.Data()}
	}
	known := map[host.Cell]uint32{}
	for i := range p.layout.Columns * p.layout.Rows {
		cell := l.Cell(i%p.layout.Columns, i/p.layout.Columns)
		index, found := known[cell]
		if !found {
			index = uint32(len(p.palette))
			known[cell], p.palette = index, append(p.palette, cell)
		}
		p.cells = append(p.cells, index)
	}
	parts := map[string][]byte{}
	for name, code := range p.parts() {
		var c codec.Codec
		code(&c)
		parts[name] = c.Data()
	}
	return parts
}

// unpackLevel returns nil if there are no parts.
func unpackLevel(parts map[string][]byte) (*level.Map, error) {
	if len(parts) == 0 {
		return nil, nil
	}
	var p packedLevel
	var damage error
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		if name == bakedPart {
			p.baked = parts[name]
			continue
		}
		code := p.parts()[name]
		if code == nil {
			return nil, fmt.Errorf("the packed level has the part %.64q, from a newer npchost", name)
		}
		c := codec.NewReader(parts[name])
		code(c)
		c.Require(len(c.Data()) == 0, "the length of its "+name)
		damage = cmp.Or(damage, c.Err())
	}
	return p.unpack(damage)
}

// unpack takes the error with which the parts were read.
func (p *packedLevel) unpack(damage error) (*level.Map, error) {
	if p.baked == nil {
		damage = cmp.Or(damage, p.layout.Validate())
	}
	if damage == nil && p.baked == nil && (len(p.cells) != p.layout.Columns*p.layout.Rows || uint64(slices.Max(p.cells)) >= uint64(len(p.palette))) {
		damage = errors.New("its cells do not fit its size and palette")
	}
	if damage != nil {
		return nil, fmt.Errorf("the packed level is damaged: %w", damage)
	}
	cell := func(column, row int) host.Cell { return p.palette[p.cells[row*p.layout.Columns+column]] }
	m := &level.Map{Terrain: host.Terrain{Layout: p.layout, Rules: p.rules, Cell: cell}, Baked: p.baked}
	for _, o := range p.objects {
		m.Objects = append(m.Objects, o.unpack())
	}
	return m, nil
}
