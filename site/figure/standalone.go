package figure

import "slices"

// An arrangement is how a view's panels lie together.
type arrangement struct {
	Columns int
	// XLabel and YLabel are set when small multiples share them, and then stand
	// once for all.
	XLabel, YLabel string
}

func (v *view) arrange() arrangement {
	n := len(v.panels)
	a := arrangement{Columns: 4}
	switch {
	case n <= 3:
		a.Columns = n
	case n == 4:
		a.Columns = 2
	case n <= 6, n == 9:
		a.Columns = 3
	}
	if first := v.panels[0]; n > 3 {
		if !slices.ContainsFunc(v.panels, func(p *panel) bool { return p.x.label != first.x.label }) {
			a.XLabel = first.x.label
		}
		if !slices.ContainsFunc(v.panels, func(p *panel) bool { return p.y.label != first.y.label }) {
			a.YLabel = first.y.label
		}
	}
	return a
}

// own returns the axis labels that a panel shows for itself.
func (a arrangement) own(p *panel) (x, y string) {
	if a.XLabel == "" {
		x = p.x.label
	}
	if a.YLabel == "" && p.y.label != p.title {
		y = p.y.label
	}
	return x, y
}

// The measures of an SVG file, in pixels.
const (
	fileMargin = 14.0
	panelGap   = 26.0
	titleSize  = 14.0
	labelSize  = 12.5
)

// By the number of columns: the width of the file and the height of a plot.
var (
	fileWidths  = [...]float64{1: 680, 2: 800, 3: 880, 4: 920}
	plotHeights = [...]float64{1: 300, 2: 250, 3: 210, 4: 150}
)

// A poster lays a view out from top to bottom, as an SVG file.
type poster struct {
	markup
	width float64
	// y is the bottom of what has been drawn.
	y float64
}

// file returns the view as an SVG that needs nothing else.
func (v *view) file(title, description string) []byte {
	a := v.arrange()
	f := poster{width: fileWidths[a.Columns], y: fileMargin}
	if len(v.panels) == 1 && v.panels[0].square() {
		f.width = 480
	}
	inner := f.width - 2*fileMargin
	f.y = f.paragraph(v.heading(), fileMargin, f.y, inner, titleType)
	f.legend(v.legend)
	f.y = f.paragraph(a.YLabel, fileMargin, f.y, inner, yLabelType)
	for row := range slices.Chunk(v.panels, a.Columns) {
		f.row(row, a)
	}
	f.y = f.paragraph(a.XLabel, fileMargin, f.y, inner, xLabelType)

	var out markup
	height := f.y + fileMargin/2
	out.raw(`<?xml version="1.0" encoding="UTF-8"?>`, "\n", `<svg xmlns="http://www.w3.org/2000/svg" role="img"`)
	out.size("width", f.width).size("height", height).raw(` viewBox="0 0 `).number(f.width).raw(" ").number(height).raw(`"`)
	out.attr("font-family", "Arial, Helvetica, sans-serif").size("font-size", tickSize).attr("fill", mutedColour)
	out.raw("><title>").text(title).raw("</title><desc>").text(description).raw("</desc>\n")
	out.raw("<rect").size("width", f.width).size("height", height).attr("fill", paperColour).raw("/>\n")
	return out.raw(string(f.b), "</svg>\n").b
}

// A typeface is how one sort of text is set.
type typeface struct {
	size           float64
	colour, weight string
	centred        bool
}

var (
	titleType  = typeface{titleSize, inkColour, "bold", false}
	legendType = typeface{labelSize, inkColour, "normal", false}
	yLabelType = typeface{labelSize, mutedColour, "normal", false}
	xLabelType = typeface{labelSize, mutedColour, "normal", true}
)

// paragraph sets wrapped text below y, and returns its bottom.
func (f *poster) paragraph(text string, left, y, width float64, t typeface) float64 {
	measured := t.size
	if t.weight == "bold" {
		measured *= 1.08
	}
	for _, line := range wrap(text, measured, width) {
		y += t.size + 5
		if f.raw("<text"); t.centred {
			f.size("x", left+width/2).attr("text-anchor", "middle")
		} else {
			f.size("x", left)
		}
		f.size("y", y-5).size("font-size", t.size).attr("font-weight", t.weight).attr("fill", t.colour)
		f.raw(">").text(shorten(line, measured, width)).raw("</text>\n")
	}
	return y
}

func (f *poster) legend(entries []legendEntry) {
	const rowHeight, gap = 21.0, 6.0
	if len(entries) == 0 {
		return
	}
	x, room := fileMargin, f.width-2*fileMargin-swatchWidth-gap
	for _, e := range entries {
		label := shorten(e.label, labelSize, room)
		width := swatchWidth + gap + textWidth(label, labelSize)
		if x > fileMargin && x+width > f.width-fileMargin {
			x, f.y = fileMargin, f.y+rowHeight
		}
		f.raw(`<g transform="translate(`).number(x).raw(" ").number(f.y+1).raw(`)">`).swatch(e, false).raw("</g>")
		f.paragraph(label, x+swatchWidth+gap, f.y, room, legendType)
		x += width + 3*gap
	}
	f.y += rowHeight + 8
}

// row draws panels side by side, with their plots level.
func (f *poster) row(panels []*panel, a arrangement) {
	width := (f.width-2*fileMargin+panelGap)/float64(a.Columns) - panelGap
	left := func(i int) float64 { return fileMargin + float64(i)*(width+panelGap) }
	top := f.y
	for i, p := range panels {
		_, label := a.own(p)
		y := f.paragraph(p.title, left(i), f.y, width, titleType)
		top = max(top, f.paragraph(label, left(i), y, width, yLabelType))
	}
	for i, p := range panels {
		plot := box{left(i) + p.gutter(), top + 10, width - p.gutter(), plotHeights[a.Columns]}
		if p.square() {
			plot.height = plot.width
		}
		c := canvas{&f.markup, p, plot, false}
		c.raw("<g").attr("data-scale", c.scaleText()).attr("data-levels", p.levelList()).raw(">")
		c.frame()
		ticks := p.tickRow(plot.width, p.ordered())
		c.ticks(ticks, plot.top+plot.height)
		c.marks()
		c.raw("</g>\n")
		if p.bare() {
			f.paragraph(noValues, plot.left, plot.top+plot.height/2-labelSize, plot.width, xLabelType)
		}
		label, _ := a.own(p)
		f.y = max(f.y, f.paragraph(label, plot.left, plot.top+plot.height+ticks.height+4, plot.width, xLabelType)+8)
	}
}

const noValues = "No values to show"

// bare reports whether the panel has no data to draw.
func (p *panel) bare() bool {
	return !slices.ContainsFunc(p.shapes, func(s shape) bool { return s.series != nil })
}
