package markers

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// posts is what a [Set] knows of posts alone. It keeps each one's Free up to date.
type posts struct {
	byTag  map[string][]*abi.Marker // by folded tag
	claims map[abi.EntityID]*abi.Marker
}

// Claim is an NPC's place at a post.
type Claim struct {
	Holder abi.EntityID
	Post   string
}

func (p *posts) addPost(post *abi.Marker) {
	if p.byTag == nil {
		p.byTag, p.claims = map[string][]*abi.Marker{}, map[abi.EntityID]*abi.Marker{}
	}
	post.Capacity = cmp.Or(post.Capacity, 1)
	post.Free, post.Tags = post.Capacity, slices.Clone(post.Tags)
	for _, tag := range post.Tags {
		if tag = diag.Fold(tag); !slices.Contains(p.byTag[tag][max(len(p.byTag[tag])-1, 0):], post) {
			p.byTag[tag] = append(p.byTag[tag], post)
		}
	}
}

// Tagged returns the posts with a tag in any letter case. Do not change the list.
func (p *posts) Tagged(tag string) []*abi.Marker { return p.byTag[diag.Fold(tag)] }

// Held returns the post at which an NPC has a place, or nil.
func (p *posts) Held(holder abi.EntityID) *abi.Marker { return p.claims[holder] }

// Take gives a place at a post to an NPC that has none, and reports whether there was one.
func (p *posts) Take(holder abi.EntityID, post *abi.Marker) bool {
	if post.Free == 0 {
		return false
	}
	post.Free--
	p.claims[holder] = post
	return true
}

// Release frees an NPC's place, and returns its post or nil.
func (p *posts) Release(holder abi.EntityID) *abi.Marker {
	post := p.claims[holder]
	if post != nil {
		post.Free++
		delete(p.claims, holder)
	}
	return post
}

// Claims returns them all, in order of holder.
func (p *posts) Claims() (claims []Claim) {
	for holder, post := range p.claims {
		claims = append(claims, Claim{holder, post.ID})
	}
	slices.SortFunc(claims, func(a, b Claim) int { return cmp.Compare(a.Holder, b.Holder) })
	return claims
}
