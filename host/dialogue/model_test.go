package dialogue_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/dialogue"
)

const key = "made-up-0123456789-for-tests"

// serve answers a warm-up itself, and leaves the requests for lines to a handler.
func serve(t *testing.T, handler http.HandlerFunc) dialogue.Options {
	return serveAll(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if !bytes.Contains(body, []byte("warm-up")) {
			handler(w, r)
		}
	})
}

func serveAll(t *testing.T, handler http.HandlerFunc) dialogue.Options {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return dialogue.Options{Timeout: time.Minute, Model: &dialogue.Model{URL: server.URL, Name: "tiny", Key: key}}
}

func says(text string) http.HandlerFunc {
	content, _ := json.Marshal(text)
	return sends(200, `{"choices":[{"message":{"role":"assistant","content":`+string(content)+`},"finish_reason":"stop"}]}`)
}

func sends(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func hangs(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice the client leave
	<-r.Context().Done()
}

func floods(w http.ResponseWriter, _ *http.Request) {
	for err := error(nil); err == nil; {
		_, err = w.Write(make([]byte, 1<<20))
	}
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func (s *stage) nextLines() []string {
	s.Helper()
	var lines []string
	eventually(s, "a line", func() bool {
		lines = s.step()
		return lines != nil
	})
	return lines
}

func TestTheRequest(t *testing.T) {
	for suffix, want := range map[string]string{
		"": "/v1/chat/completions", "/": "/v1/chat/completions", "/v1/": "/v1/chat/completions",
		"/api": "/api/chat/completions", "/api/v2": "/api/v2/chat/completions", "/chat/completions?v=1": "/chat/completions?v=1",
	} {
		o := serve(t, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			same(t, []string{r.Method, r.RequestURI, r.Header.Get("Authorization")}, []string{"POST", want, "Bearer " + key})
			for _, part := range []string{`"model":"tiny"`, "a0", "grumpy", "calm"} {
				if !strings.Contains(string(body), part) {
					t.Errorf("%s lacks %s", body, part)
				}
			}
			says("Bah.")(w, r)
		})
		o.Model.URL += suffix
		s := newStage(t, 1, o)
		same(t, s.nextLines(), []string{"a0 model Bah."})
		must(t, s.speaker.Err())
	}
}

func TestBadSettingsAreRefusedWithoutEchoingThem(t *testing.T) {
	for _, m := range []dialogue.Model{
		{}, {URL: "127.0.0.1:1/" + key}, {URL: "ftp://127.0.0.1/" + key}, {URL: "http://me:" + key + "@127.0.0.1"},
		{URL: "http://127.0.0.1:" + key}, {URL: "http://127.0.0.1", Key: key + "\nx"},
	} {
		_, err := dialogue.New(dialogue.Options{Model: &m})
		if err == nil || strings.Contains(fmt.Sprintf("%v %+v", err, m), key) {
			t.Errorf("%s: got %v", m.URL, err)
		}
	}
}

func TestRepliesAreFiltered(t *testing.T) {
	for reply, want := range map[string]string{
		"\n \"Who goes there?\" \nA second line": "Who goes there?",
		"A0: «Стой!»":                            "Стой!",
		"<think>\nplan\n</think>\n\nGo.":         "Go.",
		"plan\n</think>Go.":                      "Go.",
		"Go.<THINKING>plan":                      "Go.",
		"[THINK]plan[/THINK]Go.</s>":             "Go.",
		"<think>a<think>b</think>c</think>Go.":   "Go.",
		"<|channel|>analysis<|message|>plan<|end|><|start|>assistant<|channel|>final<|message|>Go.<|return|>": "Go.",
		"\x1b[2JG\x00o\u202e.\a":                      "Go.",
		"A classic, I think.":                         "A classic, I think.",
		"The rain in Spain stays mainly in the plain": "The rain in Spain stays…",
		strings.Repeat("あ", 40):                       strings.Repeat("あ", 29) + "…",
		"":                                            "",
		" \u200b\n":                                   "",
		"<think>plan":                                 "",
		"<think>a<think>b</think>c":                   "",
		"<th\x00ink>plan":                             "",
		"<think>plan</think>":                         "",
		"<plan>secret</plan>":                         "",
		`{"line": "Go."}`:                             "",
		"You A\u200dSS!":                              "",
		"Oh  dear\tme":                                "",
		"この馬鹿者":                                       "",
		"Key: " + key:                                 "",
		"It ends " + strings.ToUpper(key[9:]):         "",
	} {
		o := serve(t, says(reply))
		o.MaxLength, o.BlockedWords = 30, []string{"ass", "dear me", "馬鹿", ""}
		wanted := "a0 model " + want
		if want == "" {
			wanted = "a0 fallback Quiet."
		}
		if got := newStage(t, 1, o).nextLines(); got[0] != wanted {
			t.Errorf("%q gave %q, want %q", reply, got, wanted)
		}
	}
}

func TestABrokenServerCostsOnlyAFallback(t *testing.T) {
	elsewhere := serveAll(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }).Model.URL
	redirects := http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP
	late, refusing := serve(t, hangs), serve(t, hangs)
	late.Timeout = 20 * time.Millisecond
	gone := httptest.NewServer(nil)
	selfSigned := httptest.NewUnstartedServer(says("Bah."))
	selfSigned.Config.ErrorLog = log.New(io.Discard, "", 0)
	selfSigned.StartTLS()
	defer selfSigned.Close()
	untrusted := dialogue.Options{Timeout: time.Minute, Model: &dialogue.Model{URL: selfSigned.URL}}
	refusing.Model.URL = gone.URL + "/?key=" + key

	cases := []struct {
		options dialogue.Options
		why     string
	}{
		{refusing, "cannot be reached"}, {late, "in time"}, {untrusted, "certificate"},
		{serve(t, sends(429, "")), "429"}, {serve(t, sends(500, "bad key "+key)), "500"},
		{serve(t, redirects), "307"},
		{serve(t, sends(200, "\xff<html>")), "not a chat completion"}, {serve(t, sends(200, `{"choices":[]}`)), "not a chat completion"},
		{serve(t, sends(200, `{"choices":[{"message":{"content":null,"reasoning":"plan"}}]}`)), "empty"},
		{serve(t, sends(200, `{"choices":[{"message":{"content":"Okay, the user"},"finish_reason":"length"}]}`)), "out of tokens"},
		{serve(t, sends(200, `{"choices":[{"message":{"content":"You little"},"finish_reason":"content_filter"}]}`)), "content filter"},
		{serve(t, floods), "larger than"},
		{serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }), "cannot be reached"},
	}
	gone.Close()
	for _, c := range cases {
		s := newStage(t, 1, c.options)
		same(t, s.nextLines(), []string{"a0 fallback Quiet."})
		if why := fmt.Sprint(s.speaker.Err()); !strings.Contains(why, c.why) || strings.Contains(why, key) {
			t.Errorf("got %q, want %q", why, c.why)
		}
	}
}

func TestTheHashDoesNotDependOnTheModel(t *testing.T) {
	hashes := map[string]bool{}
	for _, o := range []dialogue.Options{{}, serve(t, says("Bah.")), serve(t, sends(500, ""))} {
		s := newStage(t, 1, o)
		for _, state := range []string{"calm", "alarm", "chat"} {
			events, _ := s.world.Step(enter(state))
			eventually(t, "a line", func() bool {
				lines := s.speaker.Hear(s.world, events)
				events = nil
				return lines != nil
			})
		}
		hashes[s.world.Hash()] = true
	}
	same(t, len(hashes), 1)
}

func TestAReplyWhoseStateHasPassedIsDropped(t *testing.T) {
	s := newStage(t, 3, serve(t, hangs))
	same(t, s.step(), nil)
	same(t, s.step(enter("alarm"), host.Remove{Name: "a1"}, host.Signal{Name: "mute", To: "a2"}), nil)
	same(t, s.texts(s.speaker.Drain(s.world)), []string{"a0 fallback Halt!"})
	same(t, s.speaker.Drain(s.world), nil)
	must(t, s.speaker.Err()) // the run ended, which is not the model's failure
}

func TestRequestsAreLimited(t *testing.T) {
	crowd := newStage(t, 1000, serve(t, hangs))
	same(t, len(crowd.step()), 996)
	same(t, len(crowd.speaker.Drain(crowd.world)), 4)

	// An NPC that flickers gets 4 requests and one every 2 s; a crowd 16 and 4 a second.
	for actors, allowed := range map[int]func(seconds float64) float64{
		1: func(seconds float64) float64 { return 4 + seconds/2 }, 50: func(seconds float64) float64 { return 16 + seconds*4 },
	} {
		s, start, asked := newStage(t, actors, serve(t, hangs)), time.Now(), 0
		for i := range 40 {
			asked += actors - len(s.step(host.Signal{Name: []string{"alarm", "calm"}[i%2]}))
		}
		if float64(asked) < allowed(0) || float64(asked) > allowed(time.Since(start).Seconds()) {
			t.Errorf("%d NPCs made %d requests", actors, asked)
		}
	}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	s := newStage(t, 1, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "50")
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	s.nextLines()
	same(t, s.step(enter("alarm")), []string{"a0 fallback Halt!"})
}

func TestCloseLeavesNoGoroutine(t *testing.T) {
	var requests atomic.Int32
	s := newStage(t, 3, serve(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			says("Bah.")(w, r) // leaves an idle connection
		} else {
			hangs(w, r)
		}
	}))
	s.nextLines()
	eventually(t, "the requests", func() bool { return requests.Load() == 3 })
	must(t, s.speaker.Close())
	eventually(t, "the goroutines to end", func() bool {
		stacks := make([]byte, 1<<20)
		text := string(stacks[:runtime.Stack(stacks, true)])
		return !strings.Contains(text, "persistConn") && !strings.Contains(text, "(*asker)")
	})
	same(t, strings.Contains(strings.Join(s.step(enter("alarm")), "\n"), "a0 fallback Halt!"), true)
}
