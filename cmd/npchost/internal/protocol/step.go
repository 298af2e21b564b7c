package protocol

import (
	"bytes"
	"encoding/json"
	"reflect"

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
	case step.Ticks == 0 && len(step.Inputs) > 0:
		return BadMessage("step: inputs need a tick to run in")
	}
	return nil
}

// Numbers is a list that refuses a null, which is how JavaScript writes a NaN.
type Numbers []float64

// UnmarshalJSON reads the list.
func (n *Numbers) UnmarshalJSON(text []byte) error {
	err := json.Unmarshal(text, (*[]float64)(n))
	if err == nil && len(*n) > 0 && bytes.Contains(text, []byte("null")) {
		return &json.UnmarshalTypeError{Value: "null", Type: reflect.TypeFor[float64]()}
	}
	return err
}
