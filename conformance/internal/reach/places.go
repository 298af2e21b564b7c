package reach

import (
	"slices"

	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/spy"
)

// learnPlaces adds casts in which a search for places finds some and none, and a door can be worked.
func (w *wardrobe) learnPlaces(act spy.Act, madeUp bool) {
	switch {
	case act.Verb == spy.SetDoor && w.isNews(spy.SetDoor, act.Name, madeUp):
		w.offer(&w.markers, func(c *cast) { c.addDoor(act.Name) }, "The NPCs have the key to the door %q, which is beside the first.", act.Name)
	case act.Verb != spy.FindPoints:
	case act.Name == "" && w.isNews(spy.Search, "cage", false):
		w.offer(&w.changes, func(c *cast) { c.config.Doors = slices.Concat(c.config.Doors, scenario.Cage(c.npcs[0].At)) }, "The first NPC is shut in one cell.")
	case w.isNews(spy.FindPoints, act.Name, madeUp):
		w.offerPosts(act.Name)
	}
}

func (c *cast) addDoor(id string) {
	c.config.Doors = append(slices.Clip(c.config.Doors), scenario.DoorBeside(id, c.npcs[0].At))
	for i := range c.npcs {
		c.npcs[i].OpensDoors, c.npcs[i].Keys = new(true), []string{scenario.StockKey}
	}
}

// offerPosts adds fewer places than there are NPCs, so that one goes without. Only a scene knows
// what a post's data is like. So if the plugin may read that, the posts are made up, and stay
// out of the other casts.
func (w *wardrobe) offerPosts(tag string) {
	isMadeUp, to := !w.isScript() || slices.Contains(w.Survey.Words, "data"), &w.markers
	if isMadeUp {
		to = &w.changes
	}
	w.offer(to, func(c *cast) {
		c.config.Markers = slices.Concat(c.config.Markers, scenario.TaggedPosts(tag, len(c.config.Markers)))
		c.isMadeUp = c.isMadeUp || isMadeUp
	}, "The level has two posts with the tag %q.", tag)
}
