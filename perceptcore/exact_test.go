package perceptcore

import (
	"math/big"
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

func rat(x float64) *big.Rat     { return new(big.Rat).SetFloat64(x) }
func add(a, b *big.Rat) *big.Rat { return new(big.Rat).Add(a, b) }
func sub(a, b *big.Rat) *big.Rat { return new(big.Rat).Sub(a, b) }
func mul(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }
func quo(a, b *big.Rat) *big.Rat { return new(big.Rat).Quo(a, b) }

// coordinate is one coordinate of a point that moves along a segment.
type coordinate struct{ start, change *big.Rat }

func moving(from, to float64) coordinate { return coordinate{rat(from), sub(rat(to), rat(from))} }

func (c coordinate) at(t *big.Rat) *big.Rat { return add(c.start, mul(c.change, t)) }

func (c coordinate) when(value float64) *big.Rat { return quo(sub(rat(value), c.start), c.change) }

// touched returns the one or two cells that hold the coordinate.
func (c coordinate) touched(t *big.Rat) []int {
	v := c.at(t)
	floor := int(new(big.Int).Div(v.Num(), v.Denom()).Int64())
	if v.IsInt() {
		return []int{floor - 1, floor}
	}
	return []int{floor}
}

func (c coordinate) crossings(cells int) (times []*big.Rat) {
	for line := 0; line <= cells && c.change.Sign() != 0; line++ {
		if t := c.when(float64(line)); t.Sign() > 0 && t.Cmp(rat(1)) < 0 {
			times = append(times, t)
		}
	}
	return times
}

// exactRay applies the rules of sight in rational numbers, and returns the
// fraction of the way at which the ray stops.
func exactRay(l level, from, to geom.Vec3) (stop float64, blocked bool) {
	if from.X == to.X && from.Z == to.Z {
		return 0, false
	}
	x, y, z := moving(from.X, to.X), moving(from.Y, to.Y), moving(from.Z, to.Z)
	times := slices.Concat([]*big.Rat{rat(0), rat(1)}, x.crossings(len(l[0])), z.crossings(len(l)))
	slices.SortFunc(times, (*big.Rat).Cmp)
	times = slices.CompactFunc(times, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 })
	for i, t := range times[:len(times)-1] {
		middle, top := quo(add(t, times[i+1]), rat(2)), inf
		for _, column := range x.touched(middle) {
			for _, row := range z.touched(middle) {
				top = min(top, l.top(column, row))
			}
		}
		switch {
		case under(y.at(t), top) || i > 0 && squeezed(l, x, y, z, t):
			stop, _ = t.Float64()
			return stop, true
		case under(y.at(times[i+1]), top):
			stop, _ = y.when(top).Float64()
			return stop, true
		}
	}
	return 0, false
}

// squeezed reports whether solid cells touch the ray from both sides at once.
func squeezed(l level, x, y, z coordinate, t *big.Rat) bool {
	var left, right bool
	for _, column := range x.touched(t) {
		for _, row := range z.touched(t) {
			if under(y.at(t), l.top(column, row)) {
				dx, dz := sub(rat(float64(column)+0.5), x.start), sub(rat(float64(row)+0.5), z.start)
				side := mul(dx, z.change).Cmp(mul(dz, x.change))
				left, right = left || side < 0, right || side > 0
			}
		}
	}
	return left && right
}

func under(y *big.Rat, top float64) bool { return top == inf || top != -inf && y.Cmp(rat(top)) < 0 }

func (l level) top(column, row int) float64 {
	if cell, inside := l.at(column, row); inside {
		return cell.Height + cell.Cover
	}
	return -inf
}
