package viewer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
)

// advance runs on by a tick. In the past, it keeps to what happened for as long as
// nothing is new. The error lists the inputs that the world refused.
func (r *run) advance(inputs []host.Input) error {
	switch inPast := r.tick < r.past.end(); {
	case r.world == nil:
		r.tick = min(r.tick+1, r.past.end())
		return nil
	case inPast && len(inputs) == 0 && !r.edited && r.tick+1 >= r.editedAt:
		_ = r.simulate() // as in seek
		return nil
	case inPast:
		r.branch(len(inputs) > 0)
	}
	r.hasWork = r.hasWork || len(inputs) > 0
	if slices.ContainsFunc(inputs, takesControl) {
		r.dropQueuedPlay()
	}
	next := r.takeEdits()
	if len(r.queued) > 0 {
		for _, input := range r.queued[0] {
			next.inputs = append(next.inputs, r.tunings.over(input))
		}
		r.queued = r.queued[1:]
	}
	next.inputs = append(next.inputs, inputs...)
	r.past.add(next)
	err := r.simulate()
	r.bound()
	if next.reload != nil && r.needs != nil {
		return refusalsFrom(next.tunings, err) // the page says to start again, which is what the edit lacks
	}
	return err
}

// takeEdits returns the next moment, with the code and the tunings that are due on it.
func (r *run) takeEdits() (next moment) {
	isRecordedEdit := r.recordedCode.latest(r.tick+1).Tick == r.tick+1
	if code := r.nextCode(); (r.edited || isRecordedEdit) && code != r.play.Driver.Scene() {
		next.reload = code
	}
	next.inputs = r.updates(next.reload)
	next.tunings = len(next.inputs)
	if r.edited {
		r.edited, r.editedAt = false, r.tick+1
	}
	return next
}

// refusalsFrom leaves out those of a reload, and of the inputs before an index.
func refusalsFrom(index int, err error) error {
	return errors.Join(slices.DeleteFunc(diag.Split(err), func(problem error) bool {
		wrong, isInput := errors.AsType[*host.InputError](problem)
		return isInput && wrong.Index < index
	})...)
}

func takesControl(input host.Input) bool {
	switch input.(type) {
	case host.Walk, host.Place:
		return true
	}
	return false
}

// dropQueuedPlay keeps only the changes to NPCs, such as a recording's tunings.
func (r *run) dropQueuedPlay() {
	if r.isQueueOnlyUpdates {
		return
	}
	end := 0
	for i, inputs := range r.queued {
		r.queued[i] = slices.DeleteFunc(inputs, func(input host.Input) bool {
			_, isUpdate := input.(host.Update)
			return !isUpdate
		})
		if len(r.queued[i]) > 0 {
			end = i + 1
		}
	}
	r.queued, r.isQueueOnlyUpdates = r.queued[:end], true
}

// branch gives up the future, and keeps its inputs to use again and its routes as ghosts. The ghosts
// that there are stay if they are of a recording, or if this is only the same change from further back.
func (r *run) branch(hasInputs bool) {
	isSameChange := !hasInputs && !r.edited && r.editedAt <= r.branchedAt+1
	if r.branches == 0 || r.recording == nil && !isSameChange {
		r.ghost, r.branchedAt = nil, r.past.end()
	}
	var queued [][]host.Input
	var ghost []sample
	for _, m := range r.past.cutAfter(r.tick) {
		queued = append(queued, append(slices.Concat(m.applied...), m.inputs[m.tunings:]...))
		if m.sample.places != nil && m.sample.tick <= r.branchedAt {
			ghost = append(ghost, m.sample)
		}
	}
	r.queued, r.isQueueOnlyUpdates = append(queued, r.queued...), false
	r.ghost, r.branchedAt = append(ghost, r.ghost...), min(r.branchedAt, r.tick)
	r.edited = r.edited || r.tick < r.editedAt
	r.branches++
}

// ghostName says whose routes the ghosts are.
func (r *run) ghostName() string {
	switch {
	case r.branches == 0:
		return ""
	case r.recording != nil:
		return "the recording"
	}
	return fmt.Sprintf("the run that you left at %.2f s", r.past.seconds(r.branchedAt))
}
