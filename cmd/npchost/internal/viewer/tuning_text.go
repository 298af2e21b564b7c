package viewer

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/level"
)

// tuningText is what the page says of an NPC's tuning.
type tuningText struct {
	// TOML is a [[tuning]] table, and Paste says where it goes.
	TOML  string `json:"toml"`
	Paste string `json:"paste"`
	// Later says when a change will show, if that may not be at once.
	Later string `json:"later,omitzero"`
}

func (r *run) textOfTuning(name string) *tuningText {
	t := r.tunings[name]
	if t == nil {
		return nil
	}
	text := &tuningText{TOML: t.toml(), Paste: "Paste it at the end of " + r.sceneFile + "."}
	if _, isDescribed := npcIn(r.nextCode(), name); !isDescribed {
		text.Paste = fmt.Sprintf("%s is not in %s. Paste it at the end of a scene that has that NPC.", name, r.sceneFile)
	} else if level.IsLevel(r.sceneFile) {
		text.Paste = fmt.Sprintf("Paste it at the end of a scene that has level.file = %q.", r.sceneFile)
	}
	if t.pending != nil && t.pending.lasts(r.past.cast.role(name), r.tick) {
		text.Later = fmt.Sprintf("The %s under way keeps the values that it began with. The change shows when %s begins the next.", t.pending.what, name)
	}
	return text
}

// toml begins with a line end, since a file may lack its last. It is empty if nothing is tuned.
func (t *tuning) toml() string {
	var lines []string
	for _, s := range senses() {
		if value, isSet := t.senses[s.name]; isSet {
			lines = append(lines, s.name+" = "+tomlValue(value))
		}
	}
	params, defaults := map[string]abi.Value{}, []abi.Value{}
	for _, key := range slices.Sorted(maps.Keys(t.params)) {
		if value := t.params[key]; value.IsNil() {
			defaults = append(defaults, abi.String(key))
		} else {
			params[key] = value
		}
	}
	if len(params) > 0 {
		lines = append(lines, "params = "+tomlValue(abi.Table(params)))
	}
	if len(defaults) > 0 {
		lines = append(lines, "defaults = "+tomlValue(abi.List(defaults...)))
	}
	if lines == nil {
		return ""
	}
	return fmt.Sprintf("\n[[tuning]]\nnpc = %s\n%s\n", tomlValue(abi.String(t.base.Name)), strings.Join(lines, "\n"))
}

var bareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

func tomlValue(v abi.Value) string {
	var parts []string
	switch v.Any().(type) {
	case []any:
		for i := range v.Len() {
			parts = append(parts, tomlValue(v.Index(i)))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for key, field := range v.Fields() {
			if !bareKey.MatchString(key) {
				key = tomlValue(abi.String(key))
			}
			parts = append(parts, key+" = "+tomlValue(field))
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	}
	// TOML writes the rest as JSON does, except that it needs DEL escaped.
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v.Any()) // a parameter is finite
	return strings.ReplaceAll(strings.TrimSpace(text.String()), "\x7f", `\u007f`)
}
