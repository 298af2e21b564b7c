package main

import (
	"context"
	"encoding/json"
	"net"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/npchost/npchost/cmd/npchost/internal/embedded"
)

// game is a world in the C library's core, which a goroutine may step while a test asks.
type game struct {
	sync.Mutex
	host *embedded.Host
}

func (g *game) ask(t *testing.T, request string) (reply struct{ Type, URL, Hash string }) {
	g.Lock()
	defer g.Unlock()
	text, _ := g.host.Answer([]byte(request))
	if err := json.Unmarshal(text, &reply); err != nil || reply.Type == "error" {
		t.Errorf("%s: %s", request, text)
	}
	return reply
}

func viewInsideAGame(browser context.Context, t *testing.T) {
	var watched, alone game
	both := func(request string) {
		watched.ask(t, request)
		alone.ask(t, request)
	}
	for _, g := range []*game{&watched, &alone} {
		g.host, _ = embedded.Open([]byte(`{"scene": "../../examples/c/window.toml"}`))
		defer g.host.Close()
	}
	both(`{"type":"start"}`)
	both(`{"type":"step","ticks":5}`)
	address := watched.ask(t, `{"type":"view"}`).URL
	b := openTab(browser, t, address)
	b.awaitText("#why", "does not see hero")
	b.await(`!document.querySelector("#play").checkVisibility() && store.tick === 5`)

	both(`{"type":"step","inputs":[{"place":{"name":"hero","at":[11.5,5]}}]}`)
	for range 40 {
		both(`{"type":"step"}`)
		time.Sleep(time.Millisecond)
	}
	b.awaitText("#transitions", "saw hero")
	b.await(`text("#why").startsWith("sees hero") && drawn.has("Stop right there!")`)
	both(`{"type":"step","ticks":3600}`)
	both(`{"type":"step","ticks":600}`)
	b.await(`store.tick === 4246 && store.start === 3646 - 1800`)
	if got, want := watched.ask(t, `{"type":"hash"}`).Hash, alone.ask(t, `{"type":"hash"}`).Hash; got != want {
		t.Errorf("the watched world has the hash %s, and the other %s", got, want)
	}

	both(`{"type":"start"}`)
	b.await(`store.tick === 0`)
	watched.ask(t, `{"type":"view","off":true}`)
	b.await(`document.body.classList.contains("offline")`)
	parsed, _ := url.Parse(address)
	if conn, err := net.Dial("tcp", parsed.Host); err == nil {
		conn.Close()
		t.Error("the viewer still listens")
	}
}
