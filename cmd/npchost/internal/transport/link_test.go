package transport

import (
	"bufio"
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/host"
)

// counting is a server whose world is one body and a count of ticks.
func counting() (server *protocol.Server) {
	tick := 0
	nothing := func(context.Context, protocol.Request) (any, error) { return nil, nil }
	server = protocol.NewServer(map[string]protocol.Handler{
		"hello": nothing, "load": nothing,
		"step": func(context.Context, protocol.Request) (any, error) {
			tick++
			return server.View.Frame(tick, slices.Values([]host.Body{{ID: 1}})), nil
		},
	})
	return server
}

type reply struct {
	protocol.Frame
	Type, Code string
}

func parse(t *testing.T, text []byte) (r reply) {
	t.Helper()
	if err := json.Unmarshal(text, &r); err != nil {
		t.Fatalf("%v in %.300s", err, text)
	}
	return r
}

func padded(size int) string {
	const hello = `{"type":"hello"}`
	return hello + strings.Repeat(" ", size-len(hello))
}

func TestLinesGetOneReplyEach(t *testing.T) {
	in := "\ufeff{\"type\":\"hello\"}\r\n\n \r\n" + padded(protocol.MaxRequestBytes) + "\n" + padded(protocol.MaxRequestBytes+1) + "\nnonsense\n" + `{"type":"hello"}`
	var out bytes.Buffer
	if err := ServeLines(t.Context(), counting(), strings.NewReader(in), &out); err != nil {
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
	link := lines{in: bufio.NewReader(io.LimitReader(&repeating{text: strings.Repeat("x", 4096)}, 4*protocol.MaxRequestBytes))}
	if line, err := link.receive(t.Context(), nil); err != nil || len(line) <= protocol.MaxRequestBytes || len(line) > protocol.MaxRequestBytes+4096 {
		t.Errorf("%d bytes, %v", len(line), err)
	}
}

func TestAClientThatDoesNotReadIsNotRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		requests := &repeating{text: `{"type":"hello"}` + "\n"}
		replies, out := io.Pipe()
		go func() { _ = ServeLines(t.Context(), counting(), requests, out) }()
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
			err := ServeLines(t.Context(), counting(), strings.NewReader(strings.Repeat(`{"type":"hello"}`+"\n", requests)), &out)
			if replies := bytes.Count(out.Bytes(), []byte("\n")); err != nil || replies != requests || time.Since(start).Round(time.Millisecond) != want {
				t.Errorf("%d requests got %d replies in %v: %v", requests, replies, time.Since(start), err)
			}
		})
	}
}

func listening(t *testing.T) *Listener {
	t.Helper()
	l, err := Listen(0)
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() {
		done <- l.Serve(t.Context(), counting(), http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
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
	if r := exchange(t, conn, padded(protocol.MaxRequestBytes+5000)); r.Code != protocol.CodeTooLarge {
		t.Errorf("%+v", r)
	}
	if r := exchange(t, conn, `{"type":"step"}`); r.Tick != 1 {
		t.Errorf("%+v", r)
	}
}

func TestOnlyALoadMayPassTheLimit(t *testing.T) {
	conn := dial(t, listening(t))
	save := base64.StdEncoding.EncodeToString([]byte("NPCHSAVE")[:6]) + "VkUA" + strings.Repeat("A", protocol.MaxRequestBytes)
	for kind, want := range map[string]string{"load": "", "hello": protocol.CodeTooLarge} {
		if r := exchange(t, conn, `{"save":"`+save+`","type":"`+kind+`"}`); r.Code != want {
			t.Errorf("%s: %+v", kind, r)
		}
	}
}

func TestATicketIsTradedForTheTokenOnce(t *testing.T) {
	l := listening(t)
	trade := func(ticket string) string {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+l.listener.Addr().String()+"/token?ticket="+ticket, nil)
		response, err := new(http.Transport).RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return string(body)
	}
	if trade("") == l.token {
		t.Error("the token was given before there was a ticket")
	}
	address := l.OneUseURL()
	_, ticket, _ := strings.Cut(address, "#ticket=")
	if strings.Contains(address, l.token) || trade("") == l.token || trade(ticket+"A") == l.token {
		t.Errorf("%s gives the token away", address)
	}
	if first, second := trade(ticket), trade(ticket); first != l.token || strings.Contains(second, l.token) {
		t.Errorf("the ticket got %q and then %q", first, second)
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
