package bridge

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
)

func padded(size int) string {
	const hello = `{"type":"hello"}`
	return hello + strings.Repeat(" ", size-len(hello))
}

func TestLinesGetOneReplyEach(t *testing.T) {
	in := "\ufeff{\"type\":\"hello\"}\r\n\n \r\n" + padded(maxMessageBytes) + "\n" + padded(maxMessageBytes+1) + "\nnonsense\n" + `{"type":"hello"}`
	var out bytes.Buffer
	if err := newClient(t, Options{}).ServeLines(t.Context(), strings.NewReader(in), &out); err != nil {
		t.Fatal(err)
	}
	got := ""
	for line := range bytes.Lines(out.Bytes()) {
		r := parse(t, line)
		got += r.Type + r.Code + " "
	}
	if want := "hello hello errortoo_large errorbad_message hello "; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// repeating is an endless stream of one text.
type repeating struct {
	text string
	read int
}

func (r *repeating) Read(into []byte) (int, error) {
	n := copy(into, r.text[r.read%len(r.text):])
	r.read += n
	return n, nil
}

func TestAnOversizedLineIsNotKept(t *testing.T) {
	link := lines{in: bufio.NewReader(io.LimitReader(&repeating{text: strings.Repeat("x", 4096)}, 4*maxMessageBytes))}
	if line, err := link.receive(t.Context(), nil); err != nil || len(line) != maxMessageBytes+1 {
		t.Errorf("%d bytes, %v", len(line), err)
	}
}

func TestAClientThatDoesNotReadIsNotRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		requests := &repeating{text: `{"type":"hello"}` + "\n"}
		replies, out := io.Pipe()
		go func() { _ = New(Options{}).ServeLines(t.Context(), requests, out) }()
		time.Sleep(time.Hour)
		if synctest.Wait(); requests.read != len(requests.text) {
			t.Errorf("it read %d bytes", requests.read)
		}
		replies.Close()
	})
}

// The clock here is a false one, which moves only when the server sleeps.
func TestRequestsPastTheBurstAreDelayed(t *testing.T) {
	for requests, want := range map[int]time.Duration{burst: 0, burst + 2*maxRate: 2 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			var out bytes.Buffer
			start := time.Now()
			err := New(Options{}).ServeLines(t.Context(), strings.NewReader(strings.Repeat(`{"type":"hello"}`+"\n", requests)), &out)
			if replies := bytes.Count(out.Bytes(), []byte("\n")); err != nil || replies != requests || time.Since(start) != want {
				t.Errorf("%d requests got %d replies in %v: %v", requests, replies, time.Since(start), err)
			}
		})
	}
}

func listening(t *testing.T) *Listener {
	t.Helper()
	c := inYard(t)
	l, err := Listen(0)
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() {
		done <- l.Serve(t.Context(), c.Server, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	}()
	t.Cleanup(func() {
		if err := <-done; !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
	})
	return l
}

func dial(t *testing.T, l *Listener) *websocket.Conn {
	t.Helper()
	conn, _, err := websocket.Dial(t.Context(), l.SocketURL(), nil) //nolint:bodyclose // Dial closes it
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.CloseNow() })
	return conn
}

func exchange(t *testing.T, conn *websocket.Conn, request string) reply {
	t.Helper()
	if err := conn.Write(t.Context(), websocket.MessageBinary, []byte(request)); err != nil {
		t.Fatal(err)
	}
	_, text, err := conn.Read(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, text)
}

// Every request goes to the test's own listener. Only the headers name other hosts.
func TestSocketChecksTokenHostAndOrigin(t *testing.T) {
	l := listening(t)
	own, socket := l.listener.Addr().String(), socketPath+"?token="+l.token
	if page, _ := url.Parse(l.PageURL()); !strings.HasPrefix(own, "127.0.0.1:") || page.Host != own || len(l.token) < 26 || l.token == listening(t).token {
		t.Fatalf("%s is at %s", l.PageURL(), own)
	}
	for _, c := range []struct {
		path, host, origin string
		want               int
	}{
		{socket, own, "", 101},
		{socket, own, "http://" + own, 101},
		{socket, "localhost:" + l.port, "http://localhost:" + l.port, 101},
		{socketPath, own, "", 401},
		{socket + "A", own, "", 401},
		{socket[:len(socket)-1], own, "", 401},
		{socket, "game.invalid:" + l.port, "http://game.invalid:" + l.port, 403},
		{socket, "127.0.0.1", "", 403},
		{socket, own, "http://game.invalid", 403},
		{socket, own, "http://127.0.0.1:1", 403},
		{socket, own, "null", 403},
		{"/", own, "", 200},
		{"/", "game.invalid:" + l.port, "", 403},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+own+c.path, nil)
		request.Host, request.Header = c.host, http.Header{
			"Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="},
		}
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response, err := new(http.Transport).RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != c.want {
			t.Errorf("%+v: got %s", c, response.Status)
		}
	}
}

func TestSocketGoesOnAfterAnOversizedMessage(t *testing.T) {
	conn := dial(t, listening(t))
	if r := exchange(t, conn, padded(maxMessageBytes+5000)); r.Code != codeTooLarge {
		t.Errorf("%+v", r)
	}
	if r := exchange(t, conn, `{"type":"step"}`); r.Tick != 1 {
		t.Errorf("%+v", r)
	}
}

func TestANewClientTakesOverFromASilentOne(t *testing.T) {
	l := listening(t)
	silent := dial(t, l)
	exchange(t, silent, `{"type":"step"}`)
	if r := exchange(t, dial(t, l), `{"type":"step"}`); r.Tick != 2 || !r.Full || len(r.Bodies) != 1 {
		t.Errorf("%+v", r)
	}
	if _, _, err := silent.Read(t.Context()); websocket.CloseStatus(err) != statusReplaced {
		t.Errorf("the first client got %v", err)
	}
}
