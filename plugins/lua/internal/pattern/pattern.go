// Package pattern matches Lua 5.1 patterns and counts its steps, so that
// backtracking can be stopped.
package pattern

import (
	"errors"
	"strings"
)

// Limits of one match.
const (
	MaxCaptures = 32
	maxDepth    = 200
)

// Lengths of a capture that is not a finished piece of text.
const (
	Position   = -1 // the pattern ()
	unfinished = -2
)

// Capture is a piece of the subject.
type Capture struct{ Start, Length int }

// Matcher matches one pattern against one subject.
type Matcher struct {
	Subject, Pattern string
	// Charge is told of the steps taken, and may panic to stop the match.
	Charge func(steps int)

	captures [MaxCaptures]Capture
	count    int
	err      error
}

const failed = -1

// MatchAt tries the pattern at one place. It returns where the match ends, or -1.
// A leading ^ is the caller's to remove.
func (m *Matcher) MatchAt(start int) (end int, err error) {
	m.count, m.err = 0, nil
	if end = m.match(start, 0, 0); m.err != nil {
		return failed, m.err
	}
	return end, nil
}

// Count returns how many captures the last match made.
func (m *Matcher) Count() int { return m.count }

// Capture returns one of the last match's captures, counted from 0.
func (m *Matcher) Capture(i int) (Capture, error) {
	switch {
	case i < 0 || i >= m.count:
		return Capture{}, errors.New("invalid capture index")
	case m.captures[i].Length == unfinished:
		return Capture{}, errors.New("unfinished capture")
	}
	return m.captures[i], nil
}

func (m *Matcher) fail(message string) int {
	if m.err == nil {
		m.err = errors.New(message)
	}
	return failed
}

// match matches the pattern from p on against the subject from s on.
func (m *Matcher) match(s, p, depth int) int {
	if depth > maxDepth {
		return m.fail("pattern too complex")
	}
	for m.Charge(1); s != failed && m.err == nil; m.Charge(1) {
		rest := m.Pattern[p:]
		switch {
		case rest == "":
			return s
		case rest == "$":
			if s < len(m.Subject) {
				return failed
			}
			return s
		case rest[0] == '(':
			return m.open(s, p+1, depth)
		case rest[0] == ')':
			return m.close(s, p+1, depth)
		case strings.HasPrefix(rest, "%b"):
			s, p = m.balanced(s, rest[2:]), p+4
		case strings.HasPrefix(rest, "%f"):
			s, p = m.frontier(s, p+2)
		case len(rest) > 1 && rest[0] == '%' && isDigit(rest[1]):
			s, p = m.again(s, int(rest[1])-'1'), p+2
		default:
			class := m.class(p)
			if p += len(class); p < len(m.Pattern) && strings.IndexByte("?*+-", m.Pattern[p]) >= 0 {
				return m.repeat(s, class, p, depth+1)
			}
			if !m.accepts(class, s) {
				return failed
			}
			s++
		}
	}
	return failed
}

// repeat matches a class under the quantifier at p, and then the rest.
func (m *Matcher) repeat(s int, class string, p, depth int) int {
	least, most := s, len(m.Subject)
	switch m.Pattern[p] {
	case '-':
		for ; m.err == nil; s++ {
			if end := m.match(s, p+1, depth); end != failed || !m.accepts(class, s) {
				return end
			}
		}
	case '+':
		least++
	case '?':
		most = s + 1
	}
	for s < most && m.accepts(class, s) {
		m.Charge(1)
		s++
	}
	for ; s >= least && m.err == nil; s-- {
		if end := m.match(s, p+1, depth); end != failed {
			return end
		}
	}
	return failed
}

func (m *Matcher) open(s, p, depth int) int {
	if m.count == MaxCaptures {
		return m.fail("too many captures")
	}
	m.captures[m.count] = Capture{s, unfinished}
	if strings.HasPrefix(m.Pattern[p:], ")") {
		m.captures[m.count].Length = Position
		p++
	}
	m.count++
	end := m.match(s, p, depth+1)
	if end == failed {
		m.count--
	}
	return end
}

func (m *Matcher) close(s, p, depth int) int {
	for i := m.count - 1; i >= 0; i-- {
		if capture := &m.captures[i]; capture.Length == unfinished {
			capture.Length = s - capture.Start
			end := m.match(s, p, depth+1)
			if end == failed {
				capture.Length = unfinished
			}
			return end
		}
	}
	return m.fail("invalid pattern capture")
}

// again matches the text of an earlier capture.
func (m *Matcher) again(s, index int) int {
	capture, err := m.Capture(index)
	if err != nil {
		return m.fail("invalid capture index")
	}
	if capture.Length == Position {
		return failed
	}
	m.Charge(capture.Length / 32)
	if !strings.HasPrefix(m.Subject[s:], m.Subject[capture.Start:][:capture.Length]) {
		return failed
	}
	return s + capture.Length
}

func (m *Matcher) balanced(s int, ends string) int {
	if len(ends) < 2 {
		return m.fail("unbalanced pattern")
	}
	if s == len(m.Subject) || m.Subject[s] != ends[0] {
		return failed
	}
	for open, i := 1, s+1; i < len(m.Subject); i++ {
		m.Charge(1)
		switch m.Subject[i] {
		case ends[1]:
			if open--; open == 0 {
				return i + 1
			}
		case ends[0]:
			open++
		}
	}
	return failed
}

func (m *Matcher) frontier(s, p int) (int, int) {
	if !strings.HasPrefix(m.Pattern[p:], "[") {
		return m.fail("missing '[' after '%f' in pattern"), p
	}
	set := m.class(p)
	var before, after byte
	if s > 0 {
		before = m.Subject[s-1]
	}
	if s < len(m.Subject) {
		after = m.Subject[s]
	}
	if m.err != nil || inSet(set, before) || !inSet(set, after) {
		return failed, p
	}
	return s, p + len(set)
}

// class returns the character, escape or set that starts at p.
func (m *Matcher) class(p int) string {
	rest := m.Pattern[p:]
	switch rest[0] {
	case '%':
		if len(rest) > 1 {
			return rest[:2]
		}
		m.fail("malformed pattern (ends with '%')")
	case '[':
		first := 1
		if strings.HasPrefix(rest, "[^") {
			first++
		}
		for i := first; i < len(rest); i++ {
			if rest[i] == '%' {
				i++
			} else if rest[i] == ']' && i > first {
				m.Charge(i / 4)
				return rest[:i+1]
			}
		}
		m.Charge(len(rest) / 4)
		m.fail("malformed pattern (missing ']')")
	}
	return rest[:1]
}

func (m *Matcher) accepts(class string, s int) bool {
	if s >= len(m.Subject) || m.err != nil {
		return false
	}
	switch c := m.Subject[s]; class[0] {
	case '.':
		return true
	case '%':
		return inClass(class[1], c)
	case '[':
		m.Charge(len(class) / 4)
		return inSet(class, c)
	default:
		return class[0] == c
	}
}
