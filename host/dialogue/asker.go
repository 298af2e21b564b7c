package dialogue

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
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

// Ollama loads a model for the request that needs it, and gives up if that request
// does. So a warm-up waits as long as Ollama itself would.
const (
	warmUpTimeout  = 5 * time.Minute
	warmUpInterval = 30 * time.Second
)

// asker runs requests beside the world. Their goroutines touch only chat,
// isWarmingUp and their own channel.
type asker struct {
	chat    *chat
	timeout time.Duration

	open    []*request
	running sync.WaitGroup
	// ctx ends when the asker is closed.
	ctx    context.Context
	cancel context.CancelFunc

	isWarmingUp atomic.Bool
	warmUps     *rate.Limiter

	total       *rate.Limiter
	byNPC       map[string]*rate.Limiter
	restUntil   time.Time
	lastFailure error
}

func newAsker(c *chat, timeout time.Duration) *asker {
	a := &asker{
		chat: c, timeout: timeout, warmUps: rate.NewLimiter(rate.Every(warmUpInterval), 1),
		total: rate.NewLimiter(rate.Every(totalInterval), totalBurst), byNPC: map[string]*rate.Limiter{},
	}
	a.ctx, a.cancel = context.WithCancel(context.Background())
	return a
}

// warmUp asks for a line that nobody waits for. If it fails, so will the next real
// request, which reports why.
func (a *asker) warmUp() {
	a.isWarmingUp.Store(true)
	a.running.Go(func() {
		defer a.isWarmingUp.Store(false)
		ctx, cancel := context.WithTimeout(a.ctx, warmUpTimeout)
		defer cancel()
		_, _ = a.chat.complete(ctx, host.Body{Name: "warm-up", State: "idle"}, "Hello.")
	})
}

// warmUpAgain follows a request that got no answer, since a server unloads a model
// that has been idle.
func (a *asker) warmUpAgain() {
	if a.ctx.Err() == nil && !a.isWarmingUp.Load() && time.Now().After(a.restUntil) && a.warmUps.Allow() {
		a.warmUp()
	}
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
	if a.ctx.Err() != nil || len(a.open) == maxOpen || !a.admit(npc.Name, time.Now()) {
		return false
	}
	r := &request{npc: npc, fallback: fallback, answer: make(chan answer, 1)}
	r.ctx, r.cancel = context.WithTimeout(a.ctx, a.timeout)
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
		isWanted := !changed[r.npc.Name] && now.ID == r.npc.ID && now.State == r.npc.State
		got, ended := r.poll()
		switch {
		case !isWanted:
		case !ended:
			return false
		case got.err != nil:
			a.noteFailure(got.err)
			lines = append(lines, line(w, r.npc.Name, r.fallback, sourceFallback))
		default:
			lines = append(lines, line(w, r.npc.Name, got.text, sourceModel))
		}
		if !ended || errors.Is(got.err, errLate) {
			a.warmUpAgain()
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

// failure is an error that equals any other with the same reason.
type failure string

func (f failure) Error() string { return string(f) }

func (a *asker) noteFailure(err error) {
	if errors.Is(err, errAbandoned) {
		return
	}
	a.lastFailure = failure(err.Error())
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
	a.cancel()
	a.running.Wait()
	a.chat.close()
}
