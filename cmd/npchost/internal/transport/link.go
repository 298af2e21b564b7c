// Package transport carries a protocol server's requests and replies, over lines of text or
// a guarded WebSocket. It knows nothing of what they say.
package transport

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"golang.org/x/time/rate"

	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
)

// A client may send burst requests at once, and maxRate a second after that.
const (
	maxRate = 5000
	burst   = 10_000
)

// keptBytes is the most room that a buffer keeps after a large message.
const keptBytes = 4 << 20

// link carries whole messages to and from one client.
type link interface {
	// receive returns the next message, and may use the room of an empty slice.
	receive(ctx context.Context, room []byte) ([]byte, error)
	send(ctx context.Context, reply []byte) error
}

// converse answers a client until its link fails. It reads a request only when the last
// reply is sent, so nothing queues for a client that is slow.
func converse(ctx context.Context, server *protocol.Server, client link) error {
	server.Greet()
	var in, out []byte
	pace := rate.NewLimiter(maxRate, burst)
	for {
		var err error
		if in, err = client.receive(ctx, Reuse(in)); err != nil {
			return err
		}
		// A request is delayed and never dropped, since a lost step would change the game.
		if err := pace.Wait(ctx); err != nil {
			return err
		}
		out = server.Answer(ctx, Reuse(out), in)
		if err := client.send(ctx, out); err != nil {
			return err
		}
	}
}

// Reuse empties a buffer for the next message, and lets go of one that has grown large.
func Reuse(buffer []byte) []byte {
	if cap(buffer) > keptBytes {
		return nil
	}
	return buffer[:0]
}

// message gathers a request. It keeps one that is too large only far enough to show that.
type message struct {
	text []byte
	// limit is 0 until the text has passed the usual one.
	limit int
}

func (m *message) Write(part []byte) (int, error) {
	if m.limit == 0 || len(m.text) <= m.limit {
		m.text = append(m.text, part...)
	}
	if m.limit == 0 && len(m.text) > protocol.MaxRequestBytes {
		m.limit = protocol.Limit(m.text[:protocol.MaxRequestBytes])
	}
	return len(part), nil
}

// ServeLines answers one request a line until the input or the context ends. In the
// second case a read may still be waiting.
func ServeLines(ctx context.Context, server *protocol.Server, in io.Reader, out io.Writer) error {
	done := make(chan error, 1)
	go func() { done <- converse(ctx, server, lines{bufio.NewReaderSize(in, 64<<10), out}) }()
	select {
	case err := <-done:
		if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

type lines struct {
	in  *bufio.Reader
	out io.Writer
}

func (l lines) receive(_ context.Context, room []byte) ([]byte, error) {
	line := message{text: room}
	for {
		part, err := l.in.ReadSlice('\n')
		_, _ = line.Write(bytes.TrimSuffix(part, []byte("\n"))) // it cannot fail
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case line.limit > 0 || len(bytes.TrimLeft(line.text, " \t\r\ufeff")) > 0:
			return line.text, nil // the next read meets the error again
		case err != nil:
			return nil, err
		default:
			line.text = line.text[:0]
		}
	}
}

func (l lines) send(_ context.Context, reply []byte) error {
	_, err := l.out.Write(append(reply, '\n'))
	return err
}
