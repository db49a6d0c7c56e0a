package script

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A job is one script to run, and then what it reported.
type job struct {
	script, interpreter string
	*language
	// events holds those of the script's own process, workers those of the processes that it started.
	events, workers []event
}

func (p Paper) jobs(home *folder) ([]*job, error) {
	if len(p.Scripts) == 0 {
		return nil, errors.New("the paper names no script; list them under analysis in site.yaml")
	}
	var jobs []*job
	for _, script := range p.Scripts {
		j := &job{script: path.Clean(filepath.ToSlash(script)), language: languageOf(script)}
		switch {
		case j.language == nil:
			return nil, fmt.Errorf("%s is not a script that driftpress runs: its name must end in .R or .py", script)
		case !publishable(j.script):
			return nil, fmt.Errorf("%s must lie inside the paper's folder, and not be hidden, since it is published", script)
		case home.scripts[j.script] == nil:
			return nil, fmt.Errorf("the script %s, which site.yaml names, is not in the paper's folder", script)
		}
		jobs = append(jobs, j)
	}
	mixed := slices.ContainsFunc(jobs, func(j *job) bool { return j.language != jobs[0].language })
	for _, j := range jobs {
		var err error
		if j.interpreter, err = j.language.interpreter(p.Interpreter, home.dir, mixed); err != nil {
			return nil, fmt.Errorf("%s cannot run: %w", j.script, err)
		}
	}
	return jobs, nil
}

func (j *job) run(ctx context.Context, home *folder, overrides map[string]string, output io.Writer) error {
	dir, err := os.MkdirTemp("", "driftpress-run-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := j.prepare(dir, overrides); err != nil {
		return err
	}

	script := filepath.FromSlash(j.script)
	if strings.HasPrefix(script, "-") {
		script = "." + string(filepath.Separator) + script
	}
	command := exec.CommandContext(ctx, j.interpreter, script)
	command.Dir, command.Stdout, command.Stderr = home.dir, output, output
	command.Env = slices.Concat(command.Environ(), j.environment(dir, home.scripts[j.script]),
		[]string{"DRIFTPRESS_RUN=" + dir, "DRIFTPRESS_SCRIPT=" + home.absolute(j.script)})
	command.WaitDelay = time.Second // a child that outlives the script may hold its output open
	ended := runFamily(command)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	unreadable := j.readEvents(dir)
	switch {
	case ended != nil && !errors.Is(ended, exec.ErrWaitDelay):
		return j.failure(home, ended)
	case unreadable != nil:
		return fmt.Errorf("%s: %w", j.script, unreadable)
	case len(j.events) == 0:
		return fmt.Errorf("%s: %s did not load the recorder; it must be %s, and nothing may replace R_PROFILE_USER or PYTHONPATH", j.script, j.interpreter, j.interpreters[0])
	case j.last(endEvent) == nil && j.language == r:
		return fmt.Errorf("%s: R ended before it had reported all results", j.script)
	}
	return nil
}

// prepare puts the recorder and the overrides in a run's folder.
func (j *job) prepare(dir string, overrides map[string]string) error {
	// The form is that of R's read.dcf, with a first record so that it is never empty.
	list := []byte("name: -\nbytes: x\n")
	for key, value := range overrides {
		if name, ok := strings.CutPrefix(key, paramPrefix); ok && keyPattern.MatchString(name) {
			list = fmt.Appendf(list, "\nname: %s\nbytes: x % x\n", name, value)
		}
	}
	err := os.WriteFile(filepath.Join(dir, "overrides"), list, 0o600)
	for name, embedded := range j.recorder {
		text, missing := helpers.ReadFile("helper/" + embedded)
		err = errors.Join(err, missing, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	return err
}

func (j *job) last(kind eventKind) *event {
	for i := range slices.Backward(j.events) {
		if j.events[i].Kind == kind {
			return &j.events[i]
		}
	}
	return nil
}

// R gives the place of a syntax error before its message or, in brackets, after it.
var rSyntaxError = regexp.MustCompile(`^(?:.*?\.[Rr]:(\d+):\d+: (.*)|(.*?) \(.*\.[Rr]:(\d+):\d+\))`)

// failure words why a script ended badly, at the innermost line of the paper's own code.
func (j *job) failure(home *folder, ended error) error {
	if e := j.last(syntaxEvent); e != nil {
		if text, _ := os.ReadFile(home.absolute(j.script)); bytes.HasPrefix(text, []byte("\ufeff")) {
			return fmt.Errorf("%s:1: R cannot read the byte-order mark that starts it; save it as UTF-8 without one", j.script)
		}
		if m := rSyntaxError.FindStringSubmatch(e.Message); m != nil {
			return fmt.Errorf("%s:%s: %s", j.script, m[1]+m[4], m[2]+m[3])
		}
		return fmt.Errorf("%s: %s", j.script, e.Message)
	}
	e := j.last(errorEvent)
	if e == nil {
		return fmt.Errorf("%s did not finish: %w", j.script, ended)
	}
	if e.Place != nil {
		e.Stack = append(e.Stack, *e.Place)
	}
	stack := home.own(e.Stack)
	if len(stack) == 0 {
		return fmt.Errorf("%s: %s", j.script, e.Message)
	}
	at, advice := stack[len(stack)-1], ""
	switch line := home.line(at); {
	case strings.Contains(line, r.helper):
		advice = "\nIf " + r.helper + " is missing or damaged, remove it and run: driftpress init . --lang r"
	case strings.Contains(e.Message, `function "record"`) || strings.Contains(e.Message, `function "param"`):
		advice = "\nBefore this line, and after any rm(list = ls()), add: source(\"" + r.helper + "\")"
	case strings.Contains(e.Message, "name 'record'") || strings.Contains(e.Message, "name 'param'"):
		advice = "\nBefore this line, add: from driftpress import param, record"
	}
	return fmt.Errorf("%s:%d: %s%s", at.File, at.Line, strings.TrimSpace(e.Message), advice)
}
