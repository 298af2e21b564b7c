package protocol

import (
	"iter"
	"strconv"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

// Wish is an NPC's wished velocity and facing, its goal and the distance left, in thousandths.
type Wish struct {
	ID      abi.EntityID
	Numbers [8]int64
}

// Wishes returns a frame's wishes, which are good until the next are made. The list is not nil.
func (v *View) Wishes(wishes iter.Seq[host.Wish]) []Wish {
	if v.wishes = v.wishes[:0]; v.wishes == nil {
		v.wishes = []Wish{}
	}
	for w := range wishes {
		wish := Wish{ID: w.ID}
		for i, number := range [...]float64{w.Velocity.X, w.Velocity.Y, w.Velocity.Z, w.Facing, w.Goal.X, w.Goal.Y, w.Goal.Z, w.Distance} {
			wish.Numbers[i] = thousandths(number)
		}
		v.wishes = append(v.wishes, wish)
	}
	return v.wishes
}

func appendWishes(out []byte, wishes []Wish) []byte {
	out = append(out, '[')
	for i := range wishes {
		out = appendRow(out, i, wishes[i].ID, wishes[i].Numbers[:])
	}
	return append(out, ']')
}

// appendRow writes an id and some thousandths, as the item of a list with an index.
func appendRow(out []byte, index int, id abi.EntityID, numbers []int64) []byte {
	if index > 0 {
		out = append(out, ',')
	}
	out = strconv.AppendUint(append(out, '['), uint64(id), 10)
	for _, number := range numbers {
		out = appendThousandths(append(out, ','), number)
	}
	return append(out, ']')
}
