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
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/navcore"
)

type pathFlags struct {
	from, to, scen string
	radius         float64
	json           bool
	mods           []string
}

func (a *app) pathCommand() *cobra.Command {
	var f pathFlags
	cmd := &cobra.Command{
		Use:     "path LEVEL",
		Short:   "Find a path on a level or a scene, or answer a Moving AI scenario file",
		Example: "  npchost path keep.toml --from 1.5,1.5 --to 8.5,3.5 --json\n  npchost path arena.map --scen arena.map.scen",
		Args:    needsArgs(1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.path(cmd.Context(), args, &f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.from, "from", "", "the start, as `x,z` in metres")
	flags.StringVar(&f.to, "to", "", "the goal, as `x,z` in metres")
	flags.StringVar(&f.scen, "scen", "", "print the unsmoothed length of each scenario in `FILE`")
	flags.Float64Var(&f.radius, "radius", 0.35, "how far the body keeps from walls")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	addModFlag(cmd, &f.mods)
	return cmd
}

func (a *app) path(ctx context.Context, args []string, f *pathFlags) error {
	request := navcore.Request{Radius: f.radius}
	var err, other error
	switch {
	case f.scen != "" && f.from+f.to != "" || f.scen == "" && (f.from == "" || f.to == ""):
		err = errors.New("give --from x,z and --to x,z, or else --scen FILE")
	case !(f.radius >= 0 && f.radius <= geom.MaxCoordinate):
		err = errors.New("--radius must be 0 or more")
	case f.scen == "":
		request.From, err = parsePoint("--from", f.from)
		request.To, other = parsePoint("--to", f.to)
	}
	if err = errors.Join(err, other); err != nil {
		return err
	}
	s, err := a.loadScene(args, a.sceneOptions(f.mods))
	if err != nil {
		return err
	}
	grid := s.StartingGrid()
	if f.scen != "" {
		return a.answerScenarios(ctx, grid, f.scen)
	}
	path := navcore.NewFinder(grid).Find(request)
	if path.Status == navcore.Unreachable {
		for _, door := range doorsInTheWay(grid, s.Config().Doors, request) {
			fmt.Fprintf(a.stderr, "the way is shut by door or obstacle %q, which starts closed\n", door.ID)
		}
	}
	return a.printPath(path, f.json)
}

// doorsInTheWay returns closed doors whose opening gives a request a path, with none
// to spare, or nothing if no doors would. It leaves them open in grid.
func doorsInTheWay(grid *navcore.Grid, doors []host.Door, request navcore.Request) (needed []host.Door) {
	closed := slices.DeleteFunc(slices.Clone(doors), func(door host.Door) bool { return door.Open || door.Passable })
	area := func(door host.Door) geom.Rect { return geom.Rect{From: door.From, To: door.To} }
	for _, door := range closed {
		grid.Unblock(area(door))
	}
	request.MaxNodes = 1 // telling whether there is a path takes no search
	finder := navcore.NewFinder(grid)
	isCutOff := func() bool { return finder.Find(request).Status == navcore.Unreachable }
	if isCutOff() {
		return nil
	}
	// A scene lists its obstacles last, so they are put back first.
	for _, door := range slices.Backward(closed) {
		if grid.Block(area(door)); isCutOff() {
			grid.Unblock(area(door))
			needed = append(needed, door)
		}
	}
	slices.Reverse(needed)
	return needed
}

func parsePoint(flag, text string) (geom.Vec3, error) {
	var numbers []float64
	for part := range strings.SplitSeq(strings.Trim(text, "[]() "), ",") {
		number, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		if err != nil || !geom.InRange(geom.XZ(number, 0)) {
			numbers = nil
			break
		}
		numbers = append(numbers, number)
	}
	if len(numbers) != 2 && len(numbers) != 3 {
		return geom.Vec3{}, fmt.Errorf("%s: expected a point such as 3.5,12, got %.40q", flag, text)
	}
	return geom.XZ(numbers[0], numbers[len(numbers)-1]), nil
}

func (a *app) printPath(path navcore.Path, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(a.stdout).Encode(struct {
			Status string      `json:"status"`
			Length float64     `json:"length"`
			Points []geom.Vec3 `json:"points"`
		}{path.Status.String(), path.Length, append([]geom.Vec3{}, path.Points...)})
	}
	out := bufio.NewWriter(a.stdout)
	fmt.Fprintf(out, "status: %s\nlength: %.3f\npoints:\n", path.Status, path.Length)
	for _, point := range path.Points {
		fmt.Fprintf(out, "  %.3f, %.3f\n", point.X, point.Z)
	}
	return out.Flush()
}

func (a *app) answerScenarios(ctx context.Context, grid *navcore.Grid, name string) error {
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
