package bridge

import (
	"context"

	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/cmd/npchost/internal/served"
	"github.com/npchost/npchost/host"
)

func (b *Bridge) step(ctx context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Step
		Places []protocol.Number `json:"places"`
		Full   bool              `json:"full"`
		Poses  *bool             `json:"poses"`
	}
	switch err := request.DecodeStep(&message); {
	case err != nil:
		return nil, err
	case len(message.Places)%served.PlaceSize != 0:
		return nil, protocol.BadMessage(`step: "places" has %d numbers, but each body takes four: id, x, y and z`, len(message.Places))
	case message.Ticks == 0 && len(message.Places) > 0:
		return nil, protocol.BadMessage("step: places need a tick to run in")
	case b.world == nil:
		return nil, errNoWorld
	case message.Full:
		b.Server.View.Forget()
	}
	places := make([]float64, len(message.Places))
	for i, number := range message.Places {
		places[i] = float64(number)
	}
	events, refused := b.world.Run(ctx, message.Ticks, places, message.Inputs)
	frame := b.frame(message.Poses == nil || *message.Poses)
	frame.Events, frame.Problems = events, problemsOf(refused)
	return frame, nil
}

// frame returns what has changed in the world, which there must be.
func (b *Bridge) frame(withPoses bool) (frame *protocol.Frame) {
	world := b.world.World
	if withPoses {
		frame = b.Server.View.Frame(world.Tick(), world.Bodies())
	} else {
		frame = b.Server.View.FrameWithoutPoses(world)
	}
	frame.Warnings = b.warnings.take()
	frame.Reloaded, b.reloaded = b.reloaded, nil
	if frame.Full {
		frame.TickRate, frame.Doors = world.TickRate(), world.Doors()
		frame.Actions, frame.Facts = world.Acts(), world.Facts("")
	}
	return frame
}

func problemsOf(refused []*host.InputError) (problems []protocol.Problem) {
	for _, refusal := range refused {
		for _, problem := range protocol.Problems(refusal.Err) {
			if len(problems) == protocol.MaxProblems {
				return problems
			}
			if refusal.Index >= 0 {
				problem.Input = &refusal.Index
			}
			problems = append(problems, problem)
		}
	}
	return problems
}
