package manuscript

import (
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"

	"github.com/driftpress/driftpress/site/internal/pandoc"
)

// paragraph writes a paragraph, or with the tag "span" the text of an item in a tight list.
func (w writer) paragraph(n ast.Node, tag string) {
	switch only := onlyChild(n).(type) {
	case *ast.Image:
		w.imageFigure(only)
	case *pageBreak:
		w.markup(`<div class="page-break"></div>`+"\n", "\\newpage\n\n")
	default:
		if n.HasChildren() {
			w.asBlock(tag, func() { w.children(n) })
		}
	}
}

// asBlock writes running text as an element of its own, whose sentences are passages.
func (w writer) asBlock(tag string, write func()) {
	id := w.uniqueID("p-" + w.next("paragraph"))
	w.begin()
	w.open(tag, "id", id)
	markdown := pandoc.Paragraph(w.withheld(write))
	if tag == "span" {
		markdown = strings.TrimSuffix(markdown, "\n")
	}
	w.markup("</"+tag+">\n", markdown)
	w.sentences(id)
}

// onlyChild returns the one child of n that is not blank, or nil.
func onlyChild(n ast.Node) (only ast.Node) {
	for c := range children(n) {
		if t, ok := c.(*textNode); ok && strings.TrimSpace(t.text) == "" {
			continue
		}
		if only != nil {
			return nil
		}
		only = c
	}
	return only
}

// parseStrikethrough is called only for two tildes, since one means "about" or a subscript.
func parseStrikethrough(in inline) ast.Node {
	return extension.NewStrikethroughParser().Parse(in.parent, in.block, in.pc)
}

var languageName = regexp.MustCompile(`[\w+-]+`)

func (w writer) codeBlock(n ast.Node, info string) {
	code, language, class := string(n.Lines().Value(w.source)), languageName.FindString(info), ""
	if language != "" {
		class = "language-" + language
	}
	fence := backticks(code, 3)
	w.tag(`<pre tabindex="0">`) // so that a keyboard can scroll it
	w.open("code", "class", class)
	w.markup(html.EscapeString(code)+"</code></pre>\n", fence+language+"\n"+code+fence+"\n\n")
}

func (w writer) codeSpan(n ast.Node) {
	var source []byte
	for c := range children(n) {
		if t, ok := c.(*ast.Text); ok {
			source = append(source, t.Segment.Value(w.source)...)
		}
	}
	code := strings.ReplaceAll(string(source), "\n", " ")
	fence, pad := backticks(code, 1), ""
	if len(fence) > 1 {
		pad = " "
	}
	w.markup("<code>"+html.EscapeString(code)+"</code>", fence+pad+code+pad+fence)
	w.wholePlain(code)
}

// backticks returns a fence that is longer than any within code.
func backticks(code string, least int) string {
	run := 0
	for _, c := range code {
		if run++; c != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
