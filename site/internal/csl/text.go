package csl

import (
	"cmp"
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/driftpress/driftpress/site/internal/pandoc"
)

// A Text is a string, a number, or the list of one string that Crossref gives.
// Its accents are composed, so that an initial keeps its own.
type Text string

// UnmarshalJSON reads any of those forms.
func (t *Text) UnmarshalJSON(data []byte) error {
	var s string
	switch {
	case data[0] == '[':
		var list []Text
		err := json.Unmarshal(data, &list)
		*t = cmp.Or(list...)
		return err
	case data[0] == '-' || unicode.IsDigit(rune(data[0])):
		s = string(data)
	default:
		if err := json.Unmarshal(data, &s); err != nil {
			return err
		}
	}
	*t = Text(strings.Join(strings.FieldsFunc(Text(norm.NFC.String(s)).Plain(), isGap), " "))
	return nil
}

// isGap takes in the control characters, which neither HTML nor Word may hold.
func isGap(c rune) bool { return unicode.IsSpace(c) || unicode.IsControl(c) }

// MarshalJSON writes the text for the metadata of pandoc's Markdown.
func (t Text) MarshalJSON() ([]byte, error) {
	markdown := t.spell(pandoc.AppendText, func(s style) (string, string) { return s.opening, s.closing })
	return json.Marshal(strings.TrimSpace(pandoc.Paragraph(markdown)))
}

// A style is a kind of markup that a title may hold. Within a Text, the i-th
// opens and closes with a pair of code points that no text uses.
type style struct {
	tags, markdown *regexp.Regexp
	// element is empty for a style that only citation processors heed.
	element          Text
	opening, closing string
}

func newStyle(element Text, tags, markdown, opening, closing string) style {
	return style{regexp.MustCompile(tags), regexp.MustCompile(markdown), element, opening, closing}
}

var styles = []style{
	newStyle("", `<span class="nocase">([^<>]+)</span>`, `\[([^\[\]]+)\]\{\.nocase\}`, "[", "]{.nocase}"),
	newStyle("sub", `<sub>([^<>]+)</sub>`, `~([^~\s]+)~`, "~", "~"),
	newStyle("sup", `<sup>([^<>]+)</sup>`, `\^([^^\s]+)\^`, "^", "^"),
	newStyle("strong", `<(?:b|strong|bold)>([^<>]+)</(?:b|strong|bold)>`, `\*\*([^*\s](?:[^*]*[^*\s])?)\*\*`, "**", "**"),
	newStyle("em", `<(?:i|em|italic)>([^<>]+)</(?:i|em|italic)>`, `\*([^*\s](?:[^*]*[^*\s])?)\*`, "*", "*"),
}

const firstMark = '\uFDD0'

func isMark(c rune) bool { return firstMark <= c && c < firstMark+rune(2*len(styles)) }

var (
	otherTag   = regexp.MustCompile(`(?i)</?(?:i|b|u|em|strong|bold|italic|sub|sup|sc|scp|span|tt|ovl|font|br|p|(?:mml|jats):[\w-]+)(?: [^<>]*)?/?>`)
	otherSpan  = regexp.MustCompile(`\[([^\[\]]+)\]\{[^{}]*\}`)
	escapeMark = regexp.MustCompile(`\\([[:punct:] ])`)
	entity     = regexp.MustCompile(`&#?\w+;`)
)

func marked(i int) string {
	return string(firstMark+rune(2*i)) + "${1}" + string(firstMark+rune(2*i+1))
}

func (t Text) fromTags() Text {
	s := string(t)
	for range 2 { // Crossref escapes some titles twice, tags and all
		s = entity.ReplaceAllStringFunc(s, html.UnescapeString)
	}
	for range 2 { // and one style may hold another
		for i, style := range styles {
			s = style.tags.ReplaceAllString(s, marked(i))
		}
	}
	return Text(strings.Join(strings.Fields(otherTag.ReplaceAllString(s, "")), " "))
}

// fromMarkdown turns escapes into entities first, so that no pattern sees them.
func (t Text) fromMarkdown() Text {
	s := escapeMark.ReplaceAllStringFunc(string(t), func(escape string) string { return pandoc.Entity(escape[1]) })
	for i, style := range styles {
		s = style.markdown.ReplaceAllString(s, marked(i))
	}
	return Text(pandoc.Typographic.Replace(otherSpan.ReplaceAllString(s, "$1")))
}

func unescapeMarkdown(t Text) Text {
	return Text(escapeMark.ReplaceAllString(string(t), "$1"))
}

// Plain returns the text without its styles.
func (t Text) Plain() string { return strings.Join(strings.FieldsFunc(string(t), isMark), "") }

// HTML returns the text with its styles as elements.
func (t Text) HTML() string {
	escape := func(out []byte, text string) []byte { return append(out, html.EscapeString(text)...) }
	return string(t.spell(escape, func(s style) (string, string) {
		return string(affix("<", s.element, ">")), string(affix("</", s.element, ">"))
	}))
}

// spell closes styles in the order that HTML needs, however they were nested.
func (t Text) spell(escape func([]byte, string) []byte, tags func(style) (opening, closing string)) (out []byte) {
	var open []string
	rest := string(t)
	for at := strings.IndexFunc(rest, isMark); at >= 0; at = strings.IndexFunc(rest, isMark) {
		out = escape(out, rest[:at])
		c, size := utf8.DecodeRuneInString(rest[at:])
		rest = rest[at+size:]
		if mark := c - firstMark; mark%2 == 0 {
			opening, closing := tags(styles[mark/2])
			out, open = append(out, opening...), append(open, closing)
		} else if last := len(open) - 1; last >= 0 {
			out, open = append(out, open[last]...), open[:last]
		}
	}
	slices.Reverse(open)
	return append(escape(out, rest), strings.Join(open, "")...)
}
