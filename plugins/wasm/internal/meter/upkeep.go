package meter

import (
	"slices"
	"strings"
)

// A module pays for its code from two accounts. Work is what a call costs whatever calls came
// before it, so it is the same after a save is loaded. Upkeep is what depends on the history
// of the guest's heap. Names tell them apart, so a module can lie: both accounts are bounded.
type account int

const (
	work account = iota
	upkeep
)

// upkeepRule finds functions whose cost depends on the heap. Whatever they call directly does too.
type upkeepRule struct {
	matches func(name, pattern string) bool
	// price is the work that a call to one counts as, which is below what most such calls cost.
	price    int64
	patterns []string
}

const leastPrice = 32

func equal(a, b string) bool { return a == b }

// The first rule that matches holds.
var (
	goRules = []upkeepRule{
		{strings.HasPrefix, 4000, []string{"fmt.", "encoding_json.", "encoding_xml.", "encoding_gob.", "text_", "log.", "log_"}},
		{strings.HasPrefix, 600, []string{
			"runtime.newobject", "runtime.mallocgc", "runtime.makeslice", "runtime.growslice", "runtime.makemap", "runtime.concatstring", "regexp",
		}},
		{strings.HasPrefix, leastPrice, []string{
			"runtime.", "runtime_", "internal_", "type_.", "wasm_", "gcWriteBarrier", "sync.", "reflect.", "unique.", "weak.",
			"os.", "syscall.", "time.", "encoding_binary.", "math_big.", "math_rand", "hash_", "crypto_",
		}},
		// A module may have a version of the SDK in which this grows a buffer and keeps it.
		{strings.HasSuffix, leastPrice, []string{"_sdk_go.Watch", "_npchost.Watch"}},
	}
	otherRules = []upkeepRule{
		{strings.HasPrefix, 2 * leastPrice, []string{"~lib/rt/", "~lib/array/ensureCapacity"}},
		{strings.Contains, leastPrice, []string{"dlmalloc", "__rust_alloc", "__rust_realloc", "__rust_dealloc", "__rdl_", "GlobalAlloc", "11finish_grow"}},
		{equal, leastPrice, []string{"malloc", "calloc", "realloc", "free", "dlfree", "aligned_alloc", "posix_memalign", "sbrk"}},
	}
)

// Go grows a stack, and so may stop to collect, by unwinding every function and entering it again.
const goStackGrowth, goResume = "runtime.morestack", "wasm_pc_f_loop"

// heapCode says which of a module's functions are upkeep.
type heapCode struct {
	isGo, growsMemory bool
	prices            map[uint32]int64 // of the functions that are upkeep
	callees           map[uint32][]uint32
}

func (m *module) findUpkeepByName() {
	rules := otherRules
	for _, name := range m.names {
		if name == goStackGrowth {
			m.isGo, rules = true, goRules
		}
	}
	m.prices, m.callees = map[uint32]int64{}, map[uint32][]uint32{}
	for index := uint32(m.importedFunctions); int(index) < len(m.functions); index++ {
		for _, rule := range rules {
			if slices.ContainsFunc(rule.patterns, func(pattern string) bool { return rule.matches(m.names[index], pattern) }) {
				m.prices[index] = rule.price
				break
			}
		}
	}
}

// spreadUpkeep adds what the functions found so far call, and reports whether there was any.
func (m *module) spreadUpkeep() (spread bool) {
	var waiting []uint32
	for index := range m.prices {
		waiting = append(waiting, index)
	}
	for i := 0; i < len(waiting); i++ {
		for _, callee := range m.callees[waiting[i]] {
			if m.prices[callee] == 0 {
				m.prices[callee], spread = leastPrice, true
				waiting = append(waiting, callee)
			}
		}
	}
	return spread
}

// mayResume reports whether the function is work that Go's runtime can unwind and enter again.
func (f *function) mayResume() bool { return f.isGo && f.account == work }

// noteCall accounts for a call to one of the guest's own functions.
func (f *function) noteCall(callee uint32) {
	if len(f.prices) > 0 {
		f.callees[uint32(f.current)] = append(f.callees[uint32(f.current)], callee)
	}
	name, here := f.names[callee], &f.tolls[f.currentToll()]
	switch {
	case f.mayResume() && (strings.HasPrefix(name, goStackGrowth) || strings.HasPrefix(name, goResume)):
		here.account = upkeep
		if here.payer != noPayer { // the test that leads here is made again afterwards
			f.tolls[here.payer].account = upkeep
		}
	case f.account == work:
		f.spend(f.prices[callee])
	}
}

// noteSplit moves the newest toll to upkeep if unwinding decides whether it is passed. Go uses
// br_if only to unwind after a call, and leaves through the end of its outermost block.
func (f *function) noteSplit(op byte) {
	if f.mayResume() && (op == opBrIf || op == opEnd && len(f.frames) == 1 && len(f.rest) <= len("\x41\x01\x0b")) {
		f.tolls[f.currentToll()].account = upkeep
	}
}

// noteEntries moves to upkeep the tolls that a function passes again when it is resumed: its
// entry, and the head of the loop that jumps to the place.
func (f *function) noteEntries() {
	if !f.mayResume() || !f.callsGuest {
		return
	}
	for i := range f.tolls {
		if f.tolls[i].payer == noPayer {
			f.tolls[i].account = upkeep
		}
	}
}
