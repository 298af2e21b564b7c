package viewer

import (
	"context"
	"errors"
	"time"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/host"
)

const (
	// maxStepTime ends a step early, so that a heavy world slows down and the page does not.
	maxStepTime = 250 * time.Millisecond
	// echoSeconds is how long before a seek's tick something may have begun that still shows.
	echoSeconds = 10
)

func (v *Viewer) step(ctx context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Step
		lens
	}
	if err := request.DecodeStep(&message); err != nil {
		return nil, err
	}
	if message.Ticks == 0 && len(message.Inputs) > 0 {
		return nil, protocol.BadMessage("step: the viewer's inputs need a tick to run in")
	}
	r, inputs := v.run, []host.Input(message.Inputs)
	if err := r.checkInputs(inputs); err != nil {
		return nil, err
	}
	v.takeReload()
	from, began := r.tick, time.Now()
	var refused []error
	for i := 0; i < message.Ticks && ctx.Err() == nil && (i == 0 || time.Since(began) < maxStepTime); i++ {
		for _, problem := range diag.Split(r.advance(inputs)) {
			if wrong, ok := errors.AsType[*host.InputError](problem); ok {
				problem = wrong.Err
			}
			refused = append(refused, problem)
		}
		inputs = session.Walks(inputs)
	}
	frame := v.frame(message.lens, from)
	frame.Problems = protocol.Problems(errors.Join(refused...))
	return frame, nil
}

func (r *run) checkInputs(inputs []host.Input) error {
	if len(inputs) > 0 && r.world == nil {
		return errPlaybackOnly
	}
	for _, input := range inputs {
		switch input.(type) {
		case host.Walk, host.Place, host.Interact, host.Noise, host.SetDoor, host.Player, host.SetFact, host.Signal, host.Finish:
		default:
			return errors.New("step: the viewer's inputs are walk, place, interact, noise, set_door, player, set_fact, signal and finish")
		}
	}
	return nil
}

func (v *Viewer) seek(ctx context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Header
		lens
		Tick int `json:"tick"`
	}
	if err := request.Decode(&message); err != nil {
		return nil, err
	}
	if err := v.run.seek(ctx, message.Tick); err != nil {
		return nil, err
	}
	return v.frame(message.lens, v.run.tick-echoSeconds*v.run.past.rate), nil
}
