package manuscript

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/driftpress/driftpress/analysis/spelling"
	"github.com/driftpress/driftpress/site/internal/english"
)

// A label is what a cross-reference prints, such as "Figure" and "2".
type label struct {
	word, number string
	// supplementary is set for one within a supplement.
	supplementary bool
}

// A Target is a label of a page, as other pages may refer to it.
type Target struct {
	page, id string
	label    label
}

// Targets lists the page's labels.
func (r *Resolved) Targets() (targets []Target) {
	for _, id := range slices.Sorted(maps.Keys(r.first.labels)) {
		targets = append(targets, Target{r.first.path, id, r.first.labels[id]})
	}
	return targets
}

func (l label) String() string { return strings.TrimSpace(l.word + " " + l.number) }

func validID(id string) bool {
	rest := strings.TrimLeftFunc(id, english.InWord)
	return rest != id && !strings.ContainsFunc(rest, func(c rune) bool { return !english.InWord(c) && !strings.ContainsRune(".:~+-", c) })
}

// declareID takes the id that an author gave, if any, with its variables filled.
func (w writer) declareID(a attributes) string {
	if a.id == "" {
		return ""
	}
	id, err := w.bindings.Key(a.id)
	switch {
	case err != nil:
		w.fail(a.pos, "%v", err)
	case !validID(id):
		w.fail(a.pos, "the label %q may hold only letters, digits, hyphens, underscores and dots", id)
	case slices.Contains(w.Reserved, id):
		w.fail(a.pos, "the page's layout uses the label %q; choose another", id)
	case w.declared[id]:
		w.fail(a.pos, "the label %q is used twice; rename one, or in a repeated block put a {variable} in it", id)
	default:
		w.declared[id], w.page.IDs = true, append(w.page.IDs, id)
		return id
	}
	return ""
}

// uniqueID makes up an id, adding a number if it is in use.
func (b *build) uniqueID(base string) string {
	id := base
	for b.ids[id] {
		b.counts["#"+base]++
		id = base + "-" + strconv.Itoa(b.counts["#"+base])
	}
	b.ids[id] = true
	b.page.IDs = append(b.page.IDs, id)
	return id
}

// number gives the next number of its kind to the figure, table or equation id.
// A panel takes that of its group, with a letter.
func (w writer) number(id, word string) string {
	if !w.surveying {
		return w.labels[id].number
	}
	l := w.labels[w.panelsOf]
	if w.panelsOf != "" && l.word == word {
		w.counts["panel of "+w.panelsOf]++
		l.number += numbering{style: "a"}.number(w.counts["panel of "+w.panelsOf])
	} else {
		l = label{word, w.supplement + w.next(word+w.supplement), w.supplement != ""}
	}
	w.labels[id] = l
	return l.number
}

// isCrossReference tells @fig-x from a citation. Like Quarto, it allows @Fig-x.
func isCrossReference(key string) bool {
	prefix, _, found := strings.Cut(key, "-")
	return found && slices.Contains([]string{"fig", "tbl", "eq", "sec"}, strings.ToLower(prefix))
}

// crossReference writes a label of this page or another. A survey knows only those behind it.
func (w writer) crossReference(item citationItem) {
	prefix, rest, _ := strings.Cut(item.key, "-")
	id, err := w.bindings.Key(strings.ToLower(prefix) + "-" + rest)
	l, own := w.labels[id]
	to := address{href: "#" + id}
	if err == nil && !own && !w.surveying && !w.hopeless(item.pos) && !slices.Contains(w.document.chunkLabels, id) {
		var target Target
		target, err = w.elsewhere(id, w.supplement != "")
		l = target.label
		to, _, _ = w.locate((&url.URL{Path: "/" + target.page, Fragment: id}).String(), false)
	}
	if err != nil {
		w.fail(item.pos, "%v", err)
	}
	if item.bare && l.number != "" {
		l.word = ""
	}
	w.whole(func() { w.anchor(to, func() { w.text(l.String()) }, "class", "xref") })
}

// elsewhere finds a label on another page. Any page may refer to a supplement,
// and a supplement to any page; between two papers "Table 1" would mislead.
func (b *build) elsewhere(id string, fromSupplement bool) (Target, error) {
	b.page.RefersAway = true
	known := slices.Collect(maps.Keys(b.labels))
	var found []Target
	for _, t := range b.targets {
		if t.page != b.path && (fromSupplement || t.label.supplementary) {
			if known = append(known, t.id); t.id == id {
				found = append(found, t)
			}
		}
	}
	switch len(found) {
	case 0:
		slices.Sort(known)
		return Target{}, spelling.Unknown("label", id, known)
	case 1:
		return found[0], nil
	}
	return Target{}, fmt.Errorf("both %s and %s have the label %q; rename one", found[0].page, found[1].page, id)
}

// legend writes apart a caption, which may be nil, after "Figure 2." if id has a number.
func (w writer) legend(id string, caption ast.Node) writer {
	if w = w.apart(); w.labels[id].number != "" {
		w.tag(`<span class="label">`)
		w.text(w.labels[id].String() + ".")
		w.tag("</span>")
		w.text(" ")
	}
	if caption != nil {
		w.children(caption)
	}
	return w
}
