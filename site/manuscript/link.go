package manuscript

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/driftpress/driftpress/site/internal/pandoc"
)

// schemes lists what is allowed, since the ways to spell a script are many.
var schemes = []string{"https", "http", "mailto", "tel", "ftp"}

// An address is where a link leads, from the page and from its export.
type address struct{ href, exported string }

// address checks a link's target, fills its variables, and records it if it
// lies within the site.
func (w writer) address(target string, pos int, image bool) address {
	a, link, err := w.locate(target, image)
	if err != nil {
		w.fail(pos, "%v", err)
	} else if link.Path != "" {
		link.Image, link.file, link.offset = image, w.Source, w.at(pos)
		w.page.Links = append(w.page.Links, link)
	}
	return a
}

func (w writer) locate(target string, image bool) (address, Link, error) {
	u, err := url.Parse(string(util.URLEscape([]byte(strings.TrimSpace(target)), false)))
	if err != nil || strings.TrimSpace(target) == "" {
		return address{}, Link{}, fmt.Errorf("%q is not an address; give a page such as other.md#id, a file or a URL", target)
	}
	switch external := u.Scheme != "" || u.Host != ""; {
	case external && image:
		return address{}, Link{}, errors.New("an image must be a file in the content folder, so that the page works offline; save it there")
	case u.Scheme == "doi":
		return address{}, Link{}, fmt.Errorf("browsers cannot follow doi:; write https://doi.org/%s", u.Opaque)
	case u.Scheme != "" && !slices.Contains(schemes, u.Scheme):
		return address{}, Link{}, fmt.Errorf("a link may not use %s:, which could run a script or open a local file; use one of %s", u.Scheme, strings.Join(schemes, ", "))
	case !external && strings.HasPrefix(u.Path, "www."):
		return address{}, Link{}, fmt.Errorf("a web address needs its scheme; write https://%s", target)
	case external:
		return address{u.String(), u.String()}, Link{}, nil
	}

	name, err := w.bindings.Key(u.Path)
	if err == nil {
		u.Fragment, err = w.bindings.Key(u.Fragment)
	}
	if err != nil {
		return address{}, Link{}, err
	}
	if stem, isPage := strings.CutSuffix(name, ".md"); isPage {
		name = stem + ".html"
	} else if strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	link := Link{Path: path.Join(path.Dir(w.path), name), Fragment: u.Fragment}
	switch {
	case name == "":
		link.Path = w.path
	case name[0] == '/':
		link.Path = path.Clean(name)[1:]
		name = w.root + link.Path
	}
	if link.Path == ".." || strings.HasPrefix(link.Path, "../") || link.Path == "" {
		return address{}, Link{}, fmt.Errorf("%q lies outside the content folder; move the file into it, or link to a URL", target)
	}
	relative := url.URL{Path: name, RawQuery: u.RawQuery, Fragment: u.Fragment}
	a := address{href: relative.String()}
	if a.href == "" {
		a.href = "#"
	}
	if image {
		a.exported = a.href
	} else if w.URL != "" {
		relative.Path = link.Path
		a.exported = strings.TrimSuffix(w.URL, "/") + "/" + relative.String()
	}
	return a, link, nil
}

// unescaped reads the escapes and entities of a link's destination or title.
func unescaped(source []byte) string {
	return string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(source))))
}

func (w writer) link(n *ast.Link) {
	if w.inLink {
		w.children(n)
		return
	}
	to, a := w.address(unescaped(n.Destination), n.Pos(), false), w.attributes[n]
	w.inLink = true
	w.anchor(to, func() { w.children(n) }, "id", w.declareID(a), "class", a.class(), "title", unescaped(n.Title))
}

func (w writer) autoLink(n *ast.AutoLink) {
	shown, target := string(n.Label(w.source)), string(n.URL(w.source))
	if w.inLink {
		w.text(shown)
		return
	}
	if n.AutoLinkType == ast.AutoLinkEmail && !strings.HasPrefix(strings.ToLower(target), "mailto:") {
		target = "mailto:" + target
	}
	w.anchor(w.address(target, n.Pos(), false), func() { w.text(shown) })
}

// anchor writes a link. The export keeps only the words of one that would lead
// nowhere from a Word file.
func (w writer) anchor(to address, write func(), pairs ...string) {
	w.open("a", append([]string{"href", to.href}, pairs...)...)
	if markdown := string(w.withheld(write)); to.exported == "" {
		w.markup("</a>", markdown)
	} else {
		w.markup("</a>", "["+markdown+pandoc.Destination(to.exported))
	}
}
