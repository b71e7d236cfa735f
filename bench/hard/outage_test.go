//go:build linux

package hard

import (
	"encoding/json"
	"flag"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"autoresearch/bench/rig"
	"autoresearch/internal/agent/scripted"
	"autoresearch/internal/journal"
)

var outage = flag.Duration("outage", 3*time.Second, "how long the provider is down in TestOutage")

// TestOutage takes the provider down in mid-run. It answers 503, then drops each connection, and then takes none, each for a third of the time.
func TestOutage(t *testing.T) {
	t.Parallel()
	model := scripted.Serve(t, play)
	target, err := url.Parse(model.URL)
	rig.Check(t, err)
	var requests, turnedAway atomic.Int64
	var trouble atomic.Pointer[http.HandlerFunc]
	unavailable := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	dropped := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	down := make(chan struct{})
	serve := func(address string) *http.Server {
		listener, err := net.Listen("tcp", address)
		rig.Check(t, err)
		server := &http.Server{Addr: listener.Addr().String(), Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if requests.Add(1) == 5 {
				trouble.Store(&unavailable)
				close(down)
			}
			if fail := trouble.Load(); fail != nil {
				turnedAway.Add(1)
				fail.ServeHTTP(w, r)
				return
			}
			httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
		})}
		go func() { _ = server.Serve(listener) }()
		t.Cleanup(func() { _ = server.Close() })
		return server
	}
	server := serve("127.0.0.77:0") // an address of its own, so that no other test takes the port meanwhile
	p := newProject(t, sum("http://"+server.Addr, "parallel: 2\nlimits: {iterations: 4, agent: 2m, usd: 5}"))
	run := p.start("run", "--yes", "--json")
	select {
	case <-down:
	case <-run.ended:
		t.Fatalf("it ended before the outage: %s", &run.stderr)
	}
	time.Sleep(*outage / 3)
	trouble.Store(&dropped)
	time.Sleep(*outage / 3)
	rig.Check(t, server.Close())
	time.Sleep(*outage / 3)
	trouble.Store(nil)
	serve(server.Addr)
	back := time.Now()

	var s journal.Status
	if <-run.ended; run.err != nil || json.Unmarshal(run.stdout.Bytes(), &s) != nil {
		t.Fatalf("%v: %s", run.err, &run.stderr)
	}
	if len(s.Iterations) != 4 || s.Best.Value != 102 || len(model.Requests()) != 3*4 {
		t.Errorf("the model served %d requests, for %s", len(model.Requests()), &run.stdout)
	}
	t.Logf("%d requests were turned away; the run ended %s after the outage, and counts %d calls", turnedAway.Load(), time.Since(back).Round(time.Second), s.Spend.Calls)
}
