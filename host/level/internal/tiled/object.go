package tiled

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Shape is an object's outline, spelt as its XML element is.
type Shape string

// The shapes. A tile object is a Rectangle.
const (
	Rectangle Shape = "rectangle"
	Ellipse   Shape = "ellipse"
	Capsule   Shape = "capsule"
	Dot       Shape = "point"
	Polygon   Shape = "polygon"
	Polyline  Shape = "polyline"
	Text      Shape = "text"
)

// Object is an object with its template and its tile filled in.
type Object struct {
	ID, Line    int
	Name, Class string
	Shape       Shape
	At, Size    Point
	Rotation    float64 // in degrees, clockwise round At
	Points      []Point // of a polygon or polyline, from At
	Tile        *Tile   // nil unless it is a tile object
	Flips       GID
	Properties  Properties
}

// template is read twice over, because a tile's collision shapes take no tiles.
// That also keeps tilesets and templates from referring to each other for ever.
type template struct{ withTile, bare *Object }

// readObjects reads an object layer, or with nil tilesets a tile's collision shapes.
func (r *reader) readObjects(group *element, sets *tilesets) (objects []*Object) {
	for e := range group.all("object") {
		o := Object{Shape: Rectangle}
		if reference := e.get("template"); reference != "" {
			if root := r.follow(e, reference, "template"); root != nil {
				o = r.readTemplate(root, sets != nil)
			}
		}
		r.override(&o, e, sets)
		if o.Tile != nil {
			o.Class = cmp.Or(o.Class, o.Tile.Class)
			o.Size = Point{cmp.Or(o.Size.X, o.Tile.Size.X), cmp.Or(o.Size.Y, o.Tile.Size.Y)}
			o.Properties = slices.Concat(o.Properties, o.Tile.Properties)
		}
		objects = append(objects, &o)
	}
	return objects
}

func (r *reader) readTemplate(root *element, withTile bool) Object {
	if r.templates[root] == nil {
		r.templates[root] = &template{}
	}
	known := &r.templates[root].bare
	if withTile {
		known = &r.templates[root].withTile
	}
	if *known == nil {
		*known = &Object{Shape: Rectangle}
		var sets *tilesets
		if withTile {
			sets = new(r.readTilesets(root))
		}
		if e := root.first("object"); e != nil {
			r.override(*known, e, sets)
		} else {
			r.fail(root, "the template has no object")
		}
	}
	return **known
}

// override changes what an element gives, and keeps the rest.
func (r *reader) override(o *Object, e *element, sets *tilesets) {
	o.ID, o.Line, o.At = r.whole(e, "id"), e.line, r.point(e, "x", "y")
	if name, given := e.lookup("name"); given {
		o.Name = name
	}
	o.Class = cmp.Or(classOf(e), o.Class)
	o.Size = Point{r.number(e, "width", o.Size.X), r.number(e, "height", o.Size.Y)}
	o.Rotation = r.number(e, "rotation", o.Rotation)
	o.Properties = slices.Concat(e.properties(), o.Properties)
	if text := e.get("gid"); text != "" && text != "0" && sets != nil {
		gid, err := strconv.ParseUint(text, 10, 32)
		if err != nil {
			r.fail(e, "%.40q is not a tile's number", text)
		}
		o.Tile, o.Flips = sets.tile(GID(gid)), GID(gid)&(FlipHorizontal|FlipVertical|FlipDiagonal)
	}
	for _, shape := range []Shape{Ellipse, Capsule, Dot, Polygon, Polyline, Text} {
		child := e.first(string(shape))
		if child != nil || e.get(string(shape)) == "true" {
			o.Shape, o.Points = shape, nil
		}
		if child != nil && (shape == Polygon || shape == Polyline) {
			o.Points = r.readPoints(child)
		}
	}
}

func (r *reader) readPoints(e *element) (points []Point) {
	for pair := range strings.FieldsSeq(e.get("points")) {
		x, y, _ := strings.Cut(pair, ",")
		points = append(points, Point{r.parseNumber(e, "a point's x", x), r.parseNumber(e, "a point's y", y)})
	}
	return points
}
