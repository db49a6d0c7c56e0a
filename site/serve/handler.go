package serve

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/driftpress/driftpress/static"
)

// reload.js finds the events beside itself.
const (
	scriptPath = "/_driftpress/reload.js"
	eventsPath = "/_driftpress/events"
)

// The only markup that the preview adds: its script, and something to carry the
// script when there is no page to show.
const (
	scriptTag = `<script src="` + scriptPath + `" data-version="%s"></script>`
	emptyPage = `<!doctype html><html lang="en"><meta charset="utf-8"><link rel="icon" href="data:,"><title>%[1]s</title><p>%[1]s`
)

func (p *preview) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", p.serveFile)
	mux.HandleFunc("GET "+eventsPath, p.serveEvents)
	mux.HandleFunc("GET "+scriptPath, func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, static.FS, "reload.js")
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Any web site can point its own name at 127.0.0.1 and then read from us.
		if !isLoopback((&url.URL{Host: r.Host}).Hostname()) {
			http.Error(w, "This preview answers only to localhost and loopback addresses.", http.StatusForbidden)
			return
		}
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache")
		mux.ServeHTTP(w, r)
	})
}

func (p *preview) serveFile(w http.ResponseWriter, r *http.Request) {
	m, name := p.now(), strings.TrimPrefix(r.URL.Path, "/")
	if strings.HasSuffix(r.URL.Path, "/") {
		name += "index.html"
	}
	if m.files == nil {
		sendEmptyPage(w, m, http.StatusServiceUnavailable, "The site has not rendered yet.")
		return
	}
	if data, ok := m.files[name]; ok {
		if path.Ext(name) == ".html" {
			data = m.withScript(data)
		}
		send(w, r, name, data)
		return
	}
	if _, ok := m.files[name+"/index.html"]; ok {
		http.Redirect(w, r, (&url.URL{Path: "/" + name + "/", RawQuery: r.URL.RawQuery}).String(), http.StatusFound)
		return
	}
	if data, ok := p.slow(name); ok {
		send(w, r, name, data)
		return
	}
	sendEmptyPage(w, m, http.StatusNotFound, "The site has no such page.")
}

var etagSeed = maphash.MakeSeed()

// send tags each file, so that a reload fetches only those that changed.
func send(w http.ResponseWriter, r *http.Request, name string, data []byte) {
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, maphash.Bytes(etagSeed, data)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}

// sendEmptyPage sends a page that turns into the real one as soon as that exists.
func sendEmptyPage(w http.ResponseWriter, m moment, code int, message string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(code)
	_, _ = w.Write(m.withScript(fmt.Appendf(nil, emptyPage, message)))
}

func (m moment) withScript(page []byte) []byte {
	end := bytes.LastIndex(page, []byte("</body>"))
	if end < 0 {
		end = len(page)
	}
	return slices.Concat(page[:end], fmt.Appendf(nil, scriptTag, m.Version), page[end:])
}

// serveEvents sends the status at once and whenever it changes. Each event is
// the whole status, so it does not matter if a page misses some.
func (p *preview) serveEvents(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		m := p.now()
		data, err := json.Marshal(m.status)
		if err != nil {
			return
		}
		fmt.Fprintf(w, "retry: 500\ndata: %s\n\n", data)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-m.over:
		case <-r.Context().Done():
			return
		}
	}
}
