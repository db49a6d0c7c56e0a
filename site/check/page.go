package check

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site/figure"
	"github.com/driftpress/driftpress/site/manuscript"
	"github.com/driftpress/driftpress/site/quote"
)

// An inspection gathers what a site shows that its own ledger does not bear out.
type inspection struct {
	faults  []string
	numbers int
}

func (in *inspection) fault(file, message string) {
	in.faults = append(in.faults, file+": "+message)
}

func (in *inspection) download(name string, data []byte, ledger *trace.Ledger) {
	for _, mismatch := range figure.CheckFile(name, data, ledger) {
		in.faults = append(in.faults, mismatch.String()) // it names the file
	}
}

func (in *inspection) page(name string, data []byte, ledger *trace.Ledger) {
	document, err := html.Parse(bytes.NewReader(data))
	if err != nil {
		in.fault(name, err.Error())
		return
	}
	for _, mismatch := range figure.CheckHTML(document, ledger) {
		in.fault(name, mismatch.String())
	}
	for node := range document.Descendants() {
		if key := attribute(node, "data-key"); key != "" && node.Data == "a" {
			in.number(name, node, key, ledger)
		}
		if key := attribute(node, "data-claim"); key != "" {
			if holds, err := quote.Holds(ledger, key); err != nil {
				in.fault(name, err.Error())
			} else if !holds && !hasClass(node, "claim-false") {
				in.fault(name, fmt.Sprintf("the claim %s is false, but %q is not marked", key, text(node)))
			}
		}
		if hasClass(node, "prose") {
			in.untraced(name, node)
		}
	}
}

// number holds a traced number's text to its value.
func (in *inspection) number(name string, link *html.Node, key string, ledger *trace.Ledger) {
	in.numbers++
	entry, ok := ledger.Values[key]
	if !ok {
		in.fault(name, fmt.Sprintf("%s is shown as %s, but is not in the results", key, text(link)))
		return
	}
	format := entry.Format
	if stated := attribute(link, "data-format"); stated != "" {
		if err := format.UnmarshalText([]byte(stated)); err != nil {
			in.fault(name, fmt.Sprintf("%s: %v", key, err))
			return
		}
	}
	if shown, want := text(link), format.Apply(entry.Value); !slices.Equal(strings.Fields(shown), strings.Fields(want)) {
		in.fault(name, fmt.Sprintf("%s is shown as %s, but is %s", key, shown, want))
	}
}

// untraced finds a number whose link was removed, by holding the built text to
// the rule that the manuscript had to meet.
func (in *inspection) untraced(name string, prose *html.Node) {
	var block strings.Builder
	flush := func() {
		for _, typed := range manuscript.TypedNumbers(block.String(), nil) {
			in.fault(name, fmt.Sprintf("%s stands in the text with no key", typed.Text))
		}
		block.Reset()
	}
	var walk func(*html.Node)
	walk = func(node *html.Node) {
		switch {
		case node.Type == html.TextNode:
			block.WriteString(node.Data)
			return
		case isOpaque(node):
			block.WriteString(manuscript.Opaque)
			return
		case hasClass(node, "exhibit"):
			// Only cells and captions are checked here; labels may come from the data.
			for part := range node.Descendants() {
				if part.Type == html.ElementNode && (part.Data == "td" || part.Data == "figcaption") {
					walk(part)
				}
			}
			return
		}
		inline := slices.Contains([]string{"a", "span", "em", "strong", "del", "sub", "sup"}, node.Data)
		if !inline {
			flush()
		}
		for child := range node.ChildNodes() {
			walk(child)
		}
		if !inline {
			flush()
		}
	}
	walk(prose)
}

// isOpaque reports whether an element's text was not typed as prose.
func isOpaque(node *html.Node) bool {
	return node.Data == "code" || node.Data == "pre" || attribute(node, "data-key") != "" ||
		hasClass(node, "literal", "level", "math", "equation-number", "citation", "xref", "claim-mark", "footnote-ref", "label", "references")
}

func attribute(node *html.Node, name string) string {
	for _, a := range node.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func hasClass(node *html.Node, names ...string) bool {
	for class := range strings.FieldsSeq(attribute(node, "class")) {
		if slices.Contains(names, class) {
			return true
		}
	}
	return false
}

func text(node *html.Node) string {
	var b strings.Builder
	for n := range node.Descendants() {
		if n.Type == html.TextNode {
			b.WriteString(n.Data)
		}
	}
	return b.String()
}
