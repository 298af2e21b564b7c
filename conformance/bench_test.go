package conformance_test

import (
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance"
)

// BenchmarkCheck times the whole suite. The native guard is the baseline.
func BenchmarkCheck(b *testing.B) {
	for _, guard := range []struct {
		name   string
		plugin abi.Plugin
	}{
		{"native", conformance.Reference()},
		{"lua", builtin(b, "guard")},
		{"c", module(b, "../examples/guard-c/guard.wasm")},
	} {
		b.Run(guard.name, func(b *testing.B) {
			for b.Loop() {
				if report := check(b, guard.plugin, conformance.Options{}); !report.Passed {
					b.Fatal(text(report))
				}
			}
		})
	}
}
