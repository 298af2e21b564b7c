package wasm

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/plugins/wasm/internal/meter"
)

// The modules that a guest can import from.
const (
	hostModule           = "npchost"
	wasiModule           = "wasi_snapshot_preview1"
	assemblyScriptModule = "env"
)

// What the host's work costs, in fuel.
const (
	importFuel      = 50 // each call
	fuelPerByte     = 1  // of text or records that cross over
	fuelPerDataByte = 16 // of data that is decoded
)

// hostFunction is something that a guest can import. It reads its arguments from
// the stack and leaves its result there. It stops the guest with [guest.fail].
type hostFunction struct {
	// signature is parameters, a colon and results: i for i32, I for i64, F for f64.
	signature string
	run       func(g *guest, stack []uint64)
	about     subject
}

// subject is what an import is about.
type subject int

const (
	anything   subject = iota
	theNPC             // so only a handler may call it
	theRuntime         // a language's runtime calls it when it sees fit, so it is upkeep
)

// Call implements [api.GoModuleFunction].
func (h *hostFunction) Call(ctx context.Context, _ api.Module, stack []uint64) {
	g := ctx.(*guest)
	g.charged = &g.work
	if h.about == theRuntime {
		g.charged = &g.upkeep
	}
	g.charge(importFuel)
	if h.about == theNPC && g.npc == nil {
		g.fail("the plugin asks about an NPC or commands one while it starts; do that in a handler")
	}
	h.run(g, stack)
	if h.about == theNPC {
		g.checkNPC()
	}
}

func parseSignature(short string) meter.Signature {
	codes := strings.Map(func(letter rune) rune {
		if i := strings.IndexRune("iIF", letter); i >= 0 {
			return rune([]api.ValueType{api.ValueTypeI32, api.ValueTypeI64, api.ValueTypeF64}[i])
		}
		return letter
	}, short)
	params, results, _ := strings.Cut(codes, ":")
	return meter.Signature{Params: params, Results: results}
}

func offered() map[string]map[string]hostFunction {
	return map[string]map[string]hostFunction{hostModule: hostFunctions(), wasiModule: wasi(), assemblyScriptModule: assemblyScript()}
}

// resolveImports returns the functions that a module asks for, by module and name.
func resolveImports(wanted []meter.Extern) (map[string]map[string]hostFunction, error) {
	all := offered()
	used := map[string]map[string]hostFunction{}
	var problems []error
	for _, want := range wanted {
		name := fmt.Sprintf("%.128s.%.128s", want.Module, want.Name)
		function, found := all[want.Module][want.Name]
		switch signature := parseSignature(function.signature); {
		case want.Kind != meter.Function:
			problems = append(problems, fmt.Errorf("the module imports the %s %s, and only functions can be imported", want.Kind, name))
		case !found && want.Module == assemblyScriptModule && insteadOf(want.Name) != "":
			problems = append(problems, fmt.Errorf("the module imports %s, which the host does not offer%s", name, insteadOf(want.Name)))
		case !found:
			problems = append(problems, fmt.Errorf("the module imports %s, which the host does not offer%s%s", name,
				diag.DidYouMean(want.Name, slices.Collect(maps.Keys(all[want.Module]))),
				diag.DidYouMean(want.Module, slices.Collect(maps.Keys(all)))))
		case signature != want.Signature:
			problems = append(problems, fmt.Errorf("the module imports %s as %.200s, but it is %s", name, want.Signature, signature))
		case used[want.Module] == nil:
			used[want.Module] = map[string]hostFunction{want.Name: function}
		default:
			used[want.Module][want.Name] = function
		}
	}
	return used, errors.Join(problems...)
}

func link(engine wazero.Runtime, imports map[string]map[string]hostFunction) error {
	for module, functions := range imports {
		builder := engine.NewHostModuleBuilder(module)
		for name, function := range functions {
			signature := parseSignature(function.signature)
			builder.NewFunctionBuilder().
				WithGoModuleFunction(&function, []api.ValueType(signature.Params), []api.ValueType(signature.Results)).
				Export(name)
		}
		if _, err := builder.Instantiate(context.Background()); err != nil {
			return err
		}
	}
	return nil
}
