package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	d "github.com/npchost/npchost/abi/internal/description"
)

const (
	nameBytes     = 136 // abi.MaxNameBytes, a zero and padding
	largestRecord = 1024
)

// form is what a member of a record holds.
type form int

const (
	sizeMember form = iota
	valueMember
	lengthMember // of a name or of data
	nameMember   // a name's own bytes, in a record that the host fills
	textMember   // a name's address, in a record that the guest fills
	gapMember
)

// member is a run of a record's bytes. Most fields have one, and a name has two.
type member struct {
	d.Field
	form                form
	offset, size, align int
}

var valueSizes = map[d.Kind]int{d.Bool: 1, d.Count: 4, d.EntityID: 4, d.Choice: 4, d.Pointer: 4, d.Number: 8, d.Point: 24}

func membersOf(r *d.Record, f d.Field) (members []member) {
	if f.LengthAt != 0 {
		members = append(members, member{f, lengthMember, f.LengthAt, 4, 4})
	}
	switch size := valueSizes[f.Type.Kind]; {
	case f.At == 0:
		return members
	case f.Type.Kind == d.Name && r.FromGuest:
		return append(members, member{f, textMember, f.At, 4, 4})
	case f.Type.Kind == d.Name:
		return append(members, member{f, nameMember, f.At, nameBytes, 1})
	default:
		return append(members, member{f, valueMember, f.At, size, min(size, 8)})
	}
}

// endOf returns the size that a record needs to hold a field, or 0 if the field is not in its bytes.
func endOf(r *d.Record, f d.Field) (end int) {
	for _, m := range membersOf(r, f) {
		end = max(end, m.offset+m.size)
	}
	return end
}

func sortedMembers(r *d.Record) []member {
	members := []member{{form: sizeMember, size: 4, align: 4}}
	for _, f := range r.Fields {
		members = append(members, membersOf(r, f)...)
	}
	slices.SortStableFunc(members, func(a, b member) int { return a.offset - b.offset })
	return members
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// layOut returns a record's members in order, with the gaps that their own alignment does not make.
func layOut(r *d.Record) (members []member) {
	end, widest := 0, 0
	fillTo := func(offset, align int) {
		if roundUp(end, align) < offset {
			members = append(members, member{form: gapMember, offset: end, size: offset - end})
		}
	}
	for _, m := range sortedMembers(r) {
		fillTo(m.offset, m.align)
		members = append(members, m)
		end, widest = m.offset+m.size, max(widest, m.align)
	}
	fillTo(sizeOf(r), widest)
	return members
}

func sizeOf(r *d.Record) int {
	size := r.Least
	for _, f := range r.Fields {
		size = max(size, endOf(r, f))
	}
	return roundUp(size, 8)
}

// laidOut returns the records that have bytes in WASM.
func laidOut() []*d.Record { return where(d.Records, func(r *d.Record) bool { return r.Least > 0 }) }

// attached returns the fields that an SDK keeps after the record's bytes.
func attached(r *d.Record) []d.Field {
	return where(r.Fields, func(f d.Field) bool { return f.Type.Kind == d.Struct })
}

// isCondition reports whether a field only says that another is set.
func isCondition(r *d.Record, f d.Field) bool {
	return slices.ContainsFunc(r.Fields, func(other d.Field) bool { return other.When == f.Name })
}

// sdkName is a record's name in Rust and AssemblyScript, which have friendlier types of their own for options.
func sdkName(r *d.Record) string {
	name := cmp.Or(r.SDKName, r.Name)
	if r.FromGuest {
		return name + "Record"
	}
	return name
}

func checkDescription() error {
	var problems []error
	if len(d.Events) > 32 {
		problems = append(problems, errors.New("an abi.EventSet holds at most 32 events"))
	}
	for _, r := range laidOut() {
		if err := checkLayout(r); err != nil {
			problems = append(problems, fmt.Errorf("the record %s: %w", r.Name, err))
		}
	}
	return errors.Join(problems...)
}

func checkLayout(r *d.Record) error {
	for _, f := range r.Fields {
		if endOf(r, f) == 0 && !f.OnlyInGo && f.Type.Kind != d.Struct && f.Type.Kind != d.Points || f.Type.Kind == d.Name && min(f.At, f.LengthAt) == 0 {
			return fmt.Errorf("%s needs At, and a name LengthAt too; the record now ends at %d", f.Name, sizeOf(r))
		}
	}
	end := 0
	for _, m := range sortedMembers(r) {
		switch {
		case m.size == 0:
			return fmt.Errorf("%s has a kind that a record cannot hold", m.Name)
		case m.offset < end:
			return fmt.Errorf("%s at %d overlaps what lies before %d", m.Name, m.offset, end)
		case m.offset%m.align != 0:
			return fmt.Errorf("%s at %d is not at a multiple of %d", m.Name, m.offset, m.align)
		}
		end = m.offset + m.size
	}
	if sizeOf(r) > largestRecord {
		return fmt.Errorf("its %d bytes are more than the limit of %d", sizeOf(r), largestRecord)
	}
	return nil
}
