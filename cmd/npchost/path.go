package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/navcore"
)

type pathFlags struct {
	from, to, scen, pairs string
	size                  host.BodySize
	json                  bool
	mods                  []string
	level                 levelFlags
}

const pathHelp = `Find a path on a level or a scene, or answer a file of questions. LEVEL is a grid's file,
a model, a baked level or a scene. A scene's closed doors count.

--pairs takes the first six numbers of each line as the x, y and z of a start and of a goal, in
metres after scaling. It prints the path's length on the ground, or -1 if no path reaches the goal.

A scene says for itself how its level is read. For any other LEVEL, --scale, --up, --navmesh and
the --max flags stand for the keys of [level]. To compare with Recast and Detour, which drop no
further than they step, give --max-step and --max-drop the same height.`

func (a *app) pathCommand() *cobra.Command {
	var f pathFlags
	cmd := &cobra.Command{
		Use:   "path LEVEL",
		Short: "Find a path on a level or a scene, or answer a file of questions",
		Long:  pathHelp,
		Example: "  npchost path keep.toml --from 1.5,1.5 --to 8.5,3.5 --json\n  npchost path tower.toml --from 2,0,9 --to 2,3,9\n" +
			"  npchost path arena.map --scen arena.map.scen\n  npchost path dungeon.obj --pairs dungeon.pairs --max-drop 0.55\n" +
			"  npchost path turbine.obj --pairs turbine.pairs --max-drop 0.55 --scale 0.125",
		Args: needsArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.path(cmd.Context(), args, &f) },
	}
	flags, usual := cmd.Flags(), host.NPC{}.Size()
	flags.StringVar(&f.from, "from", "", "the start, as `x,z` or x,y,z in metres")
	flags.StringVar(&f.to, "to", "", "the goal, as `x,z` or x,y,z in metres")
	flags.StringVar(&f.scen, "scen", "", "print the unsmoothed length of each Moving AI scenario in `FILE`")
	flags.StringVar(&f.pairs, "pairs", "", "print the length of the path for each line of `FILE`")
	flags.Float64Var(&f.size.Radius, "radius", usual.Radius, "how far the body keeps from walls")
	flags.Float64Var(&f.size.Headroom, "headroom", usual.Headroom, "the height that the body needs on a mesh")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	f.level.addTo(cmd)
	addModFlag(cmd, &f.mods)
	return cmd
}

func (f *pathFlags) check() error {
	files := len(slices.DeleteFunc([]string{f.scen, f.pairs}, func(name string) bool { return name == "" }))
	switch {
	case files > 1 || files == 1 && f.from+f.to != "" || files == 0 && (f.from == "" || f.to == ""):
		return errors.New("give --from x,z and --to x,z, or else --scen FILE or --pairs FILE")
	case !(f.size.Radius >= 0 && f.size.Radius <= geom.MaxCoordinate):
		return errors.New("--radius must be 0 or more")
	case !(f.size.Headroom >= 0 && f.size.Headroom <= geom.MaxCoordinate):
		return errors.New("--headroom must be 0 or more")
	case f.json && f.pairs != "":
		return errors.New("--pairs prints one number a line, and takes no --json")
	}
	return nil
}

func (a *app) path(ctx context.Context, args []string, f *pathFlags) (err error) {
	var from, to typedPoint
	var pairs []navcore.Request
	switch err = f.check(); {
	case err != nil:
	case f.pairs != "":
		pairs, err = readPairs(f.pairs)
	case f.scen == "":
		err = errors.Join(from.parse("--from", f.from), to.parse("--to", f.to))
	}
	if err != nil {
		return err
	}
	options := a.sceneOptions(f.mods)
	options.LevelKeys = f.level.given()
	s, err := a.loadScene(args, options)
	if err != nil {
		return err
	}
	if f.scen != "" {
		return a.answerScenarios(ctx, s.StartingGrid(), f.scen)
	}
	ground, err := groundOf(s, f.size)
	if err != nil {
		return err
	}
	if f.pairs != "" {
		return a.answerPairs(ctx, ground, pairs)
	}
	if err := errors.Join(from.findFloor(ground.level), to.findFloor(ground.level)); err != nil {
		return err
	}
	request := navcore.Request{From: from.at, To: to.at}
	path := ground.find(request)
	if path.Status == navcore.Unreachable {
		for _, door := range ground.doorsInTheWay(s.Config().Doors, request) {
			fmt.Fprintf(a.stderr, "the way is shut by door or obstacle %q, which starts closed\n", door.ID)
		}
	}
	return a.printPath(path, f.json, ground.level.Geometry() != nil)
}

// typedPoint is the value of a flag.
type typedPoint struct {
	flag   string
	at     geom.Vec3
	height *float64
}

func (p *typedPoint) parse(flag, text string) error {
	var numbers []float64
	for part := range strings.SplitSeq(strings.Trim(text, "[]() "), ",") {
		number, isCoordinate := parseCoordinate(strings.TrimSpace(part))
		if !isCoordinate {
			numbers = nil
			break
		}
		numbers = append(numbers, number)
	}
	if len(numbers) != 2 && len(numbers) != 3 {
		return fmt.Errorf("%s: expected a point such as 3.5,12, got %.40q", flag, text)
	}
	p.flag, p.at = flag, geom.XZ(numbers[0], numbers[len(numbers)-1])
	if len(numbers) == 3 {
		p.height = &numbers[1]
	}
	return nil
}

func (p *typedPoint) findFloor(level *host.Level) (err error) {
	switch {
	case level.Geometry() == nil:
	case p.height != nil:
		p.at.Y = *p.height
	default:
		if p.at, err = level.OnOnlyFloor(p.at); err != nil {
			return fmt.Errorf("%s: %w", p.flag, err)
		}
	}
	return nil
}

// printedLink is a leg of a path that is not walked. Point is the index of the point that ends it.
type printedLink struct {
	Point int    `json:"point"`
	Kind  string `json:"kind"`
	ID    string `json:"id,omitzero"`
}

func (a *app) printPath(path navcore.Path, asJSON, withHeights bool) error {
	var links []printedLink
	notes := map[int]string{}
	for _, leap := range path.Leaps {
		links = append(links, printedLink{leap.Point, leap.Link.Kind, leap.Link.ID})
		notes[leap.Point] = " by " + diag.Printable(leap.Link.Kind)
	}
	if asJSON {
		return json.NewEncoder(a.stdout).Encode(struct {
			Status string        `json:"status"`
			Length float64       `json:"length"`
			Points []geom.Vec3   `json:"points"`
			Links  []printedLink `json:"links,omitzero"`
		}{path.Status.String(), path.Length, append([]geom.Vec3{}, path.Points...), links})
	}
	out := bufio.NewWriter(a.stdout)
	fmt.Fprintf(out, "status: %s\nlength: %.3f\npoints:\n", path.Status, path.Length)
	for i, point := range path.Points {
		if withHeights {
			fmt.Fprintf(out, "  %.3f, %.3f, %.3f%s\n", point.X, point.Y, point.Z, notes[i])
		} else {
			fmt.Fprintf(out, "  %.3f, %.3f%s\n", point.X, point.Z, notes[i])
		}
	}
	return out.Flush()
}

func (a *app) answerScenarios(ctx context.Context, grid *navcore.Grid, name string) error {
	if grid == nil {
		return errors.New("--scen is for a grid; on a level of triangles give --pairs")
	}
	files := level.Files{FS: os.DirFS(filepath.Dir(name)), Shown: func(string) string { return name }}
	scenarios, err := level.LoadScenarios(files, filepath.Base(name), grid.Layout())
	if err != nil {
		return err
	}
	out, finder := bufio.NewWriter(a.stdout), navcore.NewFinder(grid)
	for _, scenario := range scenarios {
		if ctx.Err() != nil {
			break
		}
		path := finder.Find(navcore.Request{From: scenario.From, To: scenario.To, Unsmoothed: true})
		if path.Status == navcore.Found && grid.IsOpen(scenario.From) {
			fmt.Fprintf(out, "%.5f\n", path.Length)
		} else {
			fmt.Fprintln(out, navcore.Unreachable)
		}
	}
	return errors.Join(out.Flush(), ctx.Err())
}
