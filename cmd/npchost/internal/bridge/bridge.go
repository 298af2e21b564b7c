// Package bridge serves a world to a game engine or a browser: JSON requests in, one
// reply to each out, over a pipe or a guarded WebSocket. docs/bridge.md is the protocol.
//
// The viewer answers requests of its own with [NewWith], and serves its page beside
// the socket with [Listener.Serve].
package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// protocol numbers the messages. It rises only for a change that would break a client.
const protocol = 1

// Options says what a server serves.
type Options struct {
	// Scene is the path of the served scene, or "" for none.
	Scene string
	// Loading has the runtimes, mods and seed of every scene, and the FS of the served one.
	Loading scene.Options
	// Session is for every world that the server starts. Its Save is not used.
	Session session.Options
	// Watch reloads the world's scene when its files change.
	Watch bool
	// OnReload, if set, is called after each reload of the scene, with why it failed or nil.
	OnReload func(error)
}

// Handler answers a request with something that encodes as a JSON object, or with nil.
// Handlers run one at a time.
type Handler func(ctx context.Context, request Request) (reply any, err error)

// Server holds one world at a time, for one client at a time. Once it is serving, call
// its methods only from handlers, except for Close.
type Server struct {
	options  Options
	handlers map[string]Handler

	mutex      sync.Mutex
	closed     bool
	play       *session.Session
	source     source
	behaviours *behaviours
	// swaps holds the code that the next tick puts in place.
	swaps []host.Reload
	// stopWatching ends the watch on the files of play's scene.
	stopWatching func()
	view         view
	// reloaded is the outcome of a watched reload, until a frame has carried it.
	reloaded *Reloaded
}

// New returns a server of the protocol's requests, with no world yet.
func New(options Options) *Server {
	s := NewWith(nil)
	s.options, s.handlers = options, map[string]Handler{
		"hello": s.hello, "start": s.start, "step": s.step, "hash": s.hash, "save": s.save, "load": s.load, "reload": s.reload,
	}
	return s
}

// NewWith returns a server of other requests, by type. It has no world of its own.
func NewWith(handlers map[string]Handler) *Server {
	return &Server{handlers: handlers, stopWatching: func() {}}
}

// Close frees the world, once the request in hand is answered.
func (s *Server) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	wasOpen := !s.closed && s.play != nil
	s.closed = true
	if s.stopWatching(); wasOpen {
		return s.play.Close()
	}
	return nil
}

// answer appends the one reply to a message.
func (s *Server) answer(ctx context.Context, out, message []byte) []byte {
	request, err := readRequest(message)
	if err != nil {
		return appendError(out, request.ID, err)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	body, err := s.dispatch(ctx, request)
	if err != nil {
		return appendError(out, request.ID, err)
	}
	reply, err := appendReply(out, request.Header, body)
	if err != nil {
		s.view = view{} // the client has missed a frame
		return appendError(out, request.ID, err)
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
		return nil, codedError{codeUnknownType, fmt.Sprintf("unknown type %q%s", name, diag.DidYouMean(name, s.types()))}
	}
	return handler(ctx, request)
}

func (s *Server) types() []string { return slices.Sorted(maps.Keys(s.handlers)) }

func (s *Server) hello(_ context.Context, request Request) (any, error) {
	message := struct {
		Header
		Protocol int `json:"protocol"`
	}{Protocol: protocol}
	// A later protocol's hello may have fields that this one lacks, so its number comes first.
	if json.Unmarshal(request.text, &message) == nil && message.Protocol != protocol {
		return nil, codedError{codeProtocol, fmt.Sprintf("this npchost speaks protocol %d, not %d", protocol, message.Protocol)}
	}
	if err := request.Decode(&message); err != nil {
		return nil, err
	}
	reply := struct {
		Protocol int      `json:"protocol"`
		Revision int      `json:"revision"`
		Types    []string `json:"types"`
		TickRate int      `json:"tick_rate,omitzero"`
	}{Protocol: protocol, Revision: host.Revision, Types: s.types()}
	if s.play != nil {
		reply.TickRate = s.play.World.TickRate()
	}
	return reply, nil
}
