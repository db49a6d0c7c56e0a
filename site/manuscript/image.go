package manuscript

import (
	"cmp"
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/driftpress/driftpress/site/internal/exhibit"
	"github.com/driftpress/driftpress/site/internal/pandoc"
	"github.com/driftpress/driftpress/site/internal/quote"
)

// A picture is an author's image file or a script's plot, resolved.
type picture struct {
	address
	id, class, title, alt, width string
	plot                         *quote.Quote
}

var widthPattern = regexp.MustCompile(`^\d+(?:\.\d+)?(%|px|em|in|cm|mm)?$`)

func (w writer) picture(n *ast.Image) picture {
	a := w.attributes[n]
	p := picture{id: w.declareID(a), class: a.class(), title: unescaped(n.Title), alt: a.get("fig-alt").value}
	if pattern, isPlot := strings.CutPrefix(unescaped(n.Destination), plotScheme); isPlot {
		p.address, p.plot = w.plot(pattern, n.Pos())
	} else {
		p.address = w.address(unescaped(n.Destination), n.Pos(), true)
	}
	if width := a.get("width"); width.name != "" {
		if m := widthPattern.FindStringSubmatch(width.value); m == nil {
			w.fail(width.pos, "a width looks like 60%% or 320px, not %q", width.value)
		} else if p.width = width.value; m[1] == "" {
			p.width += "px"
		}
	}
	return p
}

// write shows the picture. Pandoc takes an image's description for its caption.
func (p picture) write(w writer, description string) {
	style, size := "", ""
	if p.width != "" {
		style, size = "width:"+p.width, "{width="+p.width+"}"
	}
	if p.plot != nil {
		w.open("a", "data-key", p.plot.Key, "href", w.root+quote.SourceLink(p.plot.Entry.Source), "class", "plot")
		defer w.tag("</a>")
	}
	w.open("img", "src", p.href, "id", p.id, "class", p.class, "title", p.title, "style", style)
	// An empty alt must be stated: it marks the image as decoration.
	w.html = w.html[:len(w.html)-1]
	w.markup(` alt="`+html.EscapeString(p.alt)+`">`, "!["+description+pandoc.Destination(p.exported)+size)
}

func (w writer) inlineImage(n *ast.Image) {
	p := w.picture(n)
	if strings.HasPrefix(p.id, "fig-") {
		w.fail(n.Pos(), "a numbered figure must stand alone; put a blank line before and after it")
	}
	w.inLink = true
	description := w.apart()
	description.children(n)
	p.alt = cmp.Or(p.alt, description.words())
	p.write(w, pandoc.Text(p.alt))
}

// imageFigure writes an image that stands alone, whose description is its caption.
func (w writer) imageFigure(n *ast.Image) {
	p := w.picture(n)
	id := p.id
	if p.id = ""; strings.HasPrefix(id, "fig-") {
		w.number(id, "Figure")
	}
	legend, numberAlone := w.legend(id, n), w.legend(id, nil)
	p.alt = cmp.Or(p.alt, strings.TrimSpace(string(legend.plain[len(numberAlone.plain):])))
	if id == "" {
		id = w.uniqueID("image-" + w.next("image"))
	}
	w.open("figure", "class", "image", "id", id)
	p.write(w, pandoc.Line(legend.markdown))
	if len(legend.html) > 0 {
		w.tag("<figcaption>", string(legend.html), "</figcaption>")
	}
	w.markup("</figure>\n", "\n\n")
	var keys []string
	if p.plot != nil {
		keys = []string{p.plot.Key}
	}
	legend.wholePassage(string(exhibit.Figure), id, keys...)
}
