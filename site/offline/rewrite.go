package offline

import (
	"encoding/base64"
	"html/template"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// A target is a file of the site, with an anchor if it is a page.
type target struct{ path, anchor string }

// resolve returns what an address in the file from leads to, if it is relative.
func resolve(from, address string) (target, bool) {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Scheme != "" || u.Host != "" || path.IsAbs(u.Path):
		return target{}, false
	case u.Path == "":
		return target{from, u.Fragment}, true
	}
	return target{path.Join(path.Dir(from), u.Path), u.Fragment}, true
}

// A rewriter moves one page into the shared document.
type rewriter struct {
	*section
	site   *Site
	isPage map[string]bool
	// hrefs remembers rewritten links, as a table repeats a few of them many times.
	hrefs map[string]string
}

const filePrefix = "file:"

func rewrite(page Page, site *Site, isPage map[string]bool) *section {
	r := rewriter{&section{Page: page}, site, isPage, map[string]string{}}
	var out strings.Builder
	out.Grow(len(page.Body) + len(page.Body)/4)
	tokens := html.NewTokenizer(strings.NewReader(string(page.Body)))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		raw := tokens.Raw()
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken || !mayRefer(raw) {
			out.Write(raw)
			continue
		}
		name, more := tokens.TagName()
		out.WriteByte('<')
		out.Write(name)
		for more {
			var key, value []byte
			key, value, more = tokens.TagAttr()
			// A script saves attachments. Left to the browser, it would save the whole document.
			if string(key) == "download" {
				continue
			}
			out.WriteByte(' ')
			out.Write(key)
			out.WriteString(`="`)
			out.WriteString(html.EscapeString(r.attribute(string(key), string(value))))
			out.WriteByte('"')
		}
		if kind == html.SelfClosingTagToken {
			out.WriteByte('/')
		}
		out.WriteByte('>')
	}
	r.Body = template.HTML(out.String())
	return r.section
}

// mayRefer reports whether a tag may hold an id or an address. Most tags of a
// table, a drawing or a source file do not, and are copied as they are.
func mayRefer(tag []byte) bool {
	for i := 3; i < len(tag); i++ {
		if tag[i] != '=' {
			continue
		}
		start := i
		for start > 0 && tag[start-1] > ' ' {
			start--
		}
		if name := string(tag[start:i]); name == "href" || name == "src" || holdsIDs(name) {
			return true
		}
	}
	return false
}

func holdsIDs(attribute string) bool {
	switch attribute {
	case "id", "for", "headers", "popovertarget", "aria-labelledby", "aria-describedby", "aria-controls":
		return true
	}
	return false
}

func (r *rewriter) attribute(name, value string) string {
	switch {
	case holdsIDs(name):
		return r.Path + ":" + strings.ReplaceAll(value, " ", " "+r.Path+":")
	case name == "href":
		if _, seen := r.hrefs[value]; !seen {
			r.hrefs[value] = r.href(value)
		}
		return r.hrefs[value]
	case name == "src":
		if to, ok := resolve(r.Path, value); ok {
			return dataURL(to.path, r.site.Files[to.path])
		}
	}
	return value
}

func (r *rewriter) href(address string) string {
	to, ok := resolve(r.Path, address)
	if !ok {
		return address
	}
	_, isFile := r.site.Files[to.path]
	id := to.path
	switch {
	case r.isPage[to.path] && to.anchor != "":
		id += ":" + to.anchor
	case r.isPage[to.path]:
	case isFile:
		id = filePrefix + id
	default: // the one file that it cannot hold is itself
		to = target{path: r.site.Pages[0].Path}
		id = to.path
	}
	r.links = append(r.links, to)
	return (&url.URL{Fragment: id}).String()
}

var styleURL = regexp.MustCompile(`url\(["']?([^"')]+)["']?\)`)

// inlineStyle returns a style sheet with its fonts and images inside it.
func inlineStyle(name string, files map[string][]byte) string {
	return styleURL.ReplaceAllStringFunc(string(files[name]), func(match string) string {
		to, _ := resolve(name, styleURL.FindStringSubmatch(match)[1])
		data, ok := files[to.path]
		if !ok || to.path == name {
			return match
		}
		return `url("` + dataURL(to.path, data) + `")`
	})
}

// dataURL avoids package mime, whose answers depend on the machine.
func dataURL(name string, data []byte) string {
	kind := http.DetectContentType(data)
	switch strings.ToLower(path.Ext(name)) {
	case ".svg":
		kind = "image/svg+xml"
	case ".js":
		kind = "text/javascript;charset=utf-8"
	}
	return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data)
}
