package serve

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"io"
	"log"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// A status is what open pages are told.
type status struct {
	Version  string   `json:"version"`  // of the files
	Previous string   `json:"previous"` // the version before it
	Changed  []string `json:"changed"`  // the files that differ between those two
	Error    string   `json:"error"`    // of the latest render
	Stale    []string `json:"stale"`    // inputs of the analysis that have changed
	Running  bool     `json:"running"`  // whether the analysis is being run again
}

// A moment is the site and its status at one time. It is never modified.
type moment struct {
	status
	files map[string][]byte // nil until a render succeeds
	over  chan struct{}     // closed when the next moment begins
}

// A preview holds the current moment.
type preview struct {
	options Options
	log     *log.Logger
	calling sync.Mutex // held during Render and Slow
	atStart fingerprints

	mu      sync.Mutex
	current moment
}

func newPreview(o Options) *preview {
	// Versions are random so that pages also reload when the server restarts.
	first := moment{status: status{Version: rand.Text()}, over: make(chan struct{})}
	return &preview{options: o, log: log.New(cmp.Or(o.Log, io.Discard), "", 0), current: first}
}

func (p *preview) now() moment {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.current
}

func (p *preview) update(change func(*moment)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.current)
	close(p.current.over)
	p.current.over = make(chan struct{})
}

// render moves the version on only if a file differs.
func (p *preview) render() {
	start := time.Now()
	p.calling.Lock()
	files, err := p.options.Render()
	p.calling.Unlock()
	if err != nil {
		p.update(func(m *moment) { m.Error = err.Error() })
		p.log.Print(err)
		return
	}
	p.update(func(m *moment) {
		if changed := differing(m.files, files, bytes.Equal); changed != nil {
			m.Previous, m.Version, m.Changed = m.Version, rand.Text(), changed
		}
		m.files, m.Error = maps.Clone(files), ""
	})
	if files != nil {
		p.log.Printf("Rendered in %d ms.", time.Since(start).Milliseconds())
	}
}

// differing returns, in order, the keys that were added, removed or changed.
func differing[V any](before, after map[string]V, equal func(V, V) bool) []string {
	var keys []string
	for key, old := range before {
		if current, kept := after[key]; !kept || !equal(old, current) {
			keys = append(keys, key)
		}
	}
	for key := range after {
		if _, existed := before[key]; !existed {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func (p *preview) slow(name string) ([]byte, bool) {
	if p.options.Slow == nil {
		return nil, false
	}
	p.calling.Lock()
	defer p.calling.Unlock()
	return p.options.Slow(name)
}

// checkStale compares the analysis's source and data with what they were at its first call.
func (p *preview) checkStale() {
	now := takeFingerprints(p.options.Stale, affectsNumbers)
	if p.atStart == nil {
		p.atStart = now
	}
	changed := p.atStart.differences(now)
	if slices.Equal(changed, p.now().Stale) {
		return
	}
	p.update(func(m *moment) { m.Stale = changed })
	if changed == nil {
		p.log.Print("The analysis source and the data are as they were: the numbers are current.")
	} else {
		p.log.Printf("The numbers are out of date (changed: %s). Restart to recompute them.", strings.Join(changed, ", "))
	}
}
