package browsertest

import (
	"bufio"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"
)

// background runs a program until the test ends.
func background(tb testing.TB, cmd *exec.Cmd) {
	tb.Helper()
	must(tb, cmd.Start())
	tb.Cleanup(func() {
		defer time.AfterFunc(5*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
}

func freePort(tb testing.TB) string {
	tb.Helper()
	listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", "127.0.0.1:0")
	must(tb, err)
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

func launchFirefox(tb testing.TB) *Browser {
	tb.Helper()
	binary, port := program(tb, "firefox-esr", "firefox"), freePort(tb)
	background(tb, exec.Command(program(tb, "geckodriver"), "--port", port, "--websocket-port", "0", "--allow-system-access"))
	// geckodriver itself turns off updates, telemetry and safe browsing. With these, no name resolves either.
	preferences := object{
		"network.dns.disabled":                   true,
		"network.trr.mode":                       5,
		"network.proxy.type":                     0,
		"network.captive-portal-service.enabled": false,
		"network.connectivity-service.enabled":   false,
		"dom.push.connection.enabled":            false,
		"toolkit.telemetry.enabled":              false,
		"app.normandy.enabled":                   false,

		// These spare processes, frames and chores that no test looks at.
		"dom.ipc.processPrelaunch.enabled":          false,
		"print.page_delay_ms":                       0,
		"ui.prefersReducedMotion":                   1,
		"layout.frame_rate":                         20,
		"browser.chrome.site_icons":                 false,
		"places.history.enabled":                    false,
		"extensions.webextensions.remote":           false,
		"browser.sessionstore.interval":             3600000,
		"browser.translations.enable":               false,
		"reader.parse-on-load.enabled":              false,
		"browser.pagethumbnails.capturing_disabled": true,
		"accessibility.force_disabled":              1,
		"general.smoothScroll":                      false,
		"fission.autostart":                         false,
		"dom.ipc.keepProcessesAlive.file":           1,
		"dom.ipc.processCount":                      1,
		"browser.newtabpage.enabled":                false,
		"browser.newtab.preload":                    false,
	}
	w := connect(tb, port, object{"moz:firefoxOptions": object{"binary": binary, "args": []string{"-headless"}, "prefs": preferences}})
	return &Browser{func(tb testing.TB, scripts Scripts) driver {
		// Only a script of the browser's own can set a preference while it runs.
		set := object{"script": `Services.prefs.setBoolPref("javascript.enabled", arguments[0])`, "args": []Scripts{scripts}}
		err := errors.Join(w.open("about:blank"),
			w.do("/moz/context", object{"context": "chrome"}), w.do("/execute/sync", set), w.do("/moz/context", object{"context": "content"}))
		must(tb, err)
		return w
	}}
}

//go:embed webkit_print.py
var webKitPrinter string

// launchWebKit runs WebKitGTK's MiniBrowser, which asks the network for nothing
// of its own accord, on a display of its own.
func launchWebKit(tb testing.TB) *Browser {
	tb.Helper()
	server := program(tb, "WebKitWebDriver")
	binaries, _ := filepath.Glob("/usr/lib/*/webkit2gtk-4.1/MiniBrowser")
	if len(binaries) == 0 {
		tb.Skip("WebKitGTK's MiniBrowser is not installed")
	}
	home := tb.TempDir()
	must(tb, os.CopyFS(home, fstest.MapFS{".config/gtk-3.0/settings.ini": {Data: []byte("[Settings]\ngtk-enable-animations=false\n")}}))
	start := func(scripts Scripts) *webDriver {
		// On a shared display, only one window would have the focus.
		environment := append(os.Environ(), "DISPLAY="+display(tb), "HOME="+home, "XDG_CONFIG_HOME=",
			"WEBKIT_DISABLE_COMPOSITING_MODE=1", "NO_AT_BRIDGE=1", "GTK_PRINT_BACKENDS=file", "LC_ALL=C.UTF-8")
		port := freePort(tb)
		cmd := exec.Command(server, "--port="+port)
		cmd.Env = environment
		background(tb, cmd)
		allowed := strconv.FormatBool(bool(scripts))
		arguments := []string{"--automation", "--enable-javascript-markup=" + allowed, "--enable-smooth-scrolling=false"}
		w := connect(tb, port, object{"webkitgtk:browserOptions": object{"binary": binaries[0], "args": arguments}})
		w.printer = func(address string) ([]byte, error) {
			file := filepath.Join(tb.TempDir(), "printed.pdf")
			// Only the system's Python has Debian's bindings.
			cmd := exec.CommandContext(tb.Context(), "/usr/bin/python3", "-c", webKitPrinter, address, FileURL(file), allowed)
			cmd.Env = environment
			if output, err := cmd.CombinedOutput(); err != nil {
				return nil, fmt.Errorf("printing needs python3-gi and gir1.2-webkit2-4.1: %w\n%s", err, output)
			}
			return os.ReadFile(file)
		}
		return w
	}
	// It takes the setting only as it starts.
	started := map[Scripts]driver{}
	return &Browser{func(_ testing.TB, scripts Scripts) driver {
		if started[scripts] == nil {
			started[scripts] = start(scripts)
		}
		return started[scripts]
	}}
}

// display starts a virtual screen, and returns its name.
func display(tb testing.TB) string {
	tb.Helper()
	cmd := exec.Command(program(tb, "Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24")
	announced, err := cmd.StdoutPipe()
	must(tb, err)
	background(tb, cmd)
	number, err := bufio.NewReader(announced).ReadString('\n')
	if err != nil {
		tb.Fatalf("starting Xvfb: %v", err)
	}
	return ":" + strings.TrimSpace(number)
}
