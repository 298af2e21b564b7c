package npc

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"
)

type (
	listMark struct{}
	textMark struct{}
)

// BoundedList is a list that Memory can hold. Room is an array of T with as many items as
// the list may have, as in BoundedList[Vec3, [8]Vec3].
type BoundedList[T, Room any] struct {
	_      listMark
	_      [0]T
	length uint32
	room   Room
}

func (l *BoundedList[T, Room]) all() []T {
	var item T
	return unsafe.Slice((*T)(unsafe.Pointer(&l.room)), unsafe.Sizeof(l.room)/max(unsafe.Sizeof(item), 1))
}

// Len returns how many items it has.
func (l *BoundedList[T, Room]) Len() int { return min(int(l.length), len(l.all())) }

// Items returns its items, which can be changed in place until the handler returns.
func (l *BoundedList[T, Room]) Items() []T { return slices.Clip(l.all()[:l.Len()]) }

// Push adds an item at the end, and reports whether there was room.
func (l *BoundedList[T, Room]) Push(item T) bool {
	length := l.Len()
	if length == len(l.all()) {
		return false
	}
	l.all()[length], l.length = item, uint32(length+1)
	return true
}

// PushEvicting adds an item at the end, and makes room by dropping the first.
func (l *BoundedList[T, Room]) PushEvicting(item T) {
	if !l.Push(item) && l.Len() > 0 {
		l.Remove(0)
		l.Push(item)
	}
}

// Remove takes out the item at an index, and keeps the rest in order.
func (l *BoundedList[T, Room]) Remove(index int) {
	l.length = uint32(len(slices.Delete(l.Items(), index, index+1)))
}

// Clear empties it.
func (l *BoundedList[T, Room]) Clear() { *l = BoundedList[T, Room]{} }

// ShortText is a string that Memory can hold. Room is an array of bytes, as in ShortText[[32]byte].
type ShortText[Room any] struct {
	_    textMark
	room Room
}

func (t *ShortText[Room]) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&t.room)), unsafe.Sizeof(t.room))
}

// String returns the text.
func (t *ShortText[Room]) String() string {
	text, _, _ := strings.Cut(string(t.bytes()), "\x00")
	return strings.ToValidUTF8(text, "") // an earlier version may have had more room
}

// Set keeps as many whole characters as fit, and reports whether that is all.
func (t *ShortText[Room]) Set(text string) bool {
	room := t.bytes()
	end := min(len(text), len(room))
	for end > 0 && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	clear(room[copy(room, text[:end]):])
	return end == len(text)
}

func isMarked[Mark any](t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Type == reflect.TypeFor[Mark]()
}

// roomOf returns the last field of a list or a text, which must be an array of some type.
func roomOf(t, item reflect.Type, at place) reflect.StructField {
	room := t.Field(t.NumField() - 1)
	if room.Type.Kind() != reflect.Array || room.Type.Elem() != item {
		hostFail("the room of the memory field " + at.name + " must be an array such as [8]" + item.String() + ", not " + room.Type.String())
	}
	return room
}

func declareList(t reflect.Type, at place) {
	room, length := roomOf(t, t.Field(1).Type.Elem(), at), at
	length.name += "#"
	if depth := strings.Count(at.counts, ","); depth > 0 {
		length.name += strconv.Itoa(depth)
	}
	length.offset += t.Field(2).Offset
	length.declare("u32")
	at.offset += room.Offset
	declareFields(room.Type, at)
}

func declareText(t reflect.Type, at place) {
	at.inside(roomOf(t, reflect.TypeFor[byte](), at).Type).declare("text")
}
