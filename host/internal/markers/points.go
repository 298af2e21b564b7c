package markers

import (
	"errors"
	"maps"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// WithHeights gives a height to each point among some parameters that has none. It returns a
// [*abi.ParamError] for each that onFloor refuses.
func WithHeights(manifest *abi.Manifest, given abi.Value, onFloor func(geom.Vec3) (geom.Vec3, error)) (abi.Value, error) {
	if given.Kind() != abi.TableKind {
		return given, nil
	}
	var problems []error
	params := maps.Collect(given.Fields())
	for _, param := range manifest.Params {
		lift := func(value abi.Value) abi.Value {
			p, isPoint := value.Point()
			if !isPoint || value.Len() == 3 {
				return value
			}
			p, err := onFloor(p)
			if err != nil {
				problems = append(problems, &abi.ParamError{Name: param.Name, Message: err.Error()})
			}
			return abi.Point(p)
		}
		switch value := params[param.Name]; {
		case value.IsNil() || param.Offset:
		case param.Type == abi.PointParam:
			params[param.Name] = lift(value)
		case param.Of == abi.PointParam:
			params[param.Name] = mapItems(value, lift)
		}
	}
	return abi.Table(params), errors.Join(problems...)
}

// mapItems leaves alone what is neither a list nor a table.
func mapItems(value abi.Value, change func(abi.Value) abi.Value) abi.Value {
	switch value.Kind() {
	case abi.ListKind:
		items := make([]abi.Value, value.Len())
		for i := range items {
			items[i] = change(value.Index(i))
		}
		return abi.List(items...)
	case abi.TableKind:
		fields := map[string]abi.Value{}
		for name, field := range value.Fields() {
			fields[name] = change(field)
		}
		return abi.Table(fields)
	}
	return value
}
