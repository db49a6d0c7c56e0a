package manuscript

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	yamltoken "github.com/goccy/go-yaml/token"

	"github.com/driftpress/driftpress/analysis/trace"
)

// A field is a string of YAML, and the way from its bytes to the file's.
type field struct {
	value string
	at    func(int) int
}

// A yamlReader reads YAML as a tree, which keeps each scalar as typed, so that
// 0.50 stays "0.50", and knows where it stands.
type yamlReader struct {
	*report
	// lines holds the file offset of each line of the YAML.
	lines []int
	root  ast.Node
}

// readYAML parses part of the file. The root is nil if that is empty or faulty.
func (r *report) readYAML(start, end int) yamlReader {
	y := yamlReader{report: r, lines: []int{start}}
	for line := range bytes.Lines(r.text[start:end]) {
		y.lines = append(y.lines, y.lines[len(y.lines)-1]+len(line))
	}
	parsed, err := parser.ParseBytes(r.text[start:end], 0)
	if fault, ok := errors.AsType[yaml.Error](err); ok {
		r.fail(y.offset(fault.GetToken()), "invalid YAML: %s; put text in quotes if it starts with {, [, * or @, or holds a colon", fault.GetMessage())
	} else if err != nil {
		r.fail(start, "invalid YAML: %v", err)
	} else if len(parsed.Docs) > 0 {
		y.root = parsed.Docs[0].Body
	}
	return y
}

func (y yamlReader) offset(t *yamltoken.Token) int {
	if t == nil || t.Position == nil {
		return y.lines[0]
	}
	offset := y.lines[max(0, min(t.Position.Line, len(y.lines))-1)]
	for column := 1; column < t.Position.Column && offset < len(y.text) && y.text[offset] != '\n'; column++ {
		_, size := utf8.DecodeRune(y.text[offset:])
		offset += size
	}
	return offset
}

// place returns the offset of a node. A mapping's own token is its first colon.
func (y yamlReader) place(n ast.Node) int {
	if m, ok := n.(*ast.MappingNode); ok && len(m.Values) > 0 {
		n = m.Values[0].Key
	}
	return y.offset(n.GetToken())
}

// scalar returns a node's text, if it is text.
func scalar(n ast.Node) (string, bool) {
	switch n := n.(type) {
	case nil, *ast.NullNode:
		return "", true
	case *ast.LiteralNode:
		return n.Value.Value, true
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode, *ast.InfinityNode, *ast.NanNode:
		return n.GetToken().Value, true
	}
	return "", false
}

func (y yamlReader) field(n ast.Node) field {
	value, ok := scalar(n)
	start := y.place(n)
	if !ok {
		y.fail(start, "expected text here; put it in quotes if it starts with {, [, * or &")
	}
	if _, block := n.(*ast.LiteralNode); block {
		start += bytes.IndexByte(y.text[start:], '\n') + 1
	}
	return field{value, func(i int) int { return align(value, i, y.text, start) }}
}

// align finds byte i of a value in its source, stepping over the quotes,
// escapes and indentation that decoding removed.
func align(value string, i int, source []byte, offset int) int {
	const reach = 200
	for j := 0; j <= i && j < len(value); j++ {
		if value[j] <= ' ' {
			continue
		}
		if skip := bytes.IndexByte(source[offset:min(len(source), offset+reach)], value[j]); skip >= 0 {
			if offset += skip; j < i {
				offset++
			}
		}
	}
	return offset
}

func (y yamlReader) string(n ast.Node) string { return strings.TrimSpace(y.field(n).value) }

// items returns the members of a list. Anything else is a list of one.
func items(n ast.Node) []ast.Node {
	switch n := n.(type) {
	case nil, *ast.NullNode:
		return nil
	case *ast.SequenceNode:
		return n.Values
	}
	return []ast.Node{n}
}

func (y yamlReader) strings(n ast.Node) (list []string) {
	for _, item := range items(n) {
		if s := y.string(item); s != "" {
			list = append(list, s)
		}
	}
	return list
}

// fields visits the entries of a mapping, and reports those with unknown names.
func (y yamlReader) fields(n ast.Node, known []string, visit func(name string, value ast.Node)) {
	mapping, ok := n.(*ast.MappingNode)
	if !ok {
		if len(items(n)) > 0 {
			y.fail(y.place(n), "expected fields here, such as %s:", known[0])
		}
		return
	}
	for _, entry := range mapping.Values {
		if name, _ := scalar(entry.Key); slices.Contains(known, name) {
			visit(name, entry.Value)
		} else {
			y.fail(y.place(entry.Key), "%v", trace.Unknown("field", name, known))
		}
	}
}
