package shadow

import (
	"maps"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance/internal/trial"
)

// shrinkTicks bounds the ticks that are played to shrink one episode.
const shrinkTicks = 1_500_000

// shrinker holds the plainest episode so far in which the plugin differs.
type shrinker struct {
	*search
	best *episode
	stop int
}

func (s *search) shrink(e *episode) *episode {
	k := &shrinker{search: s, best: e, stop: s.played + shrinkTicks}
	for before := (*episode)(nil); before != k.best; {
		before = k.best
		k.dropSteps()
		k.plainSetting()
		k.plainSteps()
	}
	return k.best
}

// try keeps an edit after which the plugin still differs.
func (k *shrinker) try(edit func(*episode)) bool {
	if k.played > k.stop || k.ctx.Err() != nil {
		return false
	}
	e := *k.best
	e.steps, e.params = slices.Clone(e.steps), maps.Clone(e.params)
	edit(&e)
	differs := k.differs(&e)
	if differs {
		k.best = &e
	}
	return differs
}

func (k *shrinker) dropSteps() {
	for size := max(len(k.best.steps)/2, 1); size > 0; size = min(size-1, max(size/2, 3)) {
		for at := 0; at+size <= len(k.best.steps); {
			if !k.try(func(e *episode) { e.steps = slices.Delete(e.steps, at, at+size) }) {
				at += max(size/3, 1)
			}
		}
	}
}

func (k *shrinker) plainSetting() {
	for _, name := range slices.Sorted(maps.Keys(k.best.params)) {
		k.try(func(e *episode) { delete(e.params, name) })
	}
	if k.best.tag != usualTag || !slices.Equal(k.best.names, usualNames) {
		k.try(func(e *episode) { e.names, e.tag = usualNames, usualTag })
	}
	if k.best.self.Name != usualGuard {
		k.try(func(e *episode) { e.self.Name = usualGuard })
	}
	if k.best.hasty {
		k.try(func(e *episode) { e.hasty = false })
	}
	if k.best.born != 0 {
		k.try(func(e *episode) { e.born = 0 })
	}
	if k.best.path != nil {
		k.try(func(e *episode) { e.path = nil })
	}
	if path := k.best.path; path != nil && !strings.HasPrefix(path.ID, plainPrefix) {
		k.try(func(e *episode) { e.path = plainPath(path.ID, len(path.Points), e.self.Home) })
	}
	if old := k.best.rate; old != usualRate {
		k.try(func(e *episode) {
			e.rate, e.born = usualRate, e.born/old*usualRate
			for i := range e.steps {
				e.steps[i].ticks = e.steps[i].ticks * usualRate / old
			}
		})
	}
}

const plainPrefix = "plain-"

// plainPath lays points in a row, none of them on another or on the guard.
func plainPath(id string, count int, home geom.Vec3) *abi.Marker {
	path := &abi.Marker{Kind: abi.Path, ID: plainPrefix + id}
	for i := range count {
		path.Points = append(path.Points, home.Add(geom.XZ(float64(3*(i+1)), 0)))
	}
	return path
}

// plainSteps tries each step with less in it.
func (k *shrinker) plainSteps() {
	for i := 0; i < len(k.best.steps); i++ {
		s := k.best.steps[i]
		for j := len(s.changes) - 1; j >= 0 && len(k.best.steps[i].changes) > 1; j-- {
			k.try(func(e *episode) { e.steps[i].changes = slices.Delete(slices.Clone(e.steps[i].changes), j, j+1) })
		}
		for j := len(s.news) - 1; j >= 0 && len(k.best.steps[i].news)+len(k.best.steps[i].changes) > 1; j-- {
			k.try(func(e *episode) { e.steps[i].news = slices.Delete(slices.Clone(e.steps[i].news), j, j+1) })
		}
		if s.kind != pause && s.kind != await {
			k.try(func(e *episode) { e.steps[i] = step{kind: pause, ticks: 2 * trial.SlackTicks} })
		}
		if now := k.best.steps[i].news; len(now) == 1 && now[0].kind == abi.Heard && now[0].name != "thud" {
			plain := now[0]
			plain.name = "thud"
			k.try(func(e *episode) { e.steps[i].news = []news{plain} })
		}
		if s.kind == pause && s.ticks > 1 {
			k.try(func(e *episode) { e.steps[i].ticks /= 2 })
		}
	}
}
