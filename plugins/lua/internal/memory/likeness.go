package memory

import "github.com/npchost/npchost/plugins/lua/internal/vm"

// likenessDepth lets a class keep its methods in a table of their own.
const likenessDepth = 2

func size(t *vm.Table) int { return len(t.List()) + len(t.Entries()) + len(t.ObjectEntries()) }

// compareTitles reports whether two tables both say what they are, and say the same.
func compareTitles(a, b *vm.Table) (titled, same bool) {
	for _, key := range [...]string{"id", "name"} {
		if first, second := a.Field(key), b.Field(key); isScalar(first) && isScalar(second) {
			return true, first == second
		}
	}
	return false, false
}

func isScalar(v vm.Value) bool {
	switch v.(type) {
	case vm.Number, vm.String, vm.Bool:
		return true
	}
	return false
}

// areOthers reports whether two tables are plainly different things: their titles
// differ, or all of their strings do.
func areOthers(old, now *vm.Table) bool {
	if titled, same := compareTitles(old, now); titled {
		return !same
	}
	differ := false
	for key, value := range old.All() {
		before, wasText := value.(vm.String)
		after, isText := now.Get(key).(vm.String)
		if wasText && isText && before == after {
			return false
		}
		differ = differ || wasText && isText
	}
	return differ
}

// likeness scores how much a table is like a saved copy. It is 0 unless they have the
// same title, or most of the copy's fields are equal or are still methods.
func (s *search) likeness(old, now *vm.Table, depth int) int {
	const whole = 1000
	if old == nil || now == nil || depth == 0 || areOthers(old, now) {
		return 0
	}
	fields, equal, akin := 0, 0, 0
	for key, before := range old.All() {
		after := now.Get(key)
		if before == old.Value() && after == now.Value() {
			continue // every class is its own __index
		}
		fields++
		switch {
		case vm.IsNil(after):
		case s.copies.contents(before) == s.in.hasher.contents(after):
			equal++
		case isFunction(before) && isFunction(after), s.likeness(vm.AsTable(before), vm.AsTable(after), depth-1) > 0:
			akin++
		}
	}
	score := 1 + whole*(2*equal+akin)/max(size(old)+size(now), 1)
	if titled, _ := compareTitles(old, now); titled {
		return whole + score
	}
	if 2*(equal+akin) <= fields || s.census == "" { // with no census, a sibling may be as like
		return 0
	}
	return score
}
