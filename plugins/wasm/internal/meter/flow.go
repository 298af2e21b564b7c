package meter

// flow follows the graph of blocks that wazero will build. To find a variable's value it
// walks back through every block that has one way in, and remembers the answer only where
// ways merge. So long chains of such blocks are slow to compile.
type flow struct {
	place
	merges     int64
	readSteps  int64 // of the walks that reads begin
	mergeSteps int64 // of the walks from merges, for each variable
}

// place is a point in the graph.
type place struct {
	chain int64 // how many blocks back the last merge is
	dead  bool  // no way leads here
}

// label is the ways that lead to the end of a block, or the head of a loop.
type label struct{ ways, chains int64 }

func (f *flow) readVariable() { f.readSteps += f.chain }

// jump adds a way from here to a label.
func (f *flow) jump(to *label) {
	if !f.dead {
		to.ways++
		to.chains += f.chain + 1
	}
}

// arrive goes on from a label that has all its ways.
func (f *flow) arrive(at label) {
	f.place = place{chain: at.chains, dead: at.ways == 0}
	if at.ways > 1 {
		f.merge()
	}
}

func (f *flow) merge() {
	f.merges++
	f.mergeSteps += f.chain
	f.chain = 0
}
