package manuscript

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/driftpress/driftpress/site/internal/english"
)

// This file refuses the syntax of Pandoc, Quarto and R Markdown that has no
// meaning here. CommonMark would print it as text, so each is met with its mend.

const (
	chunkMend = "a manuscript runs no code; move this chunk to the analysis script, record() what it computes, " +
		"and show that with {{ key }} or ![Caption](plot:key), or a table or figure block (to print the code instead, drop the braces: ```%s)"
	rawMend   = "raw %s reaches no reader here; say it in Markdown, or delete it"
	tableMend = "a %s table is not read here; write a pipe table (| a | b | over |---|---|), " +
		"as pandoc -t markdown-grid_tables-simple_tables-multiline_tables does"
)

var (
	chunkHeader = regexp.MustCompile(`^\{\s*(=?)([A-Za-z]\w*)\s*(?:[\s,][^}]*|[\s,].*)?\}`)
	chunkLabel  = regexp.MustCompile(`(?:^\{\w+[ ,]+|\| *label: *["']?)((?:fig|tbl)-[\w-]+)`)
	inlineCode  = regexp.MustCompile("^`(?:r[ #]|\\{(?:r|python|julia|ojs)\\} )\\s*([^`]+)`")
	unprinted   = regexp.MustCompile(`(?im)^#\| *(?:include|echo): *(?:false|no)\b|\A.*\b(?:include|echo) *= *"?f(?:alse)?\b`)
	strayChunk  = regexp.MustCompile("^[ \t]*```+ *\\{([A-Za-z]\\w*)(?:[ ,].*)?\\}\\s*$")
	rawFormat   = regexp.MustCompile(`^\{=(\w+)\}`)
)

// refuseChunk judges a fenced block that is no exhibit.
func (p parsing) refuseChunk(fence *ast.FencedCodeBlock) {
	var info []byte
	if fence.Info != nil {
		info = fence.Info.Segment.Value(p.source)
	}
	code := fence.Lines().Value(p.source)
	switch m := chunkHeader.FindSubmatch(info); {
	case slices.ContainsFunc(hidingClasses, func(class string) bool { return bytes.Contains(info, []byte("."+class)) }):
		p.fail(fence.Pos(), hideMend)
	case m == nil && len(info) > 0 && unprinted.Match(slices.Concat(info, []byte("\n"), code)):
		p.fail(fence.Pos(), "this code is marked as hidden, but every code block is printed here; delete the block, or else the option that hides it")
	case m == nil:
		// A longer fence, or one of tildes, is how a chunk is shown on purpose.
		if opening := bytes.TrimLeft(p.source[fence.Pos():], " "); opening[0] == '`' && !bytes.HasPrefix(opening, []byte("````")) {
			p.refuseStrayChunks(fence)
		}
	case len(m[1]) > 0 && pageBreaks[string(bytes.TrimSpace(code))]:
		alone := ast.NewParagraph()
		alone.AppendChild(alone, &pageBreak{})
		fence.Parent().ReplaceChild(fence.Parent(), fence, alone)
	case len(m[1]) > 0:
		p.fail(fence.Pos(), rawMend, m[2])
	case slices.Contains([]string{"mermaid", "dot", "tikz"}, string(m[2])):
		p.fail(fence.Pos(), "diagrams are not drawn here; save this one as an image, and write ![Caption](file.svg){#fig-name}")
	default:
		p.fail(fence.Pos(), chunkMend, m[2])
		for _, label := range chunkLabel.FindAllSubmatch(slices.Concat(info, code), -1) {
			p.document.chunkLabels = append(p.document.chunkLabels, string(label[1]))
		}
	}
}

// refuseStrayChunks finds the chunks that knitr runs though Markdown sees no fence:
// one that is indented, has a backtick in its options, or follows an unclosed fence.
func (p parsing) refuseStrayChunks(n ast.Node) {
	for i := range n.Lines().Len() {
		line := n.Lines().At(i)
		if m := strayChunk.FindSubmatch(line.Value(p.source)); m != nil {
			p.fail(line.Start, chunkMend, m[1])
		}
	}
}

// refusePart refuses the headings by which bookdown divides a book.
func (p parsing) refusePart(n *ast.Heading) {
	if title := n.Lines().Value(p.source); bytes.HasPrefix(title, []byte("(APPENDIX)")) || bytes.HasPrefix(title, []byte("(PART")) {
		p.fail(n.Pos(), "bookdown's parts are not read here; write a plain heading, and end it with {.supplement} to number what follows S1, S2")
	}
}

// parseInlineCode refuses `r x` and `{python} x`.
func parseInlineCode(in inline) ast.Node {
	m := inlineCode.FindSubmatch(ahead(in.block, 1000))
	if m == nil {
		return nil
	}
	return in.refuse(len(m[0]), `a manuscript runs no code; in the analysis script write record("key", %s), and here {{ key }} `+
		"(to print it as code, put it between double backticks)", bytes.Join(bytes.Fields(m[1]), []byte(" ")))
}

// parseRawFormat refuses pandoc's `raw`{=format}.
func parseRawFormat(in inline) ast.Node {
	if m := rawFormat.FindSubmatch(in.line); m != nil && in.block.PrecendingCharacter() == '`' {
		in.fail(in.pos, rawMend, m[1])
	}
	return nil
}

var shortcodeMends = map[string]string{
	"include": "paste the file's text here, or make it a page and link to it",
	"embed":   "record() the result in the analysis script, and show it with a table or figure block",
	"meta":    "type the words, or quote a value with {{ key }}",
	"var":     "type the words, or quote a value with {{ key }}",
	"video":   "link to the video",
}

// parseShortcode reads Quarto's {{< name >}}.
func parseShortcode(in inline) ast.Node {
	code := braced(in.block)
	name, _, _ := strings.Cut(strings.Trim(string(code), "{<>} "), " ")
	if name == "pagebreak" {
		return in.take(len(code), &pageBreak{})
	}
	return in.refuse(max(len(code), len("{{<")), "Quarto's shortcodes do not run here; %s", cmp.Or(shortcodeMends[name], "say it in Markdown"))
}

var (
	texCommand = regexp.MustCompile(`^\\([A-Za-z]+)\*?(\{)?`)
	// bracketMath is R Markdown's other way to write maths. Pandoc escapes the
	// brackets of \[95% CI\], and of \(a\) at the start of a paragraph, as text.
	bracketMath = regexp.MustCompile(`(?s)^(?:\\\((?:[^()]*(?:\\\w|[\^_=<>]).*?|[A-Za-z])\\\)|\\\[(?:\s|[^\[\]]*(?:\\\w|[\^_])).*?\\\])`)
	bookdownRef = regexp.MustCompile(`^\\@ref\((?:(fig|tab|eq):)?([^()\s]*)\)`)

	texMends = english.ByWord(map[string]string{
		"write [@key], or @key to name the authors":         "cite citep citet parencite textcite autocite",
		"write @fig-name, @tbl-name, @eq-name or @sec-name": "ref autoref eqref cref Cref pageref",
		"put {#fig-name} or the like after what it labels":  "label",
		"write *words*":                                        "emph textit",
		"write **words**":                                      "textbf",
		"write `words`":                                        "texttt verb",
		"write ^words^ or ~words~":                             "textsuperscript textsubscript",
		`end the line with \`:                                  "newline linebreak",
		"write ^[words]":                                       "footnote",
		"write [words](address)":                               "url href",
		"write ## Words":                                       "section subsection subsubsection paragraph",
		"write ![Caption](file){#fig-name}":                    "includegraphics figure",
		"write a pipe table, or a table block":                 "table tabular longtable",
		"write a list with - or 1.":                            "itemize enumerate item",
		"put it between $$ and $$, with {#eq-name} after":      "equation align gather eqnarray multline",
		"end the supplement's heading with {.supplement}":      "appendix beginsupplement setcounter renewcommand",
		"write it out in each formula, since none shares them": "newcommand def",
		"delete it, since the page sets its own layout": "noindent vspace hspace centering small footnotesize normalsize " +
			"singlespacing doublespacing linenumbers FloatBarrier bigskip medskip setlength begingroup endgroup",
	})
)

// parseTeX reads a command outside maths. A backslash within a word, as in a
// Windows path, stays text.
func parseTeX(in inline) ast.Node {
	block := in.block
	if m := bookdownRef.FindSubmatch(in.line); m != nil {
		kind := strings.Replace(cmp.Or(string(m[1]), "sec"), "tab", "tbl", 1)
		return in.refuse(len(m[0]), `write @%s-%s in place of \@ref() and the word before it, and label its target {#%[1]s-%[2]s}`, kind, m[2])
	}
	if bytes.HasPrefix(in.line, []byte(`\[`)) || bytes.HasPrefix(in.line, []byte(`\(`)) {
		if tex := bracketMath.Find(ahead(block, 1000)); len(tex) > len(`\(a\)`) || tex != nil && in.parent.HasChildren() {
			return in.refuse(len(tex), "maths goes between $ and $ here, or between $$ and $$ to stand apart")
		}
	}
	m := texCommand.FindSubmatch(in.line)
	if m == nil {
		return nil
	}
	name, command := string(m[1]), bytes.TrimSuffix(m[0], m[2])
	before := block.PrecendingCharacter()
	if (english.InWord(before) || before == ':') && len(m[2]) == 0 && texMends[name] == "" {
		return nil
	}
	block.Advance(len(command))
	var arguments []byte
	for block.Peek() == '{' && braced(block) != nil {
		arguments = append(arguments, braced(block)...)
		block.Advance(len(braced(block)))
	}
	if pageBreaks[string(command)] {
		return &pageBreak{}
	}
	if name == "begin" {
		name, _, _ = strings.Cut(strings.TrimPrefix(string(arguments), "{"), "}")
		if end := bytes.Index(ahead(block, 10_000), []byte(`\end{`+name+`}`)); end >= 0 {
			block.Advance(end + len(`\end{}`+name))
		}
	}
	mend := cmp.Or(texMends[strings.TrimSuffix(name, "*")], `put it between $ and $ if it is maths, delete it if it is layout, or write \\ for a plain backslash`)
	return in.refuse(0, "%s is TeX, which is read only in maths; %s", command, mend)
}

var (
	gridRule      = regexp.MustCompile(`^\s*\+(?:[-=:]{2,}\+)+\s*$`)
	columnRules   = regexp.MustCompile(`^\s*-{2,}(?: +-{2,})+\s*$`)
	metadataBlock = regexp.MustCompile(`\A---[ \t]*\n[\w-]+:\s(?s:.*?)\n(?:---|\.\.\.)[ \t]*\n`)
	exampleItem   = regexp.MustCompile(`^\s*\(@(?:\)\s|\w+\) .*\n+\(@)`)
	textReference = regexp.MustCompile(`^\(ref:[\w-]+\)\s`)
)

// A foreignParser refuses a block by its first telling line, and passes over
// the rest of it.
type foreignParser struct{ interrupting }

func (foreignParser) Trigger() []byte { return []byte("+-(%#") }

func (foreignParser) CanAcceptIndentedLine() bool { return true }

func (foreignParser) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	p, within := parsingOf(pc), ast.IsParagraph(pc.LastOpenedBlock().Node)
	rest := p.source[segment.Start:min(len(p.source), segment.Stop+5000)]
	next, _, _ := bytes.Cut(rest[segment.Stop-segment.Start:], []byte("\n"))
	switch {
	case !within && pc.BlockIndent() > 3: // code
		return nil, parser.NoChildren
	case gridRule.Match(line):
		p.fail(segment.Start, tableMend, "grid")
	case columnRules.Match(line) && (within || !util.IsBlank(next)):
		p.fail(segment.Start, tableMend, "simple or multiline")
	case within:
		return nil, parser.NoChildren
	case line[0] == '#' && bytes.HasPrefix(bytes.TrimLeft(line, "#"), []byte("\u00a0")):
		p.fail(segment.Start, "an unbreakable space follows the #, so this is no heading; type a plain space")
	case metadataBlock.Match(rest):
		p.fail(segment.Start, "front matter is read only at the top of the file; move these fields there, or put a blank line after a rule")
	case exampleItem.Match(rest):
		p.fail(segment.Start, "example lists are not read here; number the items 1., 2. and so on")
	case textReference.Match(line):
		p.fail(segment.Start, "bookdown's text references are not read here; put the words in the caption itself")
	case p.at(segment.Start) == 0 && bytes.HasPrefix(line, []byte("% ")):
		p.fail(segment.Start, "give the title, authors and date as YAML between two lines of ---, as in title: Words")
	default:
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return &blockNode{}, parser.NoChildren
}

func (foreignParser) Continue(_ ast.Node, reader text.Reader, _ parser.Context) parser.State {
	if line, _ := reader.PeekLine(); util.IsBlank(line) {
		return parser.Close
	}
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}
