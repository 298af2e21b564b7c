package npc

import (
	"iter"
	"reflect"
	"strconv"
	"strings"
)

// Declarations are sent as JSON, so that a tag's default can be passed on as it is.

func declare(pairs ...string) {
	var fields []string
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			fields = append(fields, quote(pairs[i])+":"+pairs[i+1])
		}
	}
	hostDeclare("{" + strings.Join(fields, ",") + "}")
}

func quote(text string) string {
	const hex = "0123456789abcdef"
	out := []byte{'"'}
	for _, c := range []byte(text) {
		if c < ' ' || c == '"' || c == '\\' {
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		} else {
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return "[" + strings.Join(quoted, ",") + "]"
}

func (b *Behaviour[T]) declare(handled [][]string) { //nolint:unparam // outside WASM the first declare never returns
	if len(b.On.Steps.list) > 0 || len(b.On.Lines) > 0 {
		hostFail("On holds only handlers; steps and lines go in a state")
	}
	declare("help", quote(b.Help), "profile", quote(b.Profile), "initial", quote(b.Initial),
		"memory_version", strconv.Itoa(b.MemoryVersion), "opens_doors", strconv.FormatBool(b.OpensDoors), "latest", quoteAll(b.Latest))
	for i, state := range b.States {
		state.Steps.check(b)
		declare("state", quote(state.Name), "handles", quoteAll(handled[i]), "lines", quoteAll(state.Lines))
	}
}

func namesOf[T any](handlers *[eventKindCount]Handler[T]) (names []string) {
	for kind, handler := range handlers {
		if handler != nil {
			names = append(names, eventNames[kind])
		}
	}
	return names
}

func structFields(t reflect.Type) iter.Seq[reflect.StructField] {
	if t.Kind() != reflect.Struct {
		hostFail(t.String() + " must be a struct")
	}
	return func(yield func(reflect.StructField) bool) {
		for i := 0; i < t.NumField() && yield(t.Field(i)); {
			i++
		}
	}
}

// snakeCase turns ChaseSpeed into chase_speed, and TargetID into target_id.
func snakeCase(name string) string {
	upper := func(i int) bool { return i < len(name) && name[i] >= 'A' && name[i] <= 'Z' }
	var out []byte
	for i, c := range []byte(name) {
		if upper(i) {
			if i > 0 && (!upper(i-1) || i+1 < len(name) && !upper(i+1)) {
				out = append(out, '_')
			}
			c += 'a' - 'A'
		}
		out = append(out, c)
	}
	return string(out)
}

func paramType(field reflect.StructField) (name string, isText bool) {
	switch field.Type {
	case reflect.TypeFor[bool]():
		return "boolean", false
	case reflect.TypeFor[float64]():
		return "number", false
	case reflect.TypeFor[int](), reflect.TypeFor[int64]():
		return "integer", false
	case reflect.TypeFor[Vec3]():
		return "point", false
	case reflect.TypeFor[Text]():
		return "string", true
	case reflect.TypeFor[Path](), reflect.TypeFor[Zone](), reflect.TypeFor[Post]():
		return snakeCase(field.Type.Name()), true
	case reflect.TypeFor[Data]():
		switch name := field.Tag.Get("type"); name {
		case "list", "table":
			return name, false
		case "", "any":
			return "any", false
		default:
			hostFail("the type of the parameter " + field.Name + " must be list, table or any, not " + quote(name))
		}
	}
	hostFail("the parameter " + field.Name + " cannot be a " + field.Type.String() + "; for a string use npc.Text, and for a list or a table npc.Data")
	return "", false
}

func declareParams(t reflect.Type) {
	for field := range structFields(t) {
		tag := field.Tag.Get
		typeName, isText := paramType(field)
		fallback, given := field.Tag.Lookup("default")
		if given && isText {
			fallback = quote(fallback)
		}
		var of, choices string
		if tag("of") != "" {
			of = quote(tag("of"))
		}
		if tag("choices") != "" {
			choices = quoteAll(strings.Split(tag("choices"), ","))
		}
		declare("param", quote(snakeCase(field.Name)), "default", fallback, "min", tag("min"), "max", tag("max"),
			"required", tag("required"), "type", quote(typeName), "of", of, "choices", choices,
			"offset", strconv.Itoa(int(field.Offset)), "help", quote(tag("help")))
	}
}

// plainType returns the host's name for a type, or "" if it has none.
func plainType(t reflect.Type) string {
	bits := strconv.Itoa(int(t.Size()) * 8)
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[Vec3]():
		return "point"
	case kind == reflect.Bool:
		return "bool"
	case kind >= reflect.Int && kind <= reflect.Int64:
		return "i" + bits
	case kind >= reflect.Uint && kind <= reflect.Uint64:
		return "u" + bits
	case kind == reflect.Float32 || kind == reflect.Float64:
		return "f" + bits
	}
	return ""
}

// place is where a part of the memory lies. It has a count and a stride for each array round it.
type place struct {
	name            string
	offset          uintptr
	counts, strides string // each number after a comma
	blank           bool   // it is in a field named _
}

func (at place) declare(typeName string) {
	list := func(numbers string) string { return "[" + strings.TrimPrefix(numbers, ",") + "]" }
	if !at.blank {
		declare("field", quote(at.name), "type", quote(typeName), "offset", strconv.Itoa(int(at.offset)),
			"count", list(at.counts), "stride", list(at.strides))
	}
}

// inside returns the place of an array's items.
func (at place) inside(array reflect.Type) place {
	at.counts += "," + strconv.Itoa(array.Len())
	at.strides += "," + strconv.Itoa(int(array.Elem().Size()))
	return at
}

func declareMemory(t reflect.Type) {
	for field := range structFields(t) {
		declareFields(field.Type, place{name: snakeCase(field.Name), offset: field.Offset, blank: field.Name == "_"})
	}
}

// declareFields checks a part of the memory, and names it for the host.
func declareFields(t reflect.Type, at place) {
	switch typeName := plainType(t); {
	case typeName != "":
		at.declare(typeName)
	case t.Kind() == reflect.Array:
		declareFields(t.Elem(), at.inside(t))
	case isMarked[listMark](t):
		declareList(t, at)
	case isMarked[textMark](t):
		declareText(t, at)
	case t.Kind() == reflect.Struct:
		for field := range structFields(t) {
			inner := at
			inner.name += "." + snakeCase(field.Name)
			inner.offset += field.Offset
			inner.blank = at.blank || field.Name == "_"
			declareFields(field.Type, inner)
		}
	default:
		hostFail("the memory field " + at.name + " is a " + t.String() + ", which cannot be saved; use numbers, booleans, arrays, structs, npc.BoundedList and npc.ShortText")
	}
}
