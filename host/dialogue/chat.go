package dialogue

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/npchost/npchost/host"
)

const maxReplyBytes = 64 << 10

// chat asks an OpenAI-style endpoint for lines. Its errors hold nothing that the
// server sent, since a server may quote the key.
type chat struct {
	endpoint, model, key string
	filter               *filter
	client               http.Client
}

func newChat(m Model, f *filter) (*chat, error) {
	endpoint, err := endpointOf(m.URL)
	if err != nil {
		return nil, err
	}
	c := &chat{endpoint: endpoint, model: m.Name, key: strings.TrimSpace(m.Key), filter: f}
	if strings.ContainsFunc(c.key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return nil, errors.New("the model's key has a character that is not printable ASCII")
	}
	c.client.Transport = &http.Transport{
		Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: maxOpen, IdleConnTimeout: time.Minute,
		// A dial outlives its request, so these keep a dead server from piling them up.
		DialContext: (&net.Dialer{Timeout: 10 * time.Second}).DialContext, TLSHandshakeTimeout: 10 * time.Second,
		MaxResponseHeaderBytes: maxReplyBytes,
	}
	c.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return c, nil
}

func endpointOf(address string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return "", errors.New("the model's URL is not an http or https address such as http://127.0.0.1:11434")
	case u.User != nil:
		return "", errors.New("the model's URL holds a user name or password; give a key in its place")
	}
	u.Path = strings.TrimSuffix(cmp.Or(strings.TrimRight(u.Path, "/"), "/v1"), "/chat/completions") + "/chat/completions"
	return u.String(), nil
}

func (c *chat) close() { c.client.CloseIdleConnections() }

// statusError is an answer other than 200.
type statusError struct {
	code       int
	retryAfter time.Duration
}

func (e *statusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the model's server answered %d %s", e.code, http.StatusText(e.code)))
}

var (
	errLate = errors.New("the model did not answer in time")
	// errAbandoned is the game's doing, and so no failure of the model.
	errAbandoned = errors.New("the request was abandoned")
)

// whyEnded explains a request whose context is done.
func whyEnded(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return errAbandoned
	}
	return errLate
}

// ask returns a line for an NPC, in the manner of a written example.
func (c *chat) ask(ctx context.Context, npc host.Body, example string) (string, error) {
	data, err := c.post(ctx, c.question(npc, example))
	if err != nil {
		if ctx.Err() != nil {
			return "", whyEnded(ctx)
		}
		return "", err
	}
	var reply struct {
		Choices []struct {
			Message      struct{ Content string }
			FinishReason string `json:"finish_reason"`
		}
	}
	if json.Unmarshal(data, &reply) != nil || len(reply.Choices) == 0 {
		return "", errors.New("the model's reply is not a chat completion")
	}
	switch reply.Choices[0].FinishReason {
	case "length":
		// When a chat template opened the reasoning block, a cut reply is all reasoning
		// with no tag to say so.
		return "", errors.New("the model ran out of tokens; choose one that does not reason first")
	case "content_filter":
		return "", errors.New("the server's content filter cut the reply off")
	}
	return c.filter.reply(reply.Choices[0].Message.Content, npc.Name, c.key)
}

func (c *chat) question(npc host.Body, example string) []byte {
	type message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	}
	task := fmt.Sprintf("You write for characters in a game. Answer with one spoken line of at most %d characters, "+
		"in the language of the example. Give no quotation marks, stage directions or explanation.", c.filter.maxLength)
	facts := fmt.Sprintf("Name: %s\nMood: %s\nState just entered: %s\nExample, not to be repeated: %s",
		npc.Name, cmp.Or(npc.Mood, "neutral"), npc.State, example)
	data, _ := json.Marshal(struct { // strings and numbers always encode
		Model     string    `json:"model,omitzero"`
		Messages  []message `json:"messages"`
		MaxTokens int       `json:"max_tokens"`
		Stream    bool      `json:"stream"`
	}{Model: c.model, Messages: []message{{"system", task}, {"user", facts}}, MaxTokens: min(c.filter.maxLength, 1024) + 64})
	return data
}

func (c *chat) post(ctx context.Context, body []byte) ([]byte, error) {
	unreachable := errors.New("the model's server cannot be reached")
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint, bytes.NewReader(body))
	if err != nil {
		return nil, unreachable
	}
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := c.client.Do(request)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return nil, errors.New("the certificate of the model's server is not trusted")
	}
	if err != nil {
		return nil, unreachable
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16) // 0 when absent
		return nil, &statusError{code: response.StatusCode, retryAfter: time.Duration(seconds) * time.Second}
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	switch {
	case err != nil:
		return nil, errors.New("the model's reply broke off")
	case len(data) > maxReplyBytes:
		return nil, fmt.Errorf("the model's reply is larger than the limit of %d bytes", maxReplyBytes)
	}
	return data, nil
}
