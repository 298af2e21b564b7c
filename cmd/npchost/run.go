package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/cmd/npchost/internal/outfile"
	"github.com/npchost/npchost/cmd/npchost/internal/profile"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/cmd/npchost/internal/timeline"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/replay"
)

type runFlags struct {
	playFlags
	ticks                                     int
	json, positions, realtime, watch, profile bool
	// endless means that it runs until it is stopped.
	endless      bool
	save, record string
	inspect      []string
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [SCENE]",
		Short: "Simulate a scene and print what happens; with no scene, the demo",
		Example: "  npchost run\n  npchost run manor\n  npchost run keep.toml --ticks 1200 --json\n  npchost run keep.toml --mod braver --watch\n" +
			"  npchost run keep.toml --save keep.save && npchost run keep.toml --load keep.save",
		Args: needsArgs(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.run(cmd, args, &f) },
	}
	f.addTo(cmd)
	flags := cmd.Flags()
	flags.IntVar(&f.ticks, "ticks", 600, "run `N` ticks; with --watch the default is until Ctrl-C")
	flags.BoolVar(&f.json, "json", false, "print one JSON object a line")
	flags.BoolVar(&f.positions, "positions", false, "print every NPC's position on every tick")
	flags.BoolVar(&f.profile, "profile", false, "say at the end where the ticks went, by phase and by plugin")
	flags.BoolVar(&f.realtime, "realtime", false, "run at the speed of the clock")
	flags.BoolVar(&f.watch, "watch", false, "reload behaviours and parameters when their files change; implies --realtime")
	flags.StringVar(&f.save, "save", "", "save the world to `FILE` at the end")
	flags.StringVar(&f.record, "record", "", "record the run in `FILE`, for replay")
	flags.StringArrayVar(&f.inspect, "inspect", nil, "print the state, memory, timers and move of the NPC `NAME` at the end; may be repeated")
	return cmd
}

func (a *app) run(cmd *cobra.Command, args []string, f *runFlags) error {
	if f.ticks < 0 {
		return errors.New("--ticks cannot be below 0")
	}
	f.endless = f.watch && !cmd.Flags().Changed("ticks")
	if f.endless {
		f.ticks = math.MaxInt
	}
	if err := a.prepareOutputs(output{"--save", f.save, saveFile()}, output{"--record", f.record, recordingFile()}); err != nil {
		return err
	}
	s, options, err := a.open(cmd, args, &f.playFlags)
	if err != nil {
		return err
	}
	from := session.From{Origin: s, Save: f.saved}
	play, err := session.New(from, options)
	if err != nil {
		return blameSave(f.load, args, err)
	}
	defer play.Close()
	if err := f.checkInspected(play.World); err != nil {
		return err
	}
	a.warnOfUnusedIn(s, f.mods, behavioursRunning(play.World))

	r := runner{app: a, runFlags: f, play: play, faults: faultLog{app: a}}
	r.printer = a.newPrinter(f.json, play.World.TickRate(), namesIn(play.World))
	if f.watch {
		watcher, err := session.Watch(s, a.warnOnce)
		if err != nil {
			return err
		}
		defer watcher.Close()
		r.loads = watcher.Loads
	}
	if err := r.startRecording(); err != nil {
		return err
	}
	if f.saved != nil && f.ticks == 0 {
		r.printNotices(from)
	}
	if f.profile {
		r.times = profile.New(time.Now)
		play.World.Profile(r.times.Begin)
	}
	r.loop(cmd.Context())
	switch err := r.finish(); {
	case err != nil:
		return err
	case cmd.Context().Err() != nil && !f.endless:
		return exitStatus(statusInterrupted)
	case r.faults.total > 0 || r.refused:
		return exitStatus(statusFailed)
	}
	return nil
}

// checkInspected spares a long run for a misspelt name.
func (f *runFlags) checkInspected(world *host.World) error {
	for _, name := range f.inspect {
		isToCome := slices.ContainsFunc(world.Cues(), func(cue host.Cue) bool {
			npc, isSpawn := cue.Input.(host.NPC)
			return isSpawn && diag.Fold(npc.Name) == diag.Fold(name)
		})
		if _, err := world.Inspect(name); err != nil && !isToCome {
			return fmt.Errorf("--inspect: %w", err)
		}
	}
	return nil
}

func (a *app) newPrinter(json bool, tickRate int, names []string) *timeline.Printer {
	return timeline.New(a.stdout, timeline.Options{JSON: json, Colour: isTerminal(a.stdout), TickRate: tickRate, Names: names})
}

func namesIn(world *host.World) (names []string) {
	for body := range world.Bodies() {
		names = append(names, body.Name)
	}
	return names
}

type runner struct {
	*app
	*runFlags
	play    *session.Session
	loads   <-chan session.Loaded
	printer *timeline.Printer
	times   *profile.Profile // nil unless it was asked for
	faults  faultLog
	refused bool // a cue was
	broken  bool // the last reload failed

	recorder  *replay.Writer
	recording *outfile.Stream
}

func (r *runner) startRecording() (err error) {
	if r.record != "" {
		r.recording = outfile.NewStream(r.record)
		r.recorder, err = replay.NewWriter(r.recording, r.play.Driver)
	}
	return diag.In(r.record, 0, err)
}

// printNotices is for a run of no ticks. A world tells what has changed since its save
// in its first step, so a copy takes that step.
func (r *runner) printNotices(from session.From) {
	copied, err := from.World(1)
	if err != nil {
		r.report(err)
		return
	}
	defer copied.Close()
	events, _ := copied.Step() // a refused cue belongs to a tick that this run does not have
	for _, event := range events {
		if event.Kind == host.EventNotice {
			event.Tick = r.play.World.Tick()
			r.print(event)
			r.warnOnce(errors.New(event.Text))
		}
	}
}

// print leaves out notices where their warnings show in the same place.
func (r *runner) print(events ...host.Event) {
	isNotice := func(event host.Event) bool { return event.Kind == host.EventNotice }
	if !r.json && slices.ContainsFunc(events, isNotice) && isOnePlace(r.stdout, r.stderr) {
		events = slices.DeleteFunc(slices.Clone(events), isNotice)
	}
	r.printer.Print(events...)
}

func (r *runner) loop(ctx context.Context) {
	var clock <-chan time.Time
	if r.realtime || r.watch || r.llmURL != "" {
		ticker := time.NewTicker(time.Second / time.Duration(r.play.World.TickRate()))
		defer ticker.Stop()
		clock = ticker.C
	}
	for ran := 0; ran < r.ticks && ctx.Err() == nil; {
		if clock != nil {
			select {
			case <-ctx.Done():
				continue
			case loaded := <-r.loads:
				r.reload(loaded)
				continue
			case <-clock:
			}
		}
		r.step()
		ran++
		if clock == nil && ran%1024 != 0 {
			continue
		}
		// The files that were asked for are worth the rest of the run, though nobody reads along.
		err := r.printer.Flush()
		if err != nil && r.save+r.record == "" || r.endless && (err != nil || r.readerLeft.Load()) {
			return
		}
	}
}

func (r *runner) reload(loaded session.Loaded) {
	var needRestart []string
	err := loaded.Err
	if err == nil {
		needRestart, err = r.play.Reload(loaded.Scene)
	}
	if r.broken && err == nil {
		fmt.Fprintln(r.stderr, "the files load again")
	}
	if r.broken = err != nil; r.broken {
		r.reportReload(err)
		return
	}
	r.faults.seen = nil // the same fault after a mend is news
	if len(needRestart) > 0 {
		fmt.Fprintf(r.stderr, "restart to see the change to %s\n", strings.Join(needRestart, ", "))
	}
}

func (r *runner) step() {
	events, err := r.play.Step()
	world := r.play.World
	r.print(events...)
	r.printer.PrintWaits(world)
	if r.positions {
		for body := range world.Bodies() {
			if !body.Player {
				r.printer.Print(host.Event{Tick: world.Tick(), NPC: body.Name, Kind: host.EventPos, At: body.Position, Facing: body.Facing})
			}
		}
	}
	if fresh := r.faults.note(events); len(fresh) > 0 || err != nil {
		_ = r.printer.Flush() // keeps the two streams in order; a failure shows at the next flush
		r.faults.print(fresh, r.play.Driver.Scene())
		r.reportAs(fmt.Sprintf("tick %d: ", world.Tick()), err)
		r.refused = r.refused || err != nil && !r.watch
	}
	if r.recorder != nil && r.recorder.Err() != nil {
		r.warnOnce(diag.In(r.record, 0, r.recorder.Err()))
	}
}

func (r *runner) finish() error {
	world := r.play.World
	r.printer.Print(r.play.LastLines()...)
	for _, name := range r.inspect {
		r.reportAs("warning: --inspect: at the end, ", r.printer.PrintInside(world, name))
	}
	r.printer.Print(host.Event{Tick: world.Tick(), Kind: host.EventEnd, Hash: world.Hash()})
	flushed := r.printer.Flush()
	r.faults.summarise()
	if r.times != nil {
		r.times.Report(r.stderr, world)
	}
	saved := writeIfNamed(r.save, func() ([]byte, error) { return protocol.Loadable(world.Save()) })
	if r.save != "" {
		r.reportAs("warning: the save leaves something out: ", world.Unsaved())
	}
	if r.recorder == nil {
		return errors.Join(flushed, saved)
	}
	return errors.Join(flushed, saved, diag.In(r.record, 0, errors.Join(r.recorder.Close(), r.recording.Close())))
}
