package scene

import (
	"fmt"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
)

func (l *loader) readLink(t *table) {
	before := len(l.found.list)
	id := t.get("id")
	link := host.Link{
		ID: id.id(), From: l.place(t.need("from")), To: l.place(t.need("to")),
		BothWays: t.get("both_ways").flag(), Kind: t.get("kind").id(), Seconds: t.get("seconds").number(),
	}
	if !id.present() {
		link.ID = fmt.Sprintf("link-%d", len(l.links)+1)
	}
	t.finish()
	if l.config.Level != nil && len(l.found.list) == before {
		t.check(l.config.Level.CheckLink(link))
	}
	if len(l.links) == host.MaxLinks {
		t.fail("the scene has more than the limit of %d links", host.MaxLinks)
	}
	if l.claim("link", link.ID, t, id) {
		l.links = append(l.links, link)
	}
}

// joinLinks gives the level the links that have been read.
func (l *loader) joinLinks() {
	if len(l.links) == 0 || len(l.found.list) > 0 {
		return
	}
	linked, err := l.config.Level.WithLinks(l.links)
	if err != nil {
		l.found.add(diag.In(l.loaded.home.shown(l.loaded.file), 0, err))
		return
	}
	l.config.Level = linked
}
