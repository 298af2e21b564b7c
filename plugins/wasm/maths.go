package wasm

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

var mathFunctions = [mathFunctionCount]func(a, b float64) float64{
	mathSin: unary(geom.Sin), mathCos: unary(geom.Cos), mathTan: unary(geom.Tan),
	mathAsin: unary(geom.Asin), mathAcos: unary(geom.Acos), mathAtan2: geom.Atan2,
	mathExp: unary(geom.Exp), mathLn: unary(geom.Log), mathLog10: unary(geom.Log10), mathPow: geom.Pow, mathRemainder: math.Mod,
	mathBearing:     func(x, z float64) float64 { return geom.Bearing(geom.XZ(x, z)) },
	mathDirectionX:  func(facing, _ float64) float64 { return geom.Direction(facing).X },
	mathDirectionZ:  func(facing, _ float64) float64 { return geom.Direction(facing).Z },
	mathWrapDegrees: unary(geom.WrapDegrees), mathTurnBetween: geom.TurnBetween,
}

func unary(f func(float64) float64) func(a, b float64) float64 {
	return func(a, _ float64) float64 { return f(a) }
}

const canonicalNaN = 0x7ff8 << 48

func (g *guest) importMath(stack []uint64) {
	function := mathFunctions[g.choice(stack[0], mathFunctionCount-1, "maths function")]
	g.charge(mathFuel(stack[1], stack[2]))
	result := function(math.Float64frombits(stack[1]), math.Float64frombits(stack[2]))
	stack[0] = math.Float64bits(result)
	if math.IsNaN(result) {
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
