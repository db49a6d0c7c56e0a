package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site"
	"github.com/driftpress/driftpress/site/output"
)

// Verify holds a site's results to those of a fresh run, and its pages, figures
// and downloads to its results. Data or source files that differ are named, but
// are no fault as long as the values agree.
func Verify(s *Site, fresh *trace.Ledger) *Report {
	r := &Report{}
	sources := trace.ChangedSources(s.Ledger.Sources, fresh.Sources)
	sameCode := len(sources) == 0

	var files, values []string
	for _, c := range trace.Compare(s.Ledger, fresh) {
		switch {
		case c.Kind() == trace.KindFile:
			files = append(files, describeFile(c))
		case !sameCode && (c.Old == nil || c.Kind() == trace.KindStep):
			// Other code may take other steps, and compute more than the site has.
		default:
			values = append(values, fmt.Sprintf("%s: the site has %s, the new run %s", c.Key, unrounded(c.Old), unrounded(c.New)))
		}
	}
	r.note("Data files that are not the site's (its checksum → ours)", files)
	r.note("Source files that are not the site's", sources)
	r.fault("Values that differ", values)
	if sameCode && len(files) == 0 {
		r.fault("Entries whose label, format or provenance differs", changedProvenance(s.Ledger, fresh))
	}

	var shown inspection
	shown.site(s, "")
	r.fault("Numbers shown that are not the site's own results", shown.faults)
	if s.folder != nil {
		r.checkManifest(s.folder)
	}

	r.summary = "The site does not verify."
	if !r.Differs {
		r.summary = fmt.Sprintf("Verified: all %s entries agree with a new run from the raw data", count(len(s.Ledger.Values)))
		if shown.numbers > 0 {
			r.summary += fmt.Sprintf(", and so do the %s numbers on its pages", count(shown.numbers))
		}
		r.summary += "."
	}
	return r
}

func changedProvenance(published, fresh *trace.Ledger) []string {
	var keys []string
	for _, key := range published.Keys() {
		a, b := published.Values[key], fresh.Values[key]
		if b != nil && (a.Label != b.Label || a.Kind != b.Kind || a.Method != b.Method || a.Source != b.Source ||
			!slices.Equal(a.Inputs, b.Inputs) || (a.File == nil) != (b.File == nil) || a.File != nil && *a.File != *b.File) {
			keys = append(keys, key)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(fresh.Dimensions)) {
		if !slices.Equal(published.Dimensions[name].Levels, fresh.Dimensions[name].Levels) {
			keys = append(keys, "the dimension "+name)
		}
	}
	return keys
}

// checkManifest catches edits to what no ledger can vouch for: words, scripts
// and exports. results.json has been compared in full, with a tolerance.
func (r *Report) checkManifest(folder fs.FS) {
	changed, err := output.Changed(folder)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		r.note("Not checked", []string{"the folder has lost its manifest, so edits to words and scripts would not show"})
	case err != nil:
		r.fault("The manifest cannot be read", []string{err.Error()})
	default:
		r.fault("Files changed or removed since the build", slices.DeleteFunc(changed, func(name string) bool { return name == site.ResultsFile }))
	}
}

// site inspects all that a reader of s can see. Within names the file that
// holds s, if it is inside another site.
func (in *inspection) site(s *Site, within string) {
	in.results(within+site.ResultsFile, s.results, s.Ledger)
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		switch data := s.files[name]; {
		case name == site.OfflineFile:
			copied, err := openOffline(data)
			if in.sameResults(name, s, copied, err) {
				in.site(copied, name+": ")
			}
		case name == site.ResultsScript:
			results, err := site.Unpack(data)
			var copied *Site
			if err == nil {
				copied, err = fromFiles(map[string][]byte{site.ResultsFile: results})
			}
			if in.sameResults(name, s, copied, err) {
				in.results(name, results, copied.Ledger)
			}
		case isPage(name):
			in.page(within+name, data, s.Ledger)
		case isDownload(name):
			in.download(within+name, data, s.Ledger)
		}
	}
}

// sameResults checks a copy of the results, and reports whether it was readable.
func (in *inspection) sameResults(name string, s, copied *Site, err error) bool {
	if err != nil {
		in.fault(name, err.Error())
		return false
	}
	for _, c := range trace.Compare(s.Ledger, copied.Ledger) {
		in.fault(name, fmt.Sprintf("its copy of %s is %s, where results.json has %s", c.Key, unrounded(c.New), unrounded(c.Old)))
	}
	return true
}

// results checks the printed text that stands beside each value, which the
// panel and the search show.
func (in *inspection) results(name string, data []byte, ledger *trace.Ledger) {
	var file struct {
		Values map[string]struct{ Text *string }
	}
	if err := json.Unmarshal(data, &file); err != nil {
		in.fault(name, err.Error())
	}
	for _, key := range ledger.Keys() {
		if text, want := file.Values[key].Text, ledger.Values[key].Text(); text != nil && *text != want {
			in.fault(name, fmt.Sprintf("%s is printed as %s, but its value prints as %s", key, *text, want))
		}
	}
}
