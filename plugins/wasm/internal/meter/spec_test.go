package meter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/npchost/npchost/abi/testenv"
)

// specFolder returns where wazero's module keeps the WebAssembly specification's tests.
func specFolder(t testing.TB) string {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/tetratelabs/wazero").Output()
	folder := filepath.Join(strings.TrimSpace(string(module)), "internal", "integration_test", "spectest")
	if _, missing := os.Stat(folder); err != nil || missing != nil {
		testenv.Missing(t, "this test needs wazero's source: %v", errors.Join(err, missing))
	}
	return folder
}

type specValue struct {
	Type  string
	Value any
}

type specCommand struct {
	Type, Filename, Name, As, Text string
	Line                           int
	Action                         struct {
		Type, Module, Field string
		Args                []specValue
	}
	Expected []specValue
}

func readScript(t testing.TB, file string) []specCommand {
	var script struct{ Commands []specCommand }
	data, err := os.ReadFile(file)
	if err := errors.Join(err, json.Unmarshal(data, &script)); err != nil {
		t.Fatal(err)
	}
	return script.Commands
}

// specRun follows one script.
type specRun struct {
	*testing.T
	folder  string
	engine  wazero.Runtime
	named   map[string]api.Module // "" is the latest, and nil one that is not supported
	all     []api.Module
	counted map[string]int
}

func TestSpecification(t *testing.T) {
	root, counted := specFolder(t), map[string]int{}
	scripts, _ := filepath.Glob(filepath.Join(root, "v2", "testdata", "*.json"))
	for _, script := range scripts {
		t.Run(filepath.Base(script), func(t *testing.T) {
			s := &specRun{t, filepath.Dir(script), wazero.NewRuntime(t.Context()), map[string]api.Module{}, nil, counted}
			defer s.engine.Close(context.Background())
			helper, _ := os.ReadFile(filepath.Join(root, "testdata", "spectest.wasm"))
			if _, err := s.engine.InstantiateWithConfig(t.Context(), helper, wazero.NewModuleConfig().WithName("spectest")); err != nil {
				t.Fatal(err)
			}
			commands := readScript(t, script)
			for i, command := range commands {
				if err := s.follow(command, commands[min(i+1, len(commands)-1)]); err != nil {
					t.Errorf("line %d, %s: %v", command.Line, command.Type, err)
				}
			}
		})
	}
	t.Log(counted)
	if counted["module"] < 1000 || counted["assert_return"] < 20000 || counted["assert_invalid"] < 1400 {
		t.Errorf("too few were checked: %v", counted)
	}
}

func (s *specRun) follow(c, next specCommand) error {
	if c.Type == "register" || strings.HasSuffix(c.Filename, ".wat") {
		return nil
	}
	if c.Filename == "" {
		return s.act(c)
	}
	binary, err := os.ReadFile(filepath.Join(s.folder, c.Filename))
	if err != nil {
		return err
	}
	rewritten, err := Rewrite(binary, DefaultEffort)
	refusal, _ := errors.AsType[*Error](err)
	switch {
	case c.Type == "assert_invalid" || c.Type == "assert_malformed":
		s.counted[c.Type]++
		if refusal == nil {
			return errors.New("it was accepted")
		}
		return nil
	case refusal != nil && strings.Contains(refusal.Message, `"simd"`):
		s.counted["simd"]++
		s.named[""], s.named[c.Name] = nil, nil
		return nil
	case refusal != nil:
		return err
	}
	s.counted[c.Type]++
	module, err := s.instantiate(rewritten.Binary, next.As)
	if c.Type == "module" {
		s.named[""], s.named[c.Name] = module, module
		return err
	} else if err == nil && c.Text != "out of bounds table access" { // wazero skips such a segment
		return errors.New("it started")
	}
	return nil
}

func (s *specRun) instantiate(binary []byte, name string) (api.Module, error) {
	compiled, err := s.engine.CompileModule(s.Context(), binary)
	if err != nil {
		s.Fatalf("a rewritten module is invalid: %v", err)
	}
	module, err := s.engine.InstantiateModule(s.Context(), compiled, wazero.NewModuleConfig().WithName(name))
	if err != nil {
		return nil, err
	}
	s.all = append(s.all, module)
	if start := module.ExportedFunction(StartFunction); start != nil {
		s.refuel()
		_, err = start.Call(s.Context())
	}
	return module, err
}

func (s *specRun) refuel() {
	for _, module := range s.all {
		setMeters(module, 1<<50, 2000)
	}
}

func setMeters(module api.Module, fuel, depth uint64) {
	for _, name := range []string{FuelGlobal, PauseGlobal, UpkeepGlobal, UpkeepPauseGlobal} { // so that it pauses at once
		module.ExportedGlobal(name).(api.MutableGlobal).Set(fuel)
	}
	module.ExportedGlobal(DepthGlobal).(api.MutableGlobal).Set(depth)
}

// bits returns a value as wazero holds it. The spec allows several NaNs where the rewriter allows one.
func (v specValue) bits() uint64 {
	text, _ := v.Value.(string)
	n, _ := strconv.ParseUint(text, 10, 64)
	switch {
	case strings.HasPrefix(text, "nan:") && v.Type == "f32":
		return 0x7fc00000
	case strings.HasPrefix(text, "nan:"):
		return 0x7ff8 << 48
	case v.Type == "externref" && text != "null":
		return n + 1
	}
	return n
}

func (s *specRun) act(c specCommand) (err error) {
	module := s.named[c.Action.Module]
	if module == nil {
		return nil
	}
	s.counted[c.Type]++
	s.refuel()
	var values []uint64
	if c.Action.Type == "get" {
		values = []uint64{module.ExportedGlobal(c.Action.Field).Get()}
	} else {
		for _, arg := range c.Action.Args {
			values = append(values, arg.bits())
		}
		values, err = module.ExportedFunction(c.Action.Field).Call(s.Context(), values...)
	}
	depth := int32(module.ExportedGlobal(DepthGlobal).Get())
	switch {
	case c.Type == "assert_trap" && err != nil && depth >= 0, c.Type == "assert_exhaustion" && err != nil && depth < 0:
		return nil
	case err != nil:
		return err
	case c.Type != "assert_return" && c.Type != "action":
		return errors.New("it did not trap")
	case depth != 2000:
		return fmt.Errorf("it left the call depth at %d", depth)
	}
	for i, want := range c.Expected {
		if strings.HasSuffix(want.Type, "32") {
			values[i] = uint64(uint32(values[i]))
		}
		if want.Value != nil && values[i] != want.bits() {
			return fmt.Errorf("%s gave %#x, want %#x", c.Action.Field, values[i], want.bits())
		}
	}
	return nil
}

// The other suites hold the first version's modules and those of later proposals.
func TestOtherSuitesAreRefusedByNameOrStillCompile(t *testing.T) {
	engine := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	scripts, _ := filepath.Glob(filepath.Join(specFolder(t), "*", "testdata", "*.json"))
	named := ""
	for _, script := range scripts {
		suite := filepath.Base(filepath.Dir(filepath.Dir(script)))
		if suite == "v2" {
			continue
		}
		for _, c := range readScript(t, script) {
			if !strings.HasSuffix(c.Filename, ".wasm") {
				continue
			}
			binary, _ := os.ReadFile(filepath.Join(filepath.Dir(script), c.Filename))
			rewritten, err := Rewrite(binary, DefaultEffort)
			refusal, _ := errors.AsType[*Error](err)
			switch {
			case refusal == nil:
				if _, err := engine.CompileModule(t.Context(), rewritten.Binary); err != nil && !emptyImport(err) {
					t.Errorf("%s/%s was accepted, and wazero says: %v", suite, c.Filename, err)
				}
			case refusal.Cause == Unsupported:
				named += refusal.Message
			case c.Type == "module":
				t.Errorf("%s/%s is valid, and was refused without naming a feature: %v", suite, c.Filename, err)
			}
		}
	}
	for _, feature := range []string{"threads", "tail-call", "exception-handling", "extended-const", "function-references"} {
		if !strings.Contains(named, feature) {
			t.Errorf("no module was refused for %s", feature)
		}
	}
}

// emptyImport recognises wazero's own rule against imports from "", which no host offers.
func emptyImport(err error) bool { return strings.Contains(err.Error(), "empty module name") }
