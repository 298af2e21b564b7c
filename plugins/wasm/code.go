package wasm

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/plugins/wasm/internal/meter"
)

// The exports of the binding.
const (
	memoryExport     = "memory"
	versionPrefix    = "npchost_abi_"
	initializeExport = "_initialize"
	describeExport   = "npchost_describe"
	handleExport     = "npchost_handle"
)

// code is a compiled module. Each has a wazero runtime to itself, so that nothing
// shared keeps it alive: wazero unmaps machine code when it is collected.
type code struct {
	binary                      []byte // as it was given, for a survey
	engine                      wazero.Runtime
	compiled                    wazero.CompiledModule
	functions                   uint32 // how many are the guest's own
	names                       map[uint32]string
	variables                   []string // the exports of its mutable globals
	rewindable, hasUpkeep, isGo bool
}

func compile(binary []byte, limits Limits, around engine) (*code, error) {
	module, err := meter.Rewrite(binary, limits.CompileWork)
	if refusal, ok := errors.AsType[*meter.Error](err); ok {
		return nil, &diag.Error{Function: readableName(refusal.Function), Message: refusal.Message}
	}
	if err := checkVersion(module.Exports); err != nil {
		return nil, err
	}
	imports, err := resolveImports(module.Imports)
	if err := errors.Join(err, checkExports(module.Exports)); err != nil {
		return nil, err
	}
	if module.MemoryBytes > int64(limits.MemoryBytes) {
		return nil, fmt.Errorf("the module starts with %d bytes of memory, more than the limit of %d; make its stack or static data smaller",
			module.MemoryBytes, limits.MemoryBytes)
	}
	c := &code{
		binary: binary, functions: module.Functions, names: module.Names, variables: module.Variables,
		rewindable: module.Rewindable, hasUpkeep: module.HasUpkeep, isGo: module.IsGo,
	}
	err = around(module.Binary, func(config wazero.RuntimeConfig) error { return c.build(config, module.Binary) })
	if err != nil {
		return nil, err
	}
	return c, link(c.engine, imports)
}

func (c *code) build(config wazero.RuntimeConfig, binary []byte) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("the compiler failed on this module: %v", problem)
		}
	}()
	ctx := context.Background()
	c.engine = wazero.NewRuntimeWithConfig(ctx, config.WithDebugInfoEnabled(false).WithCoreFeatures(api.CoreFeaturesV2))
	if c.compiled, err = c.engine.CompileModule(ctx, binary); err != nil {
		return fmt.Errorf("the compiler refused this module: %w", err)
	}
	return nil
}

func checkVersion(exports []meter.Extern) error {
	err := fmt.Errorf("this is not an npchost plugin: it does not export %s%d", versionPrefix, abi.Version)
	for _, export := range exports {
		if version, ok := strings.CutPrefix(export.Name, versionPrefix); ok {
			if version == fmt.Sprint(abi.Version) {
				return nil
			}
			err = fmt.Errorf("the plugin needs ABI version %.20s, and this host speaks version %d", version, abi.Version)
		}
	}
	return err
}

func checkExports(exports []meter.Extern) error {
	byName := map[string]meter.Extern{}
	for _, export := range exports {
		byName[export.Name] = export
	}
	var problems []error
	if byName[memoryExport].Kind != meter.Memory {
		problems = append(problems, fmt.Errorf("the module must export its memory as %q", memoryExport))
	}
	for _, want := range [][2]string{{describeExport, ":i"}, {handleExport, ":i"}, {initializeExport, ":"}} {
		name, signature := want[0], parseSignature(want[1])
		export, found := byName[name]
		if !found && name == initializeExport {
			continue
		}
		if !found || export.Kind != meter.Function || export.Signature != signature {
			problems = append(problems, fmt.Errorf("the module must export %s as a function %s", name, signature))
		}
	}
	_, isCommand := byName["_start"]
	if _, isLibrary := byName[initializeExport]; isCommand && !isLibrary {
		problems = append(problems, errors.New("the module is a program with a _start; build it as a library (for Go, -buildmode=c-shared)"))
	}
	return errors.Join(problems...)
}
