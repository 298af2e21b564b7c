package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/navcore/mesh"
)

func bakedFile() fileKind { return fileKind{"a baked level", `^npchost baked level\n`} }

func (a *app) bakeCommand() *cobra.Command {
	var file string
	var mods []string
	var keys levelFlags
	cmd := &cobra.Command{
		Use:   "bake SCENE -o FILE",
		Short: "Bake a level of triangles ahead of time",
		Long: "Bake a scene's level of triangles ahead of time, for each size of body in the scene.\n" +
			"Name the file as navmesh in the scene's [level], and it loads with no bake.",
		Example: "  npchost bake tower.toml -o tower.baked",
		Args:    needsArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.bake(cmd.Context(), args, file, mods, keys.given())
		},
	}
	cmd.Flags().StringVarP(&file, "output", "o", "", "write the baked level to `FILE`")
	keys.addTo(cmd)
	addModFlag(cmd, &mods)
	return cmd
}

func (a *app) bake(ctx context.Context, args []string, file string, mods []string, levelKeys map[string]any) error {
	if file == "" {
		return errors.New("give -o FILE, for the baked level")
	}
	if err := a.prepareOutputs(output{"-o", file, bakedFile()}); err != nil {
		return err
	}
	options := a.sceneOptions(mods)
	options.Rebake, options.LevelKeys = true, levelKeys
	s, err := a.loadScene(args, options)
	if err != nil {
		return err
	}
	level := s.Config().Level
	if level.Geometry() == nil {
		return diag.Errorf(args[0], 0, "the level is a grid, which needs no bake")
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	sizes := append(s.Sizes(), host.NPC{}.Size())
	if err := writeIfNamed(file, func() ([]byte, error) { return level.Baked(sizes...) }); err != nil {
		return err
	}
	distinct := map[*mesh.Mesh]bool{}
	for _, size := range sizes {
		ground, _ := level.Mesh(size) // the scene has baked it
		distinct[ground] = true
	}
	fmt.Fprintf(a.stdout, "%s: %s, baked for %s of body\n", diag.Printable(file), describeLevel(level), plural(len(distinct), "size"))
	return nil
}

// bakeOptions keep bakes in the user's cache, and show a terminal how far one has come.
func (a *app) bakeOptions() host.BakeOptions {
	options := session.BakeOptions(cacheDir())
	if isTerminal(a.stderr) {
		options.Progress = a.showBaking
	}
	return options
}

func (a *app) showBaking(done, total int) {
	const clearLine = "\r\x1b[K"
	switch percent := 100 * done / total; {
	case done == total:
		fmt.Fprint(a.stderr, clearLine)
	case done == 1 || percent != 100*(done-1)/total:
		fmt.Fprintf(a.stderr, "%sbaking the level: %d%%", clearLine, percent)
	}
}
