package main

import (
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

// startView serves until the test ends, and returns the page's URL.
func startView(t *testing.T, args ...string) string {
	t.Helper()
	url, _ := startViewRun(t, args...)
	return url
}

// startViewRun returns the command too, for what it prints.
func startViewRun(t *testing.T, args ...string) (url string, _ *liveRun) {
	t.Helper()
	run := startLive(t, append([]string{"view"}, args...)...)
	t.Cleanup(func() {
		run.stop()
		if status := <-run.status; status != 0 {
			t.Errorf("exit status %d", status)
		}
	})
	return run.await("http://127.0.0.1:"), run
}

func TestViewRefusesWhatRunAndCheckDo(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		"key.toml":    "level.rows = '.'\n[[npc]]\nat = [0.5, 0.5]\nsight_rnage = 3",
		"script.toml": "level.rows = '.'\n[[npc]]\nat = [0.5, 0.5]\nbehaviour = 'a.lua'",
		"a.lua":       "return {",
		"binary.toml": "\x00\xff\x01",
		"cut.rec":     "NPCHRECD\x01",
	})
	for name, others := range map[string][]string{
		"key.toml": {"run", "check"}, "script.toml": {"run", "check"}, "binary.toml": {"run", "check"}, "missing.toml": {"run", "check"},
		".": {"run"}, "cut.rec": {"replay"},
	} {
		file := filepath.Join(dir, name)
		out, said, status := npchost(t, "view", file)
		for _, command := range others {
			if _, want, _ := npchost(t, command, file); status != statusBadInput || out != "" || said == "" || !strings.HasPrefix(want, said) {
				t.Errorf("%s: view has status %d and says %q; %s says %q", name, status, said, command, want)
			}
		}
	}
}

func TestViewSaysThatAPortIsBusy(t *testing.T) {
	taken, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	port := fmt.Sprint(taken.Addr().(*net.TCPAddr).Port)
	if _, said, status := npchost(t, "view", "--port", port); status != statusBadInput || !strings.Contains(said, "port "+port+" is in use") {
		t.Errorf("status %d: %s", status, said)
	}
}

func TestViewIsGuarded(t *testing.T) {
	root, _, _ := strings.Cut(startView(t), "#")
	for _, test := range []struct {
		path, host, origin string
		want               int
	}{
		{"", "", "", 200}, {"main.js", "", "", 200}, {"tsconfig.json", "", "", 404}, {"bridge?token=wrong", "", "", 401},
		{"turn?token=wrong", "", "", 401},
		{"", "other.test", "", 403}, {"", "", "http://other.test", 403},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), "GET", root+test.path, nil)
		if request.Host = test.host; test.origin != "" {
			request.Header.Set("Origin", test.origin)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		policy := response.Header.Get("Content-Security-Policy")
		if response.StatusCode != test.want || test.want == 200 && (!strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe")) {
			t.Errorf("%+v: status %d, policy %q", test, response.StatusCode, policy)
		}
	}
}
