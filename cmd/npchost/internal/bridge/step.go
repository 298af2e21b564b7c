package bridge

import (
	"context"
	"slices"

	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/cmd/npchost/internal/served"
	"github.com/npchost/npchost/host"
)

func (b *Bridge) step(ctx context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Step
		Places  protocol.Numbers `json:"places"`
		Facings protocol.Numbers `json:"facings"`
		Full    bool             `json:"full"`
		Wishes  bool             `json:"wishes"`
		Since   *int             `json:"since"`
		Poses   *bool            `json:"poses"`
	}
	switch err := request.DecodeStep(&message); {
	case err != nil:
		return nil, err
	case len(message.Places)%served.PlaceSize != 0:
		return nil, protocol.BadMessage(`step: "places" has %d numbers, but each body takes four: id, x, y and z`, len(message.Places))
	case len(message.Facings) > 0 && len(message.Facings) != len(message.Places)/served.PlaceSize:
		return nil, protocol.BadMessage(`step: "facings" has %d numbers, but "places" has %d bodies`, len(message.Facings), len(message.Places)/served.PlaceSize)
	case b.world == nil:
		return nil, errNoWorld
	case message.Full:
		b.Server.View.Forget()
	}
	var missed []host.Event
	var forgotten error
	if message.Since != nil {
		missed, forgotten = b.world.EventsSince(*message.Since)
	}
	events, refused := b.world.Run(ctx, served.Step{Ticks: message.Ticks, Places: message.Places, Facings: message.Facings, Inputs: message.Inputs})
	b.tellViewer(events)
	frame := b.frame(message.Poses == nil || *message.Poses)
	frame.Events, frame.Problems = events, append(protocol.Problems(forgotten), problemsOf(refused)...)
	if missed != nil {
		frame.Events = slices.Concat(missed, events)
	}
	if message.Wishes {
		frame.Wishes = b.Server.View.Wishes(b.world.World.Wishes())
	}
	return frame, nil
}

// frame returns what has changed in the world, which there must be.
func (b *Bridge) frame(withPoses bool) (frame *protocol.Frame) {
	world := b.world.World
	if withPoses {
		frame = b.Server.View.Frame(world.Tick(), b.world.Bodies())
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
