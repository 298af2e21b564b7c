package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	d "github.com/npchost/npchost/abi/internal/description"
)

// printer collects the text of one output, and what its language cannot express.
type printer struct {
	strings.Builder
	err error
}

func (p *printer) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// comment writes a sentence as lines that begin with a marker. It writes nothing for "".
func (p *printer) comment(marker, text string) {
	const width = 110
	if text == "" {
		return
	}
	line := marker
	for word := range strings.FieldsSeq(text + ".") {
		if len(line)+len(word) > width {
			p.line("%s", line)
			line = marker
		}
		line += " " + word
	}
	p.line("%s", line)
}

// spellings holds a language's code for each kind. In it, $Type is the name of the enum or record.
type spellings map[d.Kind]string

// spell returns the code for a type with each $word in pairs replaced. subject is named if there is none.
func (p *printer) spell(table spellings, t d.Type, subject string, pairs ...string) string {
	code, ok := table[t.Kind]
	if !ok {
		p.err = errors.Join(p.err, fmt.Errorf("%s has a kind that this binding cannot pass there", subject))
	}
	return strings.NewReplacer(append(pairs, "$Type", typeName(t), "$type", camel(typeName(t)))...).Replace(code)
}

func typeName(t d.Type) string {
	switch {
	case t.Enum != nil:
		return t.Enum.Name
	case t.Record != nil:
		return t.Record.Name
	}
	return ""
}

var wordBreak = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// snake turns HasGoal into has_goal, and ID into id.
func snake(name string) string { return strings.ToLower(wordBreak.ReplaceAllString(name, "${1}_$2")) }

func words(name string) string { return strings.ReplaceAll(snake(name), "_", " ") }

// camel turns HasGoal into hasGoal, and ID into id.
func camel(name string) string {
	first, _, _ := strings.Cut(snake(name), "_")
	return first + name[len(first):]
}

func lowerFirst(text string) string { return strings.ToLower(text[:1]) + text[1:] }

func upperFirst(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// join spells each item, and puts a separator between them.
func join[T any](items []T, separator string, spell func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item)
	}
	return strings.Join(texts, separator)
}

func where[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// prefixed returns text after a prefix, or "" if there is no text.
func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// valueText is how scripts and traces spell an enum's value.
func valueText(v d.Value) string {
	if v.Name == "None" {
		return ""
	}
	return snake(v.Name)
}

func quotedValues(e *d.Enum) string {
	return join(e.Values, ", ", func(v d.Value) string { return `"` + valueText(v) + `"` })
}
