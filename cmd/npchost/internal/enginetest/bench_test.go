package enginetest

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// writeGarrison writes a scene of guards among pillars, each with its own path, and 32 players who run among them.
func writeGarrison(t testing.TB, guards int) string {
	const side, players = 512, 32
	random := geom.NewRand(1, "garrison")
	var text strings.Builder
	open, pillared := strings.Repeat(".", side)+"\n", strings.Repeat("..##....", side/8)+"\n"
	fmt.Fprintf(&text, "[level]\nrows = '''\n%s'''\n", strings.Repeat(open+open+pillared+pillared+open+open+open+open, side/8))
	near := func(p geom.Vec3, radius float64) geom.Vec3 {
		for {
			if q := random.InCircle(p, radius); min(q.X, q.Z) > 1 && max(q.X, q.Z) < side-1 && (int(q.X)%8 > 4 || int(q.Z)%8 > 4) {
				return q
			}
		}
	}
	point := func(p geom.Vec3) string { return fmt.Sprintf("[%.2f, %.2f]", p.X, p.Z) }
	for i := range guards + players {
		at := near(geom.XZ(side/2, side/2), side)
		if i < guards {
			fmt.Fprintf(&text, "[[path]]\nid = 'g%d'\npoints = [%s, %s, %s, %s]\n", i, point(at), point(near(at, 15)), point(near(at, 15)), point(near(at, 15)))
			fmt.Fprintf(&text, "[[npc]]\nname = 'g%d'\nbehaviour = 'guard'\navoid = false\nat = %s\nparams = { path = 'g%[1]d' }\n", i, point(at))
			continue
		}
		fmt.Fprintf(&text, "[[player]]\nname = 'p%d'\nat = %s\nloop = true\nscript = [", i, point(at))
		for range 8 {
			fmt.Fprintf(&text, "{ move_to = %s, speed = 6.5 }, ", point(near(at, 60)))
		}
		text.WriteString("]\n")
	}
	file := filepath.Join(t.TempDir(), "garrison.toml")
	must(0, os.WriteFile(file, []byte(text.String()), 0o666))
	return file
}

// BenchmarkCStep runs the same ticks by turns in Go, and in a C program that reads every pose.
func BenchmarkCStep(b *testing.B) {
	const warmTicks, turn = 600, 50
	program, file := linesProgram(b), writeGarrison(b, 10_000)
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			config := loadScene(file).Config()
			config.Workers = workers
			world := must(host.New(config))
			defer world.Close()
			cmd := command(b.Context(), nil, program[0])
			in, out := must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe()))
			must(0, cmd.Start())
			defer cmd.Wait() //nolint:errcheck // it has given its hash
			defer in.Close()
			ask := func(line string) string {
				must(fmt.Fprintln(in, line))
				return strings.TrimSpace(must(out.ReadString('\n')))
			}
			race := func(ticks int) (inGo, inC float64) {
				began := time.Now()
				for range ticks {
					must(world.Step())
				}
				inGo = time.Since(began).Seconds()
				must(fmt.Sscan(ask(fmt.Sprint("time ", ticks)), &inC))
				return inGo, inC
			}
			ask(fmt.Sprintf(`{"scene": %q, "workers": %d}`+"\n"+start, file, workers))
			race(warmTicks)
			var goTotal, cTotal float64
			for b.Loop() {
				inGo, inC := race(turn)
				goTotal, cTotal = goTotal+inGo, cTotal+inC
			}
			if got := ask(hash); got != hashReply(world) {
				b.Fatalf("C ended on %s, and Go on %s", got, hashReply(world))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(goTotal*1e6/float64(b.N*turn), "go-µs")
			b.ReportMetric(cTotal*1e6/float64(b.N*turn), "c-µs")
			b.ReportMetric(cTotal/goTotal, "c/go")
		})
	}
}
