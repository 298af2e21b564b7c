package bodies

import "slices"

// Column holds one value for each body, by slot. What every tick reads belongs in a
// column of small values, so that a quiet body costs no pointer chasing.
type Column[T any] []T

type column interface {
	reserve(count int)
	extend()
	// keep closes up the given slots, which rise.
	keep(slots []Slot)
}

func (c *Column[T]) reserve(count int) { *c = slices.Grow(*c, count) }

func (c *Column[T]) extend() { *c = append(*c, *new(T)) }

func (c *Column[T]) keep(slots []Slot) {
	for to, from := range slots {
		if to != int(from) {
			(*c)[to] = (*c)[from]
		}
	}
	clear((*c)[len(slots):])
	*c = (*c)[:len(slots)]
}

// Sparse is a column of pointers that takes no room while they are all nil.
type Sparse[T any] struct{ cells Column[*T] }

// At returns a body's cell.
func (s *Sparse[T]) At(slot Slot) *T {
	if uint(slot) < uint(len(s.cells)) {
		return s.cells[slot]
	}
	return nil
}

// Set fills a body's cell.
func (s *Sparse[T]) Set(slot Slot, value *T) {
	for value != nil && int(slot) >= len(s.cells) {
		s.cells.extend()
	}
	if int(slot) < len(s.cells) {
		s.cells[slot] = value
	}
}

// Cells returns the cells from the first slot on. Any after those are nil.
func (s *Sparse[T]) Cells() []*T { return s.cells }

func (s *Sparse[T]) reserve(int) {}

func (s *Sparse[T]) extend() {}

func (s *Sparse[T]) keep(slots []Slot) {
	count, _ := slices.BinarySearch(slots, Slot(len(s.cells)))
	s.cells.keep(slots[:count])
}

// Attach makes columns follow a table that is still empty.
func (t *Table) Attach(columns ...column) { t.columns = append(t.columns, columns...) }

// Reserve makes room for more bodies.
func (t *Table) Reserve(count int) {
	for _, c := range t.columns {
		c.reserve(count)
	}
}

// RunLength is how many slots a worker takes at once. A worker writes only to its run,
// and the runs' results are read in order, so the number of workers changes nothing.
const RunLength = 512

// Runs returns how many runs the slots make.
func (t *Table) Runs() int { return (len(t.rows) + RunLength - 1) / RunLength }

// Run returns the slots of one run.
func (t *Table) Run(index int) (first, end Slot) {
	return Slot(index * RunLength), Slot(min((index+1)*RunLength, len(t.rows)))
}

// PerRun returns a list with one item for each run, and keeps those that it had.
func PerRun[T any](t *Table, list []T) []T {
	for cap(list) < t.Runs() {
		list = append(list[:cap(list)], *new(T))
	}
	return list[:t.Runs()]
}
