package lua

import (
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

func (in *instance) callFindPoints(m *vm.VM) vm.Value {
	var s abi.Search
	var center, hiddenFrom, visibleFrom, awayFrom vm.Value
	order := abi.OrderWalk.String()
	readOptions(m, 2,
		[]string{"radius", "center", "hidden_from", "visible_from", "height", "away_from", "min_distance", "max_distance", "max_walk", "tag", "order", "count", "spacing"},
		&s.Radius, &center, &hiddenFrom, &visibleFrom, &s.Height, &awayFrom, &s.MinDistance, &s.MaxDistance, &s.MaxWalk, &s.Tag, &order, &s.Count, &s.Spacing)
	s.Order = asOrder(m, order)
	s.Center, s.HasCenter = in.optionalPoint("center", center)
	s.HiddenFrom, s.HasHiddenFrom = in.optionalPoint("hidden_from", hiddenFrom)
	s.VisibleFrom, s.HasVisibleFrom = in.optionalPoint("visible_from", visibleFrom)
	s.AwayFrom, s.HasAwayFrom = in.optionalPoint("away_from", awayFrom)

	list := m.NewTable(0)
	for _, place := range in.npc.FindPoints(s) {
		m.Append(list, in.newPlace(place))
	}
	return list.Value()
}

func (in *instance) optionalPoint(name string, v vm.Value) (_ geom.Vec3, isGiven bool) {
	if v == nil {
		return geom.Vec3{}, false
	}
	return in.point(name, v), true
}

func asOrder(m *vm.VM, name string) abi.Order {
	var names [abi.OrderCount]string
	for i := range names {
		names[i] = abi.Order(i).String()
	}
	order := slices.Index(names[:], name)
	if order < 0 {
		m.Fail("%s: the order must be one of %s, not %.60q", m.Running(), strings.Join(names[:], ", "), name)
	}
	return abi.Order(order)
}

func (in *instance) newPlace(place abi.Place) vm.Value {
	if place.Post != "" {
		if post := in.npc.Marker(abi.Post, place.Post); post != nil {
			return in.m.Marker(post)
		}
	}
	p := place.Position
	return in.m.Record([]vm.Value{vm.String("distance"), keyX, keyY, keyZ}, vm.Box(place.Distance), vm.Box(p.X), vm.Box(p.Y), vm.Box(p.Z)).Value()
}

func (in *instance) callClaim(m *vm.VM) vm.Value {
	id := m.Arg(2)
	if vm.IsTable(id) {
		// What a memory keeps of a post that has gone has a facing and no id.
		isPost := !vm.IsNil(m.Index(id, vm.String("facing")))
		id = m.Index(id, vm.String("id"))
		if _, isEntity := id.(vm.Number); isEntity || vm.IsNil(id) && !isPost {
			m.Fail("%s: this table is not a post; give a post, its id, or nil", m.Running())
		}
	}
	in.npc.Claim(optional(asText, m, "the post", id))
	return nil
}
