package browsertest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// An object is a JSON object of the WebDriver protocol, whose shapes are many.
type object = map[string]any

// A webDriver works the one window of a W3C WebDriver session.
type webDriver struct {
	session string
	// printer stands in for a driver that has no command to print.
	printer func(address string) ([]byte, error)
}

var loopback = &http.Client{Timeout: patience, Transport: &http.Transport{DisableKeepAlives: true}}

func send[T any](method, address string, body object) (result T, err error) {
	var data []byte
	if body != nil {
		if data, err = json.Marshal(body); err != nil {
			return result, err
		}
	}
	request, err := http.NewRequest(method, address, bytes.NewReader(data)) //nolint:noctx // the client has a timeout
	if err != nil {
		return result, err
	}
	response, err := loopback.Do(request)
	if err != nil {
		return result, err
	}
	defer response.Body.Close()
	var answer struct{ Value json.RawMessage }
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || response.StatusCode != http.StatusOK {
		return result, fmt.Errorf("%s: %s: %.500s", address, response.Status, answer.Value)
	}
	return result, json.Unmarshal(answer.Value, &result)
}

// connect starts a session on the driver that listens at a port, until the test ends.
func connect(tb testing.TB, port string, capabilities object) *webDriver {
	tb.Helper()
	server := "http://127.0.0.1:" + port
	until(tb, "the driver to answer", func() (bool, error) {
		_, err := send[json.RawMessage](http.MethodGet, server+"/status", nil)
		return err == nil, err
	})
	started, err := send[struct{ SessionID string }](http.MethodPost, server+"/session", object{"capabilities": object{"alwaysMatch": capabilities}})
	must(tb, err)
	w := &webDriver{session: server + "/session/" + started.SessionID}
	tb.Cleanup(func() { _, _ = send[json.RawMessage](http.MethodDelete, w.session, nil) })
	return w
}

func (w *webDriver) do(command string, body object) error {
	return failure(send[json.RawMessage](http.MethodPost, w.session+command, body))
}

// eval also starts to note a page's errors, of which the protocol tells nothing.
func (w *webDriver) eval(expression string) (json.RawMessage, error) {
	const watch = `if (!window.faults) {
		window.faults = [];
		for (const type of ["error", "unhandledrejection"]) addEventListener(type, e => {
			// This is no fault: it says that an observer's work goes on in the next frame.
			if (!e.message?.startsWith("ResizeObserver loop")) faults.push("uncaught: " + (e.message ?? e.reason) + " " + (e.error ?? e.reason)?.stack);
		});
	}`
	script := watch + "return (" + expression + "\n)"
	return send[json.RawMessage](http.MethodPost, w.session+"/execute/sync", object{"script": script, "args": []string{}})
}

func (w *webDriver) takeFaults() (faults []string) {
	if raw, err := w.eval("faults.splice(0)"); err == nil {
		_ = json.Unmarshal(raw, &faults)
	}
	return faults
}

func (w *webDriver) open(address string) error { return w.do("/url", object{"url": address}) }
func (w *webDriver) back() error               { return w.do("/back", object{}) }
func (w *webDriver) reload() error             { return w.do("/refresh", object{}) }

func (w *webDriver) resize(width, height int) error {
	return w.do("/window/rect", object{"width": width, "height": height})
}

func (w *webDriver) act(device string, actions []object) error {
	return w.do("/actions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}})
}

func (w *webDriver) point(x, y float64, click bool) error {
	actions := []object{{"type": "pointerMove", "x": int(x), "y": int(y), "duration": 0}}
	if click {
		actions = append(actions, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
	}
	return w.act("pointer", actions)
}

var webDriverKeys = strings.NewReplacer(Tabulator, "\uE004", Enter, "\uE006", Escape, "\uE00C", PageDown, "\uE00F", ArrowDown, "\uE015")

func (w *webDriver) press(keys string) error {
	stroke := func(key string, meanwhile ...object) []object {
		return append(append([]object{{"type": "keyDown", "value": key}}, meanwhile...), object{"type": "keyUp", "value": key})
	}
	if keys == BackTabulator {
		return w.act("key", stroke("\uE008", stroke("\uE004")...))
	}
	var actions []object
	for _, key := range webDriverKeys.Replace(keys) {
		actions = append(actions, stroke(string(key))...)
	}
	return w.act("key", actions)
}

func (w *webDriver) pdf() ([]byte, error) {
	if w.printer == nil {
		return send[[]byte](http.MethodPost, w.session+"/print", object{})
	}
	address, err := send[string](http.MethodGet, w.session+"/url", nil)
	if err != nil {
		return nil, err
	}
	return w.printer(address)
}
