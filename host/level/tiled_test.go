package level_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/level"
)

// tmx and tmj make maps with tiles of 10 pixels. The body starts on line 2.
func tmx(width, height int, body string) string {
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-16"?><map width="%d" height="%d" tilewidth="10" tileheight="10">`+"\n%s\n</map>", width, height, body)
}

func tmj(width, height int, layers string) string {
	return fmt.Sprintf(`{"type":"map","width":%d,"height":%d,"tilewidth":10,"tileheight":10,"layers":[`+"\n%s\n]}", width, height, layers)
}

func with(attributes, document string) string {
	return strings.Replace(document, "<map ", "<map "+attributes+" ", 1)
}

func tiles(attributes, csv string) string {
	return "<layer " + attributes + `><data encoding="csv">` + csv + "</data></layer>"
}

func collisions(objects string) string {
	return `<objectgroup name="Collisions">` + objects + "</objectgroup>"
}

func property(name, kind, value string) string {
	return fmt.Sprintf(`<properties><property name=%q type=%q value=%q/></properties>`, name, kind, value)
}

func pack(compression string, gids []uint32) string {
	var out bytes.Buffer
	var w io.WriteCloser = nopCloser{&out}
	switch compression {
	case "zlib":
		w = zlib.NewWriter(&out)
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zstd":
		w, _ = zstd.NewWriter(&out)
	}
	_ = binary.Write(w, binary.LittleEndian, gids)
	w.Close()
	return base64.StdEncoding.EncodeToString(out.Bytes())
}

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }

func packed(compression string, gids []uint32) string {
	return fmt.Sprintf(`<layer name="collision"><data encoding="base64" compression=%q>`+"\n %s\n</data></layer>", compression, pack(compression, gids))
}

func everyEncoding() []string {
	gids := []uint32{1, 0, 0, 0, 0x80000002, 7}
	all := []string{
		tmx(3, 2, tiles(`name="COLLISION" visible="0"`, "\n1,0,0,\n0,2147483650,7\n")),
		tmx(3, 2, `<layer name="collision"><data><tile gid="1"/><tile/><tile/><tile gid="0"/><tile gid="2147483650"/><tile gid="7"/></data></layer>`),
		tmj(3, 2, `{"data":[1, 0, 0, 0, 2147483650, 7],"name":"collision","type":"tilelayer"}`),
	}
	for _, compression := range []string{"", "zlib", "gzip", "zstd"} {
		escaped := strings.ReplaceAll(pack(compression, gids), "/", `\/`)
		all = append(all, tmx(3, 2, packed(compression, gids)),
			tmj(3, 2, fmt.Sprintf(`{"data":"%s","encoding":"base64","compression":%q,"name":"collision","type":"tilelayer"}`, escaped, compression)))
	}
	return all
}

func TestEveryEncodingGivesTheSameGrid(t *testing.T) {
	for _, document := range everyEncoding() {
		for _, text := range savedForms(document) {
			same(t, picture(load(t, level.Options{}, "a.tmx", text)), "#.. .##")
		}
	}
}

// In this tileset 1 is plain, 2 and 3 are solid, 4 has a shape, 5 has one but is not solid, and 6 is glass.
const smallTiles = `<tileset firstgid="1" tilewidth="10" tileheight="10">
<tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
<tile id="2"><properties><property name="Solid" value="1"/></properties></tile>
<tile id="3"><objectgroup><object x="1" y="1" width="2" height="2"/></objectgroup></tile>
<tile id="4"><properties><property name="solid" value="false"/></properties><objectgroup><object width="2" height="2"/></objectgroup></tile>
<tile id="5"><properties><property name="solid" value="true"/><property name="opaque" type="bool" value="false"/></properties></tile>
</tileset>`

// A tree of 3 by 2 cells, whose trunk is its bottom left cell.
const largeTile = `<tileset firstgid="1" tilewidth="64" tileheight="64"><tile id="0"><image width="30" height="20"/>
<objectgroup><object y="10" width="10" height="10"/></objectgroup></tile></tileset>`

func largeTileWith(attributes string) string {
	return strings.Replace(largeTile, "<tileset ", "<tileset "+attributes+" ", 1)
}

func solidCases() [][2]string {
	return [][2]string{
		{smallTiles + tiles("", "1,2,3,4, 5,6,0,99, 1073741826,0,0,0"), ".### .o.. #..."},
		{`<group offsetx="10" name="collisions"><group offsety="10">` + tiles(`offsetx="11"`, "1,0,0,1, 0,0,0,0, 1,0,0,0") + "</group></group>", ".... ..#. ...."},
		{tiles(`name="collision" offsetx="5"`, "1,0,0,0, 0,0,0,0, 0,0,0,0"), "##.. .... ...."},
		{largeTile + tiles("", "0,0,0,0, 0,0,0,0, 1,0,0,0"), ".... .... #..."},
		{largeTile + tiles("", "0,0,0,0, 0,0,0,0, 2147483649,0,0,0"), ".... .... ..#."},
		{largeTile + tiles("", "0,0,0,0, 0,0,0,0, 1073741825,0,0,0"), ".... #... ...."},
		{largeTile + tiles("", "0,0,0,0, 0,0,0,0, 536870913,0,0,0"), ".#.. .... ...."},
		{largeTile + `<objectgroup><object gid="2147483649" x="10" y="20"/></objectgroup>`, ".... ...# ...."},
		{largeTile + `<objectgroup><object gid="1" y="20" width="60" height="40"/></objectgroup>`, "##.. ##.. ...."},
		{largeTileWith(`tilerendersize="grid"`) + tiles("", "0,0,0,0, 0,0,0,0, 2147483649,0,0,0"), ".... .... #..."},
		{largeTileWith(`fillmode="preserve-aspect-fit"`) + `<objectgroup><object gid="1" y="20" width="90" height="20"/></objectgroup>`, ".... ...# ...."},
		{smallTiles + `<objectgroup><object gid="2" x="10" y="20"/><object gid="1" x="30" y="20"/></objectgroup>`, ".... .#.. ...."},
		{`<tileset firstgid="1" tilewidth="10" tileheight="10" objectalignment="topright"/>` + collisions(`<object gid="1" x="10" y="20"/>`), ".... .... #..."},
		{collisions(`<object x="9" y="9" width="22" height="12"/>`), ".... .##. ...."},
		{collisions(`<object x="20" width="30" height="10" rotation="90"/>`), ".#.. .#.. .#.."},
		{collisions(`<object x="20"><polyline points="0,0 0,20"/></object>`), "..#. ..#. ...."},
		{collisions(`<object x="20"><polyline points="0,20 0,0"/></object>`), "..#. ..#. ...."},
		{collisions(`<object><polygon points="0,0 30,0 0,30"/></object>`), "###. ##.. #..."},
		{collisions(`<object x="5" y="5"><polyline points="0,0 30,0 30,20 0,20 0,0"/></object>`), "#### #..# ####"},
		{collisions(`<object x="7" y="7" width="26" height="16"><ellipse/></object>`), ".##. #### .##."},
		{collisions(`<object x="15" y="15"><point/></object><object width="40" height="30"><text>hi</text></object>`), ".... .#.. ...."},
		{collisions(`<object x="-9000000" y="10" width="90000000" height="10"/>`), ".... #### ...."},
		{collisions(`<object type="door" width="10" height="10"/>`), ".... .... ...."},
		{`<objectgroup><object width="10" height="10">` + property("collides", "bool", "true") + `</object><object x="20" width="10" height="10"/></objectgroup>`, "#... .... ...."},
	}
}

func TestWhatIsSolid(t *testing.T) {
	for i, c := range solidCases() {
		if got := picture(load(t, level.Options{}, "a.tmx", tmx(4, 3, c[0]))); got != c[1] {
			t.Errorf("case %d: got %s, want %s", i, got, c[1])
		}
	}
}

func TestSolidLayers(t *testing.T) {
	document := tmx(2, 1, tiles(`name="Floor"`, "1,1")+tiles(`name="Стены"`, "0,1"))
	m := load(t, level.Options{SolidLayers: []string{"стены"}}, "a.tmx", document)
	same(t, picture(m), ".#")
	same(t, len(m.Warnings), 0)
	refused(t, load(t, level.Options{}, "a.tmx", document).Warnings[0], `the layers are "Floor", "Стены"`)
	_, err := level.Load(folder("a.tmx", document), "a.tmx", level.Options{SolidLayers: []string{"flor"}})
	refused(t, err, `a.tmx:1: there is no tile or object layer "flor" to make solid; the layers are "Floor", "Стены"; did you mean "Floor"?`)
}

func TestInfiniteMapKeepsItsCoordinates(t *testing.T) {
	m := load(t, level.Options{CellSize: 2}, "a.tmx", with(`infinite="1"`, tmx(99, 99, tiles(`name="collision"`,
		`<chunk x="-2" y="-1" width="2" height="1">1,0</chunk><chunk x="0" y="0" width="2" height="1">0,1</chunk>`)+
		`<objectgroup><object type="post" x="-15" y="15"/></objectgroup>`)))
	same(t, picture(m), "#... ...# ....")
	same(t, m.Terrain.Layout.Origin, geom.XZ(-4, -2))
	same[any](t, m.Objects[0].Keys["at"], []any{-3.0, 3.0})
}

func TestIsometricMapIsItsGrid(t *testing.T) {
	m := load(t, level.Options{}, "a.tmx", `<map orientation="isometric" width="3" height="3" tilewidth="20" tileheight="10">`+
		tiles(`name="collision" offsetx="10" offsety="5"`, "1,0,0, 0,0,0, 0,0,0")+collisions(`<object y="20" width="20" height="10"/>`)+
		`<objectgroup><object type="npc" gid="1" x="30" y="20" width="20" height="50"/></objectgroup></map>`)
	same(t, picture(m), ".#. ... ##.")
	same[any](t, m.Objects[0].Keys["at"], []any{2.5, 1.5})
}

// Each position is another point of one picture, whose foot is at 30,20.
func TestIsometricTileObjectsStandOnTheirFoot(t *testing.T) {
	for alignment, place := range map[string]string{
		"unspecified": `x="30" y="20"`, "bottom": `x="30" y="20"`, "bottomleft": `x="25" y="25"`, "center": `x="10" y="0"`,
	} {
		m := load(t, level.Options{}, "a.tmx", `<map orientation="isometric" width="3" height="3" tilewidth="20" tileheight="10">`+
			`<tileset firstgid="1" objectalignment="`+alignment+`"/><objectgroup><object type="npc" gid="1" width="20" height="40" `+place+`/></objectgroup></map>`)
		same[any](t, m.Objects[0].Keys["at"], at(2.5, 1.5))
	}
}

func TestFilePropertiesStartAtTheMapsFolder(t *testing.T) {
	m := load(t, level.Options{},
		"maps/a.tmx", objectMap(`<object template="../cast/a.tx"/><object template="../cast/b.tj"/>`+
			`<object type="npc">`+property("behaviour", "file", "own.lua")+`</object>`),
		"cast/a.tx", `<template><tileset firstgid="1" source="sets/s.tsx"/><object gid="1" type="npc">`+property("behaviour", "file", "ai/a.lua")+`</object></template>`,
		"cast/sets/s.tsx", `<tileset><tile id="0">`+property("voice", "file", "a.ogg")+`</tile></tileset>`,
		"cast/b.tj", `{"type":"template","object":{"type":"npc","properties":[{"name":"behaviour","type":"file","value":"../maps/b.lua"},
			{"name":"voice","type":"file","value":""}]}}`)
	var got []any
	for _, object := range m.Objects {
		got = append(got, object.Keys["behaviour"], object.Keys["voice"])
	}
	same(t, got, []any{"../cast/ai/a.lua", "../cast/sets/a.ogg", "../maps/b.lua", "", "own.lua", nil})
}

func TestFilesReferToEachOther(t *testing.T) {
	m := load(t, level.Options{},
		"maps/a.tmx", tmx(3, 1, `<tileset firstgid="5" source="..\sets\s.tsj"/><tileset firstgid="50" source=":/automap-tiles.tsx"/>`+
			tiles("", "0,5,0")+`<objectgroup><object template="../sets/t.tx" x="20" y="10"/></objectgroup>`),
		"sets/s.tsj", `{"type":"tileset","tilewidth":10,"tileheight":10,"tiles":[{"id":0,"objectgroup":{"objects":[{"template":"t.tx"}]}}]}`,
		"sets/t.tx", `<template><tileset firstgid="1" source="s.tsj"/><object gid="1" width="10" height="10"/></template>`)
	same(t, picture(m), ".##")
}

// Exact geometry is the judge: no point of a shape is far from a wall, and no wall far from the shape.
func TestShapesAgainstGeometry(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		x, y, angle := 40+random.Float64()*40, 40+random.Float64()*40, random.Float64()*360
		width, height := random.Float64()*38, math.Pow(random.Float64(), 3)*10
		if random.IntN(2) == 0 {
			x, y, angle = math.Round(x/10)*10, math.Round(y/10)*10, float64(random.IntN(4)*90)
		}
		object := fmt.Sprintf(`<object x="%v" y="%v" width="%v" height="%v" rotation="%v"/>`, x, y, width, height, angle)
		rows := strings.Fields(picture(load(t, level.Options{}, "a.tmx", tmx(12, 12, collisions(object)))))
		sin, cos := math.Sincos(angle * math.Pi / 180)
		var inside [][2]float64
		for i := range 41 * 11 {
			u, v := width*float64(i%41)/40, height*float64(i/41)/10
			inside = append(inside, [2]float64{(x + u*cos - v*sin) / 10, (y + u*sin + v*cos) / 10})
		}
		walled := make([]bool, len(inside))
		for i := range 12 * 12 {
			touches := false
			for j, p := range inside {
				if rows[i/12][i%12] == '#' && max(math.Abs(p[0]-float64(i%12)-0.5), math.Abs(p[1]-float64(i/12)-0.5)) <= 0.5+0.19 {
					walled[j], touches = true, true
				}
			}
			if rows[i/12][i%12] == '#' && !touches {
				t.Fatalf("%s: cell %d,%d is a wall for no reason", object, i%12, i/12)
			}
		}
		for j, p := range inside {
			if !walled[j] {
				t.Fatalf("%s: %v is in the open", object, p)
			}
		}
	}
}

func wrongMaps() map[string]string {
	return map[string]string{
		with(`orientation="hexagonal"`, tmx(1, 1, "")): "a.tmx:1: hexagonal maps are not supported",
		tmx(0, 1, ""):                                                        "is empty",
		tmx(1, 1, "<layer>\n<data></layer>"):                                 "a.tmx:3: this is not valid XML",
		tmx(2, 1, tiles(`name="x"`, "1")):                                    `a.tmx:2: layer "x": the data has fewer tiles than its size of 2 by 1`,
		tmx(1, 1, tiles("", "1,2")):                                          "more tiles",
		tmx(1, 1, tiles("", "-1")):                                           `"-1" is not a tile's number`,
		tmx(1, 1, tiles("", "4294967296")):                                   "is not a tile's number",
		tmx(1, 1, `<layer><data encoding="hex"/></layer>`):                   `the encoding "hex"`,
		tmx(1, 1, packed("lzma", nil)):                                       `the compression "lzma"`,
		strings.Replace(tmx(1, 1, packed("zlib", nil)), "zlib", "gzip", 1):   "the gzip data is damaged",
		tmx(1, 1, `<layer><data encoding="base64">!</data></layer>`):         "not base64",
		tmx(1, 1, `<tileset firstgid="1" source="gone.tsx"/>`):               "a.tmx:2: the tileset gone.tsx cannot be read: no such file",
		tmx(1, 1, `<tileset firstgid="1" source="C:\art\a.tsx"/>`):           "absolute path",
		tmx(1, 1, collisions(`<object template="a.tmx"/>`)):                  "this is a Tiled map, not a template",
		tmx(1, 1, collisions(`<object x="NaN"/>`)):                           "a.tmx:2: x must be a number",
		tmx(1, 1, strings.Repeat("<group>", 200)):                            "nested deeper",
		tmj(1, 1, "{},\n{,}"):                                                "a.tmx:3: this is not valid JSON",
		tmj(1, 1, "\n\n"+`{"type":"tilelayer","name":"x","data":[1,2]}`):     `a.tmx:4: layer "x": the data has more tiles`,
		tmj(1, 1, `{"type":"objectgroup","objects":[`+"\n"+`{"x":"left"}]}`): "a.tmx:3: x must be a number",
		tmj(1, 1, `{"objects":[{"polygon":3}]}`):                             `a.tmx:2: "polygon" is not in the form`,
		`{"type":"map","tilesets":[{"tileproperties":{"1":{}}}]}`:            "before version 1.2",
		`{"name":"package"}`:                                                 "this is not a Tiled map",
		"hello":                                                              "this is not a Tiled file",
		"":                                                                   "the file is empty",
	}
}

func TestWrongMaps(t *testing.T) {
	for document, want := range wrongMaps() {
		_, err := level.Load(folder("a.tmx", document), "a.tmx", level.Options{})
		refused(t, err, want)
	}
}

func TestHugeClaimsTakeNoMemory(t *testing.T) {
	cases := map[string]string{
		tmx(100_000, 100_000, ""):                             "too large",
		tmx(1, 1, tiles(`width="90000" height="90000"`, "1")): "too large",
		tmx(4096, 4096, strings.Repeat(`<layer><data encoding="base64" compression="zstd">`+strings.Repeat("A", 4096)+"</data></layer>", 9)): "more than the limit",
		with(`infinite="1"`, tmx(1, 1, tiles("", `<chunk width="1" height="1">1</chunk><chunk x="9000000" width="1" height="1">1</chunk>`))): "too large",
	}
	for _, compression := range []string{"zlib", "gzip", "zstd"} {
		cases[tmx(2, 2, packed(compression, make([]uint32, 4<<20)))] = "more tiles"
		cases[tmx(4096, 4096, packed(compression, []uint32{1}))] = "fewer tiles"
	}
	for document, want := range cases {
		taken := megabytesTakenBy(func() {
			_, err := level.Load(folder("a.tmx", document), "a.tmx", level.Options{})
			refused(t, err, want)
		})
		if taken > 1 {
			t.Errorf("%.150s took %d MB", document, taken)
		}
	}
}

func TestJSONPropertiesCountAsElements(t *testing.T) {
	document := tmj(1, 1, `{"properties":[`+strings.Repeat("{},", 600_000)+`{}]}`)
	_, err := level.Load(folder("a.tmj", document), "a.tmj", level.Options{})
	refused(t, err, "a.tmj:2: the map and its files have more than the limit")
}

func TestOneTemplateCannotMultiplyForEver(t *testing.T) {
	_, err := level.Load(folder(
		"a.tmx", tmx(1, 1, collisions(strings.Repeat(`<object template="t.tx"/>`, 2000))),
		"t.tx", `<template><object><polygon points="`+strings.Repeat("1,1 ", 50_000)+`"/></object></template>`), "a.tmx", level.Options{})
	refused(t, err, "too large or too many")
}
