package geom_test

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"math/big"
	"strconv"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

// scaled draws a number of either sign whose size is spread over powers of two.
func scaled(r *geom.Rand, lowest, highest int) float64 {
	return math.Ldexp(r.Between(-1, 1), lowest+r.IntN(highest-lowest+1))
}

func drawAngle(r *geom.Rand) float64 {
	if r.IntN(4) == 0 {
		return float64(1+r.IntN(10_000)) * (math.Pi / 2)
	}
	return scaled(r, -10, 45)
}

func drawPositive(r *geom.Rand) float64 {
	return [...]float64{1 + scaled(r, -30, -1), r.Between(0.1, 10), math.Abs(scaled(r, -1040, 1023))}[r.IntN(3)]
}

func drawSine(r *geom.Rand) float64 {
	return [...]float64{r.Between(-1, 1), scaled(r, -1040, 0), 1 - math.Abs(scaled(r, -40, 0))}[r.IntN(3)]
}

func TestAccuracy(t *testing.T) {
	const limit = 0.51 // a correctly rounded result is within 0.5
	ln10 := preciseLog(10)
	for name, trial := range map[string]func(*geom.Rand) (float64, *big.Float){
		"Sin": func(r *geom.Rand) (float64, *big.Float) {
			x := drawAngle(r)
			sin, _ := preciseSinCos(precise(x))
			return geom.Sin(x), sin
		},
		"Cos": func(r *geom.Rand) (float64, *big.Float) {
			x := drawAngle(r)
			_, cos := preciseSinCos(precise(x))
			return geom.Cos(x), cos
		},
		"Tan": func(r *geom.Rand) (float64, *big.Float) {
			x := drawAngle(r)
			return geom.Tan(x), quo(preciseSinCos(precise(x)))
		},
		"Atan2": func(r *geom.Rand) (float64, *big.Float) {
			size, gap := r.IntN(1800)-900, 1+70*r.IntN(2)
			y, x := scaled(r, size-gap, size+gap), scaled(r, size, size)
			return geom.Atan2(y, x), preciseAtan2(precise(y), precise(x))
		},
		"Asin": func(r *geom.Rand) (float64, *big.Float) {
			x := drawSine(r)
			return geom.Asin(x), preciseAtan2(precise(x), otherLeg(x))
		},
		"Acos": func(r *geom.Rand) (float64, *big.Float) {
			x := drawSine(r)
			return geom.Acos(x), preciseAtan2(otherLeg(x), precise(x))
		},
		"Exp": func(r *geom.Rand) (float64, *big.Float) {
			x := math.Ldexp(r.Between(-708, 709), -10*r.IntN(3))
			return geom.Exp(x), preciseExp(precise(x))
		},
		"Log": func(r *geom.Rand) (float64, *big.Float) {
			x := drawPositive(r)
			return geom.Log(x), preciseLog(x)
		},
		"Log10": func(r *geom.Rand) (float64, *big.Float) {
			x := drawPositive(r)
			return geom.Log10(x), quo(preciseLog(x), ln10)
		},
		"Pow": func(r *geom.Rand) (float64, *big.Float) {
			x := drawPositive(r)
			y := r.Between(-700, 700) / geom.Log(x)
			return geom.Pow(x, y), preciseExp(mul(preciseLog(x), precise(y)))
		},
	} {
		r, worst := geom.NewRand(1, name), 0.0
		for range 2000 {
			worst = max(worst, ulps(trial(&r)))
		}
		if t.Logf("%s is within %.4f ulp", name, worst); worst > limit {
			t.Errorf("%s is off by more than %g ulp", name, limit)
		}
	}
}

// alike allows for package math's own rounding, but not on zeros, infinities or NaN.
func alike(got, want float64) bool {
	if want == 0 || !geom.Finite(want) {
		return fmt.Sprint(got) == fmt.Sprint(want)
	}
	return math.Abs(got-want) <= 1e-13*math.Abs(want)
}

func TestSpecialCasesMatchPackageMath(t *testing.T) {
	special := []float64{math.NaN()}
	for _, x := range []float64{0, 1e-300, 0.5, 1, 2, 3, 2.5, 1e4, 1e4 + 1, math.Inf(1)} {
		special = append(special, x, -x)
	}
	for name, pair := range map[string][2]func(float64) float64{
		"Sin": {geom.Sin, math.Sin}, "Cos": {geom.Cos, math.Cos}, "Tan": {geom.Tan, math.Tan},
		"Asin": {geom.Asin, math.Asin}, "Acos": {geom.Acos, math.Acos},
		"Exp": {geom.Exp, math.Exp}, "Log": {geom.Log, math.Log}, "Log10": {geom.Log10, math.Log10},
	} {
		for _, x := range special {
			if got, want := pair[0](x), pair[1](x); !alike(got, want) {
				t.Errorf("%s(%g) = %g, want %g", name, x, got, want)
			}
		}
	}
	for name, pair := range map[string][2]func(a, b float64) float64{"Atan2": {geom.Atan2, math.Atan2}, "Pow": {geom.Pow, math.Pow}} {
		for _, a := range append(special, 1e300, -1e300) {
			for _, b := range special {
				if got, want := pair[0](a, b), pair[1](a, b); !alike(got, want) {
					t.Errorf("%s(%g, %g) = %g, want %g", name, a, b, got, want)
				}
			}
		}
	}
}

func TestExactCases(t *testing.T) {
	for k := -307; k <= 308; k++ {
		power, _ := strconv.ParseFloat(fmt.Sprint("1e", k), 64)
		if got := geom.Log10(power); got != float64(k) {
			t.Errorf("Log10(%g) = %v", power, got)
		}
		if got := geom.Pow(10, float64(k)); k >= -22 && k <= 22 && got != power {
			t.Errorf("Pow(10, %d) = %v", k, got)
		}
	}
	for k := -1074; k <= 1024; k++ {
		if got := geom.Pow(2, float64(k)); got != math.Ldexp(1, k) {
			t.Errorf("Pow(2, %d) = %v", k, got)
		}
	}
	for base := -40.0; base <= 40; base++ {
		for k, want := 1.0, base; k < 60 && math.Abs(want) < 1<<53; k, want = k+1, want*base {
			if got := geom.Pow(base, k); got != want {
				t.Errorf("Pow(%g, %g) = %v", base, k, got)
			}
		}
		if got := geom.Pow(base*base, 0.5); got != math.Abs(base) {
			t.Errorf("Pow(%g, 0.5) = %v", base*base, got)
		}
	}
}

// If this hash changes, so does every recorded simulation.
func TestSameBitsOnEveryProcessor(t *testing.T) {
	const want = 0xec02ab78c64a9711
	hash, r := fnv.New64a(), geom.NewRand(7, "golden")
	for range 20_000 {
		x, y, positive, sine := scaled(&r, -8, 10), scaled(&r, -8, 10), drawPositive(&r), drawSine(&r)
		angle, vast := drawAngle(&r), scaled(&r, -1074, 1023)
		v, w := geom.Direction(x).Scale(y), r.InCircle(geom.Vec3{X: x, Y: sine, Z: y}, 3)
		layout := geom.Layout{CellSize: 0.3, Origin: w}
		localX, localZ := layout.Local(v)
		between, center := v.Lerp(w, sine), layout.Center(r.IntN(99), r.IntN(99))
		for _, result := range []float64{
			geom.Sin(angle), geom.Cos(angle), geom.Tan(angle), geom.Sin(vast), geom.Atan2(y, x), geom.Atan2(vast, y),
			geom.Asin(sine), geom.Acos(sine), geom.Exp(x), geom.Log(positive), geom.Log10(positive), geom.Pow(positive, y),
			geom.Bearing(w), geom.WrapDegrees(vast), geom.TurnBetween(x, y), v.X, v.Z, w.Length(), v.Distance(w),
			between.X, between.Y, between.Z, localX, localZ, center.X, center.Z,
		} {
			hash.Write(binary.LittleEndian.AppendUint64(nil, math.Float64bits(result)))
		}
	}
	if got := hash.Sum64(); got != want {
		t.Errorf("the hash is %#x", got)
	}
}
