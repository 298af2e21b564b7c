package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/npchost/npchost/host/scene"
)

// served is "npchost serve" in a process of its own.
type served struct {
	t   testing.TB
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func startServe(t testing.TB, args ...string) *served {
	t.Helper()
	return startServeWith(t, true, args...)
}

// startServeWith gives the process a pipe as its input, or the null device.
func startServeWith(t testing.TB, pipe bool, args ...string) *served {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	s := &served{t: t, cmd: exec.CommandContext(ctx, "npchost", append([]string{"serve"}, args...)...)}
	s.cmd.Stderr = t.Output()
	out, err := s.cmd.StdoutPipe()
	if err == nil && pipe {
		s.in, err = s.cmd.StdinPipe()
	}
	if err == nil {
		err = s.cmd.Start()
	}
	t.Cleanup(func() { cancel(); _ = s.cmd.Wait() })
	if err != nil {
		t.Fatal(err)
	}
	s.out = bufio.NewReaderSize(out, 1<<20)
	return s
}

func (s *served) line() string {
	s.t.Helper()
	line, err := s.out.ReadString('\n')
	if err != nil {
		s.t.Fatal(err)
	}
	return strings.TrimSpace(line)
}

func (s *served) ask(request string) string {
	s.t.Helper()
	if _, err := io.WriteString(s.in, request+"\n"); err != nil {
		s.t.Fatal(err)
	}
	return s.line()
}

func (s *served) wantStatus(want int) {
	s.t.Helper()
	if err := s.cmd.Wait(); s.cmd.ProcessState.ExitCode() != want {
		s.t.Errorf("the process ended with %v, want status %d", err, want)
	}
}

func askOverSocket(t *testing.T, url string) func(string) string {
	t.Helper()
	conn, _, err := websocket.Dial(t.Context(), url, nil) //nolint:bodyclose // Dial closes it
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.CloseNow() })
	return func(request string) string {
		t.Helper()
		if err := conn.Write(t.Context(), websocket.MessageText, []byte(request)); err != nil {
			t.Fatal(err)
		}
		_, reply, err := conn.Read(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return string(reply)
	}
}

func TestServeGivesTheDocumentedTranscript(t *testing.T) {
	page, err := os.ReadFile("../../docs/bridge.md")
	if err != nil {
		t.Fatal(err)
	}
	_, block, _ := strings.Cut(strings.ReplaceAll(string(page), "\r", ""), "```transcript\n")
	block, _, _ = strings.Cut(block, "\n```")
	lines := strings.Split(block, "\n")
	if len(lines) < 10 {
		t.Fatal("the page has no transcript")
	}
	for _, ask := range []func(string) string{startServe(t).ask, askOverSocket(t, startServe(t, "--listen").line())} {
		for pair := range slices.Chunk(lines, 2) {
			if got := "< " + ask(strings.TrimPrefix(pair[0], "> ")); got != pair[1] {
				t.Errorf("%s\ngot\n%s\nwant\n%s", pair[0], got, pair[1])
			}
		}
	}
}

func TestServeAgreesWithRun(t *testing.T) {
	const keep = "../../examples/keep/keep.toml"
	save := filepath.Join(t.TempDir(), "keep.save")
	npchost(t, "run", keep, "--seed", "7", "--ticks", "200", "--save", save)
	trace, _, _ := npchost(t, "run", keep, "--seed", "7", "--json")
	want := trace[strings.LastIndex(trace, `"hash"`) : len(trace)-1]
	for ticks, flags := range map[int][]string{600: {"--seed", "7"}, 400: {"--load", save}} {
		s := startServe(t, append(flags, keep)...)
		s.ask(fmt.Sprintf(`{"type":"step","ticks":%d}`, ticks))
		if got := s.ask(`{"type":"hash"}`); !strings.HasSuffix(got, want) {
			t.Errorf("with %s: got %s, want %s", flags, got, want)
		}
	}
}

func TestServeWaitsForTheTerrainOfASceneWithNoLevel(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"npcs.toml": "[[npc]]\nname = 'ada'\nbehaviour = 'stand'\nat = [0.5, 0.5]"})
	s := startServe(t, filepath.Join(dir, "npcs.toml"), "--wait")
	if got := s.ask(`{"type":"start","terrain":{"columns":1,"rows":1,"heights":[-7.25]}}`); !strings.Contains(got, "[[1,0.5,-7.25,0.5,") {
		t.Error(got)
	}
}

func TestServeEndsWithItsParentsPipe(t *testing.T) {
	piped := startServe(t)
	piped.ask(`{"type":"hello"}`)
	listening := startServe(t, "--listen")
	askOverSocket(t, listening.line())(`{"type":"hello"}`)
	for _, s := range []*served{piped, listening} {
		s.in.Close()
		s.wantStatus(0)
	}
}

func TestServeOutlivesANullInputAndEndsOnInterrupt(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent an interrupt")
	}
	piped := startServe(t)
	piped.ask(`{"type":"hello"}`)
	listening := startServeWith(t, false, "--listen")
	ask := askOverSocket(t, listening.line())
	ask(`{"type":"start","terrain":{"columns":9,"rows":9}}`)
	ask(`{"type":"step","ticks":3600}`)
	for _, s := range []*served{piped, listening} {
		if err := s.cmd.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
		s.wantStatus(statusInterrupted)
	}
}

func TestServeRefusesWrongCalls(t *testing.T) {
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer busy.Close()
	port := strconv.Itoa(busy.Addr().(*net.TCPAddr).Port)
	for args, want := range map[string]string{
		"--port " + port: "port " + port + " is in use", "--port 70000": "from 0 to 65535", "missing.toml": "missing.toml",
		"--load x.save": "--load needs a scene", "--workers -1": "--workers", "--llm-model m": "needs --llm-url",
	} {
		out, diagnostics, status := npchost(t, strings.Fields("serve "+args)...)
		if status != statusBadInput || out != "" || !strings.Contains(diagnostics, want) {
			t.Errorf("serve %s: status %d, output %q, diagnostics %q", args, status, out, diagnostics)
		}
	}
}

// The baseline is the same tick with no bridge. All the guards are walking, so every
// reply has 1,000 poses.
func BenchmarkServeRoundTripOf1000NPCs(b *testing.B) {
	text := "[level]\nrows = '''\n" + strings.Repeat(strings.Repeat(".", 200)+"\n", 200) + "'''\n[[player]]\nname = 'hero'\nat = [199, 199]\n"
	var places, numbers []string
	for i := range 1000 {
		x, z := 2+i%10*18, 1.5+float64(i/10)*1.8
		text += fmt.Sprintf("[[path]]\nid = 'p%d'\npoints = [[%d, %.1f], [%d, %.1[3]f]]\n", i, x+14, z, x)
		text += fmt.Sprintf("[[npc]]\nname = 'g%d'\nbehaviour = 'guard'\nat = [%d, %.1f]\nparams = { path = 'p%[1]d' }\n", i, x+i%13, z)
		places = append(places, fmt.Sprintf(`{"place":{"name":"g%d","at":[%d.125,%.3f]}}`, i, x+i%13, z))
		numbers = append(numbers, fmt.Sprintf("%d,%d.125,0,%.3f", i+1, x+i%13, z))
	}
	dir := b.TempDir()
	writeFiles(b, dir, map[string]string{"town.toml": text})
	town := filepath.Join(dir, "town.toml")

	b.Run("tick_alone", func(b *testing.B) {
		s, err := scene.Load(town, new(app).sceneOptions(nil))
		if err != nil {
			b.Fatal(err)
		}
		world, err := s.NewWorld()
		if err != nil {
			b.Fatal(err)
		}
		defer world.Close()
		timeEach(b, func() { _, _ = world.Step() })
	})
	for name, fields := range map[string]string{
		"pipe":               `"inputs":[{"place":{"name":"hero","at":[199,198.5]}}`,
		"pipe_all_by_places": `"places":[` + strings.Join(numbers, ","),
		"pipe_all_by_inputs": `"inputs":[` + strings.Join(places, ","),
	} {
		b.Run(name, func(b *testing.B) {
			s, request := startServe(b, town, "--workers", "1"), []byte(`{"type":"step",`+fields+"]}\n")
			next := bytes.ReplaceAll(request, []byte(".125"), []byte(".175"))
			s.ask(`{"type":"step","ticks":60}`)
			var reply []byte
			timeEach(b, func() {
				_, _ = s.in.Write(request)
				reply, _ = s.out.ReadSlice('\n')
				request, next = next, request
			})
			if !bytes.HasPrefix(reply, []byte(`{"type":"step"`)) || bytes.Contains(reply, []byte("problems")) {
				b.Fatalf("%.200s", reply)
			}
			b.ReportMetric(float64(len(reply)), "bytes/reply")
		})
	}
}

// timeEach adds the median, which a busy machine disturbs less than the mean.
func timeEach(b *testing.B, run func()) {
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		run()
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2].Microseconds()), "median-µs")
}
