package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io/fs"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/driftpress/driftpress/analysis/diabetes/nhanes/nhanestest"
	"github.com/driftpress/driftpress/site/browsertest"
	"github.com/driftpress/driftpress/site/command"
	"github.com/driftpress/driftpress/site/command/commandtest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"driftpress": main, "elsewhere": elsewhere})
}

// elsewhere runs its arguments outside the checkout, on one core.
func elsewhere() {
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = os.Getenv("ELSEWHERE"), append(os.Environ(), "GOMAXPROCS=1"), os.Stderr
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}

// closedPort is a download address on which nothing listens.
func closedPort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return "http://" + listener.Addr().String()
}

// TestCommands runs the scripts in testdata/scripts, which are about the studies,
// the audit and papers of scripts; site/command tests what any analysis shares. In them $DATA is a
// simulated survey, $ALTERED the same with one value changed, and $SERVED a
// download address that has it; the default address has nothing. $PROGRAMS is a
// PATH with nothing but driftpress.
func TestCommands(t *testing.T) {
	t.Parallel()
	data, altered := t.TempDir(), t.TempDir()
	if !testing.Short() {
		nhanestest.Write(t, data, nil)
		nhanestest.Write(t, altered, func(file string, table *nhanestest.Columns) {
			if file == "GHB_J" {
				table.Column("LBXGH")[0] = 12
			}
		})
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, filepath.Join(data, path.Base(r.URL.Path)))
	}))
	t.Cleanup(server.Close)
	example, _ := filepath.Abs("testdata/example-scores.csv")

	commands := commandtest.Commands("driftpress")
	commands["reproduces"] = reproduces
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "DATA="+data, "ALTERED="+altered, "SERVED="+server.URL, "EXAMPLE="+example,
				"NEWLINE=\n", "PROGRAMS="+filepath.SplitList(env.Getenv("PATH"))[0],
				"DRIFTPRESS_MIRROR="+closedPort(t), "DRIFTPRESS_CACHE="+filepath.Join(env.WorkDir, "cache"))
			return nil
		},
		Cmds: commands,
	})
}

// reproduces requires that a program built with -trimpath, and run elsewhere on one core,
// gives the same bytes as the draft in a folder, and that those hold no local path.
func reproduces(ts *testscript.TestScript, _ bool, args []string) {
	again := ts.MkAbs("elsewhere")
	ts.Check(os.Mkdir(again, 0o777))
	// Unlike "go build", "go run" keeps the program that it links.
	cmd := exec.Command("go", "run", "-trimpath", "-exec", "elsewhere", ".", "build", "--draft")
	cmd.Env = append(os.Environ(), "ELSEWHERE="+again,
		"DRIFTPRESS_DATA=", "DRIFTPRESS_MIRROR="+ts.Getenv("DRIFTPRESS_MIRROR"), "DRIFTPRESS_CACHE="+ts.Getenv("DRIFTPRESS_CACHE"))
	if out, err := cmd.CombinedOutput(); err != nil {
		ts.Fatalf("%v\n%s", err, out)
	}
	want, got := readTree(ts, ts.MkAbs(args[0])), readTree(ts, filepath.Join(again, "public"))
	if len(got) != len(want) {
		ts.Fatalf("%d files here, and %d elsewhere", len(want), len(got))
	}
	checkout, _ := os.Getwd()
	for name, content := range want {
		if got[name] != content {
			ts.Fatalf("%s differs", name)
		}
		if strings.Contains(content, checkout+"/") || strings.Contains(content, ts.Getenv("WORK")) || path.Ext(name) == ".go" {
			ts.Fatalf("%s holds a local path, or is not a file of the site", name)
		}
	}
}

func readTree(ts *testscript.TestScript, dir string) map[string]string {
	files := map[string]string{}
	ts.Check(fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[name] = ts.ReadFile(filepath.Join(dir, name))
		}
		return err
	}))
	return files
}

func execute(t testing.TB, name string, args ...string) {
	t.Helper()
	cmd := exec.Command(name, args...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s %v: %v\n%s", name, args, err, out)
	}
}

// startServe runs serve until the test ends, and returns its address.
func startServe(t testing.TB, args ...string) string {
	cmd := exec.Command("driftpress", append([]string{"serve", "--addr", "127.0.0.1:0"}, args...)...)
	cmd.Dir = t.TempDir()
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	line, _ := bufio.NewReader(out).ReadString('\n')
	address := regexp.MustCompile(`http://\S+/`).FindString(line)
	if address == "" {
		t.Fatalf("serve said %q", line)
	}
	return address
}

func TestServeShowsAnEditAFaultAndItsCure(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	data, paper := t.TempDir(), t.TempDir()
	nhanestest.Write(t, data, nil)
	execute(t, "driftpress", "init", paper)
	address := startServe(t, "--data", data, "--content", paper)
	tab := browser.Tab(t) // closes before the server does

	manuscript := filepath.Join(paper, "content", "drift.md")
	original, err := os.ReadFile(manuscript)
	if err != nil {
		t.Fatal(err)
	}
	saveByRename := func(sentence string) {
		edited := strings.Replace(string(original), "## Limitations {#sec-limits}\n", "## Limitations {#sec-limits}\n\n"+sentence+"\n", 1)
		if err := os.WriteFile(manuscript+"~", []byte(edited), 0o644); err != nil {
			t.Fatal(err)
		}
		if err := os.Rename(manuscript+"~", manuscript); err != nil {
			t.Fatal(err)
		}
	}
	const overlay = `document.querySelector("driftpress-preview")?.shadowRoot`
	shows := func(text string) {
		tab.Wait(`document.body?.innerText.includes(` + strconv.Quote(text) + `) && !!` + overlay)
	}

	tab.Open(address + "drift.html")
	shows("Limitations")
	tab.Exec(`scrollTo({top: 1500, behavior: "instant"})`)
	saveByRename("A fresh thought.")
	shows("A fresh thought.")
	tab.Wait(`Math.abs(scrollY - 1500) < 2`)

	saveByRename("The AUC was {{ drift.2017-2018.acu }}.")
	tab.Wait(overlay + `?.querySelector("section:not([hidden]) pre")?.textContent.match(/drift\.md:\d+:\d+.*drift\.2017-2018\.auc[^]*The AUC was/) != null`)

	saveByRename("The holdout held {{ param.holdout }} people.")
	shows("The holdout held 400 people.")
	tab.Wait(overlay + `?.querySelector("section").hidden === true`)

	nhanestest.Write(t, data, func(_ string, table *nhanestest.Columns) { table.DropRow(0) })
	tab.Wait(overlay + `?.querySelector(".stale").hidden === false`)
}

func TestServeRunsScriptsAgainOnlyWhenTheyOrTheirDataChange(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil || testing.Short() {
		t.Skip("it runs python3")
	}
	t.Parallel()
	paper := t.TempDir()
	save := func(name, text string) {
		if err := os.WriteFile(filepath.Join(paper, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	const script = "from driftpress import record\nopen('runs.log', 'a').write('x')\nrecord('n', int(open('data/trial.csv').read()) * %s)\n"
	execute(t, "driftpress", "init", paper, "--lang", "python")
	save("analysis.py", fmt.Sprintf(script, "2"))
	save("data/trial.csv", "21")
	save("content/index.md", "---\ntitle: Pears\n---\nWe saw {{ n }}.\n")
	address := startServe(t, "--content", paper)
	await := func(path, pattern string) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
			response, err := http.Get(address + path)
			if err != nil {
				t.Fatal(err)
			}
			text := bufio.NewReader(response.Body)
			if path != "" { // the first event of a stream
				_, _ = text.ReadString('\n')
				event, _ := text.ReadString('\n')
				text.Reset(strings.NewReader(event))
			}
			found := regexp.MustCompile(pattern).MatchReader(text)
			if response.Body.Close(); found {
				return
			}
		}
		t.Fatalf("the preview never showed %s", pattern)
	}
	await("", `We saw <a[^>]*>42<`)
	save("content/index.md", "---\ntitle: Pears\n---\nWe counted {{ n }}.\n")
	await("", `We counted <a[^>]*>42<`)
	save("data/trial.csv", "22")
	await("", `We counted <a[^>]*>44<`)
	save("analysis.py", fmt.Sprintf(script, "pears"))
	await("_driftpress/events", `analysis.py:3: .*pears.*"running":false`)
	await("", `We counted <a[^>]*>44<`)
	save("analysis.py", fmt.Sprintf(script, "3"))
	await("", `We counted <a[^>]*>66<`)
	save("analysis.py", "import helper\n"+fmt.Sprintf(script, "helper.k"))
	await("_driftpress/events", `No module named .*"running":false`)
	save("helper.py", "k = 4\n")
	await("", `We counted <a[^>]*>88<`)
	if runs, _ := os.ReadFile(filepath.Join(paper, "runs.log")); len(runs) != 5 {
		t.Errorf("the script ran %d times, want 5", len(runs))
	}
}

func realData(b *testing.B) string {
	data := os.Getenv("DRIFTPRESS_TEST_NHANES")
	if data == "" {
		b.Skip("DRIFTPRESS_TEST_NHANES does not name the real files")
	}
	return data
}

// BenchmarkServeEdit measures from saving a sentence to the frame that shows it.
func BenchmarkServeEdit(b *testing.B) {
	browser, paper := browsertest.Start(b), b.TempDir()
	execute(b, "driftpress", "init", paper)
	address := startServe(b, "--data", realData(b), "--content", paper)
	for _, page := range []string{"drift", "further"} {
		b.Run(page, func(b *testing.B) {
			name, tab := filepath.Join(paper, "content", page+".md"), browser.Tab(b)
			original, err := os.ReadFile(name)
			if err != nil {
				b.Fatal(err)
			}
			tab.Open(address + page + ".html")
			tab.Exec(`driftpress.data().then(() => {})`)
			tab.Exec(`new MutationObserver(() => requestAnimationFrame(() => window.shownAt = Date.now()))
				.observe(document.querySelector("article"), {subtree: true, childList: true})`)
			time.Sleep(time.Second)
			var total float64
			for sentence := "It is so"; b.Loop(); sentence += ", and so" {
				saved := time.Now()
				edited := bytes.Replace(original, []byte("{#sec-limits}\n\n"), []byte("{#sec-limits}\n\n"+sentence+". "), 1)
				if err := os.WriteFile(name, edited, 0o644); err != nil {
					b.Fatal(err)
				}
				time.Sleep(500 * time.Millisecond) // asking the browser meanwhile would slow it
				tab.Wait(`window.shownAt && document.body.textContent.includes("` + sentence + `.")`)
				total += browsertest.Eval[float64](tab, "shownAt") - float64(saved.UnixMilli())
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(total/float64(b.N), "ms/save")
		})
	}
}

// BenchmarkBuild runs the whole build in this process, so that it can be profiled.
func BenchmarkBuild(b *testing.B) {
	data := realData(b)
	for b.Loop() {
		var said bytes.Buffer
		if program().Run([]string{"build", "--data", data, "--out", b.TempDir()}, command.Console{Out: &said, Err: &said}) != 0 {
			b.Fatal(said.String())
		}
	}
}
