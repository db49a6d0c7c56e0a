package manuscript

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/driftpress/driftpress/site/internal/english"
)

// A citationNode is [see @a; @b, p. 3], or @a in the run of a sentence. As in
// Quarto, a key such as fig-x makes a cross-reference instead. Its children are
// the affixes of its items.
type citationNode struct {
	inlineNode
	items     []citationItem
	narrative bool
}

type citationItem struct {
	key string
	pos int
	// bare is pandoc's -@key, which leaves out the author or the word "Figure".
	bare bool
	// prefix and suffix may be nil.
	prefix, suffix *affixNode
}

// An affixNode holds the words before or after a key.
type affixNode struct{ inlineNode }

var (
	// A key may hold punctuation, but only between letters, digits or {variables};
	// one in braces may hold anything. Zotero gives a work with no key of its own
	// an address for an id.
	keyPattern     = regexp.MustCompile(`^@(?:\{([^\n{}]+)\}|([\pL\pN_](?:(?:://|[:.#$%&+?~/-])?(?:[\pL\pM\pN_]|\{[\w-]+\}))*))`)
	locatorPattern = regexp.MustCompile(`(?i)^,?\s*(?:(?:pp?|chaps?|ch|secs?|figs?|eqs?|vol|para|pages?|chapter|section|table|figure|appendix)\.?\s*\d+(?:\.\d+)*|\d+\b)(?:\s*(?:[-–,]+|and)\s*\d+)*(?:\s|,|$)`)
	// separator finds a semicolon that is not escaped and ends no entity.
	separator = regexp.MustCompile(`\\;|&#?\w+;|;`)
)

func parseCitation(in inline) ast.Node {
	const longestKey = 1000
	rest, bare := bytes.CutPrefix(in.line[:min(len(in.line), longestKey)], []byte("-"))
	if before := in.block.PrecendingCharacter(); english.InWord(before) || bare && before == '-' {
		return nil
	}
	key, length, sign := "", 0, bytes.IndexByte(in.line, '@')
	if m := keyPattern.FindSubmatch(rest); m != nil {
		key, length = string(m[1])+string(m[2]), len(m[0])
	}
	for _, odd := range in.document.oddKeys {
		if end := 1 + len(odd); end > length && bytes.HasPrefix(rest[1:], []byte(odd)) && !english.Joined(string(rest), end) {
			key, length = odd, end
		}
	}
	if key == "" {
		return nil
	}
	return in.take(sign+length, &citationNode{items: []citationItem{{key: key, pos: in.pos + sign, bare: bare}}, narrative: true})
}

// cutShort returns the keys that a text cites with no braces, though keyPattern
// does not reach their end.
func cutShort(text []byte, keys []string) (short []string) {
	for _, key := range keys {
		if cited := []byte("@" + key); len(keyPattern.Find(cited)) < len(cited) && bytes.Contains(text, cited) {
			short = append(short, key)
		}
	}
	return short
}

// narrative returns n if it is @key in the run of a sentence.
func narrative(n ast.Node) *citationNode {
	if c, ok := n.(*citationNode); ok && c.narrative && !c.HasChildren() {
		return c
	}
	return nil
}

// closeCitations reads the brackets that open at opener as a group of citations
// or, after @key, as its locator. It returns nil if they are neither.
func (in inline) closeCitations(opener ast.Node) ast.Node {
	// keys holds the count of citations in each part between semicolons.
	keys := []int{0}
	for c := opener.NextSibling(); c != nil; c = c.NextSibling() {
		if narrative(c) != nil {
			keys[len(keys)-1]++
		} else if t, ok := c.(*ast.Text); ok {
			keys = append(keys, make([]int, len(in.semicolons(t)))...)
		}
	}
	var lead *citationNode
	if gap := opener.PreviousSibling(); keys[0] == 0 && in.blank(gap) {
		if lead = narrative(gap.PreviousSibling()); lead != nil && !isCrossReference(lead.items[0].key) {
			keys[0]++
		}
	}
	if slices.Contains(keys, 0) {
		return nil
	}
	n := &citationNode{}
	in.closeBracket(n, opener, "[")
	if lead != nil {
		n.narrative = true
		for parent := lead.Parent(); lead.NextSibling() != nil; {
			parent.RemoveChild(parent, lead.NextSibling())
		}
		n.InsertBefore(n, n.FirstChild(), lead)
	}
	in.divide(n)
	return n
}

// semicolons returns the places in the source at which a text divides a group.
func (p parsing) semicolons(t *ast.Text) (places []int) {
	if !bytes.Contains(t.Segment.Value(p.source), []byte(";")) {
		return nil
	}
	for _, at := range separator.FindAllIndex(t.Segment.Value(p.source), -1) {
		if at[1]-at[0] == 1 {
			places = append(places, t.Segment.Start+at[0])
		}
	}
	return places
}

// divide sorts a group's children into items and their affixes.
func (p parsing) divide(n *citationNode) {
	all := slices.Collect(children(n))
	n.RemoveChildren(n)
	var item citationItem
	put := func(c ast.Node) {
		affix := &item.suffix
		if item.key == "" {
			affix = &item.prefix
		}
		if *affix == nil && p.blank(c) {
			return
		}
		if *affix == nil {
			*affix = &affixNode{}
			n.AppendChild(n, *affix)
		}
		(*affix).AppendChild(*affix, c)
	}
	finish := func() {
		if item.key == "" { // emphasis has swallowed it
			p.fail(n.Pos(), "a citation's key cannot be in emphasis; end the emphasis before the @")
		} else {
			n.items = append(n.items, item)
		}
		item = citationItem{}
	}
	for _, c := range all {
		if t, ok := c.(*ast.Text); ok {
			for _, at := range p.semicolons(t) {
				put(ast.NewTextSegment(t.Segment.WithStop(at)))
				finish()
				t.Segment.Start = at + 1
			}
		}
		switch key := narrative(c); {
		case key != nil && item.key == "":
			item.key, item.pos, item.bare = key.items[0].key, key.items[0].pos, key.items[0].bare
		case key != nil && p.onlyCommas(item.suffix):
			p.fail(n.Pos(), "separate citations with semicolons, as in [@one; @other]")
		default:
			put(c)
		}
	}
	finish()
}

func (p parsing) onlyCommas(affix *affixNode) bool {
	if affix == nil {
		return true
	}
	t, ok := affix.FirstChild().(*ast.Text)
	return ok && affix.ChildCount() == 1 && strings.Trim(string(t.Segment.Value(p.source)), ", ") == ""
}

// prepareAffixes checks the words of a citation, of which a locator is no result.
func (p parsing) prepareAffixes(n *citationNode) {
	for c := range children(n) {
		affix := &prose{parsing: p}
		affix.gather(c)
		if slices.ContainsFunc(n.items, func(item citationItem) bool { return item.suffix == c }) {
			affix.exempt = append(affix.exempt, english.Stretch{Start: 0, End: len(locatorPattern.Find(affix.text))})
		}
		affix.check()
		if first, ok := c.FirstChild().(*textNode); ok {
			first.text = strings.TrimLeft(first.text, " ")
		}
		if last, ok := c.LastChild().(*textNode); ok {
			last.text = strings.TrimRight(last.text, " ")
		}
	}
}
