// Package profile times a world's ticks, by phase and by behaviour.
package profile

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
)

type part struct {
	phase     host.Phase
	behaviour string
}

// times is what one part has taken.
type times struct{ all, inThisTick, inWorstTick time.Duration }

// Profile is what the ticks so far have taken.
type Profile struct {
	now   func() time.Time
	parts map[part]*times
	// current has run since begun, and is nil between ticks.
	current *times
	begun   time.Time
	ticks   []time.Duration
	worst   int // an index into ticks
}

// New returns a profile that reads a clock.
func New(now func() time.Time) *Profile { return &Profile{now: now, parts: map[part]*times{}} }

// Begin is for [host.World.Profile].
func (p *Profile) Begin(phase host.Phase, behaviour string) {
	now := p.now()
	if p.current != nil {
		p.current.inThisTick += now.Sub(p.begun)
	}
	p.current, p.begun = nil, now
	if phase == host.PhaseNone {
		p.endTick()
		return
	}
	if p.current = p.parts[part{phase, behaviour}]; p.current == nil {
		p.current = &times{}
		p.parts[part{phase, behaviour}] = p.current
	}
}

func (p *Profile) endTick() {
	var whole time.Duration
	for _, t := range p.parts {
		whole += t.inThisTick
	}
	p.ticks = append(p.ticks, whole)
	isWorst := len(p.ticks) == 1 || whole > p.ticks[p.worst]
	if isWorst {
		p.worst = len(p.ticks) - 1
	}
	for _, t := range p.parts {
		if isWorst {
			t.inWorstTick = t.inThisTick
		}
		t.all, t.inThisTick = t.all+t.inThisTick, 0
	}
}

// sum adds up the parts of a phase, or with no phase all of them.
func (p *Profile) sum(phase host.Phase) (sum times) {
	for key, t := range p.parts {
		if phase == host.PhaseNone || key.phase == phase {
			sum.all, sum.inWorstTick = sum.all+t.all, sum.inWorstTick+t.inWorstTick
		}
	}
	return sum
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.3f ms", d.Seconds()*1000) }

// Report writes a table, for the world whose last ticks it has timed.
func (p *Profile) Report(to io.Writer, world *host.World) {
	if len(p.ticks) == 0 {
		fmt.Fprintln(to, "profile: no tick has run")
		return
	}
	sorted, whole, worstTick := slices.Sorted(slices.Values(p.ticks)), p.sum(host.PhaseNone), world.Tick()-len(p.ticks)+1+p.worst
	fmt.Fprintf(to, "profile of %d ticks: median %s, 99th percentile %s, worst %s on tick %d\n", len(sorted),
		milliseconds(sorted[len(sorted)/2]), milliseconds(sorted[len(sorted)*99/100]), milliseconds(p.ticks[p.worst]), worstTick)
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "part\tmean tick\tshare\tworst tick\tcalls\twaits\tpaths\n")
	row := func(name string, t times, counts string) {
		share := 100 * t.all.Seconds() / max(whole.all, 1).Seconds()
		fmt.Fprintf(table, "%s\t%s\t%.0f%%\t%s\t%s\n", name, milliseconds(t.all/time.Duration(len(sorted))), share, milliseconds(t.inWorstTick), counts)
	}
	for _, phase := range []host.Phase{host.PhaseInputs, host.PhaseSenses, host.PhaseMail, host.PhasePaths, host.PhaseMoves, host.PhaseHandlers} {
		row(string(phase), p.sum(phase), "\t\t")
	}
	timesOf := func(u host.Usage) times { return *cmp.Or(p.parts[part{host.PhaseHandlers, u.Behaviour}], &times{}) }
	usages := world.Usage()
	slices.SortStableFunc(usages, func(a, b host.Usage) int { return cmp.Compare(timesOf(b).all, timesOf(a).all) })
	for _, u := range usages {
		row("  "+diag.Printable(u.Behaviour), timesOf(u), fmt.Sprintf("%d\t%d\t%d", u.Calls, u.Waits, u.Paths))
	}
	_ = table.Flush() // there is nowhere left to report that
}
