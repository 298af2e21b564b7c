package abi_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

func sentry() *abi.Manifest {
	return &abi.Manifest{
		ABI: abi.Version, Name: "sentry", Initial: "watch",
		States: []abi.State{{Name: "watch", Handles: abi.Events(abi.Enter, abi.Reloaded)}, {Name: "alarm"}},
		Params: []abi.Param{
			{Name: "speed", Type: abi.NumberParam, Default: abi.Number(2), Min: abi.Number(0), Max: abi.Number(9)},
			{Name: "count", Type: abi.IntegerParam},
			{Name: "mood", Type: abi.StringParam, Choices: []string{"calm", "angry"}},
			{Name: "to", Type: abi.PointParam},
			{Name: "stops", Type: abi.ListParam, Of: abi.PointParam},
			{Name: "weights", Type: abi.TableParam, Of: abi.NumberParam, Min: abi.Number(0)},
			{Name: "hostile", Type: abi.BoolParam, Default: abi.Bool(true)},
			{Name: "path", Type: abi.PathParam},
			{Name: "extra"},
		},
	}
}

func TestValidate(t *testing.T) {
	long := strings.Repeat("x", abi.MaxTextBytes+1)
	for want, spoil := range map[string]func(*abi.Manifest){
		"":                                     func(*abi.Manifest) {},
		"needs ABI version 2":                  func(m *abi.Manifest) { m.ABI = 2 },
		"has no states":                        func(m *abi.Manifest) { m.States = nil },
		"257 states":                           func(m *abi.Manifest) { m.States = make([]abi.State, 257) },
		"257 parameters":                       func(m *abi.Manifest) { m.Params = make([]abi.Param, 257) },
		"behaviour: the name is empty":         func(m *abi.Manifest) { m.Name = "" },
		"help: a text of 1025 bytes":           func(m *abi.Manifest) { m.Help = long },
		`unknown profile "thief"`:              func(m *abi.Manifest) { m.Profile = "thief" },
		`"wach"; did you mean "watch"?`:        func(m *abi.Manifest) { m.Initial = "wach" },
		`state "watch": it is declared twice`:  func(m *abi.Manifest) { m.States[1].Name = "watch" },
		"cannot be printed":                    func(m *abi.Manifest) { m.States[1].Name = "a\x1b" },
		"a name of 1025 bytes":                 func(m *abi.Manifest) { m.States[1].Name = long },
		"an event that this host does not":     func(m *abi.Manifest) { m.States[1].Handles = abi.Events(abi.EventKindCount) },
		"65 lines":                             func(m *abi.Manifest) { m.States[1].Lines = make([]string, 65) },
		`state "alarm": a text of`:             func(m *abi.Manifest) { m.States[1].Lines = []string{long} },
		`"speed": it is declared twice`:        func(m *abi.Manifest) { m.Params[1].Name = "speed" },
		"unknown type":                         func(m *abi.Manifest) { m.Params[0].Of = abi.PostParam + 1 },
		"NaN is not a finite number":           func(m *abi.Manifest) { m.Params[0].Min = abi.Number(math.NaN()) },
		"min 10 is above max 9":                func(m *abi.Manifest) { m.Params[0].Min = abi.Number(10) },
		"its default: 10 is above the maximum": func(m *abi.Manifest) { m.Params[0].Default = abi.Number(10) },
	} {
		m := sentry()
		spoil(m)
		wantError(t, m.Validate(), want)
	}
}

func TestValidateReportsEveryProblem(t *testing.T) {
	m := sentry()
	m.Initial, m.States[1].Name, m.Params[2].Default = "sleep", "", abi.Number(1)
	if problems := diag.Split(m.Validate()); len(problems) != 3 {
		t.Errorf("got %v", problems)
	}
}

func TestBindFillsInAndConverts(t *testing.T) {
	for given, want := range map[string]string{
		`null`:                           `{"hostile":true,"speed":2}`,
		`[]`:                             `{"hostile":true,"speed":2}`,
		`{"speed": 0, "hostile": false}`: `{"hostile":false,"speed":0}`,
		`{"speed": 9, "to": [1, 2]}`:     `{"hostile":true,"speed":9,"to":{"x":1,"y":0,"z":2}}`,
		`{"stops": {}, "weights": []}`:   `{"hostile":true,"speed":2,"stops":[],"weights":{}}`,
		`{"extra": [1], "path": "wall"}`: `{"extra":[1],"hostile":true,"path":"wall","speed":2}`,
		`{"stops": [[1, 2, 3], {"x": 4, "z": 5}]}`: `{"hostile":true,"speed":2,"stops":[{"x":1,"y":2,"z":3},{"x":4,"y":0,"z":5}]}`,
	} {
		params, err := sentry().Bind(parsed(t, given))
		if err != nil {
			t.Fatalf("%s: %v", given, err)
		}
		if got := params.Table(); got.String() != want || !params.At(0).Equal(got.Get("speed")) || !params.Get("speed").Equal(params.At(0)) {
			t.Errorf("%s: got %v, want %s", given, got, want)
		}
	}
}

func TestBindRefuses(t *testing.T) {
	for given, want := range map[string]string{
		`{"sped": 1}`:            `sentry has no such parameter; did you mean "speed"?`,
		`{"speed": "fast"}`:      `expected a number, got the string "fast"`,
		`{"speed": -1}`:          "-1 is below the minimum of 0",
		`{"count": 1.5}`:         "expected a whole number",
		`{"mood": "clm"}`:        `not one of calm, angry; did you mean "calm"?`,
		`{"to": [1]}`:            "expected a point",
		`{"stops": [[1, 2], 3]}`: "item 2: expected a point",
		`{"weights": {"a": -1}}`: "a: -1 is below",
		`{"weights": [1]}`:       "expected a table",
		`{"path": 3}`:            "expected a string",
		`[3]`:                    "expected a table of parameters, got the list [3]",
		`"fast"`:                 "expected a table of parameters",
	} {
		_, err := sentry().Bind(parsed(t, given))
		wantError(t, err, want)
	}
	_, err := sentry().Bind(abi.Table(map[string]abi.Value{"speed": abi.Number(math.NaN())}))
	wantError(t, err, "NaN or infinite")
}

func TestBindNamesEachWrongParameter(t *testing.T) {
	m := sentry()
	m.Params[1].Required = true
	_, err := m.Bind(parsed(t, `{"zeal": 1, "speed": 99}`))
	var names []string
	for _, problem := range diag.Split(err) {
		if wrong, ok := errors.AsType[*abi.ParamError](problem); ok {
			names = append(names, wrong.Name)
		}
	}
	if !slices.Equal(names, []string{"speed", "count", "zeal"}) {
		t.Errorf("got %v from %v", names, err)
	}
}

func TestNamesParseBack(t *testing.T) {
	for kind := abi.Enter; kind <= abi.EventKindCount; kind++ {
		if got, ok := abi.ParseEventKind(kind.String()); ok != (kind < abi.EventKindCount) || ok && got != kind {
			t.Errorf("event %d is %q", kind, kind)
		}
	}
	for kind := abi.AnyParam; kind <= abi.PostParam; kind++ {
		if got, ok := abi.ParseParamType(kind.String()); !ok || got != kind {
			t.Errorf("type %d is %q", kind, kind)
		}
		if marker, ok := kind.Marker(); ok != (marker.String() == kind.String()) {
			t.Errorf("type %v names the marker %v: %v", kind, marker, ok)
		}
	}
}

func TestLimitsKeepWhatIsSet(t *testing.T) {
	want := abi.Limits{}.WithDefaults()
	want.Timers = 3
	if got := (abi.Limits{Timers: 3}).WithDefaults(); got != want || got.Commands == 0 {
		t.Errorf("got %+v", got)
	}
}
