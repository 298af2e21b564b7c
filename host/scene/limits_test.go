package scene_test

import (
	"strings"
	"testing"
)

func TestWhatAWorldWouldRefuseIsRefusedWithItsLine(t *testing.T) {
	const player = "[[player]]\nat = [1, 1]\n"
	for text, want := range map[string]string{
		"[[npc]]\nat = [1, 1]\nname = '" + strings.Repeat("x", 127) + "'\ncount = 2": "s.toml:11: name",
		player + "[[cue]]\ntime = 1\nshove = 'player'\nby = [1e5, 0]":                "s.toml:14: by",
		"[[cue]]\ntime = 1\nnoise = [1e9, 0]":                                        "s.toml:11: noise",
		player + "script = [" + strings.Repeat("{},", 100_001) + "]":                 "s.toml:11: script",
	} {
		if _, err := load(room + text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
