// Package pandoc spells text in pandoc's Markdown, so that it is read back as it was.
package pandoc

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
)

// LineBreak is a hard break.
const LineBreak = "\\\n"

// Typographic gives dashes, dots and apostrophes the form in which they print.
var Typographic = strings.NewReplacer("---", "—", "--", "–", "...", "…", "'", "’")

// AppendText adds text to Markdown.
func AppendText(markdown []byte, s string) []byte {
	for i := range len(s) {
		c, last := s[i], byte(0)
		if len(markdown) > 0 {
			last = markdown[len(markdown)-1]
		}
		switch c {
		case '\\', '`', '*', '_', '{', '}', '[', ']', '<', '>', '#', '|', '$', '@', '^', '~', '&', '"', '\'', '!':
			markdown = append(markdown, '\\')
		case '-', '.': // runs of these become dashes and ellipses
			if last == c {
				markdown = append(markdown, '\\')
			}
		case '(': // after a citation, this would make it a link
			if last == ']' {
				markdown = append(markdown, '\\')
			}
		case '\n', '\r', '\t':
			c = ' '
		case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
			// A dollar sign before a digit does not close maths.
			if i == 0 && last == '$' && !bytes.HasSuffix(markdown, []byte(`\$`)) {
				markdown = append(markdown, Entity(c)...)
				continue
			}
		}
		markdown = append(markdown, c)
	}
	return markdown
}

// Entity spells a character by its number.
func Entity(c byte) string { return "&#" + strconv.Itoa(int(c)) + ";" }

// Text returns text as Markdown.
func Text(s string) string { return string(AppendText(nil, s)) }

// itemMarker matches what pandoc takes for the marker of a list or a caption.
var itemMarker = regexp.MustCompile(`^(?:Table:|\(?(?:\d+|[a-zA-Z]|[ivxlcdm]+|[IVXLCDM]+)[.)])$`)

// Paragraph keeps a line of Markdown from being read as another kind of block.
func Paragraph(markdown []byte) string {
	text := string(bytes.TrimSpace(markdown))
	switch word, _, _ := strings.Cut(text, " "); {
	case strings.IndexAny(word, "-+:=%") == 0:
		text = `\` + text
	case strings.ContainsAny(word, ".):") && itemMarker.MatchString(word):
		text = text[:len(word)-1] + `\` + text[len(word)-1:]
	}
	return text + "\n\n"
}

var lineJoiner = strings.NewReplacer(LineBreak, " ", "\n", " ")

// Line joins the lines of a heading, a caption or a cell. Unbreakable spaces
// stay, since they indent a row's label.
func Line(markdown []byte) string {
	return strings.Trim(lineJoiner.Replace(string(markdown)), " ")
}

var destinationEscapes = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "|", "%7C")

// Destination returns the end of a Markdown link or image.
func Destination(href string) string { return "](" + destinationEscapes.Replace(href) + ")" }

var plainKey = regexp.MustCompile(`^\w+(?:[:.-]\w+)*$`)

// Key returns the citation of a work, in braces unless its key is plain.
func Key(key string) string {
	if plainKey.MatchString(key) {
		return "@" + key
	}
	return "@{" + key + "}"
}
