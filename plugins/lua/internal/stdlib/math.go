package stdlib

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

const radiansPerDegree = math.Pi / 180

func openMath(m *vm.VM, host Host) {
	const slow = vm.PowerSteps
	t := library(m, "math", functions{
		"abs": unary(0, math.Abs), "ceil": unary(0, math.Ceil), "floor": unary(0, math.Floor), "sqrt": unary(0, math.Sqrt),
		"sin": periodic(geom.Sin), "cos": periodic(geom.Cos), "tan": periodic(geom.Tan),
		"asin": unary(slow, geom.Asin), "acos": unary(slow, geom.Acos),
		"atan": unary(slow, func(x float64) float64 { return geom.Atan2(x, 1) }),
		"exp":  unary(slow, geom.Exp), "log": unary(slow, geom.Log), "log10": unary(slow, geom.Log10),
		"sinh": unary(slow, sinh), "cosh": unary(slow, cosh), "tanh": unary(2*slow, tanh),
		"deg":   unary(0, func(x float64) float64 { return x / radiansPerDegree }),
		"rad":   unary(0, func(x float64) float64 { return x * radiansPerDegree }),
		"atan2": binary(geom.Atan2), "pow": binary(geom.Pow), "fmod": fmod, "modf": modf, "frexp": frexp,
		"ldexp":  func(m *vm.VM) int { return m.Return(vm.Number(math.Ldexp(m.NumberArg(1), m.IntArg(2)))) },
		"max":    extreme(func(a, b float64) bool { return a > b }),
		"min":    extreme(func(a, b float64) bool { return a < b }),
		"random": func(m *vm.VM) int { return random(m, host.Random()) }, "randomseed": leftOut("math.randomseed"),
	})
	m.SetField(t, "pi", vm.Number(math.Pi))
	m.SetField(t, "huge", vm.Number(math.Inf(1)))
}

func unary(steps int, f func(float64) float64) func(*vm.VM) int {
	return func(m *vm.VM) int {
		m.Charge(steps)
		return m.Return(vm.Box(f(m.NumberArg(1))))
	}
}

func periodic(f func(float64) float64) func(*vm.VM) int {
	return func(m *vm.VM) int {
		angle := m.NumberArg(1)
		ChargeAngle(m, angle)
		return m.Return(vm.Box(f(angle)))
	}
}

// ChargeAngle charges for trigonometry, which takes a round for each bit of a
// large angle.
func ChargeAngle(m *vm.VM, angle float64) {
	_, bits := math.Frexp(angle)
	m.Charge(vm.PowerSteps + max(bits, 0))
}

func binary(f func(a, b float64) float64) func(*vm.VM) int {
	return func(m *vm.VM) int {
		m.Charge(vm.PowerSteps)
		a, b := m.NumberArg(1), m.NumberArg(2)
		return m.Return(vm.Box(f(a, b)))
	}
}

func sinh(x float64) float64 {
	if math.Abs(x) < 0.5 { // the difference below would lose digits
		sum, term := x, x
		for n := 2.0; n < 16; n += 2 {
			term = float64(term*x) * x / float64(n*(n+1))
			sum += term
		}
		return sum
	}
	e := geom.Exp(x)
	return (e - 1/e) / 2
}

func cosh(x float64) float64 {
	e := geom.Exp(math.Abs(x))
	return (e + 1/e) / 2
}

func tanh(x float64) float64 {
	if math.Abs(x) > 20 {
		return math.Copysign(1, x)
	}
	return sinh(x) / cosh(x)
}

func fmod(m *vm.VM) int {
	a, b := m.NumberArg(1), m.NumberArg(2)
	_, high := math.Frexp(a)
	_, low := math.Frexp(b)
	m.Charge(max(high-low, 0)) // it takes a round for each bit between them
	return m.Return(vm.Box(math.Mod(a, b)))
}

func modf(m *vm.VM) int {
	x := m.NumberArg(1)
	whole, fraction := math.Trunc(x), 0.0
	if !math.IsInf(x, 0) {
		fraction = x - whole
	}
	return m.Return(vm.Box(whole), vm.Box(math.Copysign(fraction, x)))
}

func frexp(m *vm.VM) int {
	fraction, exponent := math.Frexp(m.NumberArg(1))
	return m.Return(vm.Number(fraction), vm.Number(exponent))
}

func extreme(beats func(a, b float64) bool) func(*vm.VM) int {
	return func(m *vm.VM) int {
		m.Charge(m.Args() / 2)
		best := m.NumberArg(1)
		for i := 2; i <= m.Args(); i++ {
			if n := m.NumberArg(i); beats(n, best) {
				best = n
			}
		}
		return m.Return(vm.Box(best))
	}
}

func random(m *vm.VM, draw float64) int {
	low := 1.0
	switch m.Args() {
	case 0:
		return m.Return(vm.Number(draw))
	case 1:
	case 2:
		low = math.Trunc(m.NumberArg(1))
	default:
		m.Fail("wrong number of arguments")
	}
	high := math.Trunc(m.NumberArg(m.Args()))
	if !(low <= high) {
		m.FailArg(m.Args(), "interval is empty")
	}
	return m.Return(vm.Box(math.Floor(float64(draw*(high-low+1))) + low))
}
