package manuscript

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// A citationNode is [see @a; @b, p. 3], or @a in the run of a sentence. As in
// Quarto, a key such as fig-x makes a cross-reference instead.
type citationNode struct {
	inlineNode
	items     []citationItem
	narrative bool
}

type citationItem struct {
	prefix, key, suffix string
	pos                 int
	// bare is pandoc's -@key, which leaves out the author or the word "Figure".
	bare bool
}

// A key may hold punctuation, but only between letters, digits or {variables}.
// Zotero gives a work with no key of its own an address for an id.
const keyPattern = `@((?:[\pL\pN_]|\{[\w-]+\})(?:(?:://|[:.#$%&+?~/-])?(?:[\pL\pM\pN_]|\{[\w-]+\}))*)`

var (
	narrativePattern = regexp.MustCompile(`^` + keyPattern)
	itemPattern      = regexp.MustCompile(`^((?:[^@{*$\x60\\<]*\s)?)(-?)` + keyPattern + `([^@{*$\x60\\<]*)$`)
	unseparated      = regexp.MustCompile(`^` + keyPattern + `[,\s]+@`)
	locatorPattern   = regexp.MustCompile(`(?i)^,?\s*(?:(?:pp?|chaps?|ch|secs?|figs?|eqs?|vol|para|pages?|chapter|section|table|figure|appendix)\.?\s*\d+(?:\.\d+)*|\d+\b)(?:\s*(?:[-–,]+|and)\s*\d+)*(?:\s|,|$)`)
)

const longestCitation = 1000

func parseCitation(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	if before := block.PrecendingCharacter(); inWord(before) {
		return nil
	}
	line, segment := block.PeekLine()
	m := narrativePattern.FindSubmatch(line[:min(len(line), longestCitation)])
	if m == nil {
		return nil
	}
	block.Advance(len(m[0]))
	return &citationNode{items: []citationItem{{key: string(m[1]), pos: segment.Start}}, narrative: true}
}

func parseCitationGroup(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, segment := block.PeekLine()
	if end := bytes.IndexByte(line[:min(len(line), longestCitation)], ']'); end < 0 || end == len(line)-1 {
		line = ahead(block, longestCitation)
	}
	inside, after, closed := bytes.Cut(line[1:min(len(line), longestCitation)], []byte("]"))
	note := block.PrecendingCharacter() == '^'
	if !closed || note || !bytes.Contains(inside, []byte("@")) || bytes.Contains(inside, []byte("[")) ||
		len(after) > 0 && (after[0] == '(' || after[0] == '{') {
		return nil
	}
	n, p := &citationNode{}, parsingOf(pc)
	var affixes []stretch
	pos := segment.Start + 1
	for part := range strings.SplitSeq(string(inside), ";") {
		m := itemPattern.FindStringSubmatch(part)
		if m == nil {
			if unseparated.MatchString(strings.TrimSpace(part)) {
				p.fail(segment.Start, "separate citations with semicolons, as in [@one; @other]")
			}
			return nil
		}
		// Indentation that the reader skipped moves the item in the source.
		at := pos + max(0, bytes.Index(p.source[pos:], []byte("@"+m[3])))
		end := at + 1 + len(m[3])
		n.items = append(n.items, citationItem{tidy(m[1]), m[3], tidy(m[4]), at, m[2] != ""})
		locator := len(locatorPattern.FindString(m[4]))
		affixes = append(affixes, stretch{pos, at}, stretch{end + locator, end + len(m[4])})
		pos = min(end+len(m[4])+1, len(p.source))
	}
	for _, affix := range affixes {
		typed := &prose{parsing: p}
		typed.decode(affix.start, min(affix.end, len(p.source)))
		typed.exempt = findLiterals(string(typed.text), p.document.front.literals)
		typed.check()
	}
	block.Advance(len(inside) + 2)
	return n
}

func tidy(affix string) string { return typographic.Replace(strings.Join(strings.Fields(affix), " ")) }

// A citedWork is an entry of the page's reference list.
type citedWork struct {
	*work
	id string
}

// cite returns the number of a work, which follows the order of first citation.
func (s scope) cite(item citationItem) (number int) {
	if s.hopeless(item.pos) {
		return 0
	}
	w, err := s.Bibliography.find(item.key)
	if err != nil {
		s.fail(item.pos, "%v", err)
		return 0
	}
	if i := slices.IndexFunc(s.cited, func(c citedWork) bool { return c.work == w }); i >= 0 {
		return i + 1
	}
	s.cited = append(s.cited, citedWork{w, s.uniqueID("ref-" + slug(item.key))})
	return len(s.cited)
}

func (n *citationNode) resolve(s scope) piece {
	if s.inLink {
		s.fail(n.Pos(), `%v, or write \@ for a plain at sign`, nestedLink("citation or cross-reference"))
		return nothing
	}
	type entry struct {
		number int
		piece  piece
	}
	var entries []entry
	var authors string
	cites, annotated := false, false
	for _, item := range n.items {
		e := entry{piece: words("?")}
		if isCrossReference(item.key) {
			e.piece, annotated = s.crossReference(item.key, item.pos, item.bare), true
		} else if e.number, cites = s.cite(item), true; e.number > 0 {
			cited := s.cited[e.number-1]
			e.piece, authors = citedNumber(e.number, cited.id), cited.shortAuthors()
		}
		if item.prefix+item.suffix != "" {
			e.piece, annotated = item.around(e.piece), true
		}
		entries = append(entries, e)
	}
	separator := "; "
	if !annotated {
		separator = ", "
		slices.SortStableFunc(entries, func(a, b entry) int { return a.number - b.number })
		entries = slices.CompactFunc(entries, func(a, b entry) bool { return a.number == b.number })
	}
	var pieces []piece
	for _, e := range entries {
		pieces = append(pieces, words(separator), e.piece)
	}
	list := sequence(pieces[1:]...)
	if !cites {
		return list
	}
	if n.narrative && authors != "" {
		authors += " "
	} else {
		authors = ""
	}
	return func(w *writer) {
		w.tag(`<span class="citation">`)
		w.whole(sequence(words(authors+"["), list, words("]")))
		w.tag("</span>")
	}
}

func citedNumber(number int, id string) piece {
	return func(w *writer) {
		w.open("a", "class", "cite", "href", "#"+id)
		w.text(strconv.Itoa(number))
		w.tag("</a>")
	}
}

// around adds the item's words, such as "see" and ", p. 3".
func (item citationItem) around(p piece) piece {
	if item.prefix != "" {
		item.prefix += " "
	}
	if item.suffix != "" && item.suffix[0] != ',' {
		item.suffix = " " + item.suffix
	}
	return sequence(words(item.prefix), p, words(item.suffix))
}
