package chaos

import (
	"fmt"
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// link is a TCP relay that a test can slow and cut.
type link struct {
	address string
	target  atomic.Pointer[string]
	// delay is added to every packet, each way.
	delay atomic.Int64
	// outage is nil while packets pass.
	outage atomic.Pointer[outage]
	// impostor, unless it is nil, answers each HTTP request in the server's place.
	impostor atomic.Pointer[string]
	// callers are the connections from the calling side.
	callers sync.Map
}

// outage keeps back the packets of one direction until it is over.
type outage struct {
	requests bool
	over     chan struct{}
}

func newLink(t testing.TB) *link {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	l := &link{address: listener.Addr().String()}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			caller, err := listener.Accept()
			if err != nil {
				return
			}
			go l.relay(caller)
		}
	}()
	return l
}

// to aims the link at a server, and returns the server's URL by way of the link.
func (l *link) to(t testing.TB, server string) string {
	parsed, err := url.Parse(server)
	must(t, err)
	l.target.Store(new(parsed.Host))
	parsed.Host = l.address
	return parsed.String()
}

func (l *link) relay(caller net.Conn) {
	defer caller.Close()
	server, err := net.Dial("tcp", *l.target.Load())
	if err != nil {
		return
	}
	l.callers.Store(caller, nil)
	defer l.callers.Delete(caller)
	go func() {
		l.copy(server, caller, true)
		// A server drops a request whose caller has left before it began to work.
		time.Sleep(200 * time.Millisecond)
		_ = server.Close()
	}()
	l.copy(caller, server, false)
}

func (l *link) copy(to, from net.Conn, requests bool) {
	for packet := make([]byte, 64<<10); ; {
		n, err := from.Read(packet)
		if err != nil {
			return
		}
		if reply := l.impostor.Load(); reply != nil && requests {
			_, _ = io.WriteString(from, *reply)
			return
		}
		time.Sleep(time.Duration(l.delay.Load()))
		if held := l.outage.Load(); held != nil && held.requests == requests {
			<-held.over
		}
		if _, err := to.Write(packet[:n]); err != nil {
			return
		}
	}
}

// impersonate answers requests itself, as a proxy would, until end is called.
func (l *link) impersonate(status int, body string) (end func()) {
	l.impostor.Store(new(fmt.Sprintf("HTTP/1.1 %d Odd\r\nConnection: close\r\nRetry-After: 2\r\nContent-Length: %d\r\n\r\n%s",
		status, len(body), body)))
	return func() { l.impostor.Store(nil) }
}

// cut keeps back requests or replies for a while and then hangs up on the callers. The replies are lost. The requests
// arrive late, when their callers have long been told of a failure.
func (l *link) cut(requests bool, after, late time.Duration) {
	held := &outage{requests, make(chan struct{})}
	l.outage.Store(held)
	time.Sleep(after)
	for caller := range l.callers.Range {
		_ = caller.(net.Conn).Close()
	}
	l.outage.Store(nil)
	time.AfterFunc(late, func() { close(held.over) })
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
