package level_test

import (
	"encoding/json"
	"errors"
	"image"
	"image/color"
	"maps"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/level"
)

// checkResult holds for any input: an error names a file, and a level can be built.
func checkResult(t *testing.T, m *level.Map, err error) {
	for _, part := range diag.Split(err) {
		if placed, ok := errors.AsType[*diag.Error](part); !ok || placed.File == "" {
			t.Fatalf("the error names no file: %v", part)
		}
	}
	if err != nil {
		return
	}
	if layout := m.Terrain.Layout; layout.Validate() != nil || layout.Columns*layout.Rows < 10_000 {
		build(t, m)
	}
	if _, err := json.Marshal(m.Objects); err != nil {
		t.Fatalf("the objects are not plain data: %v", err)
	}
}

func fuzzFile(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		m, err := level.Load(folder(name, data), name, level.Options{})
		checkResult(t, m, err)
	})
}

func FuzzTiled(f *testing.F) {
	seeds := append(everyEncoding(), castInXML(), castInJSON())
	for _, c := range solidCases() {
		seeds = append(seeds, tmx(4, 3, c[0]), with(`infinite="1" orientation="isometric"`, tmx(4, 3, c[0])))
	}
	fuzzFile(f, "a.tmx", append(seeds, slices.Sorted(maps.Keys(wrongMaps()))...)...)
}

func FuzzTilesetAndTemplate(f *testing.F) {
	f.Add(largeTile, `<template><tileset firstgid="1" source="s"/><object type="zone" gid="1"/></template>`)
	f.Add(`{"type":"tileset","tiles":[{"id":0,"objectgroup":{"objects":[{"template":"t"}]}}]}`, `{"type":"template","object":{"ellipse":true,"width":9}}`)
	document := tmx(2, 1, `<tileset firstgid="1" source="s"/>`+tiles("", "1,2")+collisions(`<object template="t"/>`))
	f.Fuzz(func(t *testing.T, tileset, template string) {
		m, err := level.Load(folder("a.tmx", document, "s", tileset, "t", template), "a.tmx", level.Options{})
		checkResult(t, m, err)
	})
}

func FuzzMovingAI(f *testing.F) { fuzzFile(f, "a.map", savedForms(octile+".GSW\n@OT.\n")...) }

func FuzzHeightMap(f *testing.F) {
	size := image.Rect(0, 0, 2, 2)
	fuzzFile(f, "a.png", pngOf(image.NewGray16(size), color.White), pngOf(image.NewNRGBA(size)), pngOf(image.NewPaletted(size, color.Palette{color.Black})))
}

func FuzzRowsAndScenarios(f *testing.F) {
	f.Add("\n  #.~\n  ###\n")
	f.Add("version 1\n0 m 4 2 0 1 3 0 3.41\n")
	layout := geom.Layout{Columns: 4, Rows: 2, CellSize: 1}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := level.FromRows(level.Files{}, text, "a.toml", 1, level.Options{})
		checkResult(t, m, err)
		scenarios, _ := level.LoadScenarios(folder("a.scen", text), "a.scen", layout)
		for _, s := range scenarios {
			for _, p := range []geom.Vec3{s.From, s.To} {
				if _, _, inside := layout.CellAt(p); !inside {
					t.Fatalf("%+v is off the level", s)
				}
			}
		}
	})
}
