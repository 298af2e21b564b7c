package protocol

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"

	"github.com/npchost/npchost/host"
)

// MaxTicks is the most in one step.
const MaxTicks = 3600

// Step is a step request. Embed it in the struct given to [Request.DecodeStep].
type Step struct {
	Header
	Inputs host.Inputs `json:"inputs"`
	Ticks  int         `json:"ticks"`
}

func (s *Step) step() *Step { return s }

// DecodeStep is [Request.Decode] for a struct that embeds [Step].
func (r Request) DecodeStep(into interface{ step() *Step }) error {
	step := into.step()
	step.Ticks = 1
	switch err := r.Decode(into); {
	case err != nil:
		return err
	case step.Ticks < 0 || step.Ticks > MaxTicks:
		return BadMessage(`step: "ticks" must be from 0 to %d`, MaxTicks)
	}
	return nil
}

// Number refuses a null, which is how JavaScript writes a NaN.
type Number float64

// UnmarshalJSON reads the number.
func (n *Number) UnmarshalJSON(text []byte) error {
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return &json.UnmarshalTypeError{Value: fmt.Sprintf("%.32s", text), Type: reflect.TypeFor[float64]()}
	}
	*n = Number(value)
	return nil
}
