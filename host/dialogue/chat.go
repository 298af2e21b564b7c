package dialogue

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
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
	dialect              atomic.Int32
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
	data, err := c.complete(ctx, npc, example)
	if err != nil && ctx.Err() != nil {
		return "", whyEnded(ctx)
	}
	var text string
	if err == nil {
		text, err = readCompletion(data)
	}
	if err != nil {
		return "", c.withHint(err)
	}
	return c.filter.reply(text, npc.Name, c.key)
}

// complete asks in each dialect in turn, from the first that is not yet refused.
func (c *chat) complete(ctx context.Context, npc host.Body, example string) ([]byte, error) {
	for {
		d := dialect(c.dialect.Load())
		data, err := c.post(ctx, c.question(npc, example, d))
		status, refused := errors.AsType[*statusError](err)
		if !refused || status.code != http.StatusBadRequest || !d.isRefusedBy(data) {
			return data, err
		}
		c.dialect.CompareAndSwap(int32(d), int32(d+1))
	}
}

// ownAPI matches an endpoint that was made from an address of Ollama's own API. It
// is not refused at the start, since Open WebUI does have its endpoint under /api.
var ownAPI = regexp.MustCompile(`/api(/chat|/generate)?/chat/completions($|\?)`)

// withHint adds the setting that is likely to be wrong.
func (c *chat) withHint(err error) error {
	code := 0
	if status, ok := errors.AsType[*statusError](err); ok {
		code = status.code
	}
	isMisplaced := code == http.StatusNotFound || code == http.StatusMethodNotAllowed || errors.Is(err, errNoCompletion)
	switch {
	case isMisplaced && ownAPI.MatchString(c.endpoint):
		return fmt.Errorf("%w; most servers have the chat endpoint under /v1, so for Ollama end the URL in /v1 in place of /api", err)
	case code == http.StatusNotFound:
		return fmt.Errorf("%w; check the URL and the model's name", err)
	case code == http.StatusUnauthorized:
		return fmt.Errorf("%w; check the key", err)
	}
	return err
}

// post returns the body of the answer, with a [*statusError] too.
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
	data, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	switch {
	case response.StatusCode != http.StatusOK:
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16) // 0 when absent
		return data, &statusError{code: response.StatusCode, retryAfter: time.Duration(seconds) * time.Second}
	case err != nil:
		return nil, errors.New("the model's reply broke off")
	case len(data) > maxReplyBytes:
		return nil, fmt.Errorf("the model's reply is larger than the limit of %d bytes", maxReplyBytes)
	}
	return data, nil
}
