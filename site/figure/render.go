package figure

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// A Frame is what the page puts around an exhibit.
type Frame struct {
	// Templates must hold the definitions of templates/exhibit.html.
	Templates *template.Template
	// Root leads from the page to the top of the site: "" or "../".
	Root string
	// Stem is the path of the downloads within the site, without an extension.
	Stem string
	// Label is the exhibit's name and number, such as "Figure 2".
	Label         string
	Caption, Note template.HTML
}

// A File is a download, by its path within the site.
type File struct {
	Path string
	Data []byte
}

// exhibitData is what the "exhibit" template sees.
type exhibitData struct {
	Frame
	ID        string
	Downloads []download
	// Table holds a table's cells, or a figure's data tables.
	Table template.HTML
	Chart *chartData
}

type download struct{ Format, Href string }

type chartData struct {
	Alt string
	// View names the view that is shown first.
	View    string
	Choices []choiceData
	Legend  []legendData
	Layout  layoutData
	// Legends and Layouts are the distinct ones of all views, without marks or
	// titles, if there are several views.
	Legends [][]legendData
	Layouts []layoutData
	Script  template.JS
}

// size estimates the bytes that the chart takes in the page.
func (d *chartData) size() (n int) {
	if d == nil {
		return 0
	}
	for _, p := range d.Layout.Panels {
		n += len(p.Plot) + len(p.Ticks) + 1024
	}
	return n + len(d.Script) + 8192
}

type choiceData struct {
	choice
	Chosen string
}

type legendData struct {
	Label  string
	Swatch template.HTML
	// Toggle is false for a reference line, which cannot be hidden.
	Toggle bool
}

type layoutData struct {
	arrangement
	Panels []panelData
}

type panelData struct {
	Title, XLabel, YLabel string
	// Notice stands in the plot when there is nothing to draw.
	Notice      string
	Square      bool
	Gutter      int
	Plot, Ticks template.HTML
	// Scale and Levels let a check read values off the plot.
	Scale, Levels string
}

// A drawing is the costly part of an exhibit: all that stands within the frame.
type drawing struct {
	root, label string // of the frame that it was made for
	table       template.HTML
	chart       *chartData
	csv, svg    []byte
}

// Render returns the exhibit's HTML and the files that it links to: a CSV and,
// for a figure, an SVG.
func (e *Exhibit) Render(frame Frame) (template.HTML, []File, error) {
	if e.Empty || e.sheet == nil && e.chart == nil {
		return "", nil, nil
	}
	d, err := e.draw(frame.Root, frame.Label)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", e.ID, err)
	}
	data := exhibitData{Frame: frame, ID: e.ID, Table: d.table, Chart: d.chart}
	var files []File
	add := func(extension string, content []byte) {
		files = append(files, File{frame.Stem + "." + extension, content})
		href := url.URL{Path: frame.Root + frame.Stem + "." + extension}
		data.Downloads = append(data.Downloads, download{strings.ToUpper(extension), href.String()})
	}
	if add("csv", d.csv); d.chart != nil {
		add("svg", d.svg)
	}
	var out strings.Builder
	out.Grow(len(d.table) + d.chart.size() + 2048)
	if err := frame.Templates.ExecuteTemplate(&out, "exhibit", data); err != nil {
		return "", nil, err
	}
	return template.HTML(out.String()), files, nil
}

// draw returns the last drawing if that still fits, and otherwise makes one.
func (e *Exhibit) draw(root, label string) (*drawing, error) {
	if d := e.drawn.Load(); d != nil && d.root == root && d.label == label {
		return d, nil
	}
	d := &drawing{root: root, label: label}
	table := markup{make([]byte, 0, 160*len(e.Keys)+512)}
	if e.chart == nil {
		table.table(e.sheet, root)
		d.csv = e.sheet.csv(len(e.Keys))
	} else {
		var err error
		if d.chart, err = e.chart.data(e.alt, len(e.Keys)); err != nil {
			return nil, err
		}
		for _, v := range e.chart.views {
			table.raw("<div>")
			for _, s := range v.sheets() {
				table.table(s, root)
			}
			table.raw("</div>")
		}
		d.csv, d.svg = e.chart.csv(len(e.Keys)), e.chart.shown.file(cmp.Or(label, e.ID), e.alt)
	}
	d.table = template.HTML(table.b)
	e.drawn.Store(d)
	return d, nil
}

func (c *chart) data(alt string, values int) (*chartData, error) {
	d := &chartData{Alt: alt, View: c.shown.heading(), Legend: c.shown.legendData(), Layout: c.shown.layoutData(true)}
	for i, choice := range c.choices {
		d.Choices = append(d.Choices, choiceData{choice, c.shown.levels[i].Key})
	}
	s := newScripter(values)
	var layouts register[string]
	for _, v := range c.views {
		if len(c.views) == 1 {
			s.add(v, absent, absent)
			break
		}
		own := v.legendData()
		legend := slices.IndexFunc(d.Legends, func(l []legendData) bool { return slices.Equal(l, own) })
		if legend < 0 {
			legend, d.Legends = len(d.Legends), append(d.Legends, own)
		}
		layout := layouts.number(v.layoutIdentity())
		if layout == len(d.Layouts) {
			d.Layouts = append(d.Layouts, v.layoutData(false))
		}
		s.add(v, legend, layout)
	}
	script, err := s.json(slices.Index(c.views, c.shown))
	d.Script = template.JS(script)
	return d, err
}

func (v *view) legendData() []legendData {
	var entries []legendData
	for _, e := range v.legend {
		var m markup
		m.raw(`<svg aria-hidden="true"`).size("width", swatchWidth).size("height", swatchHeight).raw(">").swatch(e, true).raw("</svg>")
		entries = append(entries, legendData{e.label, template.HTML(m.b), e.line == nil})
	}
	return entries
}

// layoutIdentity is the same for views whose panels have the same axes.
func (v *view) layoutIdentity() string {
	var id []byte
	for _, p := range v.panels {
		for _, a := range []*axis{&p.x, &p.y} {
			id = fmt.Appendf(id, "%q %g %g %v %q ", a.label, a.min, a.max, a.format, a.categories)
		}
		id = fmt.Appendln(id, p.square(), p.bare(), p.levelList())
	}
	return string(id)
}

// tiers are the widths of a plot, in pixels, from which each setting of the x
// labels applies. exhibit.css shows the one that fits.
var tiers = [...]float64{120, 175, 230, 254, 285, 360, 450, 580, 720, 880}

// layoutData draws the view's panels: whole, or only their axes.
func (v *view) layoutData(whole bool) layoutData {
	d := layoutData{arrangement: v.arrange()}
	for _, p := range v.panels {
		out := panelData{Square: p.square(), Gutter: int(p.gutter()), Ticks: p.tieredTicks()}
		out.XLabel, out.YLabel = d.own(p)
		if p.bare() {
			out.Notice = noValues
		}
		c := fluidCanvas(p)
		c.raw(`<svg class="chart-static">`)
		if c.frame(); whole {
			c.marks()
			out.Title = p.title
		}
		out.Plot = template.HTML(c.raw("</svg>").b)
		out.Scale, out.Levels = c.scaleText(), p.levelList()
		d.Panels = append(d.Panels, out)
	}
	return d
}

// tieredTicks draws the x labels once for each distinct setting.
func (p *panel) tieredTicks() template.HTML {
	ordered := p.ordered()
	var rows []tickRow
	var classes []string
	for i, width := range tiers {
		if row := p.tickRow(width, ordered); i == 0 || !row.equal(rows[len(rows)-1]) {
			rows, classes = append(rows, row), append(classes, "")
		}
		classes[len(rows)-1] += " tier-" + strconv.Itoa(i)
	}
	c := fluidCanvas(p)
	for i, row := range rows {
		c.raw("<svg").attr("class", classes[i][1:]).size("height", row.height).raw(">")
		c.ticks(row, 0)
		c.raw("</svg>")
	}
	return template.HTML(c.b)
}
