package geom

// wide is the unrounded sum of two float64s, about 106 bits. Working in it and
// rounding once makes a result exact wherever it can be, as in 10^2.
type wide struct{ hi, lo float64 }

func exactSum(a, b float64) wide {
	sum := a + b
	bPart := sum - a
	return wide{sum, (a - (sum - bPart)) + (b - bPart)}
}

// halves splits a into two parts of 26 bits, whose products are exact.
func halves(a float64) (hi, lo float64) {
	spread := float64(a * (1<<27 + 1))
	hi = spread - (spread - a)
	return hi, a - hi
}

func exactProduct(a, b float64) wide {
	product := float64(a * b)
	ah, al := halves(a)
	bh, bl := halves(b)
	return wide{product, float64(ah*bh) - product + float64(ah*bl) + float64(al*bh) + float64(al*bl)}
}

func narrow(x float64) wide { return wide{hi: x} }

func (a wide) neg() wide { return wide{-a.hi, -a.lo} }

func (a wide) add(b wide) wide {
	sum := exactSum(a.hi, b.hi)
	return exactSum(sum.hi, sum.lo+(a.lo+b.lo))
}

func (a wide) mul(b wide) wide {
	product := exactProduct(a.hi, b.hi)
	return exactSum(product.hi, product.lo+(float64(a.hi*b.lo)+float64(a.lo*b.hi)))
}

func (a wide) div(b wide) wide {
	quotient := float64(a.hi / b.hi)
	rest := a.add(b.mul(narrow(quotient)).neg())
	return exactSum(quotient, float64(rest.hi/b.hi))
}

// horner returns c[0] + c[1]*x + c[2]*x² + ...
func horner(x float64, c ...float64) float64 {
	sum := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		sum = float64(sum*x) + c[i]
	}
	return sum
}

// series returns 1/d[0] + x/d[1] + x²/d[2] + ..., followed by the later terms,
// whose sum tail is too small to need the extra bits.
func series(x wide, tail float64, d ...float64) wide {
	sum := narrow(tail)
	for i := len(d) - 1; i >= 0; i-- {
		sum = sum.mul(x).add(narrow(1).div(narrow(d[i])))
	}
	return sum
}

// Factorials.
const (
	f2  = 2.0
	f3  = f2 * 3
	f4  = f3 * 4
	f5  = f4 * 5
	f6  = f5 * 6
	f7  = f6 * 7
	f8  = f7 * 8
	f9  = f8 * 9
	f10 = f9 * 10
	f11 = f10 * 11
	f12 = f11 * 12
	f13 = f12 * 13
	f14 = f13 * 14
	f15 = f14 * 15
	f16 = f15 * 16
	f17 = f16 * 17
	f18 = f17 * 18
	f19 = f18 * 19
)
