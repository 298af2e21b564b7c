package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/cmd/npchost/internal/scaffold"
	"github.com/npchost/npchost/examples"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
	"github.com/npchost/npchost/plugins/wasm"
)

// app is what the commands share. Results go to stdout and diagnostics to stderr.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	wasm           *wasm.Runtime
	runtimes       []abi.Runtime
	warned         sync.Map
	// readerLeft means that nobody reads stdout any more. See [app.outliveReaders].
	readerLeft atomic.Bool
}

// sceneOptions returns the options that load from the disk with some mods.
func (a *app) sceneOptions(mods []string) scene.Options {
	if a.runtimes == nil {
		a.wasm = wasm.New(wasm.Options{CacheDir: cacheDir()})
		a.runtimes = []abi.Runtime{lua.New(lua.Options{}), a.wasm}
	}
	return scene.Options{Runtimes: a.runtimes, Mods: mods, Bake: a.bakeOptions()}
}

// cacheDir is where compiled modules and baked levels are kept, or "" for nowhere.
func cacheDir() string {
	if dir, set := os.LookupEnv("NPCHOST_CACHE"); set {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "npchost")
}

func (a *app) close() {
	if a.wasm != nil {
		_ = a.wasm.Close() // the process is about to end
	}
}

// loadScene loads the scene that the arguments name, and prints its warnings. A scene that
// lies in a mod is loaded with that mod.
func (a *app) loadScene(args []string, options scene.Options) (*scene.Scene, error) {
	name, isBuiltIn := sceneNamedBy(args)
	if isBuiltIn {
		options.FS, options.ModsOnDisk = examples.Files(), true
	} else if err := refuseOtherKinds(name); err != nil {
		return nil, err
	}
	return a.withWarnings(scene.Load(name, options))
}

// sceneNamedBy returns the file of a scene. A folder stands for its scene.toml. No argument means
// the demo, and "manor" the game, unless the user has a scene of that name.
func sceneNamedBy(args []string) (name string, isBuiltIn bool) {
	if len(args) == 0 {
		return examples.Demo, true
	}
	if inside := filepath.Join(args[0], scaffold.SceneFile); args[0] != "" && isFile(inside) {
		return inside, false
	}
	if args[0] == scaffold.Manor && !isFile(args[0]) {
		return examples.Manor, true
	}
	return args[0], false
}

// refuseBuiltInManor says how to get the manor's files, for a command that needs them on the disk.
func refuseBuiltInManor(name string) error {
	if name != scaffold.Manor {
		return nil
	}
	if _, err := os.Lstat(name); err == nil {
		return nil
	}
	return diag.Errorf(name, 0, `only run and view play the manor in the binary; "npchost new manor --from manor" writes its files`)
}

// blameSave names the save in why a world did not start, and the demo if that was played for lack of a scene.
func blameSave(save string, args []string, err error) error {
	if len(args) == 0 && errors.Is(err, host.ErrOtherLevel) {
		err = fmt.Errorf("%w than the demo's; name its scene too", err)
	}
	return diag.In(save, 0, err)
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}

// refuseOtherKinds says what to do with a file that is plainly not a scene.
func refuseOtherKinds(name string) error {
	switch {
	case saveFile().is(name):
		return diag.Errorf(name, 0, "this is a save, not a scene; give it with --load, beside its scene")
	case recordingFile().is(name):
		return diag.Errorf(name, 0, "this is a recording, not a scene; give it to replay or view")
	}
	return nil
}

func addModFlag(cmd *cobra.Command, mods *[]string) {
	cmd.Flags().StringArrayVar(mods, "mod", nil, "load a mod's folder or zip, or one plugin file, from `PATH`; a later one overrides an earlier")
}

// readFile reads a file that the user named, of at most limit bytes.
func readFile(name string, limit int64) ([]byte, error) {
	return diag.ReadFile(os.DirFS(filepath.Dir(name)), filepath.Base(name), name, limit)
}

// needsArgs checks the number of arguments, and shows the usage when it is wrong.
// A most below zero is no limit.
func needsArgs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// isConsole reports whether a person reads a stream.
func isConsole(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// isOnePlace reports whether two streams show together, on a console or in one file or pipe.
func isOnePlace(a, b io.Writer) bool {
	stat := func(stream io.Writer) (info os.FileInfo) {
		if file, ok := stream.(*os.File); ok {
			info, _ = file.Stat() // nil is no file's
		}
		return info
	}
	return isConsole(a) && isConsole(b) || os.SameFile(stat(a), stat(b))
}

// isTerminal reports whether colour and progress may be shown on a stream.
func isTerminal(stream io.Writer) bool {
	return isConsole(stream) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// warnOnce prints a warning unless it has been printed. Any goroutine may call it.
func (a *app) warnOnce(warning error) {
	if _, isKnown := a.warned.LoadOrStore(warning.Error(), true); !isKnown {
		a.reportAs("warning: ", warning)
	}
}

// plural returns a count with its noun.
func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
