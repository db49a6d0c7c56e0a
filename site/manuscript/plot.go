package manuscript

import (
	"fmt"
	"net/url"

	"github.com/driftpress/driftpress/analysis/script/plot"
	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site/internal/exhibit"
	"github.com/driftpress/driftpress/site/internal/quote"
)

// plotScheme starts the address of an image that a script recorded: ![Caption](plot:KEY).
const plotScheme = "plot:"

// plot adds a recorded plot to the page's files, and returns its address there.
func (w writer) plot(pattern string, pos int) (address, *quote.Quote) {
	if w.surveying {
		return address{}, nil
	}
	q, image, err := w.findPlot(pattern)
	if err != nil {
		w.fail(pos, "%v", err)
		return address{}, nil
	}
	folder, name := w.downloads("plot-" + url.QueryEscape(q.Key) + plot.Extensions[image.Type])
	w.page.Files = append(w.page.Files, exhibit.File{Path: folder + name, Data: image.Data})
	w.page.Traced++
	href := (&url.URL{Path: name}).String()
	return address{href, href}, &q
}

func (w writer) findPlot(pattern string) (q quote.Quote, image *trace.Image, err error) {
	if q.Key, err = w.bindings.Key(pattern); err != nil {
		return q, nil, err
	}
	switch q.Entry, err = w.Ledger.Lookup(q.Key); {
	case err != nil:
		return q, nil, err
	case q.Entry.Image == nil:
		return q, nil, fmt.Errorf("%q is not a plot; save one, then record the name of its file", q.Key)
	case w.inLink:
		return q, nil, nestedLink("plot")
	}
	// The ledger may have come from a file.
	if image, err = plot.Clean(q.Entry.Image.Data); err != nil {
		err = fmt.Errorf("the plot %q cannot be shown: %w", q.Key, err)
	}
	return q, image, err
}
