package manuscript

import (
	"slices"
	"strconv"
	"strings"

	"github.com/driftpress/driftpress/site/internal/csl"
	"github.com/driftpress/driftpress/site/internal/pandoc"
)

// A citedWork is an entry of the page's reference list.
type citedWork struct {
	*csl.Work
	id string
}

// lookUp returns the work that a key names, or nil after a fault.
func (w writer) lookUp(key string, pos int) *csl.Work {
	if w.hopeless(pos) {
		return nil
	}
	work, err := w.Bibliography.Find(key)
	if kind, name, _ := strings.Cut(key, ":"); err != nil && isCrossReference(kind+"-") {
		w.fail(pos, "a label takes a hyphen here; write @%s-%s, and label its target {#%[1]s-%[2]s}", kind, name)
	} else if err != nil && w.Bibliography != nil && w.Bibliography.Unread != nil {
		if w.next("unread") == "1" {
			w.fail(pos, "%v", w.Bibliography.Unread)
		}
	} else if err != nil {
		w.fail(pos, "%v", err)
	}
	return work
}

// numberOf returns a work's place in the reference list, or zero.
func (b *build) numberOf(w *csl.Work) int {
	return 1 + slices.IndexFunc(b.cited, func(c citedWork) bool { return c.Work == w })
}

// cite returns the number of a work, which follows the order of first citation.
func (w writer) cite(item citationItem) int {
	work := w.lookUp(item.key, item.pos)
	if work != nil && w.numberOf(work) == 0 {
		w.cited = append(w.cited, citedWork{work, "ref-" + slug(item.key)})
	}
	return w.numberOf(work)
}

// refersToLabel tells a cross-reference from a citation.
func (b *build) refersToLabel(item citationItem) bool {
	return isCrossReference(item.key) && !b.Bibliography.Holds(item.key)
}

// write gives the page the numbers of works, and the export their keys. There any
// cross-references go before the brackets, which hold only what pandoc cites.
func (n *citationNode) write(w writer) {
	if w.inLink {
		w.fail(n.Pos(), `%v, or write \@ for a plain at sign`, nestedLink("citation or cross-reference"))
		return
	}
	if !slices.ContainsFunc(n.items, func(item citationItem) bool { return !w.refersToLabel(item) }) {
		labels, _ := w.citationItems(n)
		w.markup("", strings.TrimSuffix(labels, "; "))
		return
	}
	authors := ""
	if first := n.items[0]; n.narrative && !first.bare && !w.refersToLabel(first) {
		if work := w.lookUp(first.key, first.pos); work != nil && work.ShortAuthors() != "" {
			authors = work.ShortAuthors() + " "
		}
	}
	w.whole(func() {
		w.tag(`<span class="citation">`)
		w.pageText(authors + "[")
		labels, keys := w.citationItems(n)
		w.pageText("]")
		w.markup("</span>", labels)
		w.markdown = append(pandoc.AppendText(w.markdown, authors), "["+strings.TrimSuffix(keys, "; ")+"]"...)
	})
}

// citationItems writes items to the page, and returns the Markdown of the cross-references
// and of the works, each ended by a semicolon.
func (w writer) citationItems(n *citationNode) (labels, keys string) {
	annotated := n.HasChildren() || slices.ContainsFunc(n.items, w.refersToLabel)
	var numbers []int
	for i, item := range n.items {
		if i > 0 && annotated {
			w.pageText("; ")
		}
		if w.refersToLabel(item) {
			labels += w.affixed(n, item, func() { w.crossReference(item) })
			continue
		}
		keys += w.affixed(n, item, func() {
			number := w.cite(item)
			if number == 0 {
				return
			}
			// A sentence that names the authors itself asks for a bare citation, which reads well in numbered styles too.
			if item.bare || n.narrative && i == 0 {
				w.markup("", "-")
			}
			if w.markup("", pandoc.Key(string(w.cited[number-1].ID))); annotated {
				w.citedNumber(number)
			} else {
				numbers = append(numbers, number)
			}
		})
	}
	w.citedNumbers(numbers)
	return labels, keys
}

// affixed writes an item between its words, such as "see" and ", p. 3", and returns the Markdown.
func (w writer) affixed(n *citationNode, item citationItem, write func()) string {
	return string(w.withheld(func() {
		if item.prefix != nil {
			w.children(item.prefix)
			w.text(" ")
		}
		if write(); item.suffix == nil {
			return
		}
		if first, ok := item.suffix.FirstChild().(*textNode); !ok || !strings.HasPrefix(first.text, ",") {
			w.text(map[bool]string{true: ", ", false: " "}[n.narrative])
		}
		w.children(item.suffix)
	})) + "; "
}

// citedNumbers sorts bare numbers, and prints three or more in a row as a range.
func (w writer) citedNumbers(numbers []int) {
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	for i, number := range numbers {
		switch {
		case i > 0 && i+1 < len(numbers) && numbers[i+1] == numbers[i-1]+2:
			continue
		case i > 1 && number == numbers[i-2]+2:
			w.pageText("–")
		case i > 0:
			w.pageText(", ")
		}
		w.citedNumber(number)
	}
}

func (w writer) citedNumber(number int) {
	w.open("a", "class", "cite", "href", "#"+w.cited[number-1].id)
	w.pageText(strconv.Itoa(number))
	w.tag("</a>")
}

// literature writes [12%]{cite=KEY}, a number that another work reports. The
// page must cite that work too, so that print and Word show the source.
func (w writer) literature(n *spanNode, id string, source setting) {
	if w.inLink {
		w.fail(source.pos, "%v", nestedLink("number from the literature"))
	}
	key := strings.TrimPrefix(source.value, "@")
	work := w.lookUp(key, source.valuePos)
	if number := w.numberOf(work); number > 0 {
		entry := w.cited[number-1]
		w.open("a", "id", id, "class", n.attributes.class("cited"), "href", "#"+entry.id, "data-cited", entry.id,
			"title", "From the literature: "+entry.ShortAuthors()+" ["+strconv.Itoa(number)+"]. Not computed here.")
	} else if work != nil {
		w.fail(source.valuePos, "this number comes from a work that the page does not cite; add [@%s] to the sentence", key)
	}
	w.inLink = true
	w.page.Cited++
	w.whole(func() { w.children(n) })
	w.tag("</a>")
}
