package main

import (
	"flag"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/npchost/npchost/"

var crossCompile = flag.Bool("cross-compile", false, "read what the compiler makes for arm64")

func goTool(t *testing.T, env []string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Env = "../..", append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

func isUnder(pkg string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") })
}

// A game links only what it uses: navcore alone brings no runtime, and host no files.
func TestImportsPointOneWay(t *testing.T) {
	const lua, wasm = "github.com/yuin/gopher-lua", "github.com/tetratelabs/wazero"
	core := []string{"abi", "navcore", "perceptcore", "host"}
	allowed := []struct {
		folder string
		uses   []string
	}{
		{"abi/geom", nil},
		{"abi", []string{"abi"}},
		{"navcore", []string{"abi/geom", "navcore"}},
		{"perceptcore", []string{"abi/geom", "perceptcore"}},
		{"plugins/lua", []string{"abi", "plugins/lua", lua}},
		{"plugins/wasm/sdk", []string{"plugins/wasm/sdk"}},
		{"plugins/wasm", []string{"abi", "plugins/wasm", wasm}},
		{"host", core},
		{"conformance/internal/mutate", []string{"abi", lua}}, // only tests link it
		{"conformance", append(core, "conformance")},
	}
	listing := goTool(t, nil, "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")
	for line := range strings.Lines(strings.ReplaceAll(listing, module, "@")) {
		fields := strings.Fields(line)
		pkg := strings.TrimPrefix(fields[0], "@")
		rule := slices.IndexFunc(allowed, func(rule struct {
			folder string
			uses   []string
		}) bool {
			return isUnder(pkg, rule.folder)
		})
		for _, dep := range fields[1:] {
			dep, ours := strings.CutPrefix(dep, "@")
			switch {
			case pkg == "host" && (isUnder(dep, "net") || ours && isUnder(dep, "host") && !isUnder(dep, "host/internal")),
				rule >= 0 && (ours || isUnder(dep, lua, wasm)) && !isUnder(dep, allowed[rule].uses...),
				dep == "testing" && pkg == "cmd/npchost":
				t.Errorf("%s links %s", pkg, dep)
			}
		}
	}
}

// Go fuses a*b+c on arm64 unless the product is wrapped in float64(...), and the
// fused result has other bits.
func TestSimulationHasNoFusedArithmetic(t *testing.T) {
	if !*crossCompile {
		t.Skip("it takes -cross-compile")
	}
	listing := goTool(t, []string{"GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0"}, "build", "-gcflags="+module+"...=-S",
		"./abi/...", "./navcore/...", "./perceptcore/...", "./plugins/...", "./host/...", "./conformance")
	if !strings.Contains(listing, "FMULD") {
		t.Fatal("the listing has no arithmetic at all")
	}
	for _, fused := range regexp.MustCompile(`(?m)\(\S+:\d+\)\tFN?M(ADD|SUB)[DS]\b`).FindAllString(listing, -1) {
		t.Error(fused)
	}
}
