package meter

import (
	"encoding/binary"
	"unicode/utf8"
)

// The value types.
const (
	unknown   = 0 // what unreachable code pops from an empty stack
	i32       = 0x7f
	i64       = 0x7e
	f32       = 0x7d
	f64       = 0x7c
	v128      = 0x7b
	funcref   = 0x70
	externref = 0x6f
)

func typeName(t byte) string {
	switch t {
	case i32:
		return "i32"
	case i64:
		return "i64"
	case f32:
		return "f32"
	case f64:
		return "f64"
	case funcref:
		return "funcref"
	}
	return "externref"
}

func isFloat(t byte) bool { return t == f32 || t == f64 }

func isReference(t byte) bool { return t == funcref || t == externref }

// reader takes the binary format's values from the front of some bytes.
type reader struct{ rest []byte }

func (r *reader) take(n uint32) []byte {
	if uint64(n) > uint64(len(r.rest)) {
		invalid("the module is cut short")
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) byte() byte { return r.take(1)[0] }

func (r *reader) peek() byte {
	ahead := *r
	return ahead.byte()
}

// since returns what has been read since rest was as given.
func (r *reader) since(rest []byte) []byte { return rest[:len(rest)-len(r.rest)] }

func (r *reader) finish(what string) {
	if len(r.rest) > 0 {
		invalid("%s has %d bytes left over", what, len(r.rest))
	}
}

func (r *reader) u32() uint32 {
	var n uint32
	for shift := 0; ; shift += 7 {
		b := r.byte()
		if shift == 28 && b > 0x0f {
			invalid("an integer is too large")
		}
		n |= uint32(b&0x7f) << shift
		if b < 0x80 {
			return n
		}
	}
}

func (r *reader) signed(bits int) int64 {
	var n int64
	for shift := 0; ; shift += 7 {
		b := r.byte()
		part := int64(int8(b<<1) >> 1)
		if left := bits - shift; left <= 7 && (b >= 0x80 || part>>(left-1) != part>>7) {
			invalid("an integer is too large")
		}
		if b < 0x80 {
			return n | part<<shift
		}
		n |= int64(b&0x7f) << shift
	}
}

// count reads the length of a vector whose items take at least a byte each.
func (r *reader) count(limit int64, what string) int {
	n := int64(r.u32())
	if n > int64(len(r.rest)) {
		invalid("it claims %d %s in %d bytes", n, what, len(r.rest))
	}
	atMost(n, limit, what)
	return int(n)
}

func (r *reader) index(length int, what string) uint32 {
	index := r.u32()
	if int64(index) >= int64(length) {
		invalid("there is no %s %d", what, index)
	}
	return index
}

func (r *reader) sized() []byte { return r.take(r.u32()) }

func (r *reader) name() string {
	name := r.sized()
	if !utf8.Valid(name) {
		invalid("a name is not UTF-8")
	}
	return string(name)
}

func (r *reader) valueType() byte {
	t := r.byte()
	switch {
	case t >= f64 && t <= i32 || isReference(t):
	case t == v128:
		unsupported("simd")
	case t == 0x63 || t == 0x64:
		unsupported("function-references")
	case t == 0x69 || t == 0x74:
		unsupported("exception-handling")
	case t >= 0x6a && t <= 0x73:
		unsupported("gc")
	default:
		invalid("unknown type 0x%02x", t)
	}
	return t
}

func (r *reader) referenceType() byte {
	if r.peek() < 0x40 {
		unsupported("function-references")
	}
	t := r.valueType()
	if !isReference(t) {
		invalid("%s is not a reference type", typeName(t))
	}
	return t
}

func appendU32[T int | uint32](dst []byte, n T) []byte { return binary.AppendUvarint(dst, uint64(n)) }

func appendSigned(dst []byte, n int64) []byte {
	for n < -64 || n > 63 {
		dst = append(dst, byte(n)|0x80)
		n >>= 7
	}
	return append(dst, byte(n)&0x7f)
}

func appendSized[T string | []byte](dst []byte, content T) []byte {
	return append(appendU32(dst, len(content)), content...)
}
