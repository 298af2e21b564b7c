package perceptcore

import (
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

// Blocker is something that comes and goes, such as a closed door or an obstacle.
type Blocker struct {
	// Area is where it stands. It fills the cells of [geom.Layout.Footprint].
	Area geom.Rect
	// Cover is how far above each cell's ground it blocks sight, and may be +Inf.
	// Less than 0 and NaN count as 0.
	Cover float64
	// StopsSound makes sound go round it.
	StopsSound bool
}

// footprint is a blocker in cells.
type footprint struct {
	geom.Span
	cover  float64
	traits traits
}

// Add places a blocker. Blockers may overlap, and one that is added twice must be
// removed twice.
func (m *Map) Add(b Blocker) {
	f := m.footprintOf(b)
	m.eachTile(f.Span, func(index int, part geom.Span) {
		if m.tiles[index] == m.bare[index] {
			m.tiles[index] = m.bare[index].clone()
		}
		t := m.tiles[index]
		t.blockers = append(t.blockers, f)
		t.mark(part, f.traits)
	})
}

// Remove takes away one blocker with the same cells, cover and effect on sound as
// b. If there is none it does nothing.
func (m *Map) Remove(b Blocker) {
	f := m.footprintOf(b)
	m.eachTile(f.Span, func(index int, part geom.Span) {
		t := m.tiles[index]
		place := slices.Index(t.blockers, f)
		if place < 0 {
			return
		}
		t.blockers = slices.Delete(t.blockers, place, place+1)
		t.restore(part, m.bare[index])
		t.all = m.bare[index].all
		for _, other := range t.blockers {
			t.mark(overlap(part, other.Span), other.traits)
		}
	})
}

// footprintOf gives no cells to a blocker that has no effect.
func (m *Map) footprintOf(b Blocker) footprint {
	var f footprint
	if b.Cover > 0 {
		f.cover, f.traits = b.Cover, blockerCover
	}
	if b.StopsSound {
		f.traits |= stopsSound
	}
	if f.traits != 0 {
		f.Span = m.layout.Footprint(b.Area)
	}
	return f
}

// eachTile visits the tiles that a span overlaps, each with its part of the span.
func (m *Map) eachTile(span geom.Span, visit func(index int, part geom.Span)) {
	if span.Empty() {
		return
	}
	for row := span.MinRow &^ (tileSide - 1); row < span.MaxRow; row += tileSide {
		for column := span.MinColumn &^ (tileSide - 1); column < span.MaxColumn; column += tileSide {
			whole := geom.Span{MinColumn: column, MinRow: row, MaxColumn: column + tileSide, MaxRow: row + tileSide}
			visit(m.tileIndex(column, row), overlap(span, whole))
		}
	}
}

func overlap(a, b geom.Span) geom.Span {
	return geom.Span{
		MinColumn: max(a.MinColumn, b.MinColumn), MinRow: max(a.MinRow, b.MinRow),
		MaxColumn: min(a.MaxColumn, b.MaxColumn), MaxRow: min(a.MaxRow, b.MaxRow),
	}
}

func (t *tile) mark(part geom.Span, added traits) {
	t.all |= added
	for row := part.MinRow; row < part.MaxRow; row++ {
		for column := part.MinColumn; column < part.MaxColumn; column++ {
			*t.cell(column, row) |= added
		}
	}
}

func (t *tile) restore(part geom.Span, bare *tile) {
	for row := part.MinRow; row < part.MaxRow; row++ {
		for column := part.MinColumn; column < part.MaxColumn; column++ {
			*t.cell(column, row) = *bare.cell(column, row)
		}
	}
}

// tallestBlocker returns the greatest cover among the blockers on a cell.
func (t *tile) tallestBlocker(column, row int) float64 {
	cover := 0.0
	for i := range t.blockers {
		f := &t.blockers[i]
		if column >= f.MinColumn && column < f.MaxColumn && row >= f.MinRow && row < f.MaxRow {
			cover = max(cover, f.cover)
		}
	}
	return cover
}
