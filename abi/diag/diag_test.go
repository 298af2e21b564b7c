package diag_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/diag"
)

func TestErrorText(t *testing.T) {
	for want, err := range map[string]*diag.Error{
		"keep.toml:14: bad 7":     diag.Errorf("keep.toml", 14, "bad %d", 7),
		"keep.toml: bad":          {File: "keep.toml", Message: "bad"},
		"a.wasm: in handle: trap": {File: "a.wasm", Function: "handle", Message: "trap"},
		"bad":                     {Message: "bad"},
		`a\x1b[2J: one\ntwo`:      {File: "a\x1b[2J", Message: "one\ntwo"},
	} {
		if got := err.Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestInPlacesOnlyWhatHasNoFile(t *testing.T) {
	unplaced := &diag.Error{Function: "f", Message: "trap"}
	err := errors.Join(
		errors.New("plain"),
		errors.Join(diag.Errorf("own.lua", 3, "placed"), unplaced),
		fmt.Errorf("loading: %w", diag.Errorf("own.lua", 4, "wrapped")))
	var got []string
	for _, part := range diag.Split(diag.In("keep.toml", 9, err)) {
		got = append(got, part.Error())
	}
	want := []string{"keep.toml:9: plain", "own.lua:3: placed", "keep.toml:9: in f: trap", "loading: own.lua:4: wrapped"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if unplaced.File != "" {
		t.Error("the original error was changed")
	}
	if err := diag.In("keep.toml", 9, nil); err != nil {
		t.Errorf("no error became %v", err)
	}
}

func TestDidYouMean(t *testing.T) {
	known := []string{"sight_range", "speed", "fov", "cat", "bat"}
	for wrong, word := range map[string]string{
		"sight_rnage": "sight_range", "sightrange": "sight_range", "SPEED": "speed", "sped": "speed", "hat": "bat", "fvo": "fov",
		"speed": "", "colour": "", "x": "", "": "", strings.Repeat("speed", 1000): "",
	} {
		want := ""
		if word != "" {
			want = `; did you mean "` + word + `"?`
		}
		for range 2 {
			if got := diag.DidYouMean(wrong, known); got != want {
				t.Errorf("%.20q: got %q, want %q", wrong, got, want)
			}
			slices.Reverse(known)
		}
	}
}
