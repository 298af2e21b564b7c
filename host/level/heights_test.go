package level_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"testing"

	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
)

func pngOf(canvas draw.Image, pixels ...color.Color) string {
	for i, pixel := range pixels {
		canvas.Set(i%canvas.Bounds().Dx(), i/canvas.Bounds().Dx(), pixel)
	}
	var out bytes.Buffer
	_ = png.Encode(&out, canvas)
	return out.String()
}

func heightsOf(m *level.Map) (heights []float64) {
	for row := range m.Terrain.Layout.Rows {
		for column := range m.Terrain.Layout.Columns {
			heights = append(heights, math.Round(m.Terrain.Cell(column, row).Height*1000)/1000)
		}
	}
	return heights
}

func TestHeightMapInEveryKindOfPNG(t *testing.T) {
	square := image.Rect(0, 0, 2, 2)
	greys := []color.Color{color.Black, color.Gray{51}, color.Gray{102}, color.White}
	for _, canvas := range []draw.Image{
		image.NewGray(square), image.NewGray16(square), image.NewRGBA(square), image.NewRGBA64(square), image.NewPaletted(square, greys),
	} {
		same(t, heightsOf(load(t, level.Options{}, "h.png", pngOf(canvas, greys...))), []float64{0, 2, 4, 10})
	}
	dot := image.Rect(0, 0, 1, 1)
	same(t, heightsOf(load(t, level.Options{}, "h.png", pngOf(image.NewNRGBA(dot), color.NRGBA{51, 51, 51, 9}))), []float64{2})
	fine := level.Options{HeightMap: "h.png", HeightRange: [2]float64{-1, 65534}}
	same(t, heightsOf(load(t, fine, "h.png", pngOf(image.NewGray16(dot), color.Gray16{300}))), []float64{299})
}

func TestHeightMapUnderRows(t *testing.T) {
	files := folder("art/h.png", pngOf(image.NewGray(image.Rect(0, 0, 2, 1)), color.Black, color.White))
	o := level.Options{HeightMap: `art\h.png`, Legend: map[rune]host.Cell{'a': {Height: 0.5}}}
	for rows, want := range map[string][]float64{"....": {0, 2.5, 7.5, 10}, ".": {5}, "a#~a": {0.5, 2.5, -2, 10.5}} {
		m, err := level.FromRows(files, rows, "", 1, o)
		if err != nil {
			t.Fatal(err)
		}
		same(t, heightsOf(m), want)
	}
}

func TestWrongHeightMaps(t *testing.T) {
	dot := pngOf(image.NewRGBA(image.Rect(0, 0, 1, 1)), color.RGBA{200, 0, 0, 255})
	claiming := func(side uint32) string {
		data := []byte(dot)
		binary.BigEndian.PutUint32(data[16:], side)
		binary.BigEndian.PutUint32(data[20:], side)
		binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
		return string(data)
	}
	for data, want := range map[string]string{
		dot: "h.png: the pixel at 0,0 has a colour", dot[:45]: "not a PNG", "GIF89a": "not a PNG",
		claiming(100_000): "too large", claiming(4096): "too short",
	} {
		taken := megabytesTakenBy(func() {
			_, err := level.Load(folder("h.png", data), "h.png", level.Options{})
			refused(t, err, want)
		})
		same(t, taken, 0)
	}
}
