package places

import "github.com/npchost/npchost/abi"

// recent keeps the last answers of some NPCs, for tools. It is not saved, and takes the same room
// however many NPCs there are.
type recent [256]answer

type answer struct {
	to     abi.EntityID
	places []abi.Place
}

func (r *recent) of(id abi.EntityID) *answer { return &r[id%abi.EntityID(len(r))] }

// Last returns what an NPC's last search found, unless many others have searched since.
func (f *Finder) Last(id abi.EntityID) (_ []abi.Place, isKnown bool) {
	if last := f.recent.of(id); last.to == id {
		return last.places, true
	}
	return nil, false
}
