package workers

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
)

func TestAHelpersPanicReachesTheCaller(t *testing.T) {
	pool := New(2)
	defer pool.Close()
	helped := make(chan struct{})
	var cause any
	func() {
		defer func() { cause = recover() }()
		pool.Run(2, func(worker, _ int) {
			if worker == 0 {
				<-helped
				return
			}
			select {
			case <-helped:
			default:
				close(helped)
				panic("a broken part")
			}
		})
	}()
	var done atomic.Int32
	pool.Run(8, func(int, int) { done.Add(1) })
	if !strings.Contains(fmt.Sprint(cause), "a broken part") || done.Load() != 8 {
		t.Errorf("recovered %v, and then did %d parts of 8", cause, done.Load())
	}
}
