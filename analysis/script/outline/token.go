package outline

import (
	"regexp"
	"slices"
	"strings"
)

type kind int

const (
	space kind = iota - 1
	comment
	newline
	text // a string, without its quotes
	number
	name
	symbol
)

type token struct {
	kind kind
	text string
	// line and last are the lines on which it starts and ends, column its offset in the first.
	line, last, column int
	// start and end are its offsets in the file.
	start, end int
}

func (t token) is(texts ...string) bool {
	for _, s := range texts {
		if t.text == s && t.kind != text {
			return true
		}
	}
	return false
}

func (t token) opens() bool  { return t.is("(", "[", "{") }
func (t token) closes() bool { return t.is(")", "]", "}") }

// tokens is a run of them. Beyond its ends stands an empty symbol.
type tokens []token

func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{kind: symbol}
	}
	return ts[i]
}

// closer returns the index of the bracket that closes the one at open, or the length.
func (ts tokens) closer(open int) int {
	depth := 0
	for i := open; i < len(ts); i++ {
		if ts[i].opens() {
			depth++
		} else if ts[i].closes() {
			if depth--; depth <= 0 {
				return i
			}
		}
	}
	return len(ts)
}

// split cuts at each of the given symbols that no bracket encloses.
func (ts tokens) split(symbols ...string) []tokens {
	var parts []tokens
	start := 0
	for i := 0; i < len(ts); i++ {
		if ts[i].opens() {
			i = ts.closer(i)
		} else if ts[i].is(symbols...) {
			parts, start = append(parts, ts[start:i]), i+1
		}
	}
	return append(parts, ts[start:])
}

// Each pattern has a group for each kind of token, in order. What matches none is space.
const (
	numberPattern = `(\.?\d(?:[eE][-+]|[\w.])*)`
	letters       = `A-Za-z\x{a1}-\x{10ffff}` // quicker to compile than \pL
	pythonName    = `[_` + letters + `][\w` + letters + `]*`

	rToken = `^(?s:[ \t\r\f]+|(#[^\n]*)|(\n)|` +
		`([rR]["']-*\(.*?\)-*["']|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|` + numberPattern +
		"|(`[^`\n]*`|[." + letters + `][\w.` + letters + `]*)|` + `(<<-|<-|->>?|:::?|:=|\|>|%[^%\n]*%|[<>=!]=|.))`
	pythonToken = `^(?s:[ \t\r\f]+|\\\n|(#[^\n]*)|(\n)|` +
		`([a-zA-Z]{0,2}(?:""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'))|` + numberPattern +
		`|(` + pythonName + `)|((?://|\*\*|>>|<<|[-+*/%&|^@<>=!:])=|->|.))`
)

var formatField = regexp.MustCompile(`\{(` + pythonName + `)`)

// scan compiles its pattern itself, since most runs of the program read no script.
func scan(source, pattern string) tokens {
	var all tokens
	next, line, lineStart := regexp.MustCompile(pattern), 1, 0
	for at := 0; at < len(source); {
		groups := next.FindStringSubmatch(source[at:])
		whole := groups[0]
		t := token{kind(slices.Index(groups[1:], whole)), whole, line, line + strings.Count(whole, "\n"), at - lineStart, at, at + len(whole)}
		if end := strings.LastIndexByte(whole, '\n'); end >= 0 {
			line, lineStart = t.last, at+end+1
		}
		switch at = t.end; t.kind {
		case space:
			continue
		case text:
			all = append(all, stringTokens(t)...)
			continue
		case newline:
			t.last = t.line
		case name:
			t.text = strings.Trim(whole, "`")
		}
		all = append(all, t)
	}
	return all
}

// stringTokens returns a string, followed by the names in its fields if it is a format string.
func stringTokens(t token) tokens {
	quote := strings.IndexAny(t.text, `"'`)
	prefix := t.text[:quote]
	t.kind, t.text = text, strings.Trim(t.text[quote:], `"'`)
	found := tokens{t}
	if strings.ContainsAny(prefix, "fF") {
		for _, field := range formatField.FindAllStringSubmatch(t.text, -1) {
			found = append(found, token{name, field[1], t.last, t.last, t.column, t.end, t.end})
		}
	}
	return found
}
