package transport

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/coder/websocket"

	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
)

// socketPath is where the WebSocket is served.
const socketPath = "/bridge"

const wrongToken = "the token is wrong; use the whole URL that npchost printed"

// statusReplaced closes the socket of a client that another has taken over from.
const statusReplaced websocket.StatusCode = 4000

const (
	headerTimeout = 10 * time.Second
	sendTimeout   = 30 * time.Second
	// ticketLife is long enough for a browser to start.
	ticketLife = 2 * time.Minute
	// farewellTimeout is how long a replaced client has to agree to close.
	farewellTimeout = 250 * time.Millisecond
)

// Listener is a loopback port with a random token.
type Listener struct {
	listener net.Listener
	port     string
	token    string
	// ticket can be traded for the token once. It is nil when there is none.
	ticket atomic.Pointer[string]

	mutex sync.Mutex
	// replace ends the latest client's turn, and ended is closed when it has.
	replace func()
	ended   chan struct{}
}

// Listen opens a port on 127.0.0.1, or with 0 any that is free.
func Listen(port int) (*Listener, error) {
	if port < 0 || port > 65535 {
		return nil, errors.New("the port must be from 0 to 65535")
	}
	listener, err := net.Listen("tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	const windowsInUse = syscall.Errno(10048)
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsInUse) {
		return nil, fmt.Errorf("port %d is in use by another program; choose another port, or leave it out for any free one", port)
	}
	if err != nil {
		return nil, err
	}
	return &Listener{listener: listener, port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), token: rand.Text()}, nil
}

// Close frees the port at once.
func (l *Listener) Close() { _ = l.listener.Close() } // Serve may have closed it

// SocketURL returns the WebSocket's address, with the token.
func (l *Listener) SocketURL() string {
	return "ws://127.0.0.1:" + l.port + socketPath + "?token=" + l.token
}

// PageURL returns the page's address. The token is in its fragment, as "#token=...".
func (l *Listener) PageURL() string { return "http://127.0.0.1:" + l.port + "/#token=" + l.token }

// OneUseURL returns an address of the page that works once, and only for a short while. It
// is for a command's arguments, which other users of the machine can read.
func (l *Listener) OneUseURL() string {
	ticket := new(rand.Text())
	l.ticket.Store(ticket)
	time.AfterFunc(ticketLife, func() { l.ticket.CompareAndSwap(ticket, nil) })
	return "http://127.0.0.1:" + l.port + "/#ticket=" + *ticket
}

func (l *Listener) tradeTicket(w http.ResponseWriter, r *http.Request) {
	ticket := l.ticket.Load()
	isTraded := ticket != nil && hasSecret(r, "ticket", *ticket) && l.ticket.CompareAndSwap(ticket, nil)
	if !isTraded {
		http.Error(w, "the ticket is wrong or used; use the whole URL that npchost printed", http.StatusUnauthorized)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	fmt.Fprint(w, l.token)
}

// tellTurn says "taken" or "free", so that a page which was replaced can know without taking the turn back.
func (l *Listener) tellTurn(w http.ResponseWriter, r *http.Request) {
	if !hasSecret(r, "token", l.token) {
		http.Error(w, wrongToken, http.StatusUnauthorized)
		return
	}
	l.mutex.Lock()
	ended := l.ended
	l.mutex.Unlock()
	turn := "taken"
	select {
	case <-ended:
		turn = "free"
	default:
	}
	w.Header().Set("Cache-Control", "no-store")
	fmt.Fprint(w, turn)
}

func hasSecret(r *http.Request, key, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(r.URL.Query().Get(key)), []byte(secret)) == 1
}

// Serve answers clients until the context ends, and returns its error. A page that is
// not nil gets every other path. It is guarded by Host and Origin but not by the token,
// so it must hold nothing of the user's.
func (l *Listener) Serve(ctx context.Context, server *protocol.Server, page http.Handler) error {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+socketPath, func(w http.ResponseWriter, r *http.Request) { l.socket(ctx, server, w, r) })
	if page != nil {
		mux.Handle("GET /", page)
		mux.HandleFunc("POST /token", l.tradeTicket)
		mux.HandleFunc("GET /turn", l.tellTurn)
	}
	web := &http.Server{Handler: l.guard(mux), MaxHeaderBytes: 64 << 10, ReadTimeout: headerTimeout, WriteTimeout: sendTimeout}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })()
	if err := web.Serve(l.listener); ctx.Err() == nil {
		return err
	}
	return ctx.Err()
}

// guard keeps out other sites' pages: by Origin, and by Host for a site whose name has
// been pointed at this machine.
func (l *Listener) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := strings.ToLower(r.Host)
		switch origin := r.Header.Values("Origin"); {
		case host != "127.0.0.1:"+l.port && host != "localhost:"+l.port:
			http.Error(w, "the Host must be 127.0.0.1 or localhost, with the port", http.StatusForbidden)
		case len(origin) > 1 || len(origin) == 1 && !strings.EqualFold(origin[0], "http://"+host):
			http.Error(w, "a page from another origin may not connect", http.StatusForbidden)
		default:
			w.Header().Set("X-Content-Type-Options", "nosniff")
			w.Header().Set("X-Frame-Options", "DENY")
			w.Header().Set("Referrer-Policy", "no-referrer")
			next.ServeHTTP(w, r)
		}
	})
}

func (l *Listener) socket(ctx context.Context, server *protocol.Server, w http.ResponseWriter, r *http.Request) {
	if !hasSecret(r, "token", l.token) {
		http.Error(w, wrongToken, http.StatusUnauthorized)
		return
	}
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has told the client why
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(-1) // receive has the limit, and keeps the socket open

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer l.takeTurn(func() {
		time.AfterFunc(farewellTimeout, cancel)
		_ = conn.Close(statusReplaced, "another client has connected") // it may be dead already
	})()
	_ = converse(ctx, server, socket{conn, make([]byte, 32<<10)}) // however a client leaves, the world waits for the next
}

// takeTurn puts out the client before, which may be dead without having closed, and waits
// for it to go. The caller ends its own turn with the result.
func (l *Listener) takeTurn(replace func()) (end func()) {
	ended := make(chan struct{})
	l.mutex.Lock()
	replaceLast, lastEnded := l.replace, l.ended
	l.replace, l.ended = replace, ended
	l.mutex.Unlock()
	if replaceLast != nil {
		go replaceLast()
		<-lastEnded
	}
	return func() { close(ended) }
}

type socket struct {
	conn    *websocket.Conn
	scratch []byte
}

func (s socket) receive(ctx context.Context, room []byte) ([]byte, error) {
	_, reader, err := s.conn.Reader(ctx)
	if err != nil {
		return nil, err
	}
	request := message{text: room}
	_, err = io.CopyBuffer(&request, reader, s.scratch)
	return request.text, err
}

func (s socket) send(ctx context.Context, reply []byte) error {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	return s.conn.Write(ctx, websocket.MessageText, reply)
}
