// Package protocol turns the bytes of a request into the bytes of its reply, by the rules of
// docs/bridge.md that every request shares. It has no connection and no world: a transport
// brings the bytes, and the bridge and the viewer each supply their handlers.
package protocol

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/npchost/npchost/abi/diag"
)

// Handler answers a request with something that encodes as a JSON object, or with nil.
type Handler func(ctx context.Context, request Request) (reply any, err error)

// Server answers one client at a time. Its handlers run one at a time.
type Server struct {
	// View is what the client knows. Use it only from handlers.
	View View

	handlers map[string]Handler
	mutex    sync.Mutex
	closed   bool
}

// NewServer returns a server of requests, by type.
func NewServer(handlers map[string]Handler) *Server { return &Server{handlers: handlers} }

// Types lists the types of request.
func (s *Server) Types() []string { return slices.Sorted(maps.Keys(s.handlers)) }

// Between runs a function between two requests, as if it were a handler, unless the server is closed.
func (s *Server) Between(run func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.closed {
		run()
	}
}

// Greet makes ready for a new client.
func (s *Server) Greet() { s.Between(s.View.Forget) }

// Close waits for the request in hand. No handler runs after it.
func (s *Server) Close() { s.Between(func() { s.closed = true }) }

// Answer appends the one reply to a message.
func (s *Server) Answer(ctx context.Context, out, message []byte) []byte {
	request, err := readRequest(message)
	if err != nil {
		return AppendError(out, request.ID, err)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	body, err := s.dispatch(ctx, request)
	if err != nil {
		return AppendError(out, request.ID, err)
	}
	reply, err := appendReply(out, request.Header, body)
	if err != nil {
		s.View.Forget() // the client has missed a frame
		return AppendError(out, request.ID, err)
	}
	return reply
}

func (s *Server) dispatch(ctx context.Context, request Request) (any, error) {
	handler := s.handlers[request.Type]
	switch {
	case s.closed:
		return nil, errors.New("the server is closing")
	case handler == nil:
		name := fmt.Sprintf("%.64s", request.Type)
		return nil, Errorf(CodeUnknownType, "unknown type %q%s", name, diag.DidYouMean(name, s.Types()))
	}
	return handler(ctx, request)
}
