package manuscript

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/driftpress/driftpress/site/internal/pandoc"
)

// titleBlock returns the YAML from which pandoc makes a title page and a list of
// references. Go's quoted strings are YAML's too, and so is JSON.
func (b *build) titleBlock(title, subtitle, abstract *output) []byte {
	meta, block := b.page.Meta, []byte("---\n")
	entry := func(name, markdown string) {
		if markdown = strings.TrimSpace(markdown); markdown != "" {
			if strings.Contains(markdown, "\n\n") {
				markdown += "\n" // or pandoc joins the paragraphs
			}
			block = append(strconv.AppendQuote(append(block, name...), markdown), '\n')
		}
	}
	entry("title: ", pandoc.Paragraph(title.markdown))
	entry("subtitle: ", pandoc.Paragraph(subtitle.markdown))
	if len(meta.Authors) > 0 {
		block = append(block, "author:\n"...)
	}
	for _, author := range meta.Authors {
		line := author.Name
		if len(author.Affiliations) > 0 {
			line += " (" + strings.Join(author.Affiliations, "; ") + ")"
		}
		entry("  - ", pandoc.Paragraph(pandoc.AppendText(nil, line)))
	}
	entry("date: ", meta.Date.Text)
	if len(meta.Keywords) > 0 {
		block = append(block, "keywords:\n"...)
	}
	for _, keyword := range meta.Keywords {
		entry("  - ", pandoc.Paragraph(pandoc.AppendText(nil, keyword)))
	}
	entry("abstract: ", string(abstract.markdown))
	if len(b.cited) > 0 {
		block = append(block, "references:\n"...)
	}
	for _, cited := range b.cited {
		fields, _ := json.Marshal(cited.Work) // texts and numbers always encode
		block = fmt.Appendf(block, "  - %s\n", fields)
	}
	if len(block) == len("---\n") {
		return nil
	}
	return append(block, "---\n\n"...)
}

func (b *build) notice() []byte {
	if b.Notice == "" {
		return nil
	}
	return []byte("::: {.notice}\n> " + pandoc.Paragraph(pandoc.AppendText(nil, b.Notice)) + ":::\n\n")
}

// appendLinked adds a traced number, as a link to its panel if the site's address is known.
func (b *build) appendLinked(markdown []byte, text, key string) []byte {
	if b.URL == "" || key == "" {
		return pandoc.AppendText(markdown, text)
	}
	panel := url.URL{Path: b.path, Fragment: "key=" + key}
	address := strings.TrimSuffix(b.URL, "/") + "/" + strings.TrimPrefix(panel.String(), "./")
	return append(pandoc.AppendText(append(markdown, '['), text), pandoc.Destination(address)...)
}
