package manuscript

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/driftpress/driftpress/analysis/spelling"
)

// attributes are pandoc's {#id .class name=value}.
type attributes struct {
	pos      int
	id       string
	classes  []string
	settings []setting
}

type setting struct {
	name, value   string
	pos, valuePos int
}

var attributePattern = regexp.MustCompile(`^(?:([#.])([^\s"'=]+)|([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))|-|(interval))(?:\s+|$)`)

// readAttributes reads what stands between the braces, starting at pos.
func (p parsing) readAttributes(list string, pos int) attributes {
	a := attributes{pos: pos}
	list = strings.ReplaceAll(list, "\u00a0", "  ") // as long in bytes, so that places hold
	for rest := strings.TrimLeft(list, " \t\n"); rest != ""; {
		at := pos + len(list) - len(rest)
		m := attributePattern.FindStringSubmatch(rest)
		switch {
		case m == nil:
			p.fail(at, "cannot read %q; write name=value, #id or .class, with spaces between", strings.TrimSpace(rest))
			return a
		case m[1] == "#":
			a.id = m[2]
		case m[1] == ".":
			a.classes = append(a.classes, m[2])
		case m[7] != "": // the one setting that needs no value
			a.settings = append(a.settings, setting{name: m[7], pos: at})
		case m[3] == "": // pandoc's {-} asks for no section number, and there is none
		case a.get(m[3]).name != "":
			p.fail(at, "%s is given twice", m[3])
		case m[4]+m[5]+m[6] == "":
			p.fail(at, "%s needs a value", m[3])
		default:
			value := m[4] + m[5] + m[6]
			a.settings = append(a.settings, setting{m[3], value, at, at + strings.LastIndex(m[0], value)})
		}
		rest = rest[len(m[0]):]
	}
	return a
}

func (a attributes) get(name string) setting {
	for _, s := range a.settings {
		if s.name == name {
			return s
		}
	}
	return setting{}
}

func (a attributes) has(class string) bool { return slices.Contains(a.classes, class) }

func (a attributes) class(first ...string) string {
	return strings.Join(append(first, a.classes...), " ")
}

// presentational matches the attributes by which Quarto and pandoc adjust a look.
var presentational = regexp.MustCompile(`^(?:(?:fig|tbl|layout|out|data)-[\w-]+|layout|width|height|style|lang|dir|target|rel|custom-style|appearance|collapse|icon)$`)

// allow reports each setting that has none of the given names.
func (p parsing) allow(a attributes, names ...string) {
	for _, s := range a.settings {
		switch {
		case slices.Contains(names, s.name):
		case presentational.MatchString(s.name) && !hidingStyle.MatchString(s.value):
			p.document.ignore(p.at(s.pos), s.name)
		case s.name == "style" || strings.HasSuffix(s.name, "-profile") || strings.HasSuffix(s.name, "-meta"):
			p.fail(s.pos, "%s has no effect here; hide words with {.content-hidden}, or keep a block on a boolean with {when=KEY}", s.name)
		default:
			p.fail(s.pos, "%v", spelling.Unknown("attribute", s.name, names))
		}
	}
}

// An attributeNode is a list in running text, until attach finds its owner.
type attributeNode struct {
	inlineNode
	attributes attributes
}

func parseAttributeList(in inline) ast.Node {
	list := braced(in.block)
	if list == nil {
		return nil
	}
	name, _, isSetting := strings.Cut(strings.TrimSpace(string(list[1:])), "=")
	_, afterImage := in.parent.LastChild().(*ast.Image)
	_, afterLink := in.parent.LastChild().(*ast.Link)
	if !afterImage && !listStart.Match(list) && (!isSetting || !afterLink && !presentational.MatchString(name)) {
		in.refuseNearMiss(list, in.pos)
		return nil
	}
	return in.take(len(list), &attributeNode{attributes: in.readAttributes(string(list[1:len(list)-1]), in.pos+1)})
}

var (
	listStart  = regexp.MustCompile(`^\{(?:#|\.[^.]|-\s*[}#.])`)
	strayClaim = regexp.MustCompile(`^\{\s*claim\s*[=:]`)
	strayKey   = regexp.MustCompile(`^\{\s*([a-z][\w-]+(?:\.[\w{}-]+)+)(?:\s+\w+=\S+)*\s*\}$`)
)

// refuseNearMiss reports braces that would print as text where the author
// meant a claim or a value, since the claim would go untested.
func (p parsing) refuseNearMiss(list []byte, pos int) {
	if strayClaim.Match(list) {
		p.fail(pos, "this claim is tied to no words; write [words]{claim=KEY}, with no space after the ]")
	} else if m := strayKey.FindSubmatch(list); m != nil && (pos == 0 || p.source[pos-1] != '{') {
		p.fail(pos, `a value takes two braces, as in {{ %s }} (for a plain brace, write \{)`, m[1])
	}
}

// attach gives a list to the image, link or equation before it, or to the
// heading or table caption that it ends.
func (p parsing) attach(n *attributeNode) {
	parent, before := n.Parent(), n.PreviousSibling()
	last := n.NextSibling() == nil || n.NextSibling() == parent.LastChild() && p.blank(n.NextSibling())
	parent.RemoveChild(parent, n)
	if t, ok := before.(*ast.Text); ok && last {
		t.Segment = t.Segment.TrimRightSpace(p.source)
	}
	owner := before
	for p.blank(owner) {
		owner = owner.PreviousSibling()
	}
	_, image := before.(*ast.Image)
	_, link := before.(*ast.Link)
	_, heading := parent.(*ast.Heading)
	_, caption := parent.(*captionNode)
	switch math, _ := owner.(*mathNode); {
	case n.attributes.hides():
		p.fail(n.Pos(), hideMend)
		return
	case image:
		p.allow(n.attributes, "width", "fig-alt")
		p.attributes[before] = n.attributes
		p.document.checkPlain(p.field(n.attributes.get("fig-alt")))
		return
	case link, before != nil && before.Kind() == ast.KindCodeSpan:
	case math != nil && math.display:
	case last && (heading || caption):
		owner = parent
	default:
		p.fail(n.Pos(), `these attributes belong to nothing; they follow a [span], a heading, a link, an image or an equation (for a plain brace, write \{)`)
		return
	}
	p.allow(n.attributes)
	p.attributes[owner] = n.attributes
}

// blank reports whether n is text of the source that prints as space at most.
func (p parsing) blank(n ast.Node) bool {
	t, ok := n.(*ast.Text)
	return ok && strings.TrimSpace(string(t.Segment.Value(p.source))) == ""
}
