package bridge

import (
	"context"
	"errors"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
)

const (
	maxTicks = 3600 // in one step
	// maxEvents ends a step early, so that a reply's size does not grow with its ticks.
	maxEvents = 50_000
)

func (s *Server) step(ctx context.Context, request Request) (any, error) {
	message := struct {
		Header
		Inputs inputList `json:"inputs"`
		Ticks  int       `json:"ticks"`
		Full   bool      `json:"full"`
	}{Ticks: 1}
	_, err := s.sessionFor(request, &message)
	switch {
	case err != nil:
		return nil, err
	case message.Ticks < 0 || message.Ticks > maxTicks:
		return nil, badMessage(`step: "ticks" must be from 0 to %d`, maxTicks)
	case message.Ticks == 0 && len(message.Inputs) > 0:
		return nil, badMessage("step: inputs need a tick to run in")
	case message.Full:
		s.view = view{}
	}
	return s.Step(ctx, message.Inputs, message.Ticks), nil
}

// Step runs ticks of the world, which there must be, and returns the frame after them.
// The first tick gets the inputs, and the others only those that are a [host.Walk].
func (s *Server) Step(ctx context.Context, inputs []host.Input, ticks int) *Frame {
	var events []host.Event
	var problems []Problem
	for i := 0; i < ticks && len(events) < maxEvents && ctx.Err() == nil; i++ {
		happened, refused := s.tick(inputs)
		events = append(events, happened...)
		for _, problem := range refused {
			if (i == 0 || problem.Input == nil) && len(problems) < maxProblems {
				problems = append(problems, problem)
			}
		}
		if i == 0 && ticks > 1 {
			inputs = walksIn(inputs)
		}
	}
	frame := s.Frame()
	frame.Events, frame.Problems = events, problems
	return frame
}

func walksIn(inputs []host.Input) (walks []host.Input) {
	for _, input := range inputs {
		if _, ok := input.(host.Walk); ok {
			walks = append(walks, input)
		}
	}
	return walks
}

func (s *Server) tick(inputs []host.Input) (events []host.Event, problems []Problem) {
	all, swaps := inputs, len(s.swaps)
	if swaps > 0 {
		all = make([]host.Input, 0, swaps+len(inputs))
		for _, swap := range s.swaps {
			all = append(all, swap)
		}
		all = append(all, inputs...)
	}
	events, err := s.play.Step(all...)
	s.keepSwaps()
	refusals := diag.Split(err)
	for _, refusal := range refusals[:min(len(refusals), maxProblems)] {
		var index *int
		if refused, ok := errors.AsType[*host.InputError](refusal); ok {
			if refusal = refused.Err; refused.Index >= swaps {
				index = new(refused.Index - swaps)
			}
		}
		for _, problem := range Problems(refusal) {
			problem.Input = index
			problems = append(problems, problem)
		}
	}
	if s.options.OnTick != nil {
		s.options.OnTick(all, events)
	}
	return events, problems
}
