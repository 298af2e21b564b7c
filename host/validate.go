package host

import (
	"errors"
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/motion"
	"github.com/npchost/npchost/host/internal/save"
	"github.com/npchost/npchost/host/internal/scripts"
	"github.com/npchost/npchost/host/internal/senses"
)

// FieldError is a wrong value in a description or an input. Field is spelt as
// scenes spell it, so that a loader can find its line.
type FieldError struct{ Field, Message string }

func (e *FieldError) Error() string { return e.Field + ": " + e.Message }

const (
	maxSeconds = motion.MaxSeconds
	maxSpeed   = save.MaxSpeed
	maxRadius  = save.MaxRadius
	maxTags    = save.MaxTags
)

func checkRange(field string, value, low, high float64) error {
	if value >= low && value <= high {
		return nil
	}
	if !geom.Finite(value) {
		return &FieldError{field, "it is NaN or infinite"}
	}
	return &FieldError{field, fmt.Sprintf("%g is not between %g and %g", value, low, high)}
}

func checkOptional(field string, value *float64, low, high float64) error {
	if value == nil {
		return nil
	}
	return checkRange(field, *value, low, high)
}

func checkDistance(field string, value float64) error {
	return checkRange(field, value, 0, geom.MaxCoordinate)
}

func checkAngle(field string, degrees float64) error { return checkRange(field, degrees, -1e9, 1e9) }

func checkPoint(field string, p geom.Vec3) error {
	switch {
	case geom.InRange(p):
		return nil
	case !p.Finite():
		return &FieldError{field, "a coordinate is NaN or infinite"}
	}
	return &FieldError{field, fmt.Sprintf("a coordinate is further than %g from zero", geom.MaxCoordinate)}
}

func inField(field string, err error) error {
	if err == nil {
		return nil
	}
	return &FieldError{field, err.Error()}
}

func checkName(field, name string) error { return inField(field, abi.CheckName(name)) }

func checkOptionalName(field, name string) error {
	if name == "" {
		return nil
	}
	return checkName(field, name)
}

func checkNames(field string, names []string) error {
	if len(names) > maxTags {
		return &FieldError{field, fmt.Sprintf("%d are more than the limit of %d", len(names), maxTags)}
	}
	return checkEachName(field, names)
}

func checkEachName(field string, names []string) error {
	for _, name := range names {
		if err := checkName(field, name); err != nil {
			return err
		}
	}
	return nil
}

func checkText(field, text string) error {
	if len(text) > abi.MaxTextBytes {
		return &FieldError{field, fmt.Sprintf("%d bytes are more than the limit of %d", len(text), abi.MaxTextBytes)}
	}
	return nil
}

// Validate returns a [*FieldError] for each value that no world would accept.
func (n NPC) Validate() error {
	problems := []error{
		checkName("name", n.Name),
		checkPoint("at", n.At),
		checkAngle("facing", n.Facing),
		checkOptional("sight_range", n.SightRange, 0, geom.MaxCoordinate),
		checkOptional("fov", n.FOV, 0, 360),
		checkOptional("close_range", n.CloseRange, 0, geom.MaxCoordinate),
		checkOptional("eye_height", n.EyeHeight, 0, 1000),
		checkOptional("body_height", n.BodyHeight, 0, 1000),
		checkOptional("radius", n.Radius, 0, maxRadius),
		checkOptional("headroom", n.Headroom, save.MinHeadroom, save.MaxHeadroom),
		checkOptional("turn_rate", n.TurnRate, 1, 1e6),
		checkOptionalName("squad", n.Squad),
		checkNames("tags", n.Tags),
		checkNames("notices", n.Notices),
		checkNames("keys", n.Keys),
		checkOptionalName("mood", n.Mood),
		checkText("behaviour", n.Behaviour),
		checkFacts(n.Facts),
	}
	return errors.Join(append(problems, checkParams(n.Params))...)
}

func checkParams(params abi.Value) error {
	switch {
	case !params.IsNil() && params.Kind() != abi.TableKind:
		return &FieldError{"params", "expected a table, got a " + params.Kind().String()}
	case params.EncodedSize() > abi.MaxParams*abi.MaxDataBytes:
		return &FieldError{"params", "they are too large"}
	}
	return checkNoHoles("params", params)
}

// checkSentData checks data from the game.
func checkSentData(field string, data abi.Value) error {
	if err := data.Check(); err != nil {
		return inField(field, err)
	}
	return checkNoHoles(field, data)
}

// checkNoHoles refuses a list with a nil in it, which a script could read but not pass on.
func checkNoHoles(field string, data abi.Value) error {
	for i := range data.Len() {
		if data.Index(i).IsNil() {
			return &FieldError{field, fmt.Sprintf("item %d of a list is null, which a script's list cannot hold; send false or leave it out", i+1)}
		}
		if err := checkNoHoles(field, data.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

// Validate returns a [*FieldError] for each value that no world would accept.
func (p Player) Validate() error {
	problems := []error{
		checkName("name", p.Name),
		checkPoint("at", p.At),
		checkAngle("facing", p.Facing),
		checkOptional("body_height", p.BodyHeight, 0, 1000),
		checkOptional("radius", p.Radius, 0, maxRadius),
		checkNames("tags", p.Tags),
		checkFacts(p.Facts),
		checkRange("script", float64(len(p.Script)), 0, scripts.MaxActions),
	}
	for i, action := range p.Script {
		if err := action.Validate(); err != nil {
			problems = append(problems, &FieldError{"script", fmt.Sprintf("step %d: %v", i+1, err)})
			break
		}
	}
	return errors.Join(problems...)
}

// Validate refuses a step that does several things or has a value out of range.
func (a Action) Validate() error {
	things := 0
	for _, set := range []bool{a.Wait != 0, a.MoveTo != nil, a.Teleport != nil, a.Interact} {
		if set {
			things++
		}
	}
	switch {
	case things > 1:
		return errors.New("a step takes only one of wait, move_to, teleport and interact")
	case a.MoveTo != nil:
		return firstError(checkPoint("move_to", *a.MoveTo), checkRange("speed", a.Speed, 0, maxSpeed))
	case a.Speed != 0:
		return &FieldError{"speed", "it belongs with move_to"}
	case a.Teleport != nil:
		return checkPoint("teleport", *a.Teleport)
	}
	return checkRange("wait", a.Wait, 0, maxSeconds)
}

// Validate returns a [*FieldError] for each value that no world would accept.
func (d Door) Validate() error {
	key := checkOptionalName("key", d.Key)
	if d.Obstacle && d.Key != "" {
		key = &FieldError{"key", "no key opens an obstacle"}
	}
	return errors.Join(checkName("id", d.ID), checkPoint("from", d.From), checkPoint("to", d.To),
		checkRange("cover", d.Cover, 0, 1000), key)
}

// ValidateMarker returns a [*FieldError] for each value that no world would accept.
func ValidateMarker(m abi.Marker) error {
	problems := []error{checkName("id", m.ID), checkDistance("radius", m.Radius), checkAngle("facing", m.Facing), checkPost(m)}
	field := "points"
	switch {
	case m.Kind > abi.Post:
		return &FieldError{"kind", "it is not path, zone or post"}
	case m.Kind == abi.Zone:
		field = "center"
	case m.Kind == abi.Post:
		field = "at"
	}
	switch count := len(m.Points); {
	case m.Kind != abi.Path && count != 1:
		problems = append(problems, &FieldError{field, "a " + m.Kind.String() + " needs exactly one point"})
	case count == 0:
		problems = append(problems, &FieldError{field, "the path is empty"})
	case count > abi.MaxPathPoints:
		problems = append(problems, &FieldError{field, fmt.Sprintf("%d are more than the limit of %d", count, abi.MaxPathPoints)})
	}
	for _, point := range m.Points {
		if err := checkPoint(field, point); err != nil {
			return errors.Join(append(problems, err)...)
		}
	}
	return errors.Join(problems...)
}

func checkLimits(l abi.Limits) error {
	const most = 1e9 // far from overflow, on any processor
	return errors.Join(
		checkRange("limit on commands", float64(l.Commands), 0, most),
		checkRange("limit on query work", float64(l.QueryWork), 0, most),
		checkRange("limit on timers", float64(l.Timers), 0, most),
		checkRange("limit on watches", float64(l.Watches), 0, senses.MaxWatches),
		checkRange("limit on state changes", float64(l.StateChanges), 0, most),
		checkRange("limit on the inbox", float64(l.Inbox), 0, most),
		checkRange("limit on tick calls", l.TickCalls, 0, most),
		checkRange("limit on the tick share", l.TickShare, 0, most),
		checkRange("limit on burst calls", l.BurstCalls, 0, 6*most),
		checkRange("limit on path nodes", float64(l.PathNodes), 0, most),
		checkRange("limit on faults", float64(l.Faults), 0, most),
	)
}

func firstError(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
