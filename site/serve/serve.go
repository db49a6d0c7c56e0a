// Package serve is the live preview: it serves a site from memory on the
// loopback interface, renders it again when its sources change, and brings open
// pages up to date.
//
// It knows nothing of rendering or of the analysis. It never serves a file from
// disk, so it cannot expose one.
package serve

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// Options says what to serve. Only Render is required. No two calls of Render
// and Slow overlap, so they may share state without a lock.
type Options struct {
	// Addr is a loopback address and a port; port 0, the default, is any free one.
	Addr string

	// Render returns the site's files by slash-separated path. When it fails,
	// the last good site stays, under an overlay that shows the error's text.
	Render func() (map[string][]byte, error)

	// Slow is asked for any path that Render did not give. What it returns,
	// such as offline.html, is served exactly as it is.
	Slow func(name string) ([]byte, bool)

	// Watch lists the folders in which a change, at any depth, calls Render.
	// They need not exist yet.
	Watch []string

	// Stale lists the folders of the analysis source and of the data. While a
	// Go file (other than a test) or a transport file in them differs from what
	// it was at the start, every page says that its numbers are out of date.
	Stale []string

	// Analysis, if set, runs at the start and whenever its inputs change. Until
	// its first run ends, Render may return no files and no error.
	Analysis *Analysis

	Log   io.Writer        // receives a line for each render, and its errors
	Ready func(url string) // called once the site can be opened
}

// Run serves the site until ctx is done, and then returns nil.
func Run(ctx context.Context, o Options) error {
	listener, err := listen(cmp.Or(o.Addr, "127.0.0.1:0"))
	if err != nil {
		return err
	}
	defer listener.Close()

	p := newPreview(o)
	group, running := errgroup.WithContext(ctx)
	var starting sync.WaitGroup
	follow := func(roots []string, settle time.Duration, changed func()) {
		starting.Add(1)
		started := sync.OnceFunc(starting.Done)
		group.Go(func() error {
			defer started()
			return watch(running, roots, settle, func() { changed(); started() })
		})
	}
	follow(o.Watch, saveSettles, p.render)
	follow(o.Stale, copySettles, p.checkStale)
	starting.Wait()

	server := &http.Server{Handler: p.handler(), ReadHeaderTimeout: 10 * time.Second, ErrorLog: p.log}
	group.Go(func() error { return server.Serve(listener) })
	if o.Analysis != nil {
		group.Go(func() error { return p.follow(running, o.Analysis) })
	}
	if o.Ready != nil && running.Err() == nil {
		o.Ready("http://" + listener.Addr().String() + "/")
	}

	<-running.Done()
	_ = server.Close() // not Shutdown: event streams never end by themselves
	err = group.Wait()
	if ctx.Err() == nil {
		return fmt.Errorf("the preview stopped: %w", err)
	}
	return nil
}

// listen refuses any address that another machine could reach, since a draft
// may be confidential.
func listen(addr string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(addr)
	if err != nil || !isLoopback(host) {
		return nil, fmt.Errorf("cannot serve on %q: the preview is for this machine only; give a loopback address and a port, such as 127.0.0.1:8000", addr)
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port, or 0 for any free one", err)
	}
	return listener, nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
