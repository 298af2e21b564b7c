package bake

import "fmt"

// checkDepth refuses a tile in which more than some number of surfaces lie over each other.
func (s *solids) checkDepth(most int) error {
	for _, at := range s.lowest {
		for depth := 1; at != 0; at, depth = s.spans[at].next, depth+1 {
			if depth > most {
				return fmt.Errorf("more than the limit of %d surfaces lie over one point", most)
			}
		}
	}
	return nil
}
