package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/cmd/npchost/internal/bridge"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/cmd/npchost/internal/transport"
)

type serveFlags struct {
	playFlags
	listen, watch, wait bool
	port                int
	record              string
}

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve [SCENE]",
		Short: "Run NPCs for a game engine, over standard input and output or a WebSocket",
		Long: "Run NPCs for a game engine. Requests and replies are JSON, one a line, as docs/bridge.md describes.\n" +
			"With no scene, the engine sends its own scene or terrain.",
		Example: "  npchost serve keep.toml --watch\n  npchost serve --listen\n  echo '{\"type\":\"step\"}' | npchost serve keep.toml",
		Args:    needsArgs(0, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.serve(cmd, args, &f) },
	}
	f.addTo(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.listen, "listen", false, "serve a WebSocket on 127.0.0.1, and print its URL")
	flags.IntVar(&f.port, "port", 0, "listen on port `N`; implies --listen (default: any that is free)")
	flags.BoolVar(&f.watch, "watch", false, "reload behaviours and parameters when their files change")
	flags.StringVar(&f.record, "record", "", "record the game in `FILE`, for replay; after a start or a load the name gets a number")
	flags.BoolVar(&f.wait, "wait", false, "load the scene only when the engine sends start, so that it needs no [level] of its own")
	return cmd
}

func (a *app) serve(cmd *cobra.Command, args []string, f *serveFlags) error {
	if err := a.prepareOutputs(output{"--record", f.record, recordingFile()}); err != nil {
		return err
	}
	recorder := &gameRecorder{firstFile: f.record, warn: a.warnOnce}
	b, err := a.newBridge(cmd, args, f, recorder)
	if err != nil {
		return err
	}
	err = a.answer(cmd, b, f)
	_ = b.Close() // the recorder has told of its own errors, and no other matters now
	if err == nil && recorder.hasFailed {
		return exitStatus(statusBadInput)
	}
	return err
}

func (a *app) answer(cmd *cobra.Command, b *bridge.Bridge, f *serveFlags) error {
	if !f.listen && !cmd.Flags().Changed("port") {
		return transport.ServeLines(cmd.Context(), b.Server, a.stdin, a.stdout)
	}
	listener, err := transport.Listen(f.port)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	if isPipe(a.stdin) {
		go func() {
			_, _ = io.Copy(io.Discard, a.stdin) // an error too means that the parent has gone
			stop()
		}()
	}
	fmt.Fprintln(a.stdout, listener.SocketURL())
	if err := listener.Serve(ctx, b.Server, nil); ctx.Err() == nil {
		return err
	}
	return cmd.Context().Err()
}

func (a *app) newBridge(cmd *cobra.Command, args []string, f *serveFlags, recorder *gameRecorder) (*bridge.Bridge, error) {
	starts := len(args) > 0 && !f.wait
	if f.load != "" && !starts {
		return nil, errors.New(`--load needs a scene that starts at once; otherwise the engine sends "load"`)
	}
	loading, playing, err := a.playOptions(cmd, &f.playFlags)
	if err != nil {
		return nil, err
	}
	options := bridge.Options{Loading: loading, Session: playing, Watch: f.watch, OnReload: a.reportReload}
	if f.record != "" {
		options.Record = recorder.record
	}
	if len(args) > 0 {
		options.Scene, options.Loading.Mods = args[0], session.WithOwnMod(args[0], loading)
	}
	b := bridge.New(options)
	if !starts {
		return b, nil
	}
	s, err := a.loadScene(args, loading)
	if err != nil {
		return nil, err
	}
	return b, diag.In(f.load, 0, b.Start(s, f.saved))
}

// isPipe reports whether a stream ends when the process at its other end does.
func isPipe(stream any) bool {
	file, ok := stream.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0
}
