package scaffold

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/npchost/npchost/examples"
)

// Manor is what commands call the stealth game that is in the binary.
const Manor = "manor"

// copyManor copies the whole game. It keeps its name as a mod, since its own mods depend on that.
func copyManor(options Options, l language) (*Mod, error) {
	if options.Behaviour != "" || l.name != "lua" {
		return nil, errors.New("the manor is a whole game, which is copied as it is; leave out --name and --lang")
	}
	m := &Mod{ID: Manor, Source: SceneFile, files: map[string]string{}}
	folder := path.Dir(examples.Manor)
	err := eachFile(examples.Files(), folder, func(name string) error {
		data, err := fs.ReadFile(examples.Files(), name)
		m.files[strings.TrimPrefix(name, folder+"/")] = string(data)
		return err
	})
	return m, errors.Join(err, m.addSDK(l))
}
