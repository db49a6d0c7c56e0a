package manuscript

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/driftpress/driftpress/site/internal/english"
)

// The kinds of passage, beside those named after exhibits.
const (
	sentenceKind = "sentence"
	headingKind  = "heading"
)

// begin starts the plain text of a new block.
func (w *output) begin() {
	w.plain, w.values, w.claims, w.unbroken = w.plain[:0], w.values[:0], w.claims[:0], w.unbroken[:0]
}

// sentences records each sentence of the current paragraph.
func (w writer) sentences(anchor string) {
	start := 0
	for i, c := range w.plain {
		if c != ' ' || !english.EndsSentence(w.plain[start:i]) || !w.startsSentence(i+1) {
			continue
		}
		if !slices.ContainsFunc(w.unbroken, func(s english.Stretch) bool { return s.Start <= i && i < s.End }) {
			w.passage(sentenceKind, anchor, start, i)
			start = i + 1
		}
	}
	w.passage(sentenceKind, anchor, start, len(w.plain))
}

// startsSentence allows a small letter only where a value or code supplies it.
func (w *output) startsSentence(i int) bool {
	c, _ := utf8.DecodeRune(w.plain[i:])
	return !unicode.IsLower(c) || slices.ContainsFunc(w.unbroken, func(s english.Stretch) bool { return s.Start == i })
}

// wholePassage records all of the current block as one.
func (w writer) wholePassage(kind, anchor string, keys ...string) {
	w.passage(kind, anchor, 0, len(w.plain), keys...)
}

// passage records part of the current block, and reports its false claims.
// Keys are those that the block quotes outside its text, each once.
func (w writer) passage(kind, anchor string, start, end int, keys ...string) {
	text := strings.TrimLeft(string(w.plain[start:end]), " ")
	from := end - len(text)
	text = strings.TrimRight(text, " ")
	p := Passage{Kind: kind, Anchor: anchor, Section: w.section, Text: text}
	within := func(m Mention) (Mention, bool) {
		place := func(i int) int { return max(0, min(i-from, len(text))) }
		return Mention{m.Key, place(m.Start), place(m.End), m.Negated}, start <= m.Start && m.End <= end
	}
	var quoted []string
	for _, value := range w.values {
		if m, ok := within(value); ok {
			p.Values, quoted = append(p.Values, m), append(quoted, m.Key)
		}
	}
	for _, claim := range w.claims {
		if m, ok := within(claim.Mention); ok {
			p.Claims, quoted = append(p.Claims, m), append(quoted, m.Key)
			w.judge(claim, text[m.Start:m.End], text)
		}
	}
	quoted = distinct(quoted)
	p.Keys = slices.Concat(quoted, slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return slices.Contains(quoted, key) }))
	if text != "" || len(p.Keys) > 0 {
		w.page.Passages = append(w.page.Passages, p)
	}
}

// distinct removes repeats in place, keeping the order.
func distinct(keys []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(keys, func(key string) bool {
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}
