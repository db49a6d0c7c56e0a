// Package offline gathers the rendered pages and the files of a site into one
// HTML file, and reads them back. It renders nothing itself.
//
// The page "a.html" becomes an element with that id, its anchor "b" becomes
// "a.html:b", and links become fragments, so that they work without scripts.
// What does not fit the size budget travels compressed, for a script to inflate.
package offline

import (
	"bytes"
	"html/template"
	"slices"

	"github.com/driftpress/driftpress/analysis/parallel"
)

const (
	// The file grows to ceiling to keep its text readable without scripts, and to
	// budget for the other pages. Both leave room for stand-ins.
	ceiling, budget = 4_600_000, 2_800_000
	// leastPlain is how much text stays readable in a site too large for the ceiling.
	leastPlain = 400_000
)

// packedPages is the attachment that holds the path and the body of each packed
// page in turn. Pages have much in common, so they pack better together.
const packedPages = "data/pages"

// A Site is what goes into the file.
type Site struct {
	// Pages start with the home page, and go on in the order in which they
	// deserve to stay readable without scripts.
	Pages []Page
	// Files holds whatever the pages show or link to, by path.
	Files map[string][]byte
	// Libraries names the files that only scripts ask for.
	Libraries []string
	// Packed holds further files, which are already compressed.
	Packed map[string]Packed
	// Rebuilt names the downloads that a script puts together from those.
	Rebuilt []string
	// Styles and Scripts name the files that apply to the whole document.
	Styles, Scripts []string
	// Report has all pages of text print together, whichever is open.
	Report bool
	// Stamps are the warnings for each printed sheet.
	Stamps []string
}

// A Page is the part of a document that differs from page to page.
type Page struct {
	Path, Title string
	Body        template.HTML
	// IsText is set on what a reader comes to read, as against listings and indexes.
	IsText bool
}

// The view is what the template receives.
type view struct {
	Style   template.CSS
	Scripts []template.URL
	Pages   []*section
	Files   map[string]template.HTML // packed, by path
	Site    *Site
}

// Inline returns a file of the site as a data address.
func (v *view) Inline(path string) template.URL {
	return template.URL(dataURL(path, v.Site.Files[path]))
}

// A section is a rewritten page. One that is packed has no body, only the
// anchors at which readable pages point.
type section struct {
	Page
	Anchors []anchor
	links   []target
	// rest is the body without the parts that setAside takes.
	rest  string
	parts Packed
	// packedSize estimates that of the whole body.
	packedSize int
}

// An anchor keeps the text that a link leads to, such as a line of source, so
// that the link still tells something without scripts.
type anchor struct{ ID, Text string }

// Bind returns the site as one file, laid out by the given template.
func Bind(site Site, layout *template.Template) ([]byte, error) {
	v := &view{Site: &site, Pages: make([]*section, len(site.Pages)), Files: map[string]template.HTML{}}
	isPage := map[string]bool{}
	for _, page := range site.Pages {
		isPage[page.Path] = true
	}
	parallel.Each(site.Pages, func(i int, page Page) { v.Pages[i] = rewrite(page, &site, isPage) })
	for _, path := range site.Styles {
		v.Style += template.CSS(inlineStyle(path, site.Files))
	}
	size := len(v.Style)
	for _, path := range site.Scripts {
		v.Scripts = append(v.Scripts, v.Inline(path))
		size += len(v.Scripts[len(v.Scripts)-1])
	}

	attached := slices.Clone(site.Libraries)
	for _, page := range v.Pages {
		for _, link := range page.links {
			if !isPage[link.path] && site.Packed[link.path] == "" && !slices.Contains(site.Rebuilt, link.path) && !slices.Contains(attached, link.path) {
				attached = append(attached, link.path)
			}
		}
	}
	packed := make([]Packed, len(attached))
	parallel.Each(attached, func(i int, path string) {
		if i < len(site.Libraries) {
			packed[i] = packLibrary(path, site.Files[path])
		} else {
			packed[i] = Pack(site.Files[path])
		}
	})
	attach := func(path string, data Packed) {
		v.Files[path] = template.HTML(data)
		size += len(data)
	}
	for i, path := range attached {
		attach(path, packed[i])
	}
	for path, data := range site.Packed {
		attach(path, data)
	}

	var bundle []string
	for _, page := range overflow(v.Pages, size) {
		bundle = append(bundle, page.Path, partSeparator, string(page.Body), partSeparator)
		page.rest, page.parts = "", ""
	}
	attach(packedPages, Pack(bundle...))
	for _, page := range v.Pages {
		if page.Body = template.HTML(page.rest); page.parts != "" {
			attach(page.Path+partsSuffix, page.parts)
		}
		size += len(page.Body)
	}
	out := bytes.NewBuffer(make([]byte, 0, size+size/4))
	err := layout.Execute(out, v)
	return out.Bytes(), err
}

// overflow returns the pages that must travel packed, given the size of all
// else in the file, and gives each the anchors that stand in for it.
func overflow(pages []*section, size int) []*section {
	for _, page := range pages {
		size += page.packedSize
	}
	textLimit := max(ceiling, size+leastPlain)
	var packed []*section
	wanted := map[string][]string{} // anchors, by page
	for i, page := range pages {
		grown, limit := size+len(page.rest)+len(page.parts)-page.packedSize, budget
		if page.IsText {
			limit = textLimit
		}
		if grown > limit && i > 0 {
			packed = append(packed, page)
			continue
		}
		size = grown
		for _, link := range page.links {
			if link.anchor != "" {
				wanted[link.path] = append(wanted[link.path], link.anchor)
			}
		}
	}
	for _, page := range packed {
		slices.Sort(wanted[page.Path])
		for _, id := range slices.Compact(wanted[page.Path]) {
			page.Anchors = append(page.Anchors, anchor{id, excerpt(page.rest, page.Path+":"+id)})
		}
	}
	return packed
}
