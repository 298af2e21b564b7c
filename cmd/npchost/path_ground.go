package main

import (
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/mesh"
)

// pathGround is a level of either kind with its doors as they start.
type pathGround struct {
	level          *host.Level
	block, unblock func(geom.Rect)
	find           func(navcore.Request) navcore.Path
}

func groundOf(s *scene.Scene, size host.BodySize) (*pathGround, error) {
	level := s.Config().Level
	if grid := s.StartingGrid(); grid != nil {
		finder := navcore.NewFinder(grid)
		return &pathGround{level, grid.Block, grid.Unblock, func(r navcore.Request) navcore.Path {
			r.Radius = size.Radius
			return finder.Find(r)
		}}, nil
	}
	ground, err := s.StartingGround(size)
	if err != nil {
		return nil, err
	}
	var finder mesh.Finder
	return &pathGround{level, ground.Block, ground.Unblock, func(r navcore.Request) navcore.Path {
		ground.Settle()
		r.From, r.To = level.OnGround(r.From), level.OnGround(r.To)
		return finder.Find(ground, r)
	}}, nil
}

// doorsInTheWay returns closed doors whose opening gives a request a path, with none
// to spare, or nothing if no doors would. It leaves them open.
func (g *pathGround) doorsInTheWay(doors []host.Door, request navcore.Request) (needed []host.Door) {
	closed := slices.DeleteFunc(slices.Clone(doors), func(door host.Door) bool { return door.Open || door.Passable })
	for _, door := range closed {
		g.unblock(g.level.Footing(door))
	}
	request.MaxNodes = 1 // telling whether there is a path takes no search
	isCutOff := func() bool { return g.find(request).Status == navcore.Unreachable }
	if isCutOff() {
		return nil
	}
	// A scene lists its obstacles last, so they are put back first.
	for _, door := range slices.Backward(closed) {
		if g.block(g.level.Footing(door)); isCutOff() {
			g.unblock(g.level.Footing(door))
			needed = append(needed, door)
		}
	}
	slices.Reverse(needed)
	return needed
}
