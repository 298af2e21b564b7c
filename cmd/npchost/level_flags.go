package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// levelFlags are the keys of a scene's [level], for a level file that is given with no scene.
type levelFlags struct {
	cmd         *cobra.Command
	numbers     map[string]*float64
	up, navMesh string
}

func (f *levelFlags) addTo(cmd *cobra.Command) {
	f.cmd, f.numbers = cmd, map[string]*float64{}
	for _, flag := range []struct {
		name  string
		usual float64
		help  string
	}{
		{"scale", 1, "metres for each unit of a model"},
		{"max-slope", 45, "the steepest slope that is walked, in degrees"},
		{"max-step", 0.55, "the highest step that is walked"},
		{"max-drop", 2, "the highest ledge that is dropped from"},
		{"max-jump", 0, "the widest gap that is jumped"},
	} {
		f.numbers[flag.name] = cmd.Flags().Float64(flag.name, flag.usual, flag.help)
	}
	cmd.Flags().StringVar(&f.up, "up", "y", "the `AXIS` of a model that points up, y or z")
	cmd.Flags().StringVar(&f.navMesh, "navmesh", "", "walk on the engine's mesh or the baked level in `FILE`")
}

// given returns the keys whose flags were set.
func (f *levelFlags) given() map[string]any {
	navMesh, _ := filepath.Abs(f.navMesh) // a key's path would start from the level's folder
	values := map[string]any{"up": f.up, "navmesh": filepath.ToSlash(navMesh)}
	for name, number := range f.numbers {
		values[name] = *number
	}
	keys := map[string]any{}
	for name, value := range values {
		if f.cmd.Flags().Changed(name) {
			keys[strings.ReplaceAll(name, "-", "_")] = value
		}
	}
	return keys
}
