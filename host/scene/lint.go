package scene

import (
	"errors"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// Lint returns the mistakes that would load and then go wrong in silence, such as
// an NPC inside a wall or a point that it cannot reach.
func (s *Scene) Lint() []error {
	l := linter{Scene: s, start: s.groundsWith(everyDoor)}
	// A door may open later, so only walls and obstacles make a place unreachable.
	l.lasting = s.groundsWith(func(door host.Door) bool { return door.Obstacle })

	for _, marker := range s.config.Markers {
		l.marker(marker)
	}
	for _, door := range s.config.Doors {
		if s.config.Level.Layout().Footprint(geom.Rect{From: door.From, To: door.To}).Empty() {
			t := s.places[subject{"door", diag.Fold(door.ID)}]
			l.warn(t.node, "%s %q is outside the level", t.name, door.ID)
		}
	}
	for _, link := range s.config.Level.Links() {
		l.link(link)
	}
	for _, player := range s.config.Players {
		l.player(player)
	}
	l.npcs()
	l.keys()
	return l.found.sorted()
}

type linter struct {
	*Scene
	found          problems
	start, lasting grounds
}

func (l *linter) warn(at node, format string, args ...any) { l.found.add(at.errorf(format, args...)) }

// obstruction says what is at a point in place of open ground, or "".
func (l *linter) obstruction(g ground, p geom.Vec3) string {
	if onMesh, isMesh := g.(*meshGround); isMesh {
		return l.meshObstruction(onMesh, p)
	}
	column, row, inside := l.config.Level.Layout().CellAt(p)
	switch {
	case g.IsOpen(p):
		return ""
	case !inside:
		return "outside the level"
	case l.config.Level.Cell(column, row).Solid:
		return "inside a wall"
	case !l.config.Level.Grid().IsOpen(p):
		return "in deep water"
	}
	return "inside a closed door or an obstacle"
}

// isOpenToAny reports whether any size of body in the scene can stand at a point.
func (l *linter) isOpenToAny(p geom.Vec3) bool {
	isOpen := func(size host.BodySize) bool { return l.lasting.of(size).IsOpen(p) }
	return isOpen(host.NPC{}.Size()) || slices.ContainsFunc(l.sizes, isOpen)
}

// inTheWayOfAll is [linter.obstruction] for a marker, which a small body may reach where others cannot.
func (l *linter) inTheWayOfAll(p geom.Vec3) string {
	if slices.ContainsFunc(l.sizes, func(size host.BodySize) bool { return l.obstruction(l.lasting.of(size), p) == "" }) {
		return ""
	}
	return l.obstruction(l.lasting.of(host.NPC{}.Size()), p)
}

// link leaves alone an end that is only a little off the mesh, as at the foot of a wall.
func (l *linter) link(link host.Link) {
	t := l.places[subject{"link", diag.Fold(link.ID)}]
	for _, end := range []struct {
		key string
		at  geom.Vec3
	}{{"from", link.From}, {"to", link.To}} {
		if where := l.inTheWayOfAll(end.at); where != "" && where != offTheMesh {
			l.warn(t.get(end.key), "the end %q of link %q is %s", end.key, link.ID, where)
		}
	}
}

func (l *linter) marker(m abi.Marker) {
	t := l.places[subject{m.Kind.String(), diag.Fold(m.ID)}]
	switch m.Kind {
	case abi.Post:
		if where := l.inTheWayOfAll(m.Points[0]); where != "" {
			l.warn(t.get("at"), "post %q is %s", m.ID, where)
		}
	case abi.Zone:
		if !l.anyIn(m, l.isOpenToAny) {
			l.warn(t.node, "zone %q has no open ground: it is %s", m.ID, l.inTheWayOfAll(m.Points[0]))
		}
	case abi.Path:
		for i, at := range t.get("points").items("") {
			if where := l.inTheWayOfAll(m.Points[i]); where != "" {
				l.warn(at, "point %d of path %q, (%g, %g), is %s", i+1, m.ID, m.Points[i].X, m.Points[i].Z, where)
			}
		}
		l.legs(t, m)
	}
}

// legs finds a leg far longer than the others, as a slip of the keyboard or a point
// from another path makes.
func (l *linter) legs(t *table, m abi.Marker) {
	const always, sometimes, times = 200.0, 30.0, 8
	var lengths []float64
	for i := range len(m.Points) - 1 {
		lengths = append(lengths, m.Points[i].Distance(m.Points[i+1]))
	}
	if len(lengths) == 0 {
		return
	}
	usual := slices.Sorted(slices.Values(lengths))[(len(lengths)-1)/3]
	for i, length := range lengths {
		if length > always || length > sometimes && length > times*usual {
			l.warn(t.get("points").items("")[i+1], "points %d and %d of path %q are %.0f m apart, which is implausibly far", i+1, i+2, m.ID, length)
			return
		}
	}
}

// anyIn tries the centre of a zone and of each cell in it.
func (l *linter) anyIn(zone abi.Marker, good func(geom.Vec3) bool) bool {
	layout, center, corner := l.config.Level.Layout(), zone.Points[0], geom.XZ(zone.Radius, zone.Radius)
	span := layout.Footprint(geom.Rect{From: center.Sub(corner), To: center.Add(corner)})
	if good(center) {
		return true
	}
	if l.config.Level.Geometry() != nil {
		return l.anyOnFloor(&zone, good)
	}
	for row := span.MinRow; row < span.MaxRow; row++ {
		for column := span.MinColumn; column < span.MaxColumn; column++ {
			if p := layout.Center(column, row); p.Distance(center) <= zone.Radius && good(p) {
				return true
			}
		}
	}
	return false
}

func (l *linter) reaches(size host.BodySize, from, to geom.Vec3) bool {
	return l.lasting.of(size).reaches(l.config.Level.OnGround(from), l.config.Level.OnGround(to))
}

func (l *linter) player(p host.Player) {
	t := l.places[subject{bodyKind, diag.Fold(p.Name)}]
	if where := l.obstruction(l.start.of(p.Size()), p.At); where != "" && !p.Airborne {
		l.warn(t.get("at"), "player %q starts %s", p.Name, where)
	}
	from := p.At
	for i, at := range t.get("script").items("") {
		switch step := p.Script[i]; {
		case step.Teleport != nil:
			from = *step.Teleport
		case step.MoveTo != nil && !l.reaches(p.Size(), from, *step.MoveTo):
			l.warn(at, "player %q cannot reach %s", p.Name, l.spot(*step.MoveTo))
		case step.MoveTo != nil:
			from = *step.MoveTo
		}
	}
}

// npcs runs one tick, because only a behaviour knows whether its NPC glides.
func (l *linter) npcs() {
	world, err := l.NewWorld()
	if err != nil {
		l.found.add(err)
		return
	}
	defer world.Close()
	events, err := world.Step()
	l.found.add(err)
	for _, event := range events {
		if event.Kind == host.EventFault {
			l.found.add(errors.New(l.Locate(event).Message))
		}
	}
	warned := map[*table]bool{}
	for _, npc := range l.config.NPCs {
		t := l.places[subject{bodyKind, diag.Fold(npc.Name)}]
		if body, _ := world.Body(npc.Name); !body.Airborne && !warned[t] {
			before := len(l.found.list)
			l.npc(t, npc, world.Manifest(npc.Behaviour))
			warned[t] = len(l.found.list) > before // once for a whole group
		}
	}
}

func (l *linter) npc(t *table, npc host.NPC, manifest *abi.Manifest) {
	if where := l.obstruction(l.start.of(npc.Size()), npc.At); where != "" {
		l.warn(t.get("at"), "npc %q starts %s", npc.Name, where)
	}
	params, err := manifest.Bind(npc.Params)
	if err != nil {
		return
	}
	nodes := paramNodes(t)
	at := func(name string) node {
		if n := nodes[name]; n.present() {
			return n
		}
		return t.node
	}
	roams := params.Get("max_radius")
	for i, param := range manifest.Params {
		kind, isMarker := param.Type.Marker()
		if marker := l.markers.Find(kind, params.At(i).Text()); isMarker && marker != nil {
			l.reachable(at(param.Name), npc, *marker)
			if kind == abi.Zone {
				roams = abi.Number(marker.Radius)
			}
		}
	}
	if least := params.Get("min_radius").Number(); !roams.IsNil() && roams.Number() < least {
		l.warn(at("min_radius"), "npc %q has a zone of radius %g, which is too small for its min_radius of %g", npc.Name, roams.Number(), least)
	}
	speed := "chase_speed"
	if params.Get(speed).IsNil() && manifest.StateIndex("chase") >= 0 {
		speed = "speed"
	}
	if chase, run := params.Get(speed).Number(), l.playerSpeed(); chase > run {
		l.warn(at(speed), "npc %q chases at %g m/s, faster than the player, who runs at %g and cannot escape", npc.Name, chase, run)
	}
}

func (l *linter) playerSpeed() float64 {
	speed := host.PlayerRunSpeed
	for _, player := range l.config.Players {
		for _, step := range player.Script {
			speed = max(speed, step.Speed)
		}
	}
	return speed
}

func (l *linter) reachable(at node, npc host.NPC, m abi.Marker) {
	if m.Kind == abi.Zone {
		lasting := l.lasting.of(npc.Size())
		from := lasting.fit(l.config.Level.OnGround(npc.At), 0)
		if !l.anyIn(m, func(p geom.Vec3) bool { return lasting.Reachable(from, p) }) {
			l.warn(at, "npc %q cannot reach any part of zone %q", npc.Name, m.ID)
		}
		return
	}
	for _, point := range m.Points {
		if !l.reaches(npc.Size(), npc.At, point) {
			l.warn(at, "npc %q cannot reach %s of %s %q", npc.Name, l.spot(point), m.Kind, m.ID)
		}
	}
}
