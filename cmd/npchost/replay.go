package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/replay"
)

func (a *app) replayCommand() *cobra.Command {
	var mods []string
	var asJSON, quiet bool
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Play a recording back and verify it, or try it with changed behaviours",
		Long: "Play a recording back, run it again and verify it.\n\n" +
			"With --mod, run its inputs with changed behaviours and show the first tick that differs.\n" +
			"The exit status is 1 if there is one.",
		Example: "  npchost run keep.toml --record bug.rec\n  npchost replay bug.rec\n  npchost replay bug.rec --mod braver",
		Args:    needsArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			recording, err := a.readRecording(args[0])
			switch {
			case err != nil:
				return err
			case len(mods) > 0:
				return a.compare(cmd.Context(), recording, mods)
			case !quiet:
				if err := a.playBack(cmd.Context(), recording, asJSON); err != nil {
					return err
				}
			}
			return a.verify(cmd.Context(), recording, asJSON)
		},
	}
	addModFlag(cmd, &mods)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the recorded events as one JSON object a line")
	cmd.Flags().BoolVarP(&quiet, "quiet", "q", false, "print only the verdict")
	return cmd
}

func (a *app) readRecording(name string) (*replay.Recording, error) {
	data, err := readFile(name, replay.MaxBytes)
	if err != nil {
		return nil, err
	}
	recording, err := replay.Read(data)
	if err == nil && recording.Info().Unfinished {
		a.warnOnce(diag.Errorf(name, 0, "the recording stops at tick %d, before its run did", recording.Info().End))
	}
	return recording, diag.In(name, 0, err)
}

func (a *app) playBack(ctx context.Context, recording *replay.Recording, asJSON bool) error {
	var names []string
	for frame := range recording.Frames() {
		for _, pose := range frame.Poses {
			names = append(names, pose.Name)
		}
		break // the first frame has everyone
	}
	info := recording.Info()
	printer := a.newPrinter(asJSON, info.TickRate, names)
	for frame := range recording.Frames() {
		if printer.Print(frame.Events...); ctx.Err() != nil {
			return errors.Join(printer.Flush(), ctx.Err())
		}
	}
	printer.Print(host.Event{Tick: info.End, Kind: host.EventEnd, Hash: info.Hash})
	return printer.Flush()
}

func (a *app) verify(ctx context.Context, recording *replay.Recording, asJSON bool) error {
	out, info := a.stdout, recording.Info()
	if asJSON {
		out = a.stderr
	}
	switch difference, err := recording.Verify(ctx, a.sceneOptions(nil)); {
	case errors.Is(err, replay.ErrOtherRevision):
		fmt.Fprintf(out, "played back but not verified: revision %d of the simulation made it, and this is revision %d\n", info.Revision, host.Revision)
	case err != nil:
		return err
	case difference != nil:
		fmt.Fprintf(out, "differs at %s\n", difference)
		return exitStatus(statusFailed)
	default:
		fmt.Fprintf(out, "verified: %s ran the same, to the hash %s\n", plural(info.End-info.Start, "tick"), info.Hash)
	}
	return nil
}

func (a *app) compare(ctx context.Context, recording *replay.Recording, mods []string) error {
	difference, err := recording.Compare(ctx, a.sceneOptions(mods))
	if err != nil {
		return err
	}
	if difference != nil {
		fmt.Fprintf(a.stdout, "first differs at %s\n", difference)
		return exitStatus(statusFailed)
	}
	info := recording.Info()
	a.warnIfUnused(mods, a.behavioursRecorded(recording))
	fmt.Fprintf(a.stdout, "no difference in %s\n", plural(info.End-info.Start, "tick"))
	return nil
}
