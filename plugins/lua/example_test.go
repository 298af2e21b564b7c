package lua_test

import (
	"fmt"
	"os"
	"regexp"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua"
)

func ExampleRuntime_Compile() {
	files := fstest.MapFS{"sentry.lua": {Data: []byte(`return {
		states = { calm = { sen = function(npc) npc:say("Halt!") end } },
	}`)}}
	_, err := lua.New(lua.Options{}).Compile(abi.Source{FS: files, File: "sentry.lua"})
	fmt.Println(err)
	// Output: sentry.lua:2: unknown handler "sen" in state "calm"; did you mean "seen"?
}

func TestTheManualsScriptsLoad(t *testing.T) {
	manual, err := os.ReadFile("../../docs/lua.md")
	if err == nil {
		var sequences []byte
		sequences, err = os.ReadFile("../../docs/sequences.md")
		manual = append(manual, sequences...)
	}
	scripts := regexp.MustCompile("(?s)```lua\r?\n(.*?)```").FindAllSubmatch(manual, -1)
	if err != nil || len(scripts) == 0 {
		t.Fatal("found no scripts:", err)
	}
	for _, script := range scripts {
		source := abi.Source{FS: fstest.MapFS{"a.lua": {Data: script[1]}}, File: "a.lua"}
		if _, err := lua.New(lua.Options{}).Compile(source); err != nil {
			t.Errorf("%v in\n%s", err, script[1])
		}
	}
}
