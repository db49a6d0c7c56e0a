package manuscript

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/driftpress/driftpress/site/internal/pandoc"
)

// This file gives Quarto's meaning to the fenced blocks that have one: callouts,
// and figures or tables with a caption for their last paragraph.

var (
	calloutTones = map[string]string{"note": "", "tip": "good", "warning": "warn", "caution": "warn", "important": "bad"}
	theoremID    = regexp.MustCompile(`^(?:thm|lem|cor|prp|cnj|exm|exr)-`)
)

// prepareDiv finds a callout's title or a figure's caption.
func (p parsing) prepareDiv(n *divNode) {
	a := &n.attributes
	if theoremID.MatchString(a.id) {
		p.fail(a.pos, "theorems are not numbered here; open a ::: {.callout} with its name in bold, and link to its id")
	}
	for _, class := range a.classes {
		kind := strings.TrimPrefix(class, "callout-")
		tone, known := calloutTones[kind]
		if !known || kind == class {
			continue
		}
		a.classes = strings.Fields("callout " + tone)
		title := a.get("title")
		if heading, ok := n.FirstChild().(*ast.Heading); ok && title.name == "" {
			n.title = heading
			return
		}
		n.named = p.document.parseLine(p.field(cmp.Or(title, setting{value: strings.ToUpper(kind[:1]) + kind[1:], valuePos: a.pos})))
		return
	}
	if last := n.LastChild(); labelWord(a.id) != "" && n.ChildCount() > 1 && ast.IsParagraph(last) {
		if _, image := last.FirstChild().(*ast.Image); !image {
			n.caption = last
		}
	}
}

// labelWord returns what the label of a figure or a table calls it.
func labelWord(id string) string {
	prefix, _, _ := strings.Cut(id, "-")
	return map[string]string{"fig": "Figure", "tbl": "Table"}[prefix]
}

// body writes a block's children, with its title first and without its caption.
func (n *divNode) body(w writer) {
	if n.title != nil || n.named != nil {
		w.asBlock("p", func() {
			w.markup("<strong>", "**")
			if w.line(n.named); n.title != nil {
				w.children(n.title)
			}
			w.markup("</strong>", "**")
		})
	}
	for c := range children(n) {
		if c != n.title && c != n.caption {
			w.write(c)
		}
	}
}

// group writes a numbered block, whose own figures and tables are its panels.
func (n *divNode) group(w writer, id string) {
	word := labelWord(id)
	w.number(id, word)
	legend := w.legend(id, n.caption)
	w.panelsOf = id
	w.open("figure", "class", n.attributes.class("image", "group"), "id", id)
	if word == "Figure" {
		n.body(w)
	}
	w.markup("<figcaption>"+string(legend.html)+"</figcaption>", "::: {.caption}\n"+pandoc.Paragraph(legend.markdown)+":::\n\n")
	if word == "Table" {
		n.body(w)
	}
	w.tag("</figure>\n")
	legend.wholePassage(strings.ToLower(word), id)
}
