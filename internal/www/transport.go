package www

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"
	"time"
)

// A guarded transport puts the address of every request, and so of every redirect, to check.
type guarded struct {
	allowed         exceptions
	proxy           func(*http.Request) (*url.URL, error)
	direct, proxied *http.Transport
}

func newGuarded(allowed exceptions, proxy func(*http.Request) (*url.URL, error)) *guarded {
	g := &guarded{allowed: allowed, proxy: proxy}
	g.direct = &http.Transport{DialContext: g.dial, ForceAttemptHTTP2: true, IdleConnTimeout: 30 * time.Second,
		TLSHandshakeTimeout: fetchTime, MaxResponseHeaderBytes: 256 << 10}
	g.proxied = g.direct.Clone()
	g.proxied.Proxy, g.proxied.DialContext = proxy, nil // the user named the proxy, so it may be private
	return g
}

func (g *guarded) RoundTrip(req *http.Request) (*http.Response, error) {
	proxy, err := g.proxy(req)
	if err != nil {
		return nil, err
	}
	if proxy == nil {
		return g.direct.RoundTrip(req)
	}
	// We cannot see what the proxy dials, so the best we can do is look the host up too.
	host := canonical(req.URL.Hostname())
	addrs, err := net.DefaultResolver.LookupNetIP(req.Context(), "ip", host)
	if err != nil {
		return nil, err
	}
	for _, addr := range addrs {
		if err := g.allowed.check(host, addr); err != nil {
			return nil, err
		}
	}
	return g.proxied.RoundTrip(req)
}

// dial checks between the look-up and the connection, so a name cannot answer differently for each.
func (g *guarded) dial(ctx context.Context, network, hostPort string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{Timeout: fetchTime, Control: func(_, dialled string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(dialled)
		if err != nil {
			return err
		}
		return g.allowed.check(host, to.Addr())
	}}
	return dialer.DialContext(ctx, network, hostPort)
}
