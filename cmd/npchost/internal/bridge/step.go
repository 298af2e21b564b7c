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

// Step is a step request. Embed it in the struct given to [Request.DecodeStep].
type Step struct {
	Header
	Inputs host.Inputs `json:"inputs"`
	Ticks  int         `json:"ticks"`
}

func (s *Step) step() *Step { return s }

// DecodeStep is [Request.Decode] for a struct that embeds [Step].
func (r Request) DecodeStep(into interface{ step() *Step }) error {
	step := into.step()
	step.Inputs, step.Ticks = r.inputs, 1
	switch err := r.Decode(into); {
	case err != nil:
		return err
	case step.Ticks < 0 || step.Ticks > maxTicks:
		return badMessage(`step: "ticks" must be from 0 to %d`, maxTicks)
	case step.Ticks == 0 && len(step.Inputs) > 0:
		return badMessage("step: inputs need a tick to run in")
	}
	return nil
}

func (s *Server) step(ctx context.Context, request Request) (any, error) {
	var message struct {
		Step
		Full bool `json:"full"`
	}
	switch err := request.DecodeStep(&message); {
	case err != nil:
		return nil, err
	case s.play == nil:
		return nil, errNoWorld
	case message.Full:
		s.view = view{}
	}
	return s.runTicks(ctx, message.Inputs, message.Ticks), nil
}

// runTicks gives the first tick the inputs, and the others only the walks among them.
func (s *Server) runTicks(ctx context.Context, inputs []host.Input, ticks int) *Frame {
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
			inputs = Walks(inputs)
		}
	}
	frame := s.frame()
	frame.Events, frame.Problems = events, problems
	return frame
}

// Walks returns the inputs that a step repeats on its later ticks.
func Walks(inputs []host.Input) (walks []host.Input) {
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
	return events, problems
}
