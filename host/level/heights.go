package level

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// maxPixels admits 4097 by 4097, since terrain tools export a power of two plus one.
const maxPixels = 4097 * 4097

// heights is a height map.
type heights struct {
	width, depth int
	shades       []uint16
	black, white float64
}

func loadHeightMap(files Files, name string, o Options) (*Map, error) {
	if o.HeightMap != "" && slashed(o.HeightMap) != name {
		return nil, diag.Errorf(files.shown(name), 0, "this level is a height map, so it cannot take a second one")
	}
	h, err := readHeights(files, name, o.HeightRange)
	if err != nil {
		return nil, err
	}
	layout := o.layout(h.width, h.depth)
	if err := layout.Validate(); err != nil {
		return nil, diag.Errorf(files.shown(name), 0, "%v", err)
	}
	cell := func(column, row int) host.Cell { return host.Cell{Height: h.under(layout, column, row)} }
	return &Map{Terrain: host.Terrain{Layout: layout, Rules: o.Rules, Cell: cell}}, nil
}

func readHeights(files Files, name string, span [2]float64) (*heights, error) {
	file := files.shown(name)
	if span == [2]float64{} {
		span[1] = 10
	}
	if !geom.InRange(geom.XZ(span[0], span[1])) {
		return nil, diag.Errorf(file, 0, "the heights %g to %g are out of range", span[0], span[1])
	}
	data, err := files.read(name)
	if err != nil {
		return nil, err
	}
	picture, err := decodePNG(file, data)
	if err != nil {
		return nil, err
	}
	size := picture.Bounds().Size()
	h := &heights{width: size.X, depth: size.Y, shades: make([]uint16, size.X*size.Y), black: span[0], white: span[1]}
	for i := range h.shades {
		x, y := i%size.X, i/size.X
		r, g, b := channels(picture, x, y)
		// Editors that save grey as colour may round the channels apart.
		const tolerance = 2 * 0x101
		if max(r, g, b)-min(r, g, b) > tolerance {
			return nil, diag.Errorf(file, 0, "the pixel at %d,%d has a colour; save the height map as grey-scale", x, y)
		}
		h.shades[i] = g
	}
	return h, nil
}

// decodePNG checks the size that a picture claims before memory is taken for it.
func decodePNG(file string, data []byte) (image.Image, error) {
	const unreadable = "this is not a PNG image that can be read: %v"
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, diag.Errorf(file, 0, unreadable, err)
	}
	if config.Width > geom.MaxSide || config.Height > geom.MaxSide || config.Width*config.Height > maxPixels {
		return nil, diag.Errorf(file, 0, "an image of %d by %d pixels is too large: the limits are %d a side and %d in all",
			config.Width, config.Height, geom.MaxSide, maxPixels)
	}
	// Deflate packs at most 1032 bytes into one, and a byte holds at most 8 pixels.
	if config.Width*config.Height/(1032*8) > len(data) {
		return nil, diag.Errorf(file, 0, "the file is too short for an image of %d by %d pixels", config.Width, config.Height)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, diag.Errorf(file, 0, unreadable, err)
	}
	return picture, nil
}

// channels returns a pixel's colour as it was saved, however transparent it is.
func channels(picture image.Image, x, y int) (r, g, b uint16) {
	var c color.NRGBA
	switch p := picture.(type) {
	case *image.NRGBA64:
		wide := p.NRGBA64At(x, y)
		return wide.R, wide.G, wide.B
	case *image.NRGBA:
		c = p.NRGBAAt(x, y)
	case *image.Paletted:
		c = color.NRGBAModel.Convert(p.At(x, y)).(color.NRGBA)
	default:
		opaque := picture.(image.RGBA64Image).RGBA64At(x, y)
		return opaque.R, opaque.G, opaque.B
	}
	return uint16(c.R) * 0x101, uint16(c.G) * 0x101, uint16(c.B) * 0x101
}

// under returns the height at the middle of a cell, with the picture stretched
// over the layout and blended between its four nearest pixels.
func (h *heights) under(layout geom.Layout, column, row int) float64 {
	left, right, across := between(column, layout.Columns, h.width)
	top, bottom, down := between(row, layout.Rows, h.depth)
	along := func(y int) float64 {
		return blend(float64(h.shades[y*h.width+left]), float64(h.shades[y*h.width+right]), across)
	}
	// Whole shades keep the number of distinct cells small.
	shade := math.Round(blend(along(top), along(bottom), down))
	return blend(h.black, h.white, shade/math.MaxUint16)
}

// between returns the pixels on each side of a cell's middle, and how far it is
// from the first to the second.
func between(cell, cells, pixels int) (first, second int, share float64) {
	place := max(float64((2*cell+1)*pixels-cells)/float64(2*cells), 0)
	first = int(place)
	return first, min(first+1, pixels-1), place - float64(first)
}

func blend(a, b, share float64) float64 { return a + float64((b-a)*share) }
