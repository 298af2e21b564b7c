package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/npchost/npchost/cmd/npchost/internal/transport"
	"github.com/npchost/npchost/cmd/npchost/internal/viewer"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

type viewFlags struct {
	playFlags
	port   int
	noOpen bool
}

func (a *app) viewCommand() *cobra.Command {
	var f viewFlags
	cmd := &cobra.Command{
		Use:   "view [SCENE or RECORDING]",
		Short: "Play a scene in a browser and ask its NPCs why; with no scene, the demo",
		Long: "Play a scene or a recording in a browser, inspect and tune its NPCs, and scrub back in time.\n" +
			"Saving one of the scene's files reloads it at once.",
		Example: "  npchost view\n  npchost view manor\n  npchost view keep.toml --mod braver\n  npchost view bug.rec",
		Args:    needsArgs(0, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.view(cmd, args, &f) },
	}
	f.addTo(cmd)
	cmd.Flags().IntVar(&f.port, "port", 0, "listen on port `N` of 127.0.0.1 (default: any that is free)")
	cmd.Flags().BoolVar(&f.noOpen, "no-open", false, "print the URL without opening a browser")
	return cmd
}

func (a *app) view(cmd *cobra.Command, args []string, f *viewFlags) error {
	v, err := a.newViewer(cmd, args, f)
	if err != nil {
		return err
	}
	defer v.Close()
	listener, err := transport.Listen(f.port)
	if err != nil {
		return err
	}
	fmt.Fprintln(a.stdout, listener.PageURL())
	fmt.Fprintln(a.stderr, "Open that address in a browser. Ctrl-C ends the viewer.")
	if !f.noOpen && isConsole(a.stdout) {
		go openBrowser(listener.OneUseURL())
	}
	if err := v.Serve(cmd.Context(), listener); cmd.Context().Err() == nil {
		return err
	}
	return nil // Ctrl-C is the usual way to end
}

func (a *app) newViewer(cmd *cobra.Command, args []string, f *viewFlags) (*viewer.Viewer, error) {
	loading, playing, err := a.playOptions(cmd, &f.playFlags)
	if err != nil {
		return nil, err
	}
	options := viewer.Options{
		Title: "demo", Save: f.saved, Loading: a.sceneOptions(f.mods), Session: playing,
		OnRefusal: a.reportReload, OnFaults: a.faultPrinter(),
	}
	if len(args) > 0 {
		options.Title = filepath.Base(args[0])
	}
	blamed := f.load
	switch {
	case len(args) == 0 || !recordingFile().is(args[0]):
		if options.Scene, err = a.loadScene(args, loading); err == nil && f.saved == nil { // a save has NPCs of its own
			a.warnOfUnusedIn(options.Scene, f.mods, nil)
		}
	case loading.Seed != nil || f.load != "":
		err = errors.New("--seed and --load cannot change a recording, which has its own start")
	default:
		blamed = args[0]
		options.Recording, err = a.readRecording(args[0])
	}
	if err != nil {
		return nil, err
	}
	v, err := viewer.New(options)
	return v, blameSave(blamed, args, err)
}

// faultPrinter prints a message once for each load of the scene.
func (a *app) faultPrinter() func([]host.Event, *scene.Scene) {
	var log faultLog
	var code *scene.Scene
	return func(faults []host.Event, in *scene.Scene) {
		if in != code {
			log, code = faultLog{app: a}, in
		}
		log.print(log.note(faults), in)
	}
}

// openBrowser may fail, as where there is no desktop, since the address has been printed.
func openBrowser(url string) {
	browser.Stdout, browser.Stderr = nil, nil
	_ = browser.OpenURL(url)
}
