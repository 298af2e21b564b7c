package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/dialogue"
	"github.com/npchost/npchost/host/scene"
)

// playFlags are the flags of every command that plays a scene.
type playFlags struct {
	mods             []string
	seed             uint64
	workers          int
	load             string
	llmURL, llmModel string
	// saved is the content of the file to load, once the flags have been checked.
	saved []byte
}

func (f *playFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	addModFlag(cmd, &f.mods)
	flags.Uint64Var(&f.seed, "seed", 0, "use this seed in place of the scene's")
	flags.IntVar(&f.workers, "workers", 0, "sense, plan and move on `N` goroutines; the result is the same (default: one a core, up to 8)")
	flags.StringVar(&f.load, "load", "", "carry on from the save in `FILE`")
	flags.StringVar(&f.llmURL, "llm-url", "", "ask the OpenAI-style chat endpoint at `URL` for lines; the key is in NPCHOST_LLM_KEY")
	flags.StringVar(&f.llmModel, "llm-model", "", "the `NAME` of the model to ask")
}

func (f *playFlags) workerCount() int { return cmp.Or(f.workers, min(runtime.GOMAXPROCS(0), 8)) }

// open loads the scene, and works out the options of its session.
func (a *app) open(cmd *cobra.Command, args []string, f *playFlags) (*scene.Scene, session.Options, error) {
	loading, playing, err := a.playOptions(cmd, f)
	if err != nil {
		return nil, playing, err
	}
	s, err := a.loadScene(args, loading)
	return s, playing, err
}

// playOptions checks the flags, and works out the options of any scene and its session.
func (a *app) playOptions(cmd *cobra.Command, f *playFlags) (loading scene.Options, playing session.Options, err error) {
	loading, playing = a.sceneOptions(f.mods), session.Options{Workers: f.workerCount(), Warn: a.warnOnce}
	if cmd.Flags().Changed("seed") {
		loading.Seed = &f.seed
	}
	if f.llmURL != "" {
		playing.Model = &dialogue.Model{URL: f.llmURL, Name: f.llmModel, Key: os.Getenv("NPCHOST_LLM_KEY")}
	}
	switch {
	case f.workers < 0 || f.workers > host.MaxWorkers:
		err = fmt.Errorf("--workers must be from 1 to %d", host.MaxWorkers)
	case f.llmModel != "" && f.llmURL == "":
		err = errors.New("--llm-model needs --llm-url")
	case loading.Seed != nil && f.load != "":
		err = errors.New("--seed cannot change a save, which has its own")
	case f.load != "":
		f.saved, err = readFile(f.load, protocol.MaxSaveBytes)
	}
	return loading, playing, err
}

func (a *app) reportReload(err error) {
	if err != nil {
		a.report(err)
		fmt.Fprintln(a.stderr, "not reloaded; the old code runs on")
	}
}
