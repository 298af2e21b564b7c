package wasm

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// mathFunctions are in the order of their numbers in the binding.
var mathFunctions = [...]func(a, b float64) float64{
	unary(geom.Sin), unary(geom.Cos), unary(geom.Tan), unary(geom.Asin), unary(geom.Acos), geom.Atan2,
	unary(geom.Exp), unary(geom.Log), unary(geom.Log10), geom.Pow, math.Mod,
	func(x, z float64) float64 { return geom.Bearing(geom.XZ(x, z)) },
	func(facing, _ float64) float64 { return geom.Direction(facing).X },
	func(facing, _ float64) float64 { return geom.Direction(facing).Z },
	unary(geom.WrapDegrees), geom.TurnBetween,
}

func unary(f func(float64) float64) func(a, b float64) float64 {
	return func(a, _ float64) float64 { return f(a) }
}

const canonicalNaN = 0x7ff8 << 48

func (g *guest) math(stack []uint64) {
	function := mathFunctions[g.choice(stack[0], uint32(len(mathFunctions)-1), "maths function")]
	g.charge(mathFuel(stack[1], stack[2]))
	result := function(math.Float64frombits(stack[1]), math.Float64frombits(stack[2]))
	if stack[0] = math.Float64bits(result); math.IsNaN(result) {
		stack[0] = canonicalNaN
	}
}

// mathFuel grows with the exponents of the arguments, as the work of a remainder does.
func mathFuel(a, b uint64) int64 {
	const base, fuelPerBit, bias = 100, 40, 1023
	exponent := func(bits uint64) int64 {
		if bits<<1 == 0 {
			return 0
		}
		return int64(bits>>52&0x7ff) - bias
	}
	return base + fuelPerBit*(max(exponent(a), exponent(b), 0)-min(exponent(b), 0))
}
