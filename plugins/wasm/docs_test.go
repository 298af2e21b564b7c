package wasm

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/testenv"
	"github.com/npchost/npchost/plugins/wasm/sdk"
)

func manual() string { return string(must(os.ReadFile("../../docs/wasm.md"))) }

// Each program is built outside this module, against a copy of its SDK.
func TestTheManualsProgramsRun(t *testing.T) {
	for _, c := range []struct{ language, fence, file, project, projectText, build string }{
		{"wat", "wat", "plugin.wat", "", "", "wat2wasm plugin.wat"},
		{"c", "c", "plugin.c", "", "", "clang --target=wasm32 -Xclang -O2 -nostdlib -Wl,--no-entry,--stack-first -I npchost -o plugin.wasm plugin.c"},
		{"go", "go", "main.go", "go.mod", "module greeter\ngo 1.26\n", "go build -buildmode=c-shared -o plugin.wasm"},
		{"assemblyscript", "ts", "plugin.ts", "", "", "asc plugin.ts --outFile plugin.wasm"},
		{"rust", "rust", "lib.rs", "Cargo.toml",
			"package = { name = 'plugin', edition = '2024' }\nlib = { path = 'lib.rs', crate-type = ['cdylib'] }\ndependencies.npchost.path = 'npchost'\n",
			"cargo build --offline --target wasm32-unknown-unknown --target-dir ."},
	} {
		t.Run(c.language, func(t *testing.T) {
			dir, build := t.TempDir(), strings.Fields(c.build)
			needToolchain(t, c.language)
			_, program, _ := strings.Cut(manual(), "```"+c.fence+"\n")
			program, _, _ = strings.Cut(program, "```")
			program = strings.Replace(program, "github.com/npchost/npchost/plugins/wasm/sdk/go", "greeter/npchost", 1)
			must(0, os.WriteFile(filepath.Join(dir, c.file), []byte(program), 0o600))
			if c.project != "" {
				must(0, os.WriteFile(filepath.Join(dir, c.project), []byte(c.projectText), 0o600))
			}
			if files := sdk.Files(c.language); files != nil {
				must(0, os.CopyFS(filepath.Join(dir, "npchost"), files))
			}
			command := exec.Command(testenv.Tool(t, build[0]), build[1:]...)
			command.Dir, command.Env = dir, append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
			if output, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			if c.language == "rust" {
				dir = filepath.Join(dir, "wasm32-unknown-unknown", "debug")
			}
			d := newDriver(must(New(Options{}).Compile(abi.Source{FS: os.DirFS(dir), File: "plugin.wasm"})), nil)
			d.send(&abi.Event{Kind: abi.Seen, Entity: d.npc.entities[0]})
			if said := fmt.Sprint(d.npc.calls); said != "[say Hello 2]" && said != "[say Hello, shade 2]" || counted(d.brain, 0) != 1 {
				t.Errorf("it did %s and remembers %v", said, d.brain.Inspect())
			}
		})
	}
}

func TestTheManualListsEveryImport(t *testing.T) {
	page := manual()
	for module, functions := range offered() {
		for name := range functions {
			isAmongTheRest := module == wasiModule && regexp.MustCompile(`^(fd_|path_|sock_|proc_raise)`).MatchString(name)
			if !isAmongTheRest && !strings.Contains(page, "`"+name+"`") {
				t.Errorf("the import %s is missing", name)
			}
		}
	}
}
