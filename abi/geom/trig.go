package geom

import "math"

const (
	halfPiHi  = 0x1.921fb54442d18p+0
	halfPiMid = 0x1.1a62633145c07p-54
	halfPiLo  = math.Pi/2 - halfPiHi - halfPiMid
)

// Sin returns the sine of x radians. Past 2^45 radians it and [Cos] and [Tan]
// stay portable but lose their accuracy.
func Sin(x float64) float64 {
	if x == 0 {
		return x
	}
	sin, _ := sinCos(x)
	return sin.hi
}

// Cos returns the cosine of x radians.
func Cos(x float64) float64 {
	_, cos := sinCos(x)
	return cos.hi
}

// Tan returns the tangent of x radians.
func Tan(x float64) float64 {
	switch {
	case x == 0:
		return x
	case !Finite(x):
		return math.NaN()
	}
	sin, cos := sinCos(x)
	return sin.div(cos).hi
}

func sinCos(x float64) (sin, cos wide) {
	if !Finite(x) {
		return narrow(math.NaN()), narrow(math.NaN())
	}
	if math.Abs(x) > 0x1p45 {
		x = math.Mod(x, 2*math.Pi)
	}
	quarters := math.Round(x / (math.Pi / 2))
	r := narrow(x).
		add(exactProduct(-quarters, halfPiHi)).
		add(exactProduct(-quarters, halfPiMid)).
		add(exactProduct(-quarters, halfPiLo))
	r2 := r.mul(r)
	sin = r.mul(series(r2, horner(r2.hi, -1/f7, 1/f9, -1/f11, 1/f13, -1/f15, 1/f17, -1/f19), 1, -f3, f5))
	cos = series(r2, horner(r2.hi, 1/f8, -1/f10, 1/f12, -1/f14, 1/f16, -1/f18), 1, -f2, f4, -f6)
	switch int64(quarters) & 3 {
	case 1:
		return cos, sin.neg()
	case 2:
		return sin.neg(), cos.neg()
	case 3:
		return cos.neg(), sin
	}
	return sin, cos
}

// Atan2 returns the angle of the point (x, y) in radians, from -π to π, with the
// special cases of C's atan2.
func Atan2(y, x float64) float64 {
	if math.IsNaN(x) || math.IsNaN(y) {
		return math.NaN()
	}
	if !Finite(x) || !Finite(y) {
		x, y = unitIfInfinite(x), unitIfInfinite(y)
	}
	if y == 0 {
		if math.Signbit(x) {
			return math.Copysign(math.Pi, y)
		}
		return y
	}
	if x > 0 && math.Abs(y/x) < 0x1p-60 {
		return float64(y / x)
	}
	_, twos := math.Frexp(max(math.Abs(x), math.Abs(y)))
	return math.Copysign(upperAngle(narrow(math.Ldexp(math.Abs(y), -twos)), narrow(math.Ldexp(x, -twos))), y)
}

func unitIfInfinite(x float64) float64 {
	if Finite(x) {
		return math.Copysign(0, x)
	}
	return math.Copysign(1, x)
}

// upperAngle refines a bearing with one Newton step. y is not negative.
func upperAngle(y, x wide) float64 {
	guess := float64(Bearing(XZ(x.hi, y.hi)) * (math.Pi / 180))
	sin, cos := sinCos(guess)
	across := y.mul(cos).add(x.mul(sin).neg())
	along := x.mul(cos).add(y.mul(sin))
	return guess + float64(across.hi/along.hi)
}

// Asin returns the arcsine in radians.
func Asin(x float64) float64 {
	if !(math.Abs(x) <= 1) {
		return math.NaN()
	}
	return math.Copysign(upperAngle(narrow(math.Abs(x)), otherLeg(x)), x)
}

// Acos returns the arccosine in radians.
func Acos(x float64) float64 {
	if !(math.Abs(x) <= 1) {
		return math.NaN()
	}
	return upperAngle(otherLeg(x), narrow(x))
}

// otherLeg returns the square root of 1-x².
func otherLeg(x float64) wide {
	square := exactSum(1, -x).mul(exactSum(1, x))
	root := math.Sqrt(square.hi)
	if root == 0 {
		return wide{}
	}
	return exactSum(root, float64(square.add(exactProduct(root, -root)).hi/(root+root)))
}
