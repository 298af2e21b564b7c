package memory

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

const goneFunction = "this function comes from a saved memory, and the script no longer has it; replace it in the reloaded handler"

func (d *decoder) constant() vm.Value {
	r := Reference{
		flags: d.take(1)[0], Root: d.text(), Path: d.word(), name: d.word(), tail: d.word(), contents: d.word(), twin: d.count(),
	}
	if r.is(flagFunction) {
		r.code = d.word()
	}
	d.hasCensuses = true
	return d.resolve(r, d.contents)
}

// named reads the form that has only a path, and a copy that stands by itself.
func (d *decoder) named() vm.Value {
	r := Reference{Root: d.text(), Path: d.word()}
	saved := d.take(d.count())
	if len(saved) == 0 {
		r.flags = flagNoCopy
	}
	return d.resolve(r, func(t *vm.Table) {
		inner := decoder{m: d.m, rest: saved, path: d.path, objects: []vm.Value{t.Value()}}
		inner.require(inner.take(1)[0] == tagTable)
		inner.contents(t)
		inner.require(len(inner.rest) == 0 && len(inner.wanted) == 0)
	})
}

// resolve returns a constant, or else a copy that remembers what it stands for, so that
// a version which has the constant again can find it. In the first pass it is the copy.
func (d *decoder) resolve(r Reference, readCopy func(*vm.Table)) vm.Value {
	wanted, number := d.want(r), len(d.objects)
	kept := wanted.Reference
	kept.flags |= flagGone
	var value vm.Value
	var t *vm.Table
	if r.is(flagFunction) {
		value = d.m.StandIn(&kept, goneFunction)
	} else {
		t = d.m.NewTable(0)
		t.SetTag(&kept)
		value = t.Value()
	}
	switch {
	case wanted.found != nil:
		value = wanted.found
	case d.second && wanted.isLost():
		value = lua.LNil
	}
	d.objects = append(d.objects, value)
	d.outdated = d.outdated || d.inSequence && wanted.found == nil && !r.is(flagGone) && r.is(flagFunction|flagNoCopy)
	if d.second && (wanted.guessed || wanted.found == nil && !r.is(flagGone)) {
		d.untold[number] = wanted
	}
	d.tell(number)
	if t != nil && !r.is(flagNoCopy) {
		wanted.Copy = t
		d.inCopy++
		readCopy(t)
		d.inCopy--
	}
	return value
}

func (d *decoder) want(r Reference) *Wanted {
	if !d.second {
		d.wanted = append(d.wanted, &Wanted{Reference: r, isMetatable: d.path.endsInMetatable()})
	}
	d.next++
	return d.wanted[d.next-1]
}

// isLost reports whether nothing can stand for a table that was not found. An empty
// table does no harm as a metatable.
func (w *Wanted) isLost() bool { return w.is(flagNoCopy) && !w.is(flagGone) && !w.isMetatable }

// tell notes what became of a constant, unless only a copy of another holds it.
func (d *decoder) tell(number int) {
	wanted := d.untold[number]
	if wanted == nil || d.inCopy > 0 {
		return
	}
	delete(d.untold, number)
	d.notes = append(d.notes, d.path.in(d.inSequence)+wanted.fate())
}

func (w *Wanted) fate() string {
	owner := "the script"
	if kind, id, ok := w.Marker(); ok {
		owner = "the " + kind.String() + " " + id
	} else if w.Root == ParamsRoot {
		owner = "the parameters"
	}
	switch {
	case w.guessed:
		return " was not found by its name, and is taken to be the script's only class"
	case w.is(flagFunction):
		return " is a function that has gone from the script; calling it is an error"
	case w.is(flagNoCopy):
		return " held a table of " + owner + " that has gone, and the save has no copy of it"
	}
	return " held a table of " + owner + " that has gone, and keeps a copy"
}
