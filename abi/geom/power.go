package geom

import "math"

const (
	ln2Hi  = 0x1.62e42fefa39efp-1
	ln2Lo  = math.Ln2 - ln2Hi
	ln10Hi = 0x1.26bb1bbb55516p+1
	ln10Lo = math.Ln10 - ln10Hi
)

// Exp returns e to the power x.
func Exp(x float64) float64 {
	if math.IsNaN(x) {
		return math.NaN()
	}
	return expWide(narrow(x))
}

func expWide(x wide) float64 {
	switch {
	case x.hi > 710:
		return math.Inf(1)
	case x.hi < -746:
		return 0
	}
	twos := math.Round(x.hi / math.Ln2)
	r := x.add(wide{ln2Hi, ln2Lo}.mul(narrow(-twos)))
	tail := horner(r.hi, 1/f5, 1/f6, 1/f7, 1/f8, 1/f9, 1/f10, 1/f11, 1/f12, 1/f13, 1/f14, 1/f15, 1/f16)
	return math.Ldexp(series(r, tail, 1, 1, f2, f3, f4).hi, int(twos))
}

// Log returns the natural logarithm.
func Log(x float64) float64 { return logOver(x, narrow(1)) }

// Log10 returns the logarithm to base ten. Powers of ten are exact.
func Log10(x float64) float64 { return logOver(x, wide{ln10Hi, ln10Lo}) }

func logOver(x float64, divisor wide) float64 {
	switch {
	case x < 0 || math.IsNaN(x):
		return math.NaN()
	case x == 0:
		return math.Inf(-1)
	case math.IsInf(x, 1):
		return x
	}
	return logWide(x).div(divisor).hi
}

// logWide uses log(m) = 2 atanh((m-1)/(m+1)), with m scaled to lie near 1.
func logWide(x float64) wide {
	m, twos := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, twos = float64(m*2), twos-1
	}
	s := narrow(m - 1).div(exactSum(m, 1))
	s2 := s.mul(s)
	tail := horner(s2.hi, 1./7, 1./9, 1./11, 1./13, 1./15, 1./17, 1./19, 1./21, 1./23, 1./25, 1./27, 1./29)
	atanh := s.mul(series(s2, tail, 1, 3, 5))
	return atanh.add(atanh).add(wide{ln2Hi, ln2Lo}.mul(narrow(float64(twos))))
}

// Pow returns x to the power y, with the special cases of C's pow.
func Pow(x, y float64) float64 {
	switch {
	case y == 0 || x == 1:
		return 1
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case y == 2:
		return float64(x * x)
	case !math.Signbit(x):
		return powOfMagnitude(x, y)
	case y != math.Trunc(y) && x != 0 && Finite(x):
		return math.NaN()
	case math.Abs(math.Mod(y, 2)) == 1:
		return -powOfMagnitude(-x, y)
	}
	return powOfMagnitude(-x, y)
}

func powOfMagnitude(x, y float64) float64 {
	switch {
	case x == 1:
		return 1
	case x == 0 || !Finite(x) || math.Abs(y) > 0x1p64:
		if (x > 1) == (y > 0) {
			return math.Inf(1)
		}
		return 0
	}
	return expWide(logWide(x).mul(narrow(y)))
}
