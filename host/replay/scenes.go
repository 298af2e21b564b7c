package replay

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/npchost/npchost/host/scene"
)

// packedScene leaves out the files that are as in the one before.
type packedScene struct {
	scene.Bundle
	Unchanged []string `json:"unchanged,omitzero"`
	// Again means that it replaces the one before: it is that scene, which has read more files.
	Again bool `json:"again,omitzero"`
}

// packScene returns nil for a scene that is packed again and has not changed.
func packScene(bundle, before scene.Bundle, again bool) *packedScene {
	if again && reflect.DeepEqual(bundle, before) {
		return nil
	}
	packed := &packedScene{Bundle: bundle, Again: again}
	packed.Files = map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(bundle.Files)) {
		if old, known := before.Files[name]; known && bytes.Equal(old, bundle.Files[name]) {
			packed.Unchanged = append(packed.Unchanged, name)
		} else {
			packed.Files[name] = bundle.Files[name]
		}
	}
	return packed
}

// unpackOnto adds the scene to those before it.
func (p *packedScene) unpackOnto(scenes []scene.Bundle) ([]scene.Bundle, error) {
	if len(scenes) == 0 && (p.Again || len(p.Unchanged) > 0) {
		return nil, errors.New("it lacks its first scene")
	}
	if p.Files == nil {
		p.Files = map[string][]byte{}
	}
	for _, name := range p.Unchanged {
		data, known := scenes[len(scenes)-1].Files[name]
		if !known {
			return nil, fmt.Errorf("it lacks the file %.128q", name)
		}
		p.Files[name] = data
	}
	if p.Again {
		scenes = scenes[:len(scenes)-1]
	}
	return append(scenes, p.Bundle), nil
}
