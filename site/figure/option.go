package figure

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
)

// plane is all that an option without series depends on.
type plane struct {
	xLabel, yLabel         string
	xMin, xMax, yMin, yMax float64
}

// bleed is how far, in pixels, the chart's element reaches past the plot, so
// that a marker on an axis is drawn whole. exhibit.css has the same number.
const bleed = "10"

// option returns the ECharts option for a plane. Categories are places on a
// numeric axis, which lets series stand side by side within one.
func (p plane) option() ([]byte, error) {
	hidden := opts.Bool(false)
	line := charts.NewLine()
	line.SetGlobalOptions(
		charts.WithAnimation(false),
		charts.WithLegendOpts(opts.Legend{Show: hidden}),
		charts.WithTooltipOpts(opts.Tooltip{Show: opts.Bool(true), Trigger: "item", TriggerOn: "none"}),
		charts.WithGridOpts(opts.Grid{Left: bleed, Right: bleed, Top: bleed, Bottom: bleed}),
		charts.WithXAxisOpts(opts.XAxis{Show: hidden, Type: "value", Name: p.xLabel, Min: p.xMin, Max: p.xMax}),
		charts.WithYAxisOpts(opts.YAxis{Show: hidden, Type: "value", Name: p.yLabel, Min: p.yMin, Max: p.yMax}),
	)
	line.Validate()
	option := line.JSON()
	for _, unused := range []string{"color", "series", "title", "toolbox"} {
		delete(option, unused)
	}
	return json.Marshal(option)
}

// A style is a series with the fields that go-echarts lacks.
type style struct {
	charts.SingleSeries
	// Silent keeps a band from swallowing the pointer.
	Silent bool      `json:"silent,omitempty"`
	Clip   bool      `json:"clip"`
	Dash   []float64 `json:"dash,omitempty"`
	Span   string    `json:"span,omitempty"`
}

// series returns the paint as an ECharts series. Its colours name the style
// sheet's variables, which figure.js looks up for the theme of the moment.
func (p paint) series() style {
	colour := "--series-" + strconv.Itoa(p.colour)
	if p.marker > 0 {
		m := markers[p.marker-1]
		zoom, item := p.zoom, opts.ItemStyle{Color: colour, BorderColor: "--paper", BorderWidth: solidStroke, Opacity: opts.Float(1)}
		if p.hollow {
			item.Color, item.BorderColor, item.BorderWidth = item.BorderColor, item.Color, hollowStroke
		}
		hovered := item
		if zoom == 0 {
			zoom, item.Opacity = 0.9, opts.Float(0)
		}
		return style{Span: p.span, SingleSeries: charts.SingleSeries{
			Type: "scatter", Symbol: "path://" + m.path, SymbolSize: []float64{m.width * zoom, m.height * zoom},
			ItemStyle: &item, Emphasis: &opts.Emphasis{ItemStyle: &hovered},
		}}
	}
	s := style{Silent: true, SingleSeries: charts.SingleSeries{
		Type: "line", Symbol: "none",
		LineStyle: &opts.LineStyle{Color: colour, Width: float32(p.width), Opacity: opts.Float(float32(p.opacity))},
	}}
	// A closed line with an area fills its inside, also below zero, where stacking fails.
	if p.fill > 0 {
		s.AreaStyle = &opts.AreaStyle{Color: colour, Opacity: opts.Float(float32(p.fill))}
	}
	for length := range strings.FieldsSeq(p.dash) {
		x, _ := strconv.ParseFloat(length, 64)
		s.Dash = append(s.Dash, x)
	}
	return s
}
