package download_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/driftpress/driftpress/analysis/diabetes/nhanes"
	"github.com/driftpress/driftpress/analysis/diabetes/nhanes/download"
	"github.com/driftpress/driftpress/analysis/diabetes/nhanes/nhanestest"
)

// served returns a small file with every column that any file needs.
func served(name string) []byte {
	columns := "SEQN RIDAGEYR RIAGENDR RIDRETH1 WTMEC2YR SDMVSTRA SDMVPSU BMXBMI BMXWAIST BPXSY1 BPXSY2 BPXOSY1 BPXOSY2 DIQ010 LBXGH WTPH2YR"
	rows := make([][]float64, 20)
	for i := range rows {
		rows[i] = append([]float64{float64(i + 1)}, make([]float64, 15)...)
	}
	return nhanestest.Transport(name, columns, rows...)
}

// A mirror serves every file, but lets misbehave answer for DEMO_J.
type mirror struct {
	download.Downloader
	requests, attempts atomic.Int32 // in all, and for DEMO_J
}

func newMirror(t *testing.T, misbehave func(attempt int32) http.HandlerFunc) *mirror {
	m, known := &mirror{}, map[string]bool{}
	for _, f := range nhanes.AllFiles() {
		known[strings.TrimPrefix(f.URL(), nhanes.CDCBaseURL)] = true
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.requests.Add(1)
		name := strings.TrimSuffix(path.Base(r.URL.Path), ".xpt")
		if !known[r.URL.Path] {
			http.NotFound(w, r)
			return
		}
		if name == "DEMO_J" && misbehave != nil {
			if handler := misbehave(m.attempts.Add(1)); handler != nil {
				handler(w, r)
				return
			}
		}
		_, _ = w.Write(served(name))
	}))
	t.Cleanup(server.Close)
	m.Downloader = download.Downloader{BaseURL: server.URL + "/", Dir: filepath.Join(t.TempDir(), "cache")}.Hurried(time.Minute, time.Minute)
	return m
}

// wholeFiles counts the cached files, and fails if the cache holds anything else.
func wholeFiles(t *testing.T, dir string) int {
	t.Helper()
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, e.Name()))
		if !bytes.Equal(data, served(strings.TrimSuffix(e.Name(), ".xpt"))) {
			t.Errorf("the cache holds %s, of %d bytes", e.Name(), len(data))
		}
	}
	return len(entries)
}

func TestFetchDownloadsOnlyWhatIsMissing(t *testing.T) {
	t.Parallel()
	m := newMirror(t, nil)
	var progress bytes.Buffer
	m.Progress = &progress
	folder, err := m.Fetch(t.Context())
	nhanestest.Must(t, err)
	if s, err := folder.Read(nhanes.Cycles()[10].Lab); err != nil || s.Rows != 20 || wholeFiles(t, m.Dir) != 55 {
		t.Errorf("%d participants, error %v", s.Rows, err)
	}
	if !strings.Contains(progress.String(), "Downloading NHANES") || !strings.Contains(progress.String(), "/55") {
		t.Errorf("progress = %q", &progress)
	}

	nhanestest.Must(t, os.Remove(filepath.Join(m.Dir, "BMX.xpt")))
	nhanestest.Must(t, os.Truncate(filepath.Join(m.Dir, "DIQ.xpt"), 1001))
	for range 2 {
		_, err = m.Fetch(t.Context())
		if nhanestest.Must(t, err); m.requests.Load() != 57 || wholeFiles(t, m.Dir) != 55 {
			t.Errorf("%d requests, want 57", m.requests.Load())
		}
	}

	nhanestest.Must(t, os.Truncate(filepath.Join(m.Dir, "DEMO.xpt"), 800))
	_, err = folder.Read(nhanes.Cycles()[0].Demographics)
	nhanestest.WantError(t, err, filepath.Join(m.Dir, "DEMO.xpt"), "Delete this cached file")
}

func status(code int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(code)
	}
}

func content(data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) }
}

// sendPart promises all of DEMO_J, and sends what would pass for a shorter file.
func sendPart(w http.ResponseWriter, _ *http.Request) {
	data := served("DEMO_J")
	w.Header().Set("Content-Length", fmt.Sprint(len(data)))
	_, _ = w.Write(data[:len(data)-5*128])
	_ = http.NewResponseController(w).Flush()
}

func stall(w http.ResponseWriter, r *http.Request) {
	sendPart(w, r)
	<-r.Context().Done()
}

func TestBadAnswersAreRetriedWhereThatHelpsAndNeverCached(t *testing.T) {
	t.Parallel()
	// They mostly wait, so all run at once whatever the number of cores.
	var cases sync.WaitGroup
	defer cases.Wait()
	for cause, c := range map[string]struct {
		answer   http.HandlerFunc
		attempts int32
	}{
		"404 Not Found":           {status(404, ""), 1},
		"429 Too Many Requests":   {status(429, "0"), 4},
		"503 Service Unavailable": {status(503, ""), 4},
		"come back in 1h0m0s":     {status(503, "3600"), 1},
		"web page":                {content([]byte("<!DOCTYPE html><title>Page not found</title>")), 1},
		"the data set DEMO_I":     {content(served("DEMO_I")), 4},
		"cut short":               {sendPart, 4},
		"stalled":                 {stall, 4},
	} {
		test := func(t *testing.T) {
			var mended atomic.Bool
			lastBad := 2*c.attempts - 1
			if cause == "stalled" {
				if lastBad = c.attempts + 1; testing.Short() {
					t.Skip("waits for five stalls")
				}
			}
			m := newMirror(t, func(attempt int32) http.HandlerFunc {
				if mended.Load() && attempt > lastBad {
					return nil
				}
				return c.answer
			})
			if cause == "stalled" {
				m.Downloader = m.Hurried(time.Minute, 500*time.Millisecond)
			}
			_, err := m.Fetch(t.Context())
			nhanestest.WantError(t, err, "DEMO_J", cause)
			if !errors.Is(err, download.ErrUnavailable) || m.attempts.Load() != c.attempts || wholeFiles(t, m.Dir) == 55 {
				t.Errorf("%d attempts, error %v", m.attempts.Load(), err)
			}

			mended.Store(true) // in time for an attempt of the next run
			_, err = m.Fetch(t.Context())
			if err != nil || wholeFiles(t, m.Dir) != 55 {
				t.Errorf("once the server is mended: %v", err)
			}
		}
		cases.Go(func() { t.Run(cause, test) })
	}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for a second")
	}
	t.Parallel()
	m := newMirror(t, func(attempt int32) http.HandlerFunc {
		if attempt == 1 {
			return status(429, "1")
		}
		return nil
	})
	start := time.Now()
	if _, err := m.Fetch(t.Context()); err != nil || time.Since(start) < time.Second {
		t.Errorf("done after %v, error %v", time.Since(start), err)
	}
}

func TestNoNetwork(t *testing.T) {
	t.Parallel()
	// The system accepts connections for this listener, and nobody ever answers.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	nhanestest.Must(t, err)
	defer silent.Close()
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	closed := httptest.NewServer(nil)
	closed.Close()

	for base, c := range map[string]struct {
		cause   string
		contact time.Duration
	}{
		"http://" + silent.Addr().String():  {"no answer from", 100 * time.Millisecond},
		"https://" + silent.Addr().String(): {"no answer from", 100 * time.Millisecond},
		untrusted.URL:                       {"certificate", time.Minute},
		closed.URL:                          {"refused", time.Minute},
	} {
		var progress bytes.Buffer
		d := download.Downloader{BaseURL: base, Dir: t.TempDir(), Progress: &progress}.Hurried(c.contact, time.Minute)
		_, err := d.Fetch(t.Context())
		nhanestest.WantError(t, err, c.cause)
		if !errors.Is(err, download.ErrUnavailable) || strings.Contains(err.Error(), "attempts") || progress.Len() > 0 {
			t.Errorf("%s: error %v, progress %q", base, err, &progress)
		}
	}
}

func TestLocalFaultsAreNotBlamedOnTheServer(t *testing.T) {
	m := newMirror(t, nil)
	nhanestest.Must(t, os.WriteFile(m.Dir, nil, 0o666))
	for cause, d := range map[string]download.Downloader{
		"DRIFTPRESS_CACHE": m.Downloader,
		"http://":          {BaseURL: "a/folder", Dir: t.TempDir()},
	} {
		_, err := d.Fetch(t.Context())
		if nhanestest.WantError(t, err, cause); errors.Is(err, download.ErrUnavailable) {
			t.Errorf("%v counts as unavailable", err)
		}
	}
}

func TestInterruptLeavesOnlyWholeFiles(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	m := newMirror(t, func(int32) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			sendPart(w, r)
			interrupt()
			<-r.Context().Done()
		}
	})
	_, err := m.Fetch(ctx)
	if !errors.Is(err, context.Canceled) || errors.Is(err, download.ErrUnavailable) || wholeFiles(t, m.Dir) == 55 {
		t.Errorf("error = %v", err)
	}
}

func TestRunsShareACache(t *testing.T) {
	t.Parallel()
	m := newMirror(t, nil)
	nhanestest.Must(t, os.MkdirAll(m.Dir, 0o777))
	killed, live := filepath.Join(m.Dir, ".driftpress-download-1"), filepath.Join(m.Dir, ".driftpress-download-2")
	yesterday := time.Now().Add(-24 * time.Hour)
	nhanestest.Must(t, errors.Join(os.WriteFile(killed, nil, 0o666), os.WriteFile(live, nil, 0o666), os.Chtimes(killed, yesterday, yesterday)))

	var runs sync.WaitGroup
	for range 3 {
		runs.Go(func() {
			if _, err := m.Fetch(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	nhanestest.Must(t, os.Remove(live)) // it was left alone, and the killed run's is gone
	if n := wholeFiles(t, m.Dir); n != 55 {
		t.Errorf("the cache holds %d files", n)
	}
}

func TestCacheDir(t *testing.T) {
	t.Setenv("DRIFTPRESS_CACHE", "elsewhere")
	if dir, err := download.CacheDir(); dir != "elsewhere" || err != nil {
		t.Errorf("CacheDir = %q, %v", dir, err)
	}
}
