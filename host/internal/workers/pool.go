// Package workers runs the parts of a tick's phase on several goroutines.
package workers

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// A phase lasts tens of microseconds, about as long as waking a thread takes. So
// a helper watches for the next one for a while before it sleeps, and the caller
// does whatever no helper has claimed.
const spins = 200_000

// Pool is a set of helper goroutines, which start when first needed.
type Pool struct {
	size   int
	wake   []chan struct{}
	exited sync.WaitGroup

	job    func(worker, part int)
	shares []share
	// unfinished counts the parts of the current phase that are not done.
	unfinished atomic.Int32
	_          [60]byte
	phase      atomic.Uint32
	// panicked is the first panic of the current phase.
	panicked atomic.Pointer[any]
}

// share is one worker's range of the parts. Keeping a part on the same worker from
// phase to phase keeps its data in that core's cache.
type share struct {
	span atomic.Uint64 // the first unclaimed part, and above it the end
	_    [56]byte
}

// New returns a pool in which size goroutines work, the caller among them.
func New(size int) *Pool { return &Pool{size: size, shares: make([]share, size)} }

// Size returns how many goroutines work.
func (p *Pool) Size() int { return p.size }

// Run calls job for each part from 0 to parts-1, and returns when all are done. A job's
// panic is raised here, where a game in the same process can recover it.
func (p *Pool) Run(parts int, job func(worker, part int)) {
	if p.size == 1 || parts <= 1 {
		for part := range parts {
			job(0, part)
		}
		return
	}
	p.start()
	p.job = job
	p.unfinished.Store(int32(parts))
	for i := range p.shares {
		p.shares[i].span.Store(uint64(parts*i/p.size) | uint64(parts*(i+1)/p.size)<<32)
	}
	p.phase.Add(1)
	for _, wake := range p.wake {
		select {
		case wake <- struct{}{}:
		default:
		}
	}
	p.work(0)
	for tries := 0; p.unfinished.Load() > 0; tries++ {
		if tries > spins {
			runtime.Gosched()
		}
	}
	if cause := p.panicked.Swap(nil); cause != nil {
		panic(*cause)
	}
}

func (p *Pool) do(worker, part int) {
	defer func() {
		if cause := recover(); cause != nil {
			p.panicked.CompareAndSwap(nil, new(any(fmt.Sprintf("%v\n%s", cause, debug.Stack()))))
		}
		p.unfinished.Add(-1)
	}()
	p.job(worker, part)
}

// work does the worker's own parts from the front, then others' from the back.
func (p *Pool) work(worker int) {
	for i := range p.shares {
		share := &p.shares[(worker+i)%p.size]
		for {
			span := share.span.Load()
			first, end := uint32(span), uint32(span>>32)
			if first >= end {
				break
			}
			part, rest := first, span+1
			if i > 0 {
				part, rest = end-1, span-1<<32
			}
			if share.span.CompareAndSwap(span, rest) {
				p.do(worker, int(part))
			}
		}
	}
}

func (p *Pool) start() {
	for len(p.wake) < p.size-1 {
		wake := make(chan struct{}, 1)
		p.wake = append(p.wake, wake)
		worker := len(p.wake)
		p.exited.Go(func() { p.help(worker, wake) })
	}
}

func (p *Pool) help(worker int, wake <-chan struct{}) {
	var done uint32
	for range wake {
		for idle := 0; idle < spins; idle++ {
			if phase := p.phase.Load(); phase != done {
				done, idle = phase, 0
				p.work(worker)
			}
		}
	}
}

// Close ends the helpers and waits for them.
func (p *Pool) Close() {
	for _, wake := range p.wake {
		close(wake)
	}
	p.wake = nil
	p.exited.Wait()
}
