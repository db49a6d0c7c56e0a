package serve

import (
	"context"
	"maps"
	"slices"
)

// An Analysis is one that the preview can run again. Its two functions are never
// called at once, but Render may be called during either.
type Analysis struct {
	// Inputs lists the files and folders on which the latest run depended.
	Inputs func() (code, data []string)
	// Run performs the analysis, for the next Render to show or to report as
	// failed. Its context ends if the code changes meanwhile.
	Run func(context.Context) (ok bool)
	// Folder holds the analysis. A run that fails cannot say what it lacked, so
	// then any change there, outside the folders of Options.Watch, runs it again.
	Folder string
}

// follow runs the analysis, and again whenever its inputs change, until ctx is done.
func (p *preview) follow(ctx context.Context, a *Analysis) error {
	var written []string // the data that changed during the last run
	for ctx.Err() == nil {
		code, data := a.Inputs()
		codeBefore, dataBefore := takeFingerprints(code, anyFile), takeFingerprints(data, anyFile)
		ok, err := p.runUnlessChanged(ctx, a, code, codeBefore)
		if err != nil {
			return err
		}
		allCode, allData := a.Inputs()
		inputs := slices.Concat(code, allCode, data, allData)
		ranOn := takeFingerprints(inputs, anyFile)
		if codeBefore.differences(takeFingerprints(code, anyFile)) != nil {
			continue
		}
		p.render()

		// Files that appear during a run, or change during every run, are its own output.
		changed := dataBefore.differences(takeFingerprints(data, func(path string) bool { return dataBefore[path] != fingerprint{} }))
		edited := slices.ContainsFunc(changed, func(name string) bool { return !slices.Contains(written, name) })
		if written = changed; edited {
			continue
		}
		matters := anyFile
		if !ok && a.Folder != "" {
			isInput, isRendered := within(inputs), within(p.options.Watch)
			isOther := func(path string) bool { return !isInput(path) && !isRendered(path) }
			maps.Copy(ranOn, takeFingerprints([]string{a.Folder}, isOther))
			inputs, matters = append(inputs, a.Folder), func(path string) bool { return isInput(path) || isOther(path) }
		}
		p.update(func(m *moment) { m.Running = false })
		if err := awaitChange(ctx, inputs, matters, ranOn); err != nil {
			return err
		}
	}
	return nil
}

func (p *preview) runUnlessChanged(ctx context.Context, a *Analysis, code []string, before fingerprints) (ok bool, err error) {
	p.log.Print("Running the analysis…")
	p.update(func(m *moment) { m.Running = true })
	running, cancel := context.WithCancel(ctx)
	watched := make(chan error)
	go func() {
		err := awaitChange(running, code, anyFile, before)
		cancel()
		watched <- err
	}()
	ok = a.Run(running)
	cancel()
	return ok, <-watched
}

// awaitChange returns when the files that matter are no longer as they were, or ctx is done.
func awaitChange(ctx context.Context, paths []string, matters func(string) bool, before fingerprints) error {
	waiting, done := context.WithCancel(ctx)
	defer done()
	return watch(waiting, paths, copySettles, func() {
		if before.differences(takeFingerprints(paths, matters)) != nil {
			done()
		}
	})
}

func anyFile(string) bool { return true }
