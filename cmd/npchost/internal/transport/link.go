package bridge

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"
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
	// receive appends the next message. It reads past one that is too large, and keeps
	// only enough of it to show that.
	receive(ctx context.Context, into []byte) ([]byte, error)
	send(ctx context.Context, message []byte) error
}

// converse answers a client until its link fails. It reads a request only when the last
// reply is sent, so nothing queues for a client that is slow.
func (s *Server) converse(ctx context.Context, client link) error {
	s.mutex.Lock()
	s.view = view{}
	s.mutex.Unlock()

	var in, out []byte
	var pace pacer
	for {
		var err error
		if in, err = client.receive(ctx, reuse(in)); err != nil {
			return err
		}
		if wait := pace.take(time.Now()); wait > 0 {
			time.Sleep(wait)
		}
		if out = reuse(out); len(in) > maxMessageBytes {
			out = appendError(out, nil, codedError{codeTooLarge, fmt.Sprintf("a request may have at most %d bytes", maxMessageBytes)})
		} else {
			out = s.answer(ctx, out, in)
		}
		if err := client.send(ctx, out); err != nil {
			return err
		}
	}
}

func reuse(buffer []byte) []byte {
	if cap(buffer) > keptBytes {
		return nil
	}
	return buffer[:0]
}

// pacer caps the rate of requests by delaying them, since a dropped step would change
// the game.
type pacer struct {
	// paid is when the requests so far would have ended at the steady rate.
	paid time.Time
}

// take counts a request, and returns how long it must wait.
func (p *pacer) take(now time.Time) time.Duration {
	const interval = time.Second / maxRate
	if p.paid.Before(now) {
		p.paid = now
	}
	p.paid = p.paid.Add(interval)
	return p.paid.Sub(now) - burst*interval
}

// ServeLines answers one request a line until the input or the context ends. In the
// second case a read may still be waiting.
func (s *Server) ServeLines(ctx context.Context, in io.Reader, out io.Writer) error {
	done := make(chan error, 1)
	go func() { done <- s.converse(ctx, lines{bufio.NewReaderSize(in, 64<<10), out}) }()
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

func (l lines) receive(_ context.Context, line []byte) ([]byte, error) {
	for {
		part, err := l.in.ReadSlice('\n')
		part = bytes.TrimSuffix(part, []byte("\n"))
		line = append(line, part[:min(len(part), maxMessageBytes+1-len(line))]...)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case len(line) > maxMessageBytes || len(bytes.TrimLeft(line, " \t\r\ufeff")) > 0:
			return line, nil // the next read meets the error again
		case err != nil:
			return nil, err
		default:
			line = line[:0]
		}
	}
}

func (l lines) send(_ context.Context, message []byte) error {
	_, err := l.out.Write(append(message, '\n'))
	return err
}
