package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestAModelsErrorIsShownOnce(t *testing.T) {
	var asked atomic.Int32
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer model.Close()
	args := []string{"../../examples/keep/keep.toml", "--llm-url", model.URL, "--llm-model", "m"}
	playOn := func(ask func(string) string, again string) {
		for range 3 {
			ask(again)
			for giveUp := time.Now().Add(time.Minute); !strings.Contains(ask(`{"type":"step"}`), `"source":"fallback"`); time.Sleep(time.Millisecond) {
				if time.Now().After(giveUp) {
					t.Fatal("no line came")
				}
			}
		}
	}
	for command, again := range map[string]string{"serve --listen": `{"type":"start"}`, "view": `{"type":"restart"}`} {
		asked.Store(0)
		run := startLive(t, append(strings.Fields(command), args...)...)
		url := strings.NewReplacer("http:", "ws:", "/#", "/bridge?").Replace(run.await("://127.0.0.1:"))
		playOn(askOverSocket(t, url), again)
		run.stop()
		var said strings.Builder
		for line := range run.lines {
			said.WriteString(line + "\n")
		}
		if strings.Count(said.String(), "warning: fallback lines were used") != 1 || !strings.Contains(said.String(), "401") || asked.Load() < 3 {
			t.Errorf("%s, after %d requests:\n%s", command, asked.Load(), &said)
		}
	}
}
