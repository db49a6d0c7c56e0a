package figure

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/driftpress/driftpress/analysis/trace"
)

// Limits on one block's YAML. Aliases can make a short text a huge tree.
const (
	maxSource = 64 << 10
	maxNodes  = 20_000
)

// A Text is a string that the author typed, and where it starts in the YAML.
type Text struct {
	Value  string
	Offset int

	source string // the YAML from Offset on
}

// At returns the offset in the YAML of byte i of the value. Quoting and folding
// change only white space and add characters, so the value's other bytes are
// found in order.
func (t Text) At(i int) int {
	at := 0
	for k := 0; k <= i && k < len(t.Value); k++ {
		if t.Value[k] <= ' ' {
			continue
		}
		skip := strings.IndexByte(t.source[at:], t.Value[k])
		if skip < 0 {
			return t.Offset
		}
		if at += skip; k < i {
			at++
		}
	}
	return t.Offset + at
}

// An origin says where a YAML mapping and its fields' values stand.
type origin struct {
	offset int
	fields map[string]int
}

func (o *origin) locate(at origin) { *o = at }

func (o *origin) has(field string) bool {
	_, ok := o.fields[field]
	return ok
}

// at returns the offset of the first of the fields that is given, or else of
// the mapping.
func (o *origin) at(fields ...string) int {
	for _, field := range fields {
		if offset, ok := o.fields[field]; ok {
			return offset
		}
	}
	return o.offset
}

// A spec is a struct that the decoder fills from a mapping.
type spec interface {
	locate(origin)
	// validate reports the faults that need no ledger to be seen.
	validate(*faultList)
}

// A faultList keeps the first fault at each place, since a field that is wrong
// in one repeat is usually wrong in all.
type faultList struct{ faults []Fault }

func (l *faultList) failed(offset int) bool {
	return slices.ContainsFunc(l.faults, func(f Fault) bool { return f.Offset == offset })
}

func (l *faultList) fail(offset int, format string, args ...any) {
	if !l.failed(offset) {
		l.faults = append(l.faults, Fault{offset, fmt.Sprintf(format, args...)})
	}
}

// A decoder fills specs from YAML. Unlike the library's own, it goes on after
// a fault and remembers where every field stands.
type decoder struct {
	faultList
	source  string
	lines   []int // the offset of each line
	anchors map[string]ast.Node
	nodes   int
	labels  []Text
}

func newDecoder(source string) *decoder {
	d := &decoder{source: source, anchors: map[string]ast.Node{}, lines: []int{0}}
	for i := range len(source) {
		if source[i] == '\n' {
			d.lines = append(d.lines, i+1)
		}
	}
	return d
}

func (d *decoder) parse() ast.Node {
	if len(d.source) > maxSource {
		d.fail(0, "the block is longer than %d KiB; repeat rows, columns or series with each", maxSource>>10)
		return nil
	}
	file, err := parser.ParseBytes([]byte(d.source), 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		d.fail(d.offset(syntax.GetToken()), `%s; text that holds ": " or braces needs quotes around it`, syntax.GetMessage())
		return nil
	}
	if err != nil || len(file.Docs) != 1 || file.Docs[0].Body == nil {
		d.fail(0, "the block must hold one set of YAML fields, starting with id")
		return nil
	}
	return file.Docs[0].Body
}

// offset goes by line and column, since the library's own offsets count
// characters and drift after comments.
func (d *decoder) offset(t *token.Token) int {
	if t == nil || t.Position.Line < 1 || t.Position.Line > len(d.lines) {
		return 0
	}
	start, column := d.lines[t.Position.Line-1], 1
	for i := range d.source[start:] {
		if column >= t.Position.Column {
			return start + i
		}
		column++
	}
	return len(d.source)
}

// start returns where a node begins; a block mapping's own token is its colon.
func (d *decoder) start(node ast.Node) int {
	if m, ok := node.(*ast.MappingNode); ok && !m.IsFlowStyle && len(m.Values) > 0 {
		node = m.Values[0].Key
	}
	return d.offset(node.GetToken())
}

func decode(d *decoder, node ast.Node, into spec) {
	d.value(node, "the block", reflect.ValueOf(into).Elem())
}

func (d *decoder) value(node ast.Node, name string, into reflect.Value) {
	if d.nodes++; d.nodes > maxNodes {
		d.fail(0, "the block has more than %d parts once its aliases are expanded", maxNodes)
		return
	}
	switch n := node.(type) {
	case nil, *ast.NullNode:
		if into.Kind() == reflect.Struct && into.Type() != reflect.TypeFor[Text]() && node != nil {
			d.fail(d.start(node), "%s is empty", name)
		}
		return
	case *ast.AnchorNode:
		d.value(n.Value, name, into)
		d.anchors[n.Name.GetToken().Value] = n.Value
		return
	case *ast.AliasNode:
		if target, ok := d.anchors[n.Value.GetToken().Value]; ok {
			d.value(target, name, into)
		} else {
			d.fail(d.start(n), "no anchor of this name comes before; text that starts with * needs quotes around it")
		}
		return
	}
	switch kind := into.Kind(); {
	case kind == reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		d.value(node, name, into.Elem())
	case kind == reflect.Slice:
		d.list(node, name, into)
	case kind == reflect.Map || kind == reflect.Struct && into.Type() != reflect.TypeFor[Text]():
		d.mapping(node, name, into)
	default:
		d.scalar(node, name, into)
	}
}

// list takes a lone item as a list of one.
func (d *decoder) list(node ast.Node, name string, into reflect.Value) {
	items := []ast.Node{node}
	if sequence, ok := node.(*ast.SequenceNode); ok {
		items = sequence.Values
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		d.value(item, "an item of "+name, into.Index(i))
	}
}

func (d *decoder) mapping(node ast.Node, name string, into reflect.Value) {
	mapping, ok := node.(*ast.MappingNode)
	if !ok {
		d.fail(d.start(node), "%s must be a set of fields, written as name: value", name)
		return
	}
	if into.Kind() == reflect.Map {
		values := map[string]string{}
		for _, pair := range mapping.Values {
			var value string
			d.value(pair.Value, "a value of "+name, reflect.ValueOf(&value).Elem())
			values[pair.Key.GetToken().Value] = value
		}
		into.Set(reflect.ValueOf(values))
		return
	}
	names, fields := fieldsOf(into, nil, nil)
	at := origin{d.start(node), map[string]int{}}
	complete := true
	for _, pair := range mapping.Values {
		field := pair.Key.GetToken().Value
		i := slices.Index(names, field)
		if i < 0 {
			d.fail(d.start(pair.Key), "%v", trace.Unknown("field", field, names))
			complete = false
			continue
		}
		at.fields[field] = d.start(pair.Value)
		d.value(pair.Value, field, fields[i])
	}
	s := into.Addr().Interface().(spec)
	s.locate(at)
	if complete { // a misspelt field is not also a missing one
		s.validate(&d.faultList)
	}
}

// fieldsOf lists the tagged fields of a struct and of those that it embeds.
func fieldsOf(v reflect.Value, names []string, fields []reflect.Value) ([]string, []reflect.Value) {
	for i := range v.NumField() {
		if field := v.Type().Field(i); field.Anonymous {
			names, fields = fieldsOf(v.Field(i), names, fields)
		} else if name := field.Tag.Get("yaml"); name != "" {
			names, fields = append(names, name), append(fields, v.Field(i))
		}
	}
	return names, fields
}

func (d *decoder) scalar(node ast.Node, name string, into reflect.Value) {
	text, ok := d.text(node)
	if !ok {
		d.fail(d.start(node), "%s must be a single value; text that starts with { or [ needs quotes around it", name)
		return
	}
	switch into.Kind() {
	case reflect.Struct:
		into.Set(reflect.ValueOf(text))
	case reflect.String:
		into.SetString(strings.TrimSpace(text.Value))
		if name == "label" || name == "title" || name == "stub" || name == "alt" {
			d.labels = append(d.labels, text)
		}
	case reflect.Bool:
		into.SetBool(strings.EqualFold(text.Value, "true"))
		if !into.Bool() && !strings.EqualFold(text.Value, "false") {
			d.fail(d.start(node), "%s must be true or false, not %q", name, text.Value)
		}
	case reflect.Int:
		n, err := strconv.Atoi(text.Value)
		if into.SetInt(int64(n)); err != nil {
			d.fail(d.start(node), "%s must be a whole number, not %q", name, text.Value)
		}
	default:
		x, err := strconv.ParseFloat(text.Value, 64)
		if into.SetFloat(x); err != nil || !(math.Abs(x) <= maxPlotted) {
			d.fail(d.start(node), "%s must be a number, not %q", name, text.Value)
		}
	}
}

// text returns a scalar as it was typed, so that the level 010 is not the number 8.
func (d *decoder) text(node ast.Node) (Text, bool) {
	t := node.GetToken()
	text := Text{Value: t.Value, Offset: d.offset(t)}
	switch n := node.(type) {
	case *ast.LiteralNode:
		text.Value = strings.TrimRight(n.Value.Value, "\n")
		text.Offset += strings.IndexByte(d.source[text.Offset:], '\n') + 1
	case ast.ScalarNode:
		if t.Type == token.DoubleQuoteType || t.Type == token.SingleQuoteType {
			text.Offset = min(text.Offset+1, len(d.source))
		}
	default:
		return text, false
	}
	text.source = d.source[text.Offset:]
	return text, true
}
