package site

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site/manuscript"
	"github.com/driftpress/driftpress/site/quote"
)

// A page is what the templates receive. A generated page has only the Meta of
// a manuscript, and one of the fields that follow Site.
type page struct {
	*manuscript.Page
	Path, WindowTitle string
	Site              *siteView

	Inputs   *inputs
	Listing  *listing
	Packages []*sourcePackage
	Licences []licence

	template string
	document *document
	body     template.HTML
}

// A siteView is what all pages share.
type siteView struct {
	*config
	Nav, Tools []navEntry
	Recomputed bool
	Changed    []input
	// FalseClaims are those that a draft lets pass.
	FalseClaims []falseClaim
	// Entries counts the ledger's keys.
	Entries int
	Version string
}

type falseClaim struct{ Words, Page, Title, Anchor string }

var tools = []navEntry{{valuesPage, "Values"}, {inputsPage, "Inputs"}, {sourceIndex, "Source"}}

// sharedView gathers the navigation and the notices from the manuscripts.
func (r *render) sharedView() *siteView {
	if len(r.pages) > 0 {
		r.config.Title = cmp.Or(r.config.Title, r.pages[0].Meta.ShortTitle)
	}
	v := &siteView{config: &r.config, Recomputed: r.ledger.Recomputed, Changed: r.inputs().Changed, Entries: len(r.ledger.Values)}
	v.Nav = r.navigation()
	v.Tools = slices.DeleteFunc(slices.Clone(tools), func(tool navEntry) bool {
		return slices.ContainsFunc(v.Nav, func(n navEntry) bool { return n.Page == tool.Page })
	})
	for _, p := range r.pages {
		for _, passage := range p.Passages {
			for _, claim := range passage.Claims {
				if holds, _ := quote.Holds(r.ledger, claim.Key); !holds {
					v.FalseClaims = append(v.FalseClaims, falseClaim{passage.Text[claim.Start:claim.End], p.Path, p.name(), passage.Anchor})
				}
			}
		}
	}
	return v
}

// navigation resolves the nav of site.yaml. Without one, it lists the pages at
// the top of the content folder.
func (r *render) navigation() []navEntry {
	var nav []navEntry
	if r.config.Nav == nil {
		for _, p := range r.pages {
			if p.Path != homePage && p.Root() == "" && len(p.document.pages) == 1 {
				nav = append(nav, navEntry{p.Path, p.Meta.ShortTitle})
			}
		}
	}
	for _, entry := range r.config.Nav {
		file := path.Clean(entry.Page)
		known := []string{}
		for _, d := range r.documents {
			known = append(known, d.file)
			for i, variant := range d.variants {
				if d.file == file {
					nav = append(nav, navEntry{variant.Path, cmp.Or(variant.Bindings.Label(entry.Label), d.pages[i].Meta.ShortTitle)})
				}
			}
		}
		for _, tool := range tools {
			known = append(known, tool.Page)
			if tool.Page == file {
				nav = append(nav, navEntry{tool.Page, cmp.Or(entry.Label, tool.Label)})
			}
		}
		if !slices.Contains(known, file) {
			r.failConfig(entry.Page, trace.Unknown("page", entry.Page, known).Error())
		}
	}
	return nav
}

// layOut runs each page through its template, and then through the document's.
func (r *render) layOut(shared *siteView) {
	documents := make([][]byte, len(r.pages))
	errs := make([]error, len(r.pages))
	inParallel(len(r.pages), func(i int) {
		p := r.pages[i]
		p.Site, p.WindowTitle = shared, p.Meta.Title.Text
		if p.Path != homePage && p.WindowTitle != shared.Title {
			p.WindowTitle += " · " + shared.Title
		}
		const frame = 16 << 10 // room for what the templates add
		size := frame + len(p.Body)
		if p.Listing != nil {
			size += p.Listing.size
		}
		var body strings.Builder
		body.Grow(size)
		if errs[i] = r.layouts.ExecuteTemplate(&body, p.template, p); errs[i] != nil {
			return
		}
		p.body = template.HTML(body.String())
		out := bytes.NewBuffer(make([]byte, 0, frame+body.Len()))
		errs[i] = r.layouts.ExecuteTemplate(out, "document.html", p)
		documents[i] = out.Bytes()
	})
	for i, p := range r.pages {
		r.files[p.Path] = documents[i]
		if errs[i] != nil {
			r.problems = append(r.problems, r.layouts.problem(errs[i]))
		}
	}
}

// anchors returns the ids at which a link may point.
func (p *page) anchors() []string {
	ids := slices.Clone(p.IDs)
	if p.Meta.Abstract.HTML != "" {
		ids = append(ids, "abstract")
	}
	if p.IsPaper() {
		ids = append(ids, "cite-this")
	}
	if p.Listing != nil {
		for line := range p.Listing.Lines {
			ids = append(ids, "L"+strconv.Itoa(line+1))
		}
	}
	return ids
}

// name returns what other pages call the page. A home page's title is often a whole sentence.
func (p *page) name() string {
	if p.Path == homePage && p.Meta.ShortTitle == p.Meta.Title.Text {
		return "Home"
	}
	return p.Meta.ShortTitle
}

func rootOf(file string) string { return strings.Repeat("../", strings.Count(file, "/")) }

// The exported methods serve the templates.

// Frame returns the page as its own template rendered it.
func (p *page) Frame() template.HTML { return p.body }

// Root leads from the page to the top of the site.
func (p *page) Root() string { return rootOf(p.Path) }

// To returns the relative address of a file of the site.
func (p *page) To(file string) template.URL {
	address := p.Root() + escapePath(file)
	if first, _, _ := strings.Cut(address, "/"); strings.Contains(first, ":") {
		address = "./" + address // or it would read as a scheme
	}
	return template.URL(address)
}

// Address returns the page's public address, if site.yaml gives the site's.
func (p *page) Address() string { return p.Site.publicAddress(p.Path) }

// Hosted returns the address of a source page's file in the repository, if there is one.
func (p *page) Hosted() string { return p.Site.hostedSource(p.Listing.Path) }

// Description sums the page up for search engines and link previews.
func (p *page) Description() string { return cmp.Or(p.Meta.Description, p.Site.Description) }

// IsPaper reports whether the page is one to cite.
func (p *page) IsPaper() bool { return p.Meta.Layout == "paper" }

// Contents returns the headings of the contents list, if the page is long enough for one.
func (p *page) Contents() []manuscript.Heading {
	headings := slices.DeleteFunc(slices.Clone(p.Headings), func(h manuscript.Heading) bool { return h.Level > 3 })
	if len(headings) < 3 || p.Meta.Layout == "home" || p.Meta.Layout == "wide" {
		return nil
	}
	return headings
}

// Declared returns each declared literal once.
func (p *page) Declared() []string {
	var distinct []string
	for _, literal := range p.Literals {
		if !slices.Contains(distinct, literal) {
			distinct = append(distinct, literal)
		}
	}
	return distinct
}

// Failing counts the page's claims that do not hold.
func (p *page) Failing() int {
	n := 0
	for _, claim := range p.Claims {
		if !claim.Holds {
			n++
		}
	}
	return n
}

// Count returns a phrase such as "1,204 numbers".
func (*page) Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%s %s", grouped(n), noun)
}

func grouped(n int) string { return trace.Fixed(0).Apply(trace.Number(float64(n))) }
