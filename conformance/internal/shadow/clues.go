package shadow

import (
	"math"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
)

// clues are the constants in a plugin's code. A mistake that waits for a rare name, value or
// count must spell it, so the director tries each where it could matter.
type clues struct {
	words, oddWords     []string
	numbers, oddNumbers []float64
}

// What any guard may spell. The rest is odd, and is tried more often.
var (
	guardNumbers = []float64{0, 0.01, 0.5, 0.8, 0.9, 1, 2, 2.2, 3, 6, 100, 360, 3600, 1e6}
	guardWords   = strings.Fields(`
		patrol notice chase give_up passed failures quarry sighted last catch caught target squad sighting guard
		path start_index speed chase_speed notice_time give_up_time look_time arrive_radius catch_distance
		move_delay move_delay_jitter hostile enter lost seen near heard signal message arrived blocked timer
		npchost param params memory range integer boolean min max help profile initial states lines
		x y z id name home home_facing position perceived random distance player time release needs_line
		move_to follow stop face turn watch set_timer cancel_timer send emit say type table number ipairs pairs math`)
)

func cluesOf(plugin abi.Plugin) (c clues) {
	const most = 200
	var survey abi.Survey
	if surveyor, can := plugin.(abi.Surveyor); can {
		survey = surveyor.Survey()
	}
	for _, word := range survey.Words {
		isName := abi.CheckName(word) == nil && !strings.Contains(word, " ") && word != abi.SignalShoved
		if isName && len(c.words) < most && !slices.Contains(c.words, word) {
			c.words = append(c.words, word)
		}
	}
	c.numbers = slices.Clone(guardNumbers)
	for _, x := range survey.Numbers {
		if x = math.Abs(x); x <= 1e6 && len(c.numbers) < most && !slices.Contains(c.numbers, x) {
			c.numbers = append(c.numbers, x)
		}
	}
	c.oddNumbers = c.numbers[len(guardNumbers):]
	c.oddWords = slices.DeleteFunc(slices.Clone(c.words), func(word string) bool { return slices.Contains(guardWords, word) })
	return c
}

// highest returns the highest odd number up to a limit, or 0.
func (c *clues) highest(limit float64) (high float64) {
	for _, x := range c.oddNumbers {
		if x <= limit {
			high = max(high, x)
		}
	}
	return high
}

func favouring[T any](d *director, odd, all []T) T {
	if len(odd) > 0 && !d.oneIn(4) {
		return choose(d, odd...)
	}
	return choose(d, all...)
}

// word returns a stock name or one of the plugin's.
func (d *director) word(stock ...string) string {
	if len(d.words) == 0 || d.oneIn(2) {
		return choose(d, stock...)
	}
	word := favouring(d, d.oddWords, d.words)
	// The word may be a prefix, a suffix or a pattern.
	if stem := strings.Trim(word, "^$%.*+-"); d.oneIn(6) && stem != "" && len(stem) < abi.MaxNameBytes-2 {
		return choose(d, stem+"_2", "a_"+stem)
	}
	return word
}

// number returns the usual value, or now and then one at or a grain beside a number of the
// plugin's, if that lies between low and high.
func (d *director) number(usual, low, high, grain float64) float64 {
	if !d.oneIn(d.credulity) {
		return usual
	}
	x := favouring(d, d.oddNumbers, d.numbers)
	x = choose(d, x, x, x, x+grain, x+grain, x-grain, 2*x, hundredths(x*1.1), hundredths((x+favouring(d, d.oddNumbers, d.numbers))/2))
	if x < low || x > high {
		return usual
	}
	return x
}

func (d *director) count(usual, low, high int) int {
	return int(d.number(float64(usual), float64(low), float64(high), 1))
}

// coordinate is a number of either sign.
func (d *director) coordinate(usual float64) float64 {
	if x := d.number(-1, 0, 1e5, 0.01); x >= 0 {
		return choose(d, x, 0-x)
	}
	return usual
}
