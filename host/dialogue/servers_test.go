package dialogue_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

func TestAModelThatIsSlowToLoadGetsLoaded(t *testing.T) {
	// As in Ollama, a load is lost when the request that waits for it goes away.
	var loaded atomic.Bool
	var waiting atomic.Int32
	finishLoad := make(chan struct{})
	o := serveAll(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if !loaded.Load() {
			waiting.Add(1)
			defer waiting.Add(-1)
			select {
			case <-finishLoad:
				loaded.Store(true)
			case <-r.Context().Done():
				return
			}
		}
		says("Bah.")(w, r)
	})
	o.Timeout = 200 * time.Millisecond
	s := newStage(t, 0, o)
	npcs := 0
	newNPCSays := func() string {
		npcs++
		if lines := s.step(host.NPC{Name: fmt.Sprint("n", npcs), Behaviour: "actor", At: geom.XZ(float64(npcs%90), 9)}); lines != nil {
			return lines[0]
		}
		return s.nextLines()[0]
	}
	oneWaits := func() bool { return waiting.Load() == 1 }
	eventually(t, "a warm-up before any line is due", oneWaits)
	for range 2 { // the second time it has been unloaded, as an idle model is
		loaded.Store(false)
		if got := newNPCSays(); !strings.HasSuffix(got, "fallback Quiet.") {
			t.Fatalf("got %q from a model that is not loaded", got)
		}
		eventually(t, "the load", func() bool {
			select {
			case finishLoad <- struct{}{}:
			default:
			}
			return loaded.Load() && waiting.Load() == 0
		})
		eventually(t, "a line from the model", func() bool { return strings.HasSuffix(newNPCSays(), "model Bah.") })
	}
}

type limits struct {
	MaxTokens           int    `json:"max_tokens"`
	MaxCompletionTokens int    `json:"max_completion_tokens"`
	ReasoningEffort     string `json:"reasoning_effort"`
}

func limitsOf(r *http.Request) (l limits) {
	_ = json.NewDecoder(r.Body).Decode(&l) // a broken request has no limits
	return l
}

func TestAServerThatKnowsOnlyMaxTokensGetsIt(t *testing.T) {
	s := newStage(t, 1, serve(t, func(w http.ResponseWriter, r *http.Request) {
		same(t, limitsOf(r), limits{MaxTokens: 184})
		says("Bah.")(w, r)
	}))
	same(t, s.nextLines(), []string{"a0 model Bah."})
}

func TestAReasoningModelGetsMaxCompletionTokensAndItsLeastEffort(t *testing.T) {
	// These are what GPT-5.1, GPT-5, the o-series and a model with no such setting take.
	for _, efforts := range [][]string{{"none", "low", ""}, {"minimal", "low", ""}, {"low", ""}, {""}} {
		var refusals atomic.Int32
		s := newStage(t, 3, serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch l := limitsOf(r); {
			case l.MaxTokens != 0:
				refusals.Add(1)
				sends(400, `{"error":{"message":"Use 'max_completion_tokens' instead.","param":"max_tokens","code":"unsupported_parameter"}}`)(w, r)
			case !slices.Contains(efforts, l.ReasoningEffort):
				refusals.Add(1)
				sends(400, `{"error":{"param":"reasoning_effort","code":"unsupported_value"}}`)(w, r)
			case l.MaxCompletionTokens < 1000:
				sends(200, `{"choices":[{"message":{"content":""},"finish_reason":"length"}]}`)(w, r)
			default:
				says("Effort "+l.ReasoningEffort+".")(w, r)
			}
		}))
		for spoken := 0; spoken < 3; {
			spoken += len(s.nextLines())
		}
		before := refusals.Load()
		s.step(enter("alarm"))
		same(t, s.nextLines(), []string{"a0 model Effort " + efforts[0] + "."})
		same(t, refusals.Load(), before)
		must(t, s.speaker.Err())
	}
}

func TestAServerThatRefusesEveryDialectCostsAFallback(t *testing.T) {
	s := newStage(t, 1, serveAll(t, sends(400, "max_completion_tokens reasoning "+key)))
	same(t, s.nextLines(), []string{"a0 fallback Quiet."})
	same(t, fmt.Sprint(s.speaker.Err()), "the model's server answered 400 Bad Request")
}

func TestContentMayBeAListOfParts(t *testing.T) {
	for parts, want := range map[string]string{
		`{"type":"text","text":"Who goes"},{"type":"text","text":" there?"}`:                          "model Who goes there?",
		`{"type":"thinking","thinking":[{"type":"text","text":"plan"}]},{"type":"text","text":"Go."}`: "model Go.",
		`{"type":"reasoning","text":"plan"},{"type":"output_text","text":"Go."}`:                      "model Go.",
		`{"type":"refusal","refusal":"No."}`:                                                          "fallback Quiet.",
		``:                                                                                            "fallback Quiet.",
		`7`:                                                                                           "fallback Quiet.",
	} {
		s := newStage(t, 1, serve(t, sends(200, `{"choices":[{"message":{"content": [`+parts+`]}}]}`)))
		same(t, s.nextLines(), []string{"a0 " + want})
	}
}

func TestAWrongSettingGetsAHint(t *testing.T) {
	const v1 = "/v1 in place of /api"
	for _, c := range []struct {
		path   string
		status int
		want   string
	}{
		{"/api", 404, v1}, {"/api/", 405, v1}, {"/api/chat", 404, v1}, {"/api/generate", 404, v1}, {"/api", 200, v1},
		{"/api/v1", 404, "the model's name"}, {"", 404, "the model's name"}, {"/api", 401, "check the key"},
	} {
		o := serve(t, sends(c.status, "<html>"))
		o.Model.URL += c.path
		s := newStage(t, 1, o)
		s.nextLines()
		if why := fmt.Sprint(s.speaker.Err()); !strings.Contains(why, c.want) {
			t.Errorf("%d from %q: got %q, want %q", c.status, c.path, why, c.want)
		}
	}
}

func TestErrorsWithOneReasonAreEqual(t *testing.T) {
	for _, handler := range []http.HandlerFunc{sends(404, ""), sends(200, "{}"), says("")} {
		s := newStage(t, 1, serve(t, handler))
		s.nextLines()
		first := s.speaker.Err()
		s.step(enter("alarm"))
		s.nextLines()
		if second := s.speaker.Err(); first == nil || !errors.Is(second, first) {
			t.Errorf("got %v and then %v", first, second)
		}
	}
}
