package host

import (
	"bytes"
	"reflect"

	"github.com/npchost/npchost/abi/geom"
)

// noHeightField is the field in which an input notes that a point was sent as [x, z].
const noHeightField = "NoHeight"

// sentTypes gives the type that is decoded in place of each that holds points.
func sentTypes() map[reflect.Type]reflect.Type {
	return map[reflect.Type]reflect.Type{
		reflect.TypeFor[geom.Vec3](): reflect.TypeFor[sentPoint](), reflect.TypeFor[[]Action](): reflect.TypeFor[[]sentAction](),
		reflect.TypeFor[[]geom.Vec3](): reflect.TypeFor[[]sentPoint](),
	}
}

// sentPoint is a point that remembers its form in JSON.
type sentPoint struct {
	at       geom.Vec3
	noHeight bool
}

func (p *sentPoint) UnmarshalJSON(data []byte) error {
	p.noHeight = bytes.Count(data, []byte(",")) == 1
	return p.at.UnmarshalJSON(data)
}

func pointsOf(sent []sentPoint) (points []geom.Vec3, noHeight bool) {
	for _, p := range sent {
		points, noHeight = append(points, p.at), noHeight || p.noHeight
	}
	return points, noHeight
}

type sentAction struct {
	Action
	MoveTo   *sentPoint `json:"move_to"`
	Teleport *sentPoint `json:"teleport"`
}

func actionsOf(sent []sentAction) (actions []Action) {
	for _, step := range sent {
		if p := step.MoveTo; p != nil {
			step.Action.MoveTo, step.NoHeight = &p.at, step.NoHeight || p.noHeight
		}
		if p := step.Teleport; p != nil {
			step.Action.Teleport, step.NoHeight = &p.at, step.NoHeight || p.noHeight
		}
		actions = append(actions, step.Action)
	}
	return actions
}
