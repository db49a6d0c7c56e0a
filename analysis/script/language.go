package script

import (
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

//go:embed helper/*.R helper/*.py
var helpers embed.FS

// A language says how its scripts are run.
type language struct {
	name, flag string
	// helper is the file that a script sources or imports.
	helper string
	// interpreters are tried in order.
	interpreters []string
	// recorder gives, for each file of a run's folder, the embedded file that it copies.
	recorder map[string]string
	// environment has the interpreter load the recorder from a run's folder.
	environment func(folder string, script []byte) []string
}

var (
	r = &language{
		name: "R", flag: "r", helper: "driftpress.R", interpreters: []string{"Rscript"},
		recorder:    map[string]string{"recorder.R": "recorder.R", "profile.R": "profile.R"},
		environment: rEnvironment,
	}
	python = &language{
		name: "Python", flag: "python", helper: "driftpress.py", interpreters: pythonNames(),
		recorder:    map[string]string{"sitecustomize.py": "recorder.py"},
		environment: pythonEnvironment,
	}
)

var loadsPackages = regexp.MustCompile(`(?m)^[^#\n]*\b(?:library|require|p_load)\(`)

// rEnvironment also enlarges R's first heap, which loading a large package would have it
// collect over and over. Other scripts would only lose the time to touch more memory.
func rEnvironment(folder string, script []byte) []string {
	settings := []string{"DRIFTPRESS_PROFILE=" + os.Getenv("R_PROFILE_USER"), "R_PROFILE_USER=" + filepath.Join(folder, "profile.R")}
	if os.Getenv("R_NSIZE")+os.Getenv("R_GC_MEM_GROW") == "" && loadsPackages.Match(script) {
		settings = append(settings, "R_NSIZE=3M", "DRIFTPRESS_HEAP=1")
	}
	return settings
}

// pythonNames allows for Windows, where python3 is only a link to a shop.
func pythonNames() []string {
	if runtime.GOOS == "windows" {
		return []string{"python", "py"}
	}
	return []string{"python3", "python"}
}

func pythonEnvironment(folder string, _ []byte) []string {
	search := strings.Join(append([]string{folder}, filepath.SplitList(os.Getenv("PYTHONPATH"))...), string(filepath.ListSeparator))
	// Cached bytecode can outlive an edit made within the same second.
	settings := []string{"PYTHONPATH=" + search, "PYTHONUNBUFFERED=1", "PYTHONDONTWRITEBYTECODE=1"}
	// Sets keep one order from run to run, and no plot waits for its window to be closed.
	for _, setting := range []string{"PYTHONHASHSEED=0", "MPLBACKEND=Agg", "PYTHONIOENCODING=utf-8"} {
		if name, _, _ := strings.Cut(setting, "="); os.Getenv(name) == "" {
			settings = append(settings, setting)
		}
	}
	return settings
}

func languageOf(file string) *language {
	return map[string]*language{".r": r, ".py": python}[strings.ToLower(path.Ext(file))]
}

// interpreter finds the program for a language. Where a paper has both, the one that it names serves the language that its name suggests.
func (l *language) interpreter(named, dir string, mixed bool) (string, error) {
	if named != "" && (!mixed || strings.Contains(strings.ToLower(filepath.Base(named)), "rscript") == (l == r)) {
		program := named
		if strings.ContainsAny(named, `/\`) && !filepath.IsAbs(named) {
			program = filepath.Join(dir, named)
		}
		found, err := exec.LookPath(program)
		if err != nil {
			return "", fmt.Errorf("the interpreter %s, which site.yaml names, is not a program here; install it, or name another", named)
		}
		return found, nil
	}
	for _, name := range l.interpreters {
		if found, err := exec.LookPath(name); err == nil {
			return found, nil
		}
	}
	return "", fmt.Errorf("%s is not on the PATH; install %s, activate the environment that has it, or give its path as interpreter in site.yaml\n%s",
		l.interpreters[0], l.name, lastResults)
}

const lastResults = "Without it, build --results FILE renders the results of an earlier run"
