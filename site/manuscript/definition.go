package manuscript

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
)

// A definitionList holds terms, which are paragraphs of one line, each followed
// by the items that define it.
type definitionList struct{ blockNode }

// joinDefinition moves an item, with its term, into a definition list.
func joinDefinition(n *itemNode) bool {
	parent, before := n.Parent(), n.PreviousSibling()
	if len(n.marker) > 1 || n.typed.Len() == 1 || before == nil {
		return false
	}
	list, ok := before.(*definitionList)
	if !ok {
		if !ast.IsParagraph(before) || before.Lines().Len() != 1 {
			return false
		}
		if list, ok = before.PreviousSibling().(*definitionList); !ok {
			list = &definitionList{}
			parent.InsertBefore(parent, before, list)
		}
		list.AppendChild(list, before)
	}
	list.AppendChild(list, n)
	return true
}

func (n *definitionList) write(w writer) {
	w.tag("<dl>")
	for c := range children(n) {
		if ast.IsParagraph(c) {
			w.paragraph(c, "dt")
			continue
		}
		tight := !c.HasBlankPreviousLines() && !spaced(c)
		if tight {
			w.markdown = bytes.TrimSuffix(w.markdown, []byte("\n"))
		}
		w.tag("<dd>")
		w.item(c, ":   ", tight)
		w.markup("</dd>\n", "\n")
	}
	w.tag("</dl>\n")
}
