package navcore

// Most moves out of a cell are pointless, because the cell before it has a better
// way to the same neighbour. Which ones depends only on the eight cells round it,
// so it is worked out once for the bare terrain, and ignored beside a block.
//
// Of two equally cheap ways, one that ends in a straight move beats one that ends
// in a diagonal, and no other tie is broken. So every cell keeps a cheapest move
// into it, whichever of several equal ways the search took to the cell before.

// usefulMoves holds the moves worth making from a cell, for each direction of arrival.
type usefulMoves [8]uint8

// movesOn returns the moves worth making from a cell of uneven ground.
func (g *Grid) movesOn(at int32, arrival int) uint8 {
	if g.besideBlock.has(at) {
		return g.moves[at]
	}
	return g.usefulMoves[at][arrival]
}

// bypassTable lists, for each neighbour of a cell, the moves that lead to another one.
type bypassTable [8][]bypass

type bypass struct{ to, direction int }

func newBypassTable() *bypassTable {
	var r bypassTable
	for from := range r {
		for to := range r {
			if dx, dz := stepX[to]-stepX[from], stepZ[to]-stepZ[from]; max(abs(dx), abs(dz)) == 1 {
				r[from] = append(r[from], bypass{to, direction(dx, dz)})
			}
		}
	}
	return &r
}

// findUsefulMoves makes the table for a grid with no blocks.
func (g *Grid) findUsefulMoves() []usefulMoves {
	table, r := make([]usefulMoves, g.size), newBypassTable()
	threeRows := make([][3]prices, g.stride) // by column: the row above, this one and the one below
	for first := int32(0); first+g.stride < g.size; first += g.stride {
		for column := range threeRows {
			b := &threeRows[column]
			b[0], b[1], b[2] = b[1], b[2], g.pricesFrom(first+g.stride+int32(column))
		}
		r.pruneRow(table[first:], g.moves[first:], threeRows)
	}
	return table
}

func (r *bypassTable) pruneRow(table []usefulMoves, moves []uint8, threeRows [][3]prices) {
	repeats := 0 // how many columns in a row are like the one before
	for column := 1; column < len(threeRows)-1; column++ {
		if repeats++; threeRows[column+1] != threeRows[column] {
			repeats = 0
		}
		switch {
		case moves[column] == 0:
		case repeats >= 3:
			table[column] = table[column-1]
		default:
			var around [8]*prices
			for d := range around {
				around[d] = &threeRows[column+int(stepX[d])][1+stepZ[d]]
			}
			table[column] = r.prune(moves[column], &threeRows[column][1], &around)
		}
	}
}

// prices holds twice the cost of each move from a cell, plus tieBreak for a diagonal.
type prices [8]int64

const (
	tieBreak  = 1
	forbidden = 1 << 60
)

func (g *Grid) pricesFrom(at int32) (p prices) {
	for d, offset := range &g.offsets {
		p[d] = forbidden
		if g.canMove(at, d) {
			p[d] = 2*moveCost(g.cellCosts[at], g.cellCosts[at+offset], d) + int64(d/firstDiagonal*tieBreak)
		}
	}
	return p
}

// prune drops each move whose end the cell before reaches at a lower price, in one
// or two moves among the neighbours.
func (r *bypassTable) prune(moves uint8, here *prices, around *[8]*prices) (o usefulMoves) {
	for arrival := range o {
		before := arrival ^ 2
		in, beaten := around[before][arrival]&^tieBreak, uint8(1)<<before
		compare := func(to int, price int64) { beaten |= uint8(uint64(price-in-here[to&7])>>63) << (to & 7) }
		for _, first := range r[before] {
			price := around[before][first.direction&7]
			compare(first.to, price)
			for _, second := range r[first.to&7] {
				compare(second.to, price&^tieBreak+around[first.to&7][second.direction&7])
			}
		}
		o[arrival] = moves &^ beaten
	}
	return o
}
