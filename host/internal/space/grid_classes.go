package space

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/navcore"
)

// wideClass is the grid of the bodies that fit through the same gaps, if they are not usual ones.
type wideClass struct {
	radius float64
	cells  *navcore.Grid
	finder *navcore.Finder
}

// ClassOf gives no radius to a body that is no wider than usual, which passes any open cell.
func (g *grid) ClassOf(w Walker) Walker {
	class := Walker{Drops: w.Drops}
	if w.Radius > UsualRadius {
		class.Radius = g.cells.WidenedRadius(w.Radius)
	}
	return class
}

func (g *grid) placeOf(radius float64) (place int, found bool) {
	return slices.BinarySearchFunc(g.wide, radius, func(c *wideClass, radius float64) int { return cmp.Compare(c.radius, radius) })
}

func (g *grid) Check(class Walker) (err error) {
	if _, found := g.placeOf(class.Radius); !found && class.Radius > 0 {
		_, err = g.cells.Widen(class.Radius)
	}
	return err
}

func (g *grid) Admit(w *Walker) {
	w.cells = g.cells
	if radius := g.ClassOf(*w).Radius; radius > 0 {
		place, found := g.placeOf(radius)
		if !found {
			cells, _ := g.cells.Widen(radius) // it has passed Check
			g.wide = slices.Insert(g.wide, place, &wideClass{radius, cells, navcore.NewFinder(cells)})
		}
		w.cells = g.wide[place].cells
	}
}

func (g *grid) Dismiss(class Walker) {
	if place, found := g.placeOf(class.Radius); found {
		g.wide = slices.Delete(g.wide, place, place+1)
	}
}

// wideClassOf returns nil for a walker on the level's own grid.
func (g *grid) wideClassOf(w *Walker) *wideClass {
	for _, class := range g.wide {
		if class.cells == w.cells {
			return class
		}
	}
	return nil
}
