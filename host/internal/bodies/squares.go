package bodies

import "github.com/npchost/npchost/abi/geom"

// Square is roughly where an NPC stands. Its numbers wrap round. It is for a pass over all
// NPCs, which would take several times as long if it read their agents.
type Square struct{ X, Z uint16 }

// SquareOf returns the square, 4 m wide, under a point.
func SquareOf(x, z float64) Square {
	const perMetre, abovePlaces = 0.25, 4 * geom.MaxCoordinate
	return Square{uint16(int64((x + abovePlaces) * perMetre)), uint16(int64((z + abovePlaces) * perMetre))}
}

// Squares returns the squares of some slots.
func (t *Table) Squares(first, end Slot) []Square { return t.squares[first:end] }

// NoteSquare must follow any change in an NPC's position.
func (t *Table) NoteSquare(slot Slot) {
	at := &t.agents[slot].Position
	t.squares[slot] = SquareOf(at.X, at.Z)
}
