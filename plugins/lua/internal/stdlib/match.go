package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/plugins/lua/internal/pattern"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// matcher adds the last match's bounds, and Lua's errors, to a pattern.
type matcher struct {
	pattern.Matcher
	m          *vm.VM
	anchored   bool
	start, end int
}

func newMatcher(m *vm.VM, mayAnchor bool) *matcher {
	const setUpSteps = 20
	m.Charge(setUpSteps)
	x := &matcher{m: m, Matcher: pattern.Matcher{Subject: m.StringArg(1), Pattern: m.StringArg(2), Charge: m.Charge}}
	if mayAnchor {
		x.Pattern, x.anchored = strings.CutPrefix(x.Pattern, "^")
	}
	return x
}

// find looks for the first match at or after a place.
func (x *matcher) find(from int) bool {
	for x.start = from; x.start <= len(x.Subject); x.start++ {
		var err error
		if x.end, err = x.MatchAt(x.start); err != nil {
			x.m.Fail("%v", err)
		}
		if x.end >= 0 || x.anchored {
			return x.end >= 0
		}
	}
	return false
}

// capture returns a capture; the whole match stands in when there are none.
func (x *matcher) capture(i int) vm.Value {
	if i == 0 && x.Count() == 0 {
		return piece(x.m, x.Subject[x.start:x.end])
	}
	capture, err := x.Capture(i)
	if err != nil {
		x.m.Fail("%v", err)
	}
	if capture.Length == pattern.Position {
		return vm.Number(capture.Start + 1)
	}
	return piece(x.m, x.Subject[capture.Start:][:capture.Length])
}

func (x *matcher) pushCaptures(atLeast int) int {
	count := max(x.Count(), atLeast)
	for i := range count {
		x.m.Charge(2)
		x.m.Return(x.capture(i))
	}
	return count
}

// search is string.find if positions is set, and otherwise string.match.
func search(m *vm.VM, positions bool) int {
	subject, wanted := m.StringArg(1), m.StringArg(2)
	from := min(max(fromStart(m.OptionalInt(3, 1), subject)-1, 0), len(subject))
	m.Charge(len(wanted) / 8)
	if positions && (vm.Truthy(m.Arg(4)) || !strings.ContainsAny(wanted, "^$*+?.([%-")) {
		at := indexPlain(m, subject[from:], wanted)
		if at < 0 {
			return m.Return(lua.LNil)
		}
		return m.Return(vm.Number(from+at+1), vm.Number(from+at+len(wanted)))
	}
	x := newMatcher(m, true)
	switch {
	case !x.find(from):
		return m.Return(lua.LNil)
	case positions:
		return m.Return(vm.Number(x.start+1), vm.Number(x.end)) + x.pushCaptures(0)
	}
	return x.pushCaptures(1)
}

// indexPlain is strings.Index, which can be quadratic, with a charge.
func indexPlain(m *vm.VM, subject, wanted string) int {
	for at := 0; at+len(wanted) <= len(subject); at++ {
		if at%8 == 0 {
			m.Charge(1)
		}
		if wanted == "" || subject[at] == wanted[0] {
			m.ChargeBytes(len(wanted))
			if strings.HasPrefix(subject[at:], wanted) {
				return at
			}
		}
	}
	return -1
}

func gmatch(m *vm.VM) int {
	x := newMatcher(m, false)
	return m.Return(x.iterator())
}

// Matches returns what string.gmatch does.
func Matches(m *vm.VM, subject, wanted string) *vm.Function {
	return (&matcher{m: m, Matcher: pattern.Matcher{Subject: subject, Pattern: wanted, Charge: m.Charge}}).iterator()
}

func (x *matcher) iterator() *vm.Function {
	return x.m.Iterator(func(from int) (results, next int) {
		if !x.find(from) {
			return 0, from
		}
		return x.pushCaptures(1), max(x.end, x.start+1)
	}, x.Subject, x.Pattern)
}

func gsub(m *vm.VM) int {
	x, with := newMatcher(m, true), m.Arg(3)
	most := m.OptionalInt(4, len(x.Subject)+1)
	if kind := with.Type(); kind == lua.LTNil || kind == lua.LTBool {
		m.FailArg(3, "string/function/table expected")
	}
	out, count, copied := builder{m: m}, 0, 0
	for from := 0; count < most && !(x.anchored && count > 0) && x.find(from); count++ {
		out.add(x.Subject[copied:x.start])
		x.substitute(&out, with)
		copied, from = x.end, max(x.end, x.start+1)
	}
	out.add(x.Subject[copied:])
	return m.Return(out.finish(), vm.Number(count))
}

func (x *matcher) substitute(out *builder, with vm.Value) {
	m := x.m
	if template, ok := m.ToText(with); ok {
		x.expand(out, template)
		return
	}
	var value vm.Value
	if vm.AsTable(with) != nil {
		value = m.Index(with, x.capture(0))
	} else {
		m.Return(with)
		m.L.Call(x.pushCaptures(1), 1)
		value = m.Arg(-1)
		m.L.Pop(1)
	}
	text, ok := m.ToText(value)
	if !vm.Truthy(value) {
		text = x.Subject[x.start:x.end]
	} else if !ok {
		m.Fail("invalid replacement value (a %s)", value.Type())
	}
	out.add(text)
}

func (x *matcher) expand(out *builder, template string) {
	for {
		plain, rest, escaped := strings.Cut(template, "%")
		out.add(plain)
		switch {
		case !escaped:
			return
		case rest == "":
			out.add("\x00") // Lua 5.1 reads the string's terminator
			return
		case rest[0] == '0':
			out.add(x.Subject[x.start:x.end])
		case rest[0] >= '1' && rest[0] <= '9':
			text, _ := x.m.ToText(x.capture(int(rest[0] - '1')))
			out.add(text)
		default:
			out.add(rest[:1])
		}
		template = rest[1:]
	}
}
