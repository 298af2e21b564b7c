package vm

import (
	"encoding/binary"
	"hash/fnv"
)

// Origin names a shared table so that another VM can find it again.
type Origin struct {
	// Root is what the table is part of, and "" if it has no origin.
	Root string
	// Path is a hash of the keys or the variable that lead to it.
	Path uint64
}

// Origin returns the name that [Catalogue] gave the table.
func (t *Table) Origin() Origin {
	if t.rare == nil {
		return Origin{}
	}
	if marker, point := MarkerOf(t.Value()); marker != nil {
		origin := Origin{marker.Kind.String() + ":" + marker.ID, pathOf(0, "")}
		if point > 0 {
			origin.Path = pathOf(origin.Path, FormatNumber(float64(point)))
		}
		return origin
	}
	return t.rare.origin
}

// Catalogue gives an origin to each table that can be reached from some shared
// ones, and returns them nearest first.
func Catalogue(root string, starts ...*Table) []*Table {
	c := cataloguer{root: root, seen: map[Value]bool{}, taken: map[uint64]bool{}}
	for i, start := range starts {
		c.reach(start.Value(), uint64(i), "")
	}
	for i := 0; i < len(c.queue); i++ {
		if fn, ok := c.queue[i].(*Function); ok {
			c.function(fn)
		} else {
			c.table(AsTable(c.queue[i]))
		}
	}
	return c.tables
}

type cataloguer struct {
	root   string
	queue  []Value
	tables []*Table
	seen   map[Value]bool
	taken  map[uint64]bool
	last   map[uint64]uint64 // for each path that clashed, where its latest clash went
}

func (c *cataloguer) reach(v Value, parent uint64, step string) {
	if box, ok := v.(*cell); ok {
		v = box.value
	}
	if !isObject(v) || c.seen[v] {
		return
	}
	c.seen[v] = true
	c.queue = append(c.queue, v)
	if t := AsTable(v); t != nil {
		t.extras().origin = Origin{c.root, c.free(pathOf(parent, step))}
		c.tables = append(c.tables, t)
	}
}

func pathOf(parent uint64, step string) uint64 {
	hash := fnv.New64a()
	hash.Write(binary.LittleEndian.AppendUint64(nil, parent))
	hash.Write([]byte(step))
	return hash.Sum64()
}

// free tells apart tables with the same path, such as two locals of one name.
func (c *cataloguer) free(wanted uint64) uint64 {
	path := wanted
	if c.taken[path] {
		if c.last == nil {
			c.last = map[uint64]uint64{}
		}
		for path = max(path, c.last[wanted]); c.taken[path]; {
			path++
		}
		c.last[wanted] = path
	}
	c.taken[path] = true
	return path
}

func (c *cataloguer) function(fn *Function) {
	for i := 0; !fn.IsG && i < len(fn.Upvalues); i++ {
		c.reach(fn.Upvalues[i].Value(), 0, InfoOf(fn).Module+":"+fn.Proto.DbgUpvalues[i])
	}
}

func (c *cataloguer) table(t *Table) {
	path := t.rare.origin.Path
	for i, item := range t.list {
		if isObject(item) {
			c.reach(item, path, FormatNumber(float64(i+1)))
		}
	}
	for _, entry := range t.entries {
		if isObject(entry.Value) {
			c.reach(entry.Value, path, KeyText(entry.Key))
		}
	}
	for _, entry := range t.rare.objects {
		c.reach(entry.Key, path, "(key)")
		c.reach(entry.Value, path, "(value)")
	}
	if t.meta != nil {
		c.reach(t.meta.Value(), path, "(metatable)")
	}
}
