// Package codec reads and writes a save's fields with the same calls, so that the
// two directions cannot drift apart.
//
// Whole numbers are unsigned varints, real numbers are little-endian float64, and
// strings and lists start with their length.
package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// Codec writes the fields that it is shown, or fills them in. After a failure it reads zeros.
type Codec struct {
	data    []byte
	reading bool
	err     error
	record  record
}

// NewWriter returns a codec that appends to data.
func NewWriter(data []byte) *Codec { return &Codec{data: data} }

// NewReader returns a codec that reads untrusted bytes.
func NewReader(data []byte) *Codec { return &Codec{data: data, reading: true} }

// Reading reports whether the codec fills fields in.
func (c *Codec) Reading() bool { return c.reading }

// Data returns what has been written, or what is left to read.
func (c *Codec) Data() []byte { return c.data }

// Reset empties a writer.
func (c *Codec) Reset() { c.data, c.record = c.data[:0], record{} }

// Grow gives a writer room for more bytes.
func (c *Codec) Grow(bytes int) { c.data = slices.Grow(c.data, bytes) }

// Append gives a writer bytes that another has written.
func (c *Codec) Append(written []byte) { c.data = append(c.data, written...) }

// Err returns the first failure.
func (c *Codec) Err() error { return c.err }

// Check makes the reading fail if err is not nil.
func (c *Codec) Check(err error) {
	if c.reading && c.err == nil && err != nil {
		c.err, c.data = err, nil
	}
}

// Require makes the reading fail unless a field is as it must be.
func (c *Codec) Require(ok bool, what string) {
	if !ok && c.reading {
		c.Check(fmt.Errorf("%s is out of range", what))
	}
}

var errCutShort = errors.New("it ends too soon")

func (c *Codec) take(n int) []byte {
	if n > len(c.data) {
		c.Check(errCutShort)
		return make([]byte, n)
	}
	taken := c.data[:n:n]
	c.data = c.data[n:]
	return taken
}

// Uint codes a whole number from 0 to most.
func Uint[T ~int | ~uint8 | ~uint32 | ~uint64](c *Codec, value *T, most T) {
	if c.reading {
		*value = T(c.readUint(uint64(most)))
	} else {
		c.writeUint(uint64(*value))
	}
}

func (c *Codec) writeUint(n uint64) {
	if n < 0x80 {
		c.data = append(c.data, byte(n))
	} else {
		c.data = binary.AppendUvarint(c.data, n)
	}
}

func (c *Codec) readUint(most uint64) uint64 {
	n, size := binary.Uvarint(c.data)
	if size <= 0 {
		c.Check(errCutShort)
		return 0
	}
	c.data = c.data[size:]
	if c.Require(n <= most, "a whole number"); c.err != nil {
		return 0
	}
	return n
}

// Count codes the length of a list whose items take at least a byte each.
func (c *Codec) Count(length, most int) int {
	if !c.reading {
		c.writeUint(uint64(length))
		return length
	}
	if Uint(c, &length, most); length > len(c.data) {
		c.Check(errCutShort)
		return 0
	}
	return length
}

// List codes a list with a function that codes one item.
func List[T any](c *Codec, list *[]T, most int, item func(*T)) {
	count := c.Count(len(*list), most)
	for i := 0; i < count && c.err == nil; i++ {
		if c.reading {
			*list = append(*list, *new(T)) // grown by what is really there, not by the count
		}
		item(&(*list)[i])
	}
}

// Optional codes whether there is a value, and returns true if there is one to code.
func Optional[T any](c *Codec, value **T) bool {
	present := *value != nil
	if c.Bool(&present); present && c.reading {
		*value = new(T)
	}
	return present
}

// Bool codes booleans.
func (c *Codec) Bool(values ...*bool) {
	for _, value := range values {
		switch {
		case c.reading:
			*value = c.readUint(1) == 1
		case *value:
			c.data = append(c.data, 1)
		default:
			c.data = append(c.data, 0)
		}
	}
}

// Float codes a number from low to high.
func (c *Codec) Float(value *float64, low, high float64) {
	if !c.reading {
		c.writeFloats(*value)
		return
	}
	*value = c.readFloat()
	c.Require(*value >= low && *value <= high, "a number")
}

// Far bounds any length or speed that a world can reach.
const Far = 1e12

// Point codes points.
func (c *Codec) Point(points ...*geom.Vec3) {
	for _, p := range points {
		if !c.reading {
			c.writeFloats(p.X, p.Y, p.Z)
			continue
		}
		c.Float(&p.X, -Far, Far)
		c.Float(&p.Y, -Far, Far)
		c.Float(&p.Z, -Far, Far)
	}
}

// Bytes codes bytes. What it reads is part of the input, not a copy.
func (c *Codec) Bytes(value *[]byte) {
	if c.reading {
		*value = c.take(c.Count(0, math.MaxInt32))
	} else {
		c.data = append(binary.AppendUvarint(c.data, uint64(len(*value))), *value...)
	}
}

// Text codes any string.
func (c *Codec) Text(value *string) {
	switch {
	case c.reading:
		*value = string(c.take(c.Count(0, math.MaxInt32)))
	case *value == "":
		c.data = append(c.data, 0)
	default:
		c.data = append(binary.AppendUvarint(c.data, uint64(len(*value))), *value...)
	}
}

// Name codes strings that are empty or pass [abi.CheckName].
func (c *Codec) Name(values ...*string) {
	for _, value := range values {
		if c.Text(value); c.reading && *value != "" {
			c.Check(abi.CheckName(*value))
		}
	}
}

// Value codes a value that passes [abi.Value.Check].
func (c *Codec) Value(value *abi.Value) {
	count := c.Count(value.EncodedSize(), abi.MaxDataBytes)
	if !c.reading {
		c.data = value.Append(c.data)
		return
	}
	var err error
	*value, err = abi.DecodeValue(c.take(count))
	c.Check(err)
}
