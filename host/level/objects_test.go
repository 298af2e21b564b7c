package level_test

import (
	"testing"

	"github.com/npchost/npchost/host/level"
)

type keys = map[string]any

func at(x, z float64) []any { return []any{x, z} }

func objectMap(objects string) string {
	return tmx(1, 1, tiles(`name="collision"`, "1")+"<objectgroup>"+objects+"</objectgroup>")
}

func castInXML() string {
	return objectMap(`<object id="1" class="NPC" x="15" y="25" rotation="-90"><point/><properties>
 <property name="behaviour" value="guard"/><property name="speed" type="float" value="2.5"/><property name="hostile" type="bool" value="false"/>
 <property name="path" type="object" value="3"/><property name="post" type="object" value="0"/><property name="text">a&#10;b</property>
 <property name="mix" type="class"><properties><property name="n" type="int" value="3"/></properties></property>
 <property name="list" type="list"><item type="object" value="5"/><item value="x"/></property></properties></object>
<object id="2" name="wall 2" type="path" x="30" y="10"><point/></object>
<object id="3" name="Wall-1" type="path" x="10" y="10"><point/></object>
<object id="4" name="loop" type="path" x="10"><polyline points="0,0 10,0 10,10 0,0"/></object>
<object id="5" name="yard" type="zone" width="40" height="20"><ellipse/></object>
<object id="6" type="door" x="20" width="20" height="10" rotation="90"/>
<object id="7" name="hero" type="player" width="10" height="10">` + property("facing", "string", "left") + `</object>
<object id="8" name="chest" type="loot"/>`)
}

func castInJSON() string {
	return tmj(1, 1, `{"type":"objectgroup","objects":[{"id":1,"class":"NPC","x":15,"y":25,"rotation":-90,"point":true,"properties":[
 {"name":"behaviour","value":"guard"},{"name":"speed","type":"float","value":2.5},{"name":"hostile","type":"bool","value":false},
 {"name":"path","type":"object","value":3},{"name":"post","type":"object","value":0},{"name":"text","type":"string","value":"a\nb"},
 {"name":"mix","type":"class","value":{"n":3}},
 {"name":"list","type":"list","value":[{"type":"object","value":5},{"type":"string","value":"x"}]}]},
{"id":2,"name":"wall 2","type":"path","x":30,"y":10,"point":true},
{"id":3,"name":"Wall-1","type":"path","x":10,"y":10,"point":true},
{"id":4,"name":"loop","type":"path","x":10,"polyline":[{"x":0,"y":0},{"x":10,"y":0},{"x":10,"y":10},{"x":0,"y":0}]},
{"id":5,"name":"yard","type":"zone","width":40,"height":20,"ellipse":true},
{"id":6,"type":"door","x":20,"width":20,"height":10,"rotation":90},
{"id":7,"name":"hero","type":"player","width":10,"height":10,"properties":[{"name":"facing","value":"left"}]},
{"id":8,"name":"chest","type":"loot"}]}`)
}

func TestObjectsBecomeSceneKeys(t *testing.T) {
	for _, document := range []string{castInXML(), castInJSON()} {
		same(t, load(t, level.Options{CellSize: 2}, "a.tmj", document).Objects, []level.Object{
			{Kind: "npc", File: "a.tmj", Line: 2, Keys: keys{
				"name": "npc-1", "at": at(3, 5), "facing": 270.0, "behaviour": "guard", "speed": 2.5, "hostile": false,
				"path": "Wall", "text": "a\nb", "mix": keys{"n": 3.0}, "list": []any{"yard", "x"},
			}},
			{Kind: "path", File: "a.tmj", Line: 7, Keys: keys{"id": "wall", "points": []any{at(2, 2), at(6, 2)}}},
			{Kind: "path", File: "a.tmj", Line: 9, Keys: keys{"id": "loop", "points": []any{at(2, 0), at(4, 0), at(4, 2)}}},
			{Kind: "zone", File: "a.tmj", Line: 10, Keys: keys{"id": "yard", "center": at(4, 2), "radius": 2.0}},
			{Kind: "door", File: "a.tmj", Line: 11, Keys: keys{"id": "door-6", "from": at(2, 0), "to": at(4, 4)}},
			{Kind: "player", File: "a.tmj", Line: 12, Keys: keys{"name": "hero", "at": at(1, 1), "facing": 180.0}},
		})
	}
}

func TestZoneIsTheCircleInside(t *testing.T) {
	for _, shape := range []string{"", "<ellipse/>", "<capsule/>"} {
		m := load(t, level.Options{}, "a.tmx", objectMap(`<object type="zone" width="30" height="80" rotation="33">`+shape+"</object>"))
		same[any](t, m.Objects[0].Keys["radius"], 1.5)
	}
}

func TestObjectsInheritFromTemplatesAndTiles(t *testing.T) {
	m := load(t, level.Options{},
		"a.tmx", objectMap(`<object id="1" template="t.tx" y="10">`+property("fov", "int", "90")+`</object><object id="2" template="t.tx" y="20"/>`),
		"t.tx", `<template><tileset firstgid="1" source="s.tsx"/><object name="ada" gid="1">`+property("fov", "int", "45")+"</object></template>",
		"s.tsx", `<tileset tilewidth="10" tileheight="10"><tile id="0" type="npc">`+property("behaviour", "string", "stand")+"</tile></tileset>")
	same(t, m.Objects[0].Keys, keys{"name": "ada", "at": at(0.5, 0.5), "fov": 90.0, "behaviour": "stand"})
	same(t, m.Objects[1].Keys, keys{"name": "ada-2", "at": at(0.5, 1.5), "fov": 45.0, "behaviour": "stand"})
	refused(t, m.Warnings[0], `the name "ada" is taken`)
}

func TestAGamesOwnObjectsAreLeftAlone(t *testing.T) {
	for object, warning := range map[string]string{
		`<object type="NPC"><polyline points="0,0 1,1"/></object>`:                    "it is a polyline",
		`<object type="npc">` + property("sprite", "string", "nurse") + `</object>`:   `"behaviour"`,
		`<object type="door"><point/></object>`:                                       "no size",
		`<object type="path" name="road" width="9" height="9"/>`:                      "polyline",
		`<object type="player">` + property("npchost", "bool", "false") + `</object>`: "",
		property("npchost", "bool", "false") + `<object type="player"/>`:              "",
		`<object type="event">` + property("target", "object", "404") + `</object>`:   "",
	} {
		m := load(t, level.Options{}, "a.tmx", objectMap(object))
		same(t, len(m.Objects), 0)
		if same(t, len(m.Warnings), min(len(warning), 1)); len(m.Warnings) > 0 {
			refused(t, m.Warnings[0], warning)
		}
	}
}

func TestWrongObjects(t *testing.T) {
	point := func(name string) string { return `<object type="path" name="` + name + `"/>` + "\n" }
	indexed := `<object type="path" name="p">` + property("index", "int", "0") + "</object>\n"
	for objects, want := range map[string]string{
		point("p1") + point("p3"):                `a.tmx:3: path "p" has a point 3 but no point 2`,
		point("p2") + point("p3"):                `a.tmx:2: path "p" has a point 2 but no point 1`,
		point("p0") + point("p1") + point("P01"): "a.tmx:4: path \"P\" has point 1 twice; the other is on line 3",
		indexed + indexed:                        "point 0 twice",
		`<object type="post">` + property("next", "object", "404") + `</object>`:  "refers to object 404",
		property("npchost", "bool", "true") + `<object type="door" name="gate"/>`: `a.tmx:2: door "gate": it has no size`,
	} {
		_, err := level.Load(folder("a.tmx", objectMap(objects)), "a.tmx", level.Options{})
		refused(t, err, want)
	}
}
