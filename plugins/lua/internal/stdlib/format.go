package stdlib

import (
	"math"
	"strconv"
	"strings"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// directive is one % of a format, as C's printf reads it.
type directive struct {
	flags            string
	width, precision int // a precision of -1 is none
	verb             byte
}

func format(m *vm.VM) int {
	rest, out := m.StringArg(1), builder{m: m}
	for arg := 2; ; {
		plain, after, found := strings.Cut(rest, "%")
		out.add(plain)
		if !found {
			return m.Return(out.finish())
		}
		if rest, found = strings.CutPrefix(after, "%"); found {
			out.add("%")
			continue
		}
		if arg > m.Args() {
			m.FailArg(arg, "no value")
		}
		var d directive
		d, rest = readDirective(m, rest)
		out.add(d.apply(m, arg))
		arg++
	}
}

func readDirective(m *vm.VM, text string) (d directive, rest string) {
	rest = text
	take := func(set string, most int, problem string) (run string) {
		size := len(rest) - len(strings.TrimLeft(rest, set))
		if size > most {
			m.Charge(size / 8)
			m.Fail("invalid format (%s)", problem)
		}
		run, rest = rest[:size], rest[size:]
		return run
	}
	number := func() int {
		n, _ := strconv.Atoi("0" + take("0123456789", 2, "width or precision too long"))
		return n
	}
	d.flags = take("-+ #0", 5, "repeated flags")
	d.width, d.precision = number(), -1
	if strings.HasPrefix(rest, ".") {
		rest = rest[1:]
		d.precision = number()
	}
	if rest == "" {
		m.Fail("invalid option '%%' to 'format'")
	}
	d.verb = rest[0]
	return d, rest[1:]
}

func (d directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

func (d directive) apply(m *vm.VM, arg int) string {
	const directiveSteps = 10
	m.Charge(directiveSteps)
	switch d.verb {
	case 'c':
		return d.pad("", string([]byte{byte(m.IntArg(arg))}), false)
	case 'd', 'i', 'u', 'o', 'x', 'X':
		return d.integer(m.NumberArg(arg))
	case 'e', 'E', 'f', 'g', 'G':
		n := m.NumberArg(arg)
		_, exponent := math.Frexp(n)
		m.Charge(d.precision + 1 + max(exponent, -exponent)) // exact digits take long arithmetic
		return d.float(n)
	case 'q':
		text := m.StringArg(arg)
		m.Charge(len(text) / 4)
		return quote(text)
	case 's':
		text := m.StringArg(arg)
		if d.precision >= 0 {
			text = text[:min(len(text), d.precision)]
		}
		return d.pad("", text, false)
	}
	m.Fail("invalid option '%%%c' to 'format'", d.verb)
	return ""
}

func quote(text string) string {
	out := []byte{'"'}
	for _, c := range []byte(text) {
		switch c {
		case '"', '\\', '\n':
			out = append(out, '\\', c)
		case '\r':
			out = append(out, `\r`...)
		case 0:
			out = append(out, `\000`...)
		default:
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}

func (d directive) pad(prefix, body string, mayZero bool) string {
	gap := max(d.width-len(prefix)-len(body), 0)
	switch {
	case d.has('-'):
		return prefix + body + strings.Repeat(" ", gap)
	case d.has('0') && mayZero:
		return prefix + strings.Repeat("0", gap) + body
	}
	return strings.Repeat(" ", gap) + prefix + body
}

func (d directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has('+'):
		return "+"
	case d.has(' '):
		return " "
	}
	return ""
}

func (d directive) integer(n float64) string {
	signed := d.verb == 'd' || d.verb == 'i'
	bits := uint64(1 << 63) // what amd64 makes of a number out of range
	if math.Abs(n) < 1<<63 {
		bits = uint64(int64(n))
	} else if !signed && n > 0 && n < 1<<64 {
		bits = uint64(n)
	}
	prefix, base := "", 10
	switch {
	case signed:
		if prefix = d.sign(int64(bits) < 0); prefix == "-" {
			bits = -bits
		}
	case d.verb == 'o':
		base = 8
	case d.verb != 'u':
		if base = 16; d.has('#') && bits != 0 {
			prefix = "0x"
		}
	}
	digits := strconv.FormatUint(bits, base)
	if bits == 0 && d.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(d.precision-len(digits), 0)) + digits
	if base == 8 && d.has('#') && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return d.inCase(d.pad(prefix, digits, d.precision < 0))
}

func (d directive) inCase(text string) string {
	if d.verb < 'a' {
		return strings.ToUpper(text)
	}
	return text
}

func (d directive) float(n float64) string {
	sign := d.sign(math.Signbit(n) && !math.IsNaN(n))
	if n = math.Abs(n); !(n <= math.MaxFloat64) {
		return d.inCase(d.pad(sign, vm.FormatNumber(n), false))
	}
	verb, precision := d.verb|0x20, d.precision
	if precision < 0 {
		precision = 6
	}
	if verb == 'g' {
		verb, precision = 'e', max(precision, 1)-1
		_, after, _ := strings.Cut(strconv.FormatFloat(n, 'e', precision, 64), "e")
		if exponent, _ := strconv.Atoi(after); exponent >= -4 && exponent <= precision {
			verb, precision = 'f', precision-exponent
		}
	}
	digits, exponent, scientific := strings.Cut(strconv.FormatFloat(n, verb, precision, 64), "e")
	switch {
	case d.has('#') && precision == 0:
		digits += "."
	case !d.has('#') && precision > 0 && d.verb|0x20 == 'g':
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	if scientific {
		digits += "e" + exponent
	}
	return d.inCase(d.pad(sign, digits, true))
}
