package lua

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

func nameOf(source abi.Source) string {
	return cmp.Or(source.Name, strings.TrimSuffix(path.Base(source.File), path.Ext(source.File)))
}

// lineage names the entry file's behaviour and then each that it requires, however
// indirectly. A file that returns no states is a library, which relates nothing.
func lineage(files *reader, results map[*module]vm.Value) (names []string) {
	for _, mod := range files.modules {
		at := files.places[mod]
		source := *at.source
		if at.file != source.File {
			if t := vm.AsTable(results[mod]); t == nil || !vm.IsTable(t.Field("states")) {
				continue
			}
			source.Name, source.File = "", at.file
		}
		source.Name = nameOf(source)
		if name := source.Identity(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
