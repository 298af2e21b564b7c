package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/cmd/npchost/internal/timeline"
	"github.com/npchost/npchost/host"
)

type runFlags struct {
	playFlags
	ticks                            int
	json, positions, realtime, watch bool
	save, record                     string
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [SCENE]",
		Short: "Simulate a scene and print what happens; with no scene, the demo",
		Example: "  npchost run\n  npchost run keep.toml --ticks 1200 --json\n  npchost run keep.toml --mod braver --watch\n" +
			"  npchost run keep.toml --save keep.save && npchost run keep.toml --load keep.save",
		Args: needsArgs(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.run(cmd, args, &f) },
	}
	f.addTo(cmd)
	flags := cmd.Flags()
	flags.IntVar(&f.ticks, "ticks", 600, "run `N` ticks; with --watch the default is until Ctrl-C")
	flags.BoolVar(&f.json, "json", false, "print one JSON object a line")
	flags.BoolVar(&f.positions, "positions", false, "print every NPC's position on every tick")
	flags.BoolVar(&f.realtime, "realtime", false, "run at the speed of the clock")
	flags.BoolVar(&f.watch, "watch", false, "reload behaviours and parameters when their files change; implies --realtime")
	flags.StringVar(&f.save, "save", "", "save the world to `FILE` at the end")
	flags.StringVar(&f.record, "record", "", "record the run in `FILE`, for replay")
	return cmd
}

func (a *app) run(cmd *cobra.Command, args []string, f *runFlags) error {
	if f.ticks < 0 {
		return errors.New("--ticks cannot be below 0")
	}
	endless := f.watch && !cmd.Flags().Changed("ticks")
	if endless {
		f.ticks = math.MaxInt
	}
	if f.save != "" && filepath.Clean(f.save) == filepath.Clean(f.record) {
		return errors.New("--save and --record name the same file")
	}
	if err := errors.Join(saveFile().checkOutput(f.save), recordingFile().checkOutput(f.record)); err != nil {
		return err
	}
	s, options, err := a.open(cmd, args, &f.playFlags)
	if err != nil {
		return err
	}
	options.Record = f.record != ""
	play, err := session.New(s, options)
	if err != nil {
		return diag.In(f.load, 0, err)
	}
	defer play.Close()

	r := runner{app: a, runFlags: f, play: play, faults: faultLog{app: a}}
	r.printer = a.newPrinter(f.json, play.World.TickRate(), namesIn(play.World))
	if err := r.loop(cmd.Context()); err != nil {
		return err
	}
	switch err := r.finish(); {
	case err != nil:
		return err
	case cmd.Context().Err() != nil && !endless:
		return exitStatus(statusInterrupted)
	case r.faults.total > 0 || r.refused:
		return exitStatus(statusFailed)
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
	printer *timeline.Printer
	faults  faultLog
	refused bool // a cue was
	broken  bool // the last reload failed
}

func (r *runner) loop(ctx context.Context) error {
	var clock <-chan time.Time
	if r.realtime || r.watch || r.llmURL != "" {
		ticker := time.NewTicker(time.Second / time.Duration(r.play.World.TickRate()))
		defer ticker.Stop()
		clock = ticker.C
	}
	var loads <-chan session.Loaded
	if r.watch {
		watcher, err := session.Watch(r.play.Scene)
		if err != nil {
			return fmt.Errorf("cannot watch files: %w", err)
		}
		defer watcher.Close()
		loads = watcher.Loads
	}
	for ran := 0; ran < r.ticks && ctx.Err() == nil; {
		if clock != nil {
			select {
			case <-ctx.Done():
				continue
			case loaded := <-loads:
				r.reload(loaded)
				continue
			case <-clock:
			}
		}
		r.step()
		if ran++; clock != nil || ran%1024 == 0 {
			if err := r.printer.Flush(); err != nil {
				return err
			}
		}
	}
	return nil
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
	r.printer.Print(events...)
	if r.positions {
		for body := range world.Bodies() {
			if !body.Player {
				r.printer.Print(host.Event{Tick: world.Tick(), NPC: body.Name, Kind: host.EventPos, At: body.Position, Facing: body.Facing})
			}
		}
	}
	if fresh := r.faults.note(events); len(fresh) > 0 || err != nil {
		_ = r.printer.Flush() // keeps the two streams in order; a failure shows at the next flush
		r.faults.print(fresh)
		r.reportAs(fmt.Sprintf("tick %d: ", world.Tick()), err)
		r.refused = r.refused || err != nil && !r.watch
	}
}

func (r *runner) finish() error {
	world := r.play.World
	r.printer.Print(r.play.LastLines()...)
	r.printer.Print(host.Event{Tick: world.Tick(), Kind: host.EventEnd, Hash: world.Hash()})
	flushed := r.printer.Flush()
	r.faults.summarise()
	r.reportAs("warning: fallback lines were used: ", r.play.ModelErr())
	return errors.Join(flushed, writeIfNamed(r.save, world.Save), writeIfNamed(r.record, r.play.Recording))
}
