package figure

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The type of tick labels, in pixels.
const (
	tickSize   = 12.0
	lineHeight = 14.0
)

// textWidth estimates the width of text in a sans-serif face such as Arial,
// which is a little wider than the site's own.
func textWidth(text string, size float64) float64 {
	ems := 0.0
	for _, r := range text {
		switch {
		case '0' <= r && r <= '9':
			ems += 0.556
		case strings.ContainsRune(" .,:;!|'iljI", r):
			ems += 0.27
		case strings.ContainsRune("-()[]/ftr", r):
			ems += 0.33
		case strings.ContainsRune("mwMW%@…—", r):
			ems += 0.88
		case r >= 0x2E80: // East Asian scripts and emoji
			ems += 1.05
		case unicode.IsUpper(r):
			ems += 0.7
		default:
			ems += 0.556
		}
	}
	return ems * size
}

func widest(lines []string, size float64) float64 {
	width := 0.0
	for _, line := range lines {
		width = max(width, textWidth(line, size))
	}
	return width
}

// wrap breaks text after spaces and hyphens into lines that fit, where it can.
func wrap(text string, size, width float64) []string {
	var lines []string
	line := ""
	for text != "" {
		end := len(text)
		if i := strings.IndexAny(text, " -–/"); i >= 0 {
			_, mark := utf8.DecodeRuneInString(text[i:])
			end = i + mark
		}
		if line != "" && textWidth(strings.TrimSpace(line+text[:end]), size) > width {
			lines, line = append(lines, strings.TrimSpace(line)), ""
		}
		line, text = line+text[:end], text[end:]
	}
	if line = strings.TrimSpace(line); line != "" {
		lines = append(lines, line)
	}
	return lines
}

// shorten cuts text to a width. Tooltips and the data table have it whole.
func shorten(text string, size, width float64) string {
	if textWidth(text, size) <= width {
		return text
	}
	width -= textWidth("…", size)
	for i, r := range text {
		if width -= textWidth(string(r), size); width < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// A tickLabel is the text under one place on the x axis.
type tickLabel struct {
	at    float64
	lines []string
}

// A tickRow is a way to set the x axis' labels so that none touches another.
type tickRow struct {
	labels []tickLabel
	angle  float64 // 0 or, for slanted labels, negative degrees
	height float64
}

// How far a label may reach beyond the ends of the x axis, in pixels.
const (
	reachLeft  = 28.0
	reachRight = 14.0
)

var year = regexp.MustCompile(`\b(19|20)\d\d`)

// ordered reports whether a reader can infer the labels that are left out.
func (p *panel) ordered() bool {
	if !p.x.categorical {
		return true
	}
	for _, level := range p.x.categories {
		if !year.MatchString(level.Label) && strings.Trim(level.Label, "0123456789,.") != "" {
			return false
		}
	}
	return true
}

// tickRow sets the x labels for a plot of the given width: on one line, else
// wrapped, else fewer if they run in order, else slanted.
func (p *panel) tickRow(width float64, ordered bool) tickRow {
	var places []float64
	var texts []string
	for i, level := range p.x.categories {
		places, texts = append(places, float64(i)+0.5), append(texts, level.Label)
	}
	for _, tick := range p.x.ticks {
		places, texts = append(places, tick), append(texts, p.x.text(tick))
	}
	slot := width / float64(max(len(p.x.categories), len(p.x.ticks)-1, 1))
	// The strides land on the same quarter or month of each year.
	for stride := 1; ; stride = nextStride(stride) {
		room := slot * float64(stride)
		gap, maxLines := 10.0, 1
		switch {
		case !p.x.categorical:
		case !ordered:
			gap, maxLines = 5, 3
		case len(texts) <= 12:
			gap, maxLines = 1, 2
		}
		row, fits := tickRow{}, true
		for i := 0; i < len(texts) && fits; i += stride {
			lines := []string{texts[i]}
			if maxLines > 1 {
				lines = wrap(texts[i], tickSize, room-6)
			}
			size, centre := widest(lines, tickSize), p.x.fraction(places[i])*width
			fits = len(lines) <= maxLines && size <= room-gap || stride >= len(texts) && ordered
			if stride == 1 && p.x.categorical || centre-size/2 >= -reachLeft && centre+size/2 <= width+reachRight {
				row.labels = append(row.labels, tickLabel{places[i], lines})
				row.height = max(row.height, float64(len(lines))*lineHeight+7)
			}
		}
		if fits {
			return row
		}
		if !ordered {
			return slanted(places, texts, slot, p.gutter())
		}
	}
}

func nextStride(stride int) int {
	if stride < 4 {
		return stride + 1
	}
	if stride == 4 {
		return 6
	}
	return 2 * stride
}

func slanted(places []float64, texts []string, slot, gutter float64) tickRow {
	const longest = 130.0
	row := tickRow{angle: -45}
	// A slanted label runs to the left, where the first few have little room.
	for i, text := range texts {
		for row.angle > -90 {
			sin, cos := math.Sincos(-row.angle * math.Pi / 180)
			if slot*sin >= lineHeight && min(textWidth(text, tickSize), longest)*cos <= places[i]*slot+gutter {
				break
			}
			row.angle -= 15
		}
	}
	for i := 0; i < len(texts); i += int(math.Ceil(tickSize / slot)) {
		text := shorten(texts[i], tickSize, longest)
		row.labels = append(row.labels, tickLabel{places[i], []string{text}})
		row.height = max(row.height, math.Ceil(textWidth(text, tickSize)*math.Sin(-row.angle*math.Pi/180))+16)
	}
	return row
}

func (r tickRow) equal(other tickRow) bool {
	return r.angle == other.angle && slices.EqualFunc(r.labels, other.labels, func(a, b tickLabel) bool {
		return a.at == b.at && slices.Equal(a.lines, b.lines)
	})
}

// gutter returns the width that the y axis' labels need.
func (p *panel) gutter() float64 {
	width := 0.0
	for _, tick := range p.y.ticks {
		width = max(width, textWidth(p.y.text(tick), tickSize))
	}
	return max(math.Ceil(width)+8, reachLeft)
}

// A corner is a place for a reference line's label: at one end, above or below.
type corner struct {
	left, below bool
	// area is what the label may cover, in fractions of the plot.
	area rectangle
}

type rectangle struct{ left, right, bottom, top float64 }

// placeLabel finds a corner of a level line that no shape enters, even in the
// smallest plot, and reports whether there is one.
func (p *panel) placeLabel(line *reference) bool {
	const plotWidth, plotHeight, markerReach = 240.0, 210.0, 6.0
	width, height := (textWidth(line.label, tickSize)+markerReach)/plotWidth, (lineHeight+markerReach)/plotHeight
	if line.diagonal || width > 0.7 {
		return false
	}
	y := p.y.fraction(line.y)
	for _, c := range []corner{{}, {left: true}, {below: true}, {left: true, below: true}} {
		c.area = rectangle{1 - width, 1, y + 1e-6, y + height}
		if c.left {
			c.area.left, c.area.right = 0, width
		}
		if c.below {
			c.area.bottom, c.area.top = y-height, y-1e-6
		}
		if c.area.bottom >= 0 && c.area.top <= 1 && !p.enters(c.area, markerReach/plotHeight) {
			line.place = &c
			return true
		}
	}
	return false
}

// enters reports whether any outline, marker or other label reaches into the area.
func (p *panel) enters(area rectangle, markerReach float64) bool {
	for _, line := range p.lines {
		if c := line.place; c != nil && c.area.left < area.right && area.left < c.area.right && c.area.bottom < area.top && area.bottom < c.area.top {
			return true
		}
	}
	for _, s := range p.shapes {
		steps, reach := 64, 0.0
		if s.marker > 0 {
			steps, reach = 0, markerReach/2
		}
		for _, run := range s.runs {
			for i, to := range run {
				from := run[max(i-1, 0)]
				for step := range steps + 1 {
					back := float64(step) / 64
					x, y := p.x.fraction(to.x+back*(from.x-to.x)), p.y.fraction(to.y+back*(from.y-to.y))
					if area.left <= x && x <= area.right && area.bottom-reach <= y && y <= area.top+reach {
						return true
					}
				}
			}
		}
	}
	return false
}
