package manuscript

import (
	"net/url"
	"slices"
)

const referenceKind = "reference"

// references writes the list of cited works. The export only
// marks their place, for pandoc to fill in any style.
func (w writer) references() {
	if len(w.cited) == 0 {
		return
	}
	w.tag(`<ol class="references">`, "\n")
	for _, cited := range w.cited {
		w.open("li", "id", cited.id)
		w.begin()
		description := cited.Description()
		w.tag(description.HTML())
		w.plain = append(w.plain, description.Plain()...)
		if doi := string(cited.DOI); doi != "" {
			w.workLink(" ", &url.URL{Scheme: "https", Host: "doi.org", Path: "/" + doi}, "doi:"+doi)
		} else if u, err := url.Parse(string(cited.URL)); err == nil && slices.Contains(schemes, u.Scheme) {
			w.workLink(" Available from: ", u, string(cited.URL))
		}
		w.wholePassage(referenceKind, cited.id)
		w.tag("</li>\n")
	}
	w.markup("</ol>\n", "::: {#refs}\n:::\n\n")
}

func (w writer) workLink(before string, to *url.URL, words string) {
	w.pageText(before)
	w.anchor(address{href: to.String()}, func() { w.pageText(words) })
}
