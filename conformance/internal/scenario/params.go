package scenario

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// Tuning says how a scenario bends a plugin's own parameters.
type Tuning uint8

// The tunings.
const (
	Untuned Tuning = iota
	Lowest
	Highest
	Flipped // the other boolean, and another choice
	Mixed   // one of the above for each parameter, by chance
)

// Accepts returns why a parameter refuses a value, or nil.
func Accepts(param abi.Param, value abi.Value) error {
	alone := abi.Manifest{Params: []abi.Param{param}}
	_, err := alone.Bind(abi.Table(map[string]abi.Value{param.Name: value}))
	return err
}

// extreme returns a parameter's value under a tuning, or nil to leave it be.
func extreme(param abi.Param, tuning Tuning) abi.Value {
	number := param.Type == abi.NumberParam || param.Type == abi.IntegerParam
	switch {
	case tuning == Lowest && number:
		return bounded(param, param.Min, min(0, 100*param.Default.Number()))
	case tuning == Highest && number:
		return bounded(param, param.Max, 100*max(1, param.Default.Number()))
	case tuning == Lowest && param.Type == abi.ListParam && param.Of != abi.AnyParam:
		return abi.List()
	case tuning == Flipped && param.Type == abi.BoolParam:
		return abi.Bool(!param.Default.Bool())
	case tuning == Flipped && param.Type == abi.StringParam && len(param.Choices) > 0:
		next := slices.Index(param.Choices, param.Default.Text()) + 1
		return abi.String(param.Choices[next%len(param.Choices)])
	}
	return abi.Value{}
}

// bounded returns the number nearest to a bound, or without one to a fallback,
// that a parameter takes.
func bounded(param abi.Param, bound abi.Value, number float64) abi.Value {
	if !bound.IsNil() {
		number = bound.Number()
	}
	low, high := -math.MaxFloat64, math.MaxFloat64
	if !param.Min.IsNil() {
		low = param.Min.Number()
	}
	if !param.Max.IsNil() {
		high = param.Max.Number()
	}
	if param.Type == abi.IntegerParam || param.Of == abi.IntegerParam {
		low, high = math.Ceil(low), math.Floor(high)
	}
	return abi.Number(min(max(number, low), high))
}

// sample makes up a value of a type for a parameter that must have one.
func sample(param abi.Param, t abi.ParamType) abi.Value {
	if kind, isMarker := t.Marker(); isMarker {
		return abi.String(stockMarker(kind).ID)
	}
	switch t {
	case abi.BoolParam:
		return abi.Bool(true)
	case abi.StringParam:
		if len(param.Choices) > 0 {
			return abi.String(param.Choices[0])
		}
		return abi.String("sample")
	case abi.PointParam:
		return abi.Point(geom.XZ(14, 13))
	case abi.ListParam, abi.TableParam:
		itemType := param.Of
		param.Of = abi.AnyParam
		if itemType == abi.IntegerParam {
			param.Type = itemType
		}
		item := sample(param, itemType)
		if t == abi.ListParam {
			return abi.List(item, item)
		}
		return abi.Table(map[string]abi.Value{"sample": item})
	}
	return bounded(param, abi.Value{}, 2)
}

// Alternatives returns values for a parameter that may give one NPC another role than the
// rest. Nil stands for no marker. The parameter may refuse some.
func Alternatives(param abi.Param, numbers []float64) (values []abi.Value) {
	if _, isMarker := param.Type.Marker(); isMarker {
		return []abi.Value{{}}
	}
	switch param.Type {
	case abi.BoolParam:
		return []abi.Value{abi.Bool(true), abi.Bool(false)}
	case abi.StringParam:
		for _, choice := range param.Choices {
			values = append(values, abi.String(choice))
		}
	case abi.NumberParam, abi.IntegerParam:
		low, high, usual := extreme(param, Lowest).Number(), extreme(param, Highest).Number(), param.Default.Number()
		for _, n := range slices.Concat([]float64{usual + 1, usual - 1}, numbers, []float64{high}) {
			if n >= low && n <= high && (n == math.Trunc(n) || usual != math.Trunc(usual)) {
				values = append(values, abi.Number(n))
			}
		}
	}
	return values
}
