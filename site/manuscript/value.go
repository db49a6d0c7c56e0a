package manuscript

import (
	"bytes"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site/internal/pandoc"
	"github.com/driftpress/driftpress/site/internal/quote"
)

// A valueNode is {{ key digits=2 }}. What the ledger holds for it never meets
// the Markdown parser.
type valueNode struct {
	inlineNode
	pattern string
	keyPos  int
	options quote.Options
	// interval is set for an estimate with its interval, which level and label
	// may introduce: "95%" and " CI".
	interval     bool
	level, label string
	// open is set where a comma or semicolon takes the place of the brackets.
	open string
}

func parseValue(in inline) ast.Node {
	source := braced(in.block)
	if source == nil || len(balanced(source[1:])) != len(source)-2 {
		return in.refuse(2, `this {{ is never closed; end it with }}, or write \{\{ for plain braces`)
	}
	p, n := in.parsing, &valueNode{}
	inside := strings.TrimLeftFunc(string(source[2:len(source)-2]), unicode.IsSpace)
	n.keyPos = in.pos + len(source) - 2 - len(inside)
	end := strings.IndexFunc(inside, unicode.IsSpace)
	if end < 0 {
		end = len(inside)
	}
	if n.pattern = inside[:end]; n.pattern == "" {
		return in.refuse(len(source), "name a key between {{ and }}")
	}
	a := p.readAttributes(inside[end:], n.keyPos+end)
	if p.allow(a, "digits", "format", "interval"); a.id != "" || len(a.classes) > 0 {
		p.fail(a.pos+1, "a value takes digits=, format= and interval; for an id or a class, put it in a span, as in [{{ key }}]{.class}")
	}
	n.options.Format = a.get("format").value
	if setting := a.get("digits"); setting.name != "" {
		digits, err := strconv.Atoi(setting.value)
		if n.options.Digits = &digits; err != nil {
			p.fail(setting.pos, "digits must be a whole number, not %q", setting.value)
		}
	}
	if setting := a.get("interval"); setting.name != "" && setting.value != "false" {
		n.readInterval(p, setting)
	}
	return in.take(len(source), n)
}

var confidenceLevel = regexp.MustCompile(`^\d\d(?:\.\d+)?%`)

// readInterval reads interval="; 95% CI". The level is thereby declared as a literal.
func (n *valueNode) readInterval(p parsing, s setting) {
	if n.interval = true; s.value == "true" {
		return
	}
	label := strings.TrimLeft(s.value, ",; ")
	n.open = strings.TrimSpace(strings.TrimSuffix(s.value, label))
	n.level = confidenceLevel.FindString(label)
	n.label = label[len(n.level):]
	p.document.checkPlain(field{n.label, func(int) int { return p.at(s.valuePos) }})
}

func (n *valueNode) write(w writer) {
	if w.hopeless(n.keyPos) {
		w.text("?")
		return
	}
	key, err := w.bindings.Key(n.pattern)
	if err == nil && len(balanced([]byte(n.pattern))) == len(n.pattern) {
		// The class tells the typed-number check of a built page that the digits of "Age 20-44" came from the ledger.
		w.tag(`<span class="level">`)
		w.whole(func() { w.text(w.bindings.Label(n.pattern)) })
		w.tag("</span>")
		return
	}
	var e quote.Estimate
	if err == nil && n.interval {
		e, err = quote.ResolveEstimate(w.Ledger, key, n.options)
	} else if err == nil {
		e.Value, err = quote.Resolve(w.Ledger, key, n.options)
	}
	if err == nil && w.inLink {
		err = nestedLink("value")
	}
	if err != nil {
		w.fail(n.keyPos, "%v", err)
		w.text("?")
		return
	}
	if w.traced(e.Value); !n.interval {
		return
	}
	opening, closing := " (", ")"
	if n.open != "" {
		opening, closing = n.open+" ", ""
	}
	if w.text(opening); n.level != "" {
		declared(n.level).write(w)
	}
	if n.level+n.label != "" {
		w.text(n.label + " ")
	}
	w.traced(e.Lo)
	w.text(e.Through())
	w.traced(e.Hi)
	w.text(closing)
}

// traced prints one value of the ledger.
func (w writer) traced(q quote.Quote) {
	w.page.Traced++
	if q.Format.Style == trace.StyleP && strings.IndexAny(q.Text, "<>") == 0 {
		w.dropEquals()
	}
	w.html = q.AppendHTML(w.html, w.root)
	w.markdown = w.appendLinked(w.markdown, q.Text, q.Key)
	if reason, undefined := q.Entry.Value.Reason(); undefined {
		w.markdown = pandoc.AppendText(w.markdown, " (undefined: "+reason+")")
	}
	at := w.wholePlain(q.Text)
	w.values = append(w.values, Mention{Key: q.Key, Start: at.Start, End: at.End})
}

// dropEquals takes back an equals sign, so that "P = {{ p }}" reads "P <0.001".
func (w writer) dropEquals() {
	for _, sign := range []string{"=", "= ", "=\u00a0"} {
		if bytes.HasSuffix(w.html, []byte(sign)) && bytes.HasSuffix(w.plain, []byte(sign)) {
			for _, form := range []*[]byte{&w.html, &w.markdown, &w.plain} {
				*form = bytes.TrimSuffix(*form, []byte(sign))
			}
			return
		}
	}
}

func nestedLink(what string) error {
	return errors.New("a " + what + " is itself a link, so it cannot stand in a link's text or an inline image's description; move it out")
}
