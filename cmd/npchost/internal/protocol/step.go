package protocol

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"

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

// Numbers is a list that refuses a null in it, which is how JavaScript writes a NaN.
type Numbers []float64

// UnmarshalJSON reads the list, in a third of the time that reflection takes for each item.
func (list *Numbers) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	items, isList := strings.CutPrefix(string(text), "[")
	if !isList {
		return json.Unmarshal(text, new([]float64)) // for its error
	}
	*list = make(Numbers, 0, strings.Count(items, ",")+1)
	if items = strings.TrimSpace(strings.TrimSuffix(items, "]")); items == "" {
		return nil
	}
	for item := range strings.SplitSeq(items, ",") {
		number, err := strconv.ParseFloat(strings.TrimSpace(item), 64)
		if err != nil {
			var whole []json.RawMessage
			_ = json.Unmarshal(text, &whole) // the decoder has checked it
			return &json.UnmarshalTypeError{Value: fmt.Sprintf("%.32s", whole[len(*list)]), Type: reflect.TypeFor[float64]()}
		}
		*list = append(*list, number)
	}
	return nil
}
