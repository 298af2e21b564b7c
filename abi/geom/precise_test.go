package geom_test

import (
	"math"
	"math/big"
)

// The references work in far more bits than a float64 has.
const precision = 200

func precise(x float64) *big.Float   { return new(big.Float).SetPrec(precision).SetFloat64(x) }
func add(a, b *big.Float) *big.Float { return new(big.Float).Add(a, b) }
func sub(a, b *big.Float) *big.Float { return new(big.Float).Sub(a, b) }
func mul(a, b *big.Float) *big.Float { return new(big.Float).Mul(a, b) }
func quo(a, b *big.Float) *big.Float { return new(big.Float).Quo(a, b) }

// shrunk halves x until it is below 1/256, and says how many times.
func shrunk(x *big.Float) (*big.Float, int) {
	halvings := max(x.MantExp(nil)+8, 0)
	return new(big.Float).SetMantExp(x, -halvings), halvings
}

// taylor sums the terms of the exponential series by their power modulo 4.
func taylor(x *big.Float) [4]*big.Float {
	sums := [4]*big.Float{precise(0), precise(0), precise(0), precise(0)}
	term := precise(1)
	for n := range 20 {
		sums[n%4] = add(sums[n%4], term)
		term = quo(mul(term, x), precise(float64(n+1)))
	}
	return sums
}

func preciseExp(x *big.Float) *big.Float {
	x, halvings := shrunk(x)
	s := taylor(x)
	result := add(add(s[0], s[1]), add(s[2], s[3]))
	for range halvings {
		result = mul(result, result)
	}
	return result
}

func preciseSinCos(x *big.Float) (sin, cos *big.Float) {
	x, halvings := shrunk(x)
	s := taylor(x)
	sin, cos = sub(s[1], s[3]), sub(s[0], s[2])
	for range halvings {
		sin, cos = mul(add(sin, sin), cos), sub(mul(cos, cos), mul(sin, sin))
	}
	return sin, cos
}

// preciseLog and preciseAtan2 improve a guess by Newton's method.
func preciseLog(x float64) *big.Float {
	fraction, twos := math.Frexp(x)
	y := precise(math.Log(fraction) + float64(twos)*math.Ln2)
	for range 3 {
		y = add(y, sub(quo(precise(x), preciseExp(y)), precise(1)))
	}
	return y
}

func preciseAtan2(y, x *big.Float) *big.Float {
	roughY, _ := y.Float64()
	roughX, _ := x.Float64()
	angle := precise(math.Atan2(roughY, roughX))
	for range 2 {
		sin, cos := preciseSinCos(angle)
		angle = add(angle, quo(sub(mul(y, cos), mul(x, sin)), add(mul(x, cos), mul(y, sin))))
	}
	return angle
}

func otherLeg(x float64) *big.Float {
	return new(big.Float).Sqrt(sub(precise(1), mul(precise(x), precise(x))))
}

// ulps returns the error of got in units of the last place.
func ulps(got float64, want *big.Float) float64 {
	if math.IsNaN(got) {
		return math.Inf(1)
	}
	lastPlace := max(want.MantExp(nil)-53, -1074)
	units, _ := new(big.Float).SetMantExp(sub(precise(got), want), -lastPlace).Float64()
	return math.Abs(units)
}
