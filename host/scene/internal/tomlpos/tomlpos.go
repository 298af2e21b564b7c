// Package tomlpos finds the line of every key and list item in a TOML text, which
// the TOML library does not keep.
package tomlpos

import (
	"strconv"
	"strings"
)

// Place is where a key, table or list item stands, with the places inside it.
type Place struct {
	Line int
	// TextLine is the line on which a string's text begins.
	TextLine int
	keys     map[string]*Place
	items    []*Place
}

// Key returns the place of a key, or this one's line if it has none.
func (p *Place) Key(name string) *Place {
	if child := p.keys[name]; child != nil {
		return child
	}
	return &Place{Line: p.Line}
}

// Item returns the place of a list's item, or this one's line if it has none.
func (p *Place) Item(index int) *Place {
	if index < len(p.items) {
		return p.items[index]
	}
	return &Place{Line: p.Line}
}

func (p *Place) open(name string, line int) *Place {
	if p.keys[name] == nil {
		if p.keys == nil {
			p.keys = map[string]*Place{}
		}
		p.keys[name] = &Place{Line: line}
	}
	return p.keys[name]
}

// MaxDepth is how deep lists, tables and dotted keys may nest. The TOML library
// recurses without a limit.
const MaxDepth = 32

// Index reads any text. For text that is not TOML the places mean nothing. tooDeep
// is the first line that nests past [MaxDepth], or 0.
func Index(text string) (root *Place, tooDeep int) {
	s := scanner{rest: text, line: 1}
	root = &Place{}
	table := root
	for s.skipBlank(); s.rest != ""; s.skipBlank() {
		switch {
		case s.accept("[["):
			list := s.path(root, 0)
			table = &Place{Line: s.line}
			list.items = append(list.items, table)
			s.accept("]]")
		case s.accept("["):
			table = s.path(root, 0)
			table.Line = s.line
			s.accept("]")
		default:
			s.pair(table, 0)
		}
	}
	return root, s.tooDeep
}

type scanner struct {
	rest    string
	line    int
	tooDeep int
}

func (s *scanner) advance(n int) string {
	taken := s.rest[:min(n, len(s.rest))]
	s.line += strings.Count(taken, "\n")
	s.rest = s.rest[len(taken):]
	return taken
}

func (s *scanner) accept(token string) bool {
	found := strings.HasPrefix(s.rest, token)
	if found {
		s.advance(len(token))
	}
	return found
}

// until takes the text before the first of some characters.
func (s *scanner) until(stops string) string {
	if end := strings.IndexAny(s.rest, stops); end >= 0 {
		return s.advance(end)
	}
	return s.advance(len(s.rest))
}

func (s *scanner) skip(characters string) {
	s.advance(len(s.rest) - len(strings.TrimLeft(s.rest, characters)))
}

func (s *scanner) skipBlank() {
	for s.skip(" \t\n"); s.accept("#"); s.skip(" \t\n") {
		s.until("\n")
	}
}

func (s *scanner) isTooDeep(depth int) bool {
	if depth > MaxDepth && s.tooDeep == 0 {
		s.tooDeep, s.rest = s.line, ""
	}
	return s.tooDeep != 0
}

// path reads a dotted key. Through a list of tables it goes to the latest.
func (s *scanner) path(place *Place, depth int) *Place {
	for ; !s.isTooDeep(depth); depth++ {
		s.skip(" \t")
		place = place.open(s.key(), s.line)
		if s.skip(" \t"); !s.accept(".") {
			break
		}
		if len(place.items) > 0 {
			place = place.items[len(place.items)-1]
		}
	}
	return place
}

func (s *scanner) key() string {
	if !s.atString() {
		return s.until(" \t\n.=[]{},#\"'")
	}
	quoted := s.text()
	if key, err := strconv.Unquote(quoted); err == nil && quoted[0] == '"' {
		return key
	}
	return strings.Trim(quoted, quoted[:1])
}

func (s *scanner) pair(table *Place, depth int) {
	before := len(s.rest)
	place := s.path(table, depth)
	if s.accept("=") {
		s.skip(" \t")
		s.value(place, depth+1)
	} else if len(s.rest) == before {
		s.advance(1)
	}
}

func (s *scanner) value(place *Place, depth int) {
	switch {
	case s.isTooDeep(depth):
	case s.accept("["):
		for s.more("]") {
			item := &Place{Line: s.line}
			place.items = append(place.items, item)
			before := len(s.rest)
			if s.value(item, depth+1); len(s.rest) == before {
				s.advance(1)
			}
		}
	case s.accept("{"):
		for s.more("}") {
			s.pair(place, depth)
		}
	case s.atString():
		if place.TextLine = s.line; strings.HasPrefix(s.rest, "\"\"\"\n") || strings.HasPrefix(s.rest, "'''\n") {
			place.TextLine++
		}
		s.text()
	default:
		s.until(",]}#\n")
	}
}

// more skips to the next item, and returns false after the closing bracket.
func (s *scanner) more(closing string) bool {
	for s.skipBlank(); s.accept(","); {
		s.skipBlank()
	}
	return s.rest != "" && !s.accept(closing)
}

func (s *scanner) atString() bool { return s.rest != "" && (s.rest[0] == '"' || s.rest[0] == '\'') }

// text takes a string of any of the four kinds, with its quotes.
func (s *scanner) text() string {
	quote := s.rest[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(s.rest, triple) {
		quote = triple
	}
	end := len(quote)
	for end < len(s.rest) && !strings.HasPrefix(s.rest[end:], quote) {
		if s.rest[end] == '\\' && quote[0] == '"' {
			end++
		}
		end++
	}
	end += len(quote)
	// A multi-line string may end with up to two quotes of its own.
	for extra := 0; len(quote) == 3 && extra < 2 && end < len(s.rest) && s.rest[end] == quote[0]; extra++ {
		end++
	}
	return s.advance(end)
}
