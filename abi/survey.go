package abi

import "github.com/npchost/npchost/abi/diag"

// The interfaces in this file are for tools that vet a plugin. Each is optional, and no world uses one.

// Linter is a [Plugin] that can find mistakes in handlers without running them.
type Linter interface {
	// Lint returns the lines that will fault if they run, in order.
	Lint() []*diag.Error
}

// Warner is a [Plugin] that can find lines which work, but hardly as their author meant.
type Warner interface {
	Warnings() []*diag.Error
}

// Surveyor is a [Plugin] that can say what its code holds.
type Surveyor interface {
	Survey() Survey
}

// Survey is what can be read from a plugin without calling a handler.
type Survey struct {
	// Words holds the strings that may be names, keys or values, the likeliest first.
	// With Blocks, each is there once for each place that has it.
	Words []string
	// Numbers holds those that it may compare something with.
	Numbers []float64
	// Blocks is what [InstanceOptions.Ran] counts in. Compiled code has none.
	Blocks []Block
}

// Block is a stretch of code on one line, with no jump into it or out of it.
type Block struct {
	File string
	Line int
	// Leads means that no other block of its function comes before it on the line.
	Leads bool
	// Library means that it comes with the runtime, and is not the author's.
	Library bool
}

// Gauge is a [Brain] that can say how near it is to its runtime's limit on memory.
type Gauge interface {
	MemoryUse() MemoryUse
}

// MemoryUse is the bytes that count toward a limit.
type MemoryUse struct {
	Bytes, Limit int
	// Shared means that the bytes and the limit are those of all the instance's NPCs together.
	Shared bool
}
