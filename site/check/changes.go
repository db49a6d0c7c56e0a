package check

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site"
	"github.com/driftpress/driftpress/site/internal/dom"
	"github.com/driftpress/driftpress/static"
	"github.com/driftpress/driftpress/templates"
)

// ChangesMark stands in every file that [Changes] makes.
const ChangesMark = `<meta name="generator" content="driftpress diff">`

// A changesView is what the template receives.
type changesView struct {
	Style   template.CSS
	Summary string
	// Script sets the formulas, and is the only one that the page's policy lets run.
	Script       template.JS
	ScriptDigest string
	Causes       []section
	Pages        []changedPage
	Unchanged    []string
}

type changedPage struct {
	Path, Title, State string
	Body               template.HTML
}

// Changes returns the manuscripts of two sites as one page, with what changed
// marked where it stands. The report is that of [Diff].
func Changes(before, after *Site, report *Report) ([]byte, error) {
	was, errBefore := before.manuscripts()
	is, errAfter := after.manuscripts()
	if err := errors.Join(errBefore, errAfter); err != nil {
		return nil, err
	}
	view := changesView{Style: is.style + template.CSS(builtIn("changes.css")), Summary: report.summary}
	view.Causes = slices.DeleteFunc(slices.Clone(report.sections), func(s section) bool { return !s.leads })
	for _, path := range slices.Concat(is.paths, was.paths) {
		if slices.ContainsFunc(view.Pages, func(p changedPage) bool { return p.Path == path }) || slices.Contains(view.Unchanged, path) {
			continue
		}
		if page, changed := markPage(was, is, path); changed {
			view.Pages = append(view.Pages, page)
		} else {
			view.Unchanged = append(view.Unchanged, path)
		}
	}
	script := slices.Concat(builtIn("lib/temml/temml.min.js"), []byte("\n"), builtIn("changes.js"))
	digest := sha256.Sum256(script)
	view.Script, view.ScriptDigest = template.JS(script), "sha256-"+base64.StdEncoding.EncodeToString(digest[:])
	layout, err := template.ParseFS(templates.FS, "changes.html")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = layout.Execute(&out, view)
	return out.Bytes(), err
}

func builtIn(name string) []byte {
	data, _ := static.FS.ReadFile(name) // reading embedded files cannot fail
	return data
}

// manuscripts are a site's pages as its offline file holds them: with their
// images inside, and with ids that let them share a document.
type manuscripts struct {
	ledger   *trace.Ledger
	files    map[string][]byte
	passages []site.Passage
	paths    []string
	style    template.CSS
}

func (s *Site) manuscripts() (*manuscripts, error) {
	document, err := s.read(site.OfflineFile)
	if err != nil {
		return nil, fmt.Errorf("--out needs the pages of both sites: name their folders or their %s", site.OfflineFile)
	}
	m := &manuscripts{ledger: s.Ledger}
	if m.files, err = site.ReadOffline(document); err != nil {
		return nil, err
	}
	_, style, _ := bytes.Cut(document, []byte("<style>"))
	style, _, _ = bytes.Cut(style, []byte("</style>"))
	m.style = template.CSS(strings.ReplaceAll(string(style), "</", `<\/`))
	m.passages, err = s.readPassages()
	for _, p := range m.passages {
		m.paths = append(m.paths, p.Page)
	}
	m.paths = slices.Compact(m.paths)
	return m, err
}

// article returns a page's text without what only its own site can use, and its
// pictures by their figure's id and their place in it. A page that the site lacks is empty.
func (m *manuscripts) article(path string) (*html.Node, map[place]*html.Node) {
	article, pictures := element(atom.Article), map[place]*html.Node{}
	page, _ := html.Parse(bytes.NewReader(m.files[path])) // reading from memory cannot fail
	if found := find(page, func(n *html.Node) bool { return n.DataAtom == atom.Article }); found != nil {
		article = found
	}
	for _, n := range slices.Collect(article.Descendants()) {
		switch {
		case n.Parent == nil:
		case dom.HasClass(n, "chart") && n.DataAtom == atom.Figure:
			m.flatten(n)
		case slices.Contains([]atom.Atom{atom.Script, atom.Template, atom.Button, atom.Nav}, n.DataAtom),
			dom.HasClass(n, "tally", "cite-box", "screen-only", "exhibit-tools"):
			n.Parent.RemoveChild(n)
		case n.DataAtom == atom.A && strings.HasPrefix(dom.Attribute(n, "href"), "#"):
			n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "href" })
		}
	}
	for n := range article.Descendants() {
		if at := (place{id: figureOf(n)}); at.id != "" {
			for pictures[at] != nil {
				at.index++
			}
			pictures[at] = n
		}
	}
	return article, pictures
}

type place struct {
	id    string
	index int
}

// figureOf returns the id of the figure that holds an image, and for all else nothing.
func figureOf(image *html.Node) string {
	for n := image; image.DataAtom == atom.Img && n != nil; n = n.Parent {
		if n.DataAtom == atom.Figure {
			return dom.Attribute(n, "id")
		}
	}
	return ""
}

// flatten leaves a chart its caption, its note and its drawing as it is downloaded.
func (m *manuscripts) flatten(figure *html.Node) {
	link := find(figure, func(n *html.Node) bool { return strings.HasSuffix(dom.Attribute(n, "href"), ".svg") })
	if link == nil {
		return
	}
	file, _ := url.PathUnescape(strings.TrimPrefix(dom.Attribute(link, "href"), "#file:"))
	source := "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(m.files[file])
	for _, child := range slices.Collect(figure.ChildNodes()) {
		if child.DataAtom != atom.Figcaption && !dom.HasClass(child, "exhibit-note") {
			figure.RemoveChild(child)
		}
	}
	figure.InsertBefore(element(atom.Img, html.Attribute{Key: "src", Val: source}, html.Attribute{Key: "alt", Val: "The figure"}), figure.FirstChild)
}

func find(root *html.Node, match func(*html.Node) bool) *html.Node {
	for n := range root.Descendants() {
		if match(n) {
			return n
		}
	}
	return nil
}

func markPage(was, is *manuscripts, path string) (page changedPage, changed bool) {
	oldPage, oldPictures := was.article(path)
	newPage, newPictures := is.article(path)
	page = changedPage{Path: path, Title: path}
	for _, version := range []*html.Node{oldPage, newPage} {
		if title := find(version, func(n *html.Node) bool { return n.DataAtom == atom.H1 }); title != nil {
			page.Title = dom.Text(title)
		}
	}
	switch {
	case is.files[path] == nil:
		page.State, newPage, changed = "removed", struckOut(oldPage), true
	case was.files[path] == nil:
		page.State = "new"
		fallthrough
	default:
		changed = markWords(oldPage, newPage)
		changed = markClaims(newPage, was.ledger, is.ledger) || changed
		for at, picture := range newPictures {
			if old := oldPictures[at]; old != nil && redrawn(was, is, at.id, old, picture) {
				setSideBySide(old, picture)
				changed = true
			}
		}
	}
	var body strings.Builder
	_ = html.Render(&body, newPage) // a builder takes every write
	page.Body = template.HTML(body.String())
	return page, changed
}

func class(name string) html.Attribute { return html.Attribute{Key: "class", Val: name} }

// markClaims says beside each claim that flipped which way it went.
func markClaims(page *html.Node, before, after *trace.Ledger) (flipped bool) {
	for _, n := range slices.Collect(page.Descendants()) {
		key := dom.Attribute(n, "data-claim")
		if verdict := flip(before.Values[key], after.Values[key], dom.Attribute(n, "data-expects") == "false"); verdict != "" {
			n.AppendChild(textElement(atom.Mark, verdict, class("flipped "+strings.Fields(verdict)[0])))
			flipped = true
		}
	}
	return flipped
}

// redrawn goes by a chart's values where it can, since the drawing of a what-if
// says that it is one, and so always differs.
func redrawn(was, is *manuscripts, id string, old, picture *html.Node) bool {
	keys := func(m *manuscripts) []string {
		if i := slices.IndexFunc(m.passages, func(p site.Passage) bool { return p.Page+":"+p.Anchor == id }); i >= 0 {
			return m.passages[i].Keys
		}
		return nil
	}
	moved := func(key string) bool {
		a, b := was.ledger.Values[key], is.ledger.Values[key]
		return a == nil || b == nil || !a.Value.Agrees(b.Value)
	}
	if dom.Attribute(old, "src") == dom.Attribute(picture, "src") {
		return false
	}
	sameNotice := whatIfNotice(was.ledger) == whatIfNotice(is.ledger) && was.ledger.Recomputed == is.ledger.Recomputed
	return sameNotice || !dom.HasClass(picture.Parent, "chart") || !slices.Equal(keys(was), keys(is)) || slices.ContainsFunc(keys(is), moved)
}

func setSideBySide(old, picture *html.Node) {
	pair := element(atom.Div, class("pair"))
	picture.Parent.InsertBefore(pair, picture)
	for i, image := range []*html.Node{old, picture} {
		side := element(atom.Div)
		side.AppendChild(textElement([]atom.Atom{atom.Del, atom.Ins}[i], []string{"Old", "New"}[i]))
		image.Parent.RemoveChild(image)
		side.AppendChild(image)
		pair.AppendChild(side)
	}
}
