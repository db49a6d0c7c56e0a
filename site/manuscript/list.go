package manuscript

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// A listParser leaves to its paragraph a wrapped line that merely starts as an item
// does, as in "see Table⏎1. It shows". CommonMark would drop the number.
type listParser struct{ parser.BlockParser }

// twoItems matches the start of a list that goes on to another item.
var twoItems = regexp.MustCompile(`\A *(?:1[.)]` + itemLines + `\d[.)]|-` + itemLines + `-|\+` + itemLines + `\+|\*` + itemLines + `\*)\s`)

const itemLines = `(?:.+\n)+?\n?[ >]*`

func (l listParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if open := pc.LastOpenedBlock().Node; ast.IsParagraph(open) && open.Parent() == parent && !withinItem(parent) && open.Lines().Len() > 0 {
		const reach = 2000
		_, segment := reader.PeekLine()
		source, before := reader.Source(), open.Lines().At(open.Lines().Len()-1)
		last, _ := utf8.DecodeLastRune(util.TrimRightSpace(before.Value(source)))
		unfinished := unicode.IsLetter(last) || unicode.IsNumber(last) || strings.ContainsRune(",}$", last)
		if unfinished && !twoItems.Match(source[segment.Start:min(len(source), segment.Start+reach)]) {
			return nil, parser.NoChildren
		}
	}
	return l.BlockParser.Open(parent, reader, pc)
}

// A numbering is how a list marks its items. The zero numbering is a bullet.
type numbering struct {
	// style is HTML's name for it: 1, a, A, i or I.
	style string
	// form is a marker with %s for the number, such as "(%s)".
	form string
}

// A letteredList is an ordered list that CommonMark lacks: a., (i) or (1).
type letteredList struct {
	blockNode
	numbering
	start int
	loose bool
}

// joinLettered moves an item into the list before it, or into a new one.
func joinLettered(n *itemNode) {
	number := strings.Trim(n.marker, "().")
	form := strings.Replace(n.marker, number, "%s", 1)
	list, ok := n.PreviousSibling().(*letteredList)
	if ok && list.form == form && (number == "#" || list.value(number) > 0) {
		list.loose = list.loose || n.HasBlankPreviousLines()
	} else {
		list = &letteredList{numbering: numbering{"1", form}, start: 1}
		styles := []string{"1", "a", "A", "i", "I"}
		if strings.EqualFold(number, "i") {
			styles = styles[3:]
		}
		for _, style := range styles {
			if value := (numbering{style: style}).value(number); value > 0 {
				list.style, list.start = style, value
				break
			}
		}
		n.Parent().InsertBefore(n.Parent(), n, list)
	}
	list.loose = list.loose || spaced(n)
	list.AppendChild(list, n)
}

// value returns the place that a number such as "c" or "iv" has in the style, or zero.
func (n numbering) value(number string) int {
	if n.style == "1" {
		value, _ := strconv.Atoi(number)
		return value
	}
	for value := 1; value < 100; value++ {
		if n.number(value) == number {
			return value
		}
	}
	return 0
}

func (n numbering) number(value int) (number string) {
	switch n.style {
	case "a", "A":
		return string(rune(int(n.style[0]) + (value-1)%26))
	case "i", "I":
		units := []string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}
		number = strings.NewReplacer("i", "x", "v", "l", "x", "c").Replace(units[value/10%10]) + units[value%10]
		if n.style == "I" {
			return strings.ToUpper(number)
		}
		return number
	}
	return strconv.Itoa(value)
}

// marker returns what opens an item in pandoc's Markdown.
func (n numbering) marker(value int) string {
	if n.style == "" {
		return "-   "
	}
	return fmt.Sprintf("%-3s ", fmt.Sprintf(n.form, n.number(value)))
}

func (n *letteredList) write(w writer) { w.list(n, n.numbering, n.start, !n.loose) }

func (w writer) plainList(n *ast.List) {
	if n.IsOrdered() {
		w.list(n, numbering{"1", "%s" + string(n.Marker)}, n.Start, n.IsTight)
	} else {
		w.list(n, numbering{}, 1, n.IsTight)
	}
}

// A writtenList is the last list that a writer wrote, and the length of its HTML then.
type writtenList struct {
	numbering
	end int
	// parted is set once a comment follows it.
	parted bool
}

func (w writer) list(n ast.Node, marks numbering, start int, tight bool) {
	tag, first, style := "ul", "", strings.TrimPrefix(marks.style, "1")
	if marks.style != "" {
		if tag = "ol"; start != 1 {
			first = strconv.Itoa(start)
		}
	}
	end := "</" + tag + ">\n"
	// The lists that a repeated block makes run on as one.
	switch last := w.lastList; {
	case last.end == 0 || last.end != len(w.html) || last.numbering != marks:
		w.open(tag, "start", first, "type", style)
	case last.parted:
		w.markup("", "<!-- -->\n\n")
		w.open(tag, "start", first, "type", style)
	default:
		if w.html = w.html[:len(w.html)-len(end)]; tight && bytes.HasSuffix(w.markdown, []byte("\n\n")) {
			w.markdown = w.markdown[:len(w.markdown)-1]
		}
	}
	for item := range children(n) {
		w.tag("<li>")
		w.item(item, marks.marker(start), tight)
		if w.tag("</li>\n"); !tight || item == n.LastChild() {
			w.markup("", "\n")
		}
		start++
	}
	w.tag(end)
	w.lastList = writtenList{numbering: marks, end: len(w.html)}
}

var checkboxes = map[string]string{"[ ] ": "☐ ", "[x] ": "☒ ", "[X] ": "☒ "}

// parseCheckbox reads the box that opens an item of a checklist.
func parseCheckbox(in inline) ast.Node {
	box := checkboxes[string(in.line[:min(len(in.line), len("[ ] "))])]
	if box == "" || in.parent.HasChildren() || in.parent.PreviousSibling() != nil || in.parent.Parent().Kind() != ast.KindListItem {
		return nil
	}
	return in.take(len("[ ] "), &textNode{text: box})
}
