package vm

import (
	"fmt"

	"github.com/npchost/npchost/abi/diag"
)

// A fault in a library that comes with the runtime is mostly the author's to mend, so it gets the author's line.

// birth is the author's line at which a library made a function, while the plugin loaded.
type birth struct {
	Place
	// isFixed means that the library makes it whenever it is required, whatever the author asks for.
	isFixed bool
}

// AddLibrary marks a file as one that is not the author's.
func (m *VM) AddLibrary(file string) {
	if m.libraries == nil {
		m.libraries, m.births = map[string]bool{}, map[*Function]birth{}
	}
	m.libraries[file] = true
}

// mostBlamedLevels bounds a walk of the stack that nobody pays for.
const mostBlamedLevels = 24

// authorsLine returns the innermost of the author's lines that is running.
func (m *VM) authorsLine() (at birth, found bool) {
	for level := range mostBlamedLevels {
		f, ok := m.frame(level)
		switch {
		case !ok:
			return at, false
		case f.info == nil:
		case !m.libraries[f.info.File]:
			at.Place = f.place()
			return at, true
		case f.info.IsFile:
			at.isFixed = true
		}
	}
	return at, false
}

func (m *VM) noteBirth(fn *Function) {
	const mostBirths = 20_000
	if len(m.births) < mostBirths && m.libraries[InfoOf(fn).File] {
		if at, found := m.authorsLine(); found {
			m.births[fn] = at
		}
	}
}

// PlaceOf returns where the author wrote a function, or asked a library for it. It is zero if neither is so.
func (m *VM) PlaceOf(fn *Function) Place {
	if info := InfoOf(fn); info != nil && !m.libraries[info.File] {
		return Place{info.File, info.Line}
	}
	if at := m.births[fn]; !at.isFixed {
		return at.Place
	}
	return Place{}
}

// blame moves an error that lies in a library to the author's line, while the stack still stands.
func (m *VM) blame(err *diag.Error) *diag.Error {
	if !m.libraries[err.File] {
		return err
	}
	if at := m.culprit(); at.Line > 0 {
		err.Message += fmt.Sprintf(" (in %s:%d)", err.File, err.Line)
		err.File, err.Line = at.File, at.Line
	}
	return err
}

// culprit prefers a line that is running. With none, a library may be running another mod's
// code through its own, so it gives the line that set the library up only if that is certain.
func (m *VM) culprit() Place {
	if at, found := m.authorsLine(); found {
		return at.Place
	}
	if m.Handler != nil && InfoOf(m.Handler) != nil && !m.libraries[InfoOf(m.Handler).File] {
		return m.PlaceOf(m.Handler) // it has left by a tail call
	}
	var required Place
	for level := range mostBlamedLevels {
		f, ok := m.frame(level)
		if !ok {
			break
		}
		switch at := m.births[f.fn]; {
		case at.Line == 0 || f.info.Module == PassesOn:
		case !at.isFixed:
			return at.Place
		case m.HasOneAuthor && required.Line == 0:
			required = at.Place
		}
	}
	return required
}

// PassesOn is the library whose functions only call other people's handlers.
const PassesOn = "npchost.extend"
