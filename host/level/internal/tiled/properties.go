package tiled

import (
	"math"
	"strconv"
)

// Properties holds sets of custom properties: a thing's own, then those that it
// inherits from a template and a tile. A value is a bool, float64, string,
// [Reference], []any or map[string]any. The sets are shared, so do not change them.
type Properties []map[string]any

// Reference is the id of an object, or 0 for none.
type Reference int

// Get returns a property, or nil.
func (p Properties) Get(name string) any {
	for _, set := range p {
		if value, found := set[name]; found {
			return value
		}
	}
	return nil
}

func (e *element) properties() Properties {
	if set := e.propertySet(); len(set) > 0 {
		return Properties{set}
	}
	return nil
}

func (e *element) propertySet() map[string]any {
	list := e.first("properties")
	if list == nil {
		return e.values
	}
	set := map[string]any{}
	for property := range list.all("property") {
		set[property.get("name")] = xmlValue(property)
	}
	return set
}

func xmlValue(e *element) any {
	switch e.get("type") {
	case "class":
		return e.propertySet()
	case "list":
		items := []any{}
		for item := range e.all("item") {
			items = append(items, xmlValue(item))
		}
		return items
	}
	text, given := e.lookup("value")
	if !given {
		text = string(e.text)
	}
	if e.get("type") == "file" {
		return e.file.fromMap(text)
	}
	return scalar(e.get("type"), text)
}

// scalar leaves a malformed value as text, since it may be the game's alone.
func scalar(kind, text string) any {
	switch kind {
	case "bool":
		return text == "true" || text == "1"
	case "int", "float":
		if number, err := strconv.ParseFloat(text, 64); text == "" || err == nil && math.Abs(number) <= math.MaxFloat64 {
			return number
		}
	case "object":
		if id, err := strconv.Atoi(text); text == "" || err == nil {
			return Reference(id)
		}
	}
	return text
}

// jsonProperties reads a list of {name, type, value}, or a plain table.
func (f *file) jsonProperties(given any) map[string]any {
	list, isList := given.([]any)
	if !isList {
		set, _ := f.jsonValue("", given).(map[string]any)
		return set
	}
	set := map[string]any{}
	for _, item := range list {
		property, _ := item.(map[string]any)
		if name, named := property["name"].(string); named {
			set[name] = f.jsonItem(property)
		}
	}
	return set
}

func (f *file) jsonItem(item any) any {
	typed, _ := item.(map[string]any)
	if value, wrapped := typed["value"]; wrapped {
		kind, _ := typed["type"].(string)
		return f.jsonValue(kind, value)
	}
	return f.jsonValue("", item)
}

func (f *file) jsonValue(kind string, value any) any {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		if kind == "file" {
			return f.fromMap(value)
		}
	case float64:
		if kind == "object" && math.Abs(value) <= math.MaxInt32 {
			return Reference(value)
		}
	case []any:
		for i, item := range value {
			value[i] = f.jsonItem(item)
		}
	case map[string]any:
		for name, member := range value {
			value[name] = f.jsonValue("", member)
		}
	}
	return value
}
