package host

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

func TestAnInputInJSONNeedsItsRequiredFields(t *testing.T) {
	for input, want := range map[string]string{
		`{"place":{"name":"ada","facing":90}}`:     `place: "at" is missing`,
		`{"place":{"at":[1,2]}}`:                   `place: "name" is missing`,
		`{"set_door":{"id":"gate"}}`:               `set_door: "open" is missing`,
		`{"noise":{"at":[1,2]}}`:                   `noise: "range" is missing`,
		`{"npc":{"name":"a","behaviour":"guard"}}`: `npc: "at" is missing`,
		`{"set_door":{"id":"a","open":null}}`:      `set_door: "open" is missing`,
		`{}`:                                       `must have one key`,
		`{"remove":{"name":"a"},"walk":{}}`:        `must have one key`,
		`{"remove":{"name":"a","at":[1,2]}}`:       `unknown field "at"`,
		`{"remove":null}`:                          `remove: "name" is missing`,
	} {
		var inputs Inputs
		if err := json.Unmarshal([]byte("["+input+"]"), &inputs); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", input, err, want)
		}
	}
}

func TestEveryInputReadsBackFromItsJSON(t *testing.T) {
	var want, got Inputs
	for _, kind := range inputTypes() {
		input, _ := reflect.TypeAssert[Input](reflect.Zero(kind))
		switch input.(type) { // nil would be written as null, which is missing
		case Path:
			input = Path{Points: []geom.Vec3{{}}}
		case Import:
			input = Import{NPC: []byte{}}
		}
		want = append(want, input)
	}
	text, err := json.Marshal(want)
	if err == nil {
		err = json.Unmarshal(text, &got)
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s gave %+v, %v", text, got, err)
	}
}

func FuzzInputsThatAreReadAreJSONAndReadBack(f *testing.F) {
	for _, fields := range []string{
		``, `,`, `,"facing":null`, `,"facing":"1"`, `,"airborne":false`, `,"airborne":truer`, `,"Name":"b"`, `,"name""at":[3,4]`,
		`,"name":"a\"b"`, `,"name":"a\x"`, `,"name":"ö"`, ",\"name\":\"\xff\"", ",\"name\":\"\n\"", `,"name":"\`, "\x00",
		`,"at":[1]`, `,"at":[1,2,]`, `,"at":[1 2]`, `,"at":[1,2,3]`, `,"at":[1,2,3,4]`, `,"at":[null,1]`,
		`,"facing":1e999`, `,"facing":01`, `,"facing":1.`, `,"facing":.5`, `,"facing":+1`, `,"facing":-`, `,"facing":1e`, `,"facing":-0`,
		`},"place":{"name":"b"`, `}},{"remove":{"name":"x"}} , {"place":{`, `}}{"remove":{"name":"x"`, `}}]`, `}},]`,
	} {
		f.Add([]byte(`[{"place":{"name":"a","at":[1,2]` + fields + `}}]`))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var first, second Inputs
		if first.UnmarshalJSON(text) != nil {
			return
		}
		written, err := json.Marshal(first)
		if err == nil {
			err = json.Unmarshal(written, &second)
		}
		if again, _ := json.Marshal(second); err != nil || !json.Valid(text) || string(again) != string(written) {
			t.Errorf("%s became %s, and then %s: %v", text, written, again, err)
		}
	})
}
