package dialogue

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/npchost/npchost/host"
)

// Limits on requests. Past any of them an NPC says its fallback line at once.
const (
	maxOpen = 4

	totalBurst, totalInterval = 16, 250 * time.Millisecond
	npcBurst, npcInterval     = 4, 2 * time.Second

	longestRest = time.Minute // whatever Retry-After says
)

// asker runs requests beside the world. Their goroutines touch only chat and their
// own channel.
type asker struct {
	chat    *chat
	timeout time.Duration

	open    []*request
	running sync.WaitGroup
	closed  bool

	total       *rate.Limiter
	byNPC       map[string]*rate.Limiter
	restUntil   time.Time
	lastFailure error
}

func newAsker(c *chat, timeout time.Duration) *asker {
	total := rate.NewLimiter(rate.Every(totalInterval), totalBurst)
	return &asker{chat: c, timeout: timeout, total: total, byNPC: map[string]*rate.Limiter{}}
}

type request struct {
	npc      host.Body
	fallback string
	ctx      context.Context
	cancel   context.CancelFunc
	answer   chan answer
}

type answer struct {
	text string
	err  error
}

// ask starts a request, unless that would pass a limit.
func (a *asker) ask(npc host.Body, fallback string) bool {
	if a.closed || len(a.open) == maxOpen || !a.admit(npc.Name, time.Now()) {
		return false
	}
	r := &request{npc: npc, fallback: fallback, answer: make(chan answer, 1)}
	r.ctx, r.cancel = context.WithTimeout(context.Background(), a.timeout)
	a.open = append(a.open, r)
	a.running.Go(func() {
		text, err := a.chat.ask(r.ctx, r.npc, r.fallback)
		r.answer <- answer{text, err}
	})
	return true
}

func (a *asker) admit(npc string, now time.Time) bool {
	if now.Before(a.restUntil) || a.total.TokensAt(now) < 1 {
		return false
	}
	// A full bucket is as good as a new one.
	maps.DeleteFunc(a.byNPC, func(_ string, own *rate.Limiter) bool { return own.TokensAt(now) >= npcBurst })
	if a.byNPC[npc] == nil {
		a.byNPC[npc] = rate.NewLimiter(rate.Every(npcInterval), npcBurst)
	}
	return a.byNPC[npc].AllowN(now, 1) && a.total.AllowN(now, 1)
}

// collect returns the lines of the requests that have ended, and drops those whose
// NPC has gone or changed state.
func (a *asker) collect(w *host.World, changed map[string]bool) (lines []host.Event) {
	a.open = slices.DeleteFunc(a.open, func(r *request) bool {
		now, _ := w.Body(r.npc.Name)
		if !changed[r.npc.Name] && now.ID == r.npc.ID && now.State == r.npc.State {
			got, ended := r.poll()
			switch {
			case !ended:
				return false
			case got.err != nil:
				a.noteFailure(got.err)
				lines = append(lines, line(w, r.npc.Name, r.fallback, sourceFallback))
			default:
				lines = append(lines, line(w, r.npc.Name, got.text, sourceModel))
			}
		}
		r.cancel()
		return true
	})
	return lines
}

func (r *request) poll() (got answer, ended bool) {
	select {
	case got = <-r.answer:
		return got, true
	default:
	}
	if r.ctx.Err() == nil {
		return answer{}, false
	}
	return answer{err: whyEnded(r.ctx)}, true
}

func (a *asker) noteFailure(err error) {
	if errors.Is(err, errAbandoned) {
		return
	}
	a.lastFailure = err
	if status, ok := errors.AsType[*statusError](err); ok && status.retryAfter > 0 {
		a.restUntil = time.Now().Add(min(status.retryAfter, longestRest))
	}
}

// abandon ends every open request.
func (a *asker) abandon() {
	for _, r := range a.open {
		r.cancel()
	}
}

func (a *asker) close() {
	a.closed = true
	a.abandon()
	a.running.Wait()
	a.chat.close()
}
