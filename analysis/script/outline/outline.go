// Package outline reads R and Python just well enough to tell which names each
// statement reads and writes, and from that which statements lead to a line.
// What it says is inferred, and no value or ancestor rests on it.
package outline

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A File is one script's statements.
type File struct {
	name   string
	python bool
	tokens tokens
	top    []*statement
	// Paths lists the strings that look like the name of a file, in order.
	Paths []Path
}

// A Path is a string of a script, with its line.
type Path struct {
	Text string
	Line int
}

type set map[string]bool

func (s set) meets(other set) bool {
	for name := range s {
		if other[name] {
			return true
		}
	}
	return false
}

func (s set) addUnless(names, bound set) {
	for name := range names {
		if !bound[name] {
			s[name] = true
		}
	}
}

type statement struct {
	first, last int
	// own holds the tokens outside its blocks.
	own    tokens
	blocks []block

	// reads holds the names that it takes from before it, and ownReads those outside its blocks.
	reads, ownReads set
	// defines holds the names that it surely replaces, changes those that it may alter.
	defines, changes set
	// outer holds the names that it alters even from inside a function.
	outer set
	// calls holds the last part of each name that it calls.
	calls set
	// imports gives, for each name that it imports, the name in its own file.
	imports map[string]string
	// bare marks a statement that assigns nothing, and so runs for its effect.
	bare bool
}

// A block is the body of a function, loop or branch.
type block struct {
	body     []*statement
	function bool
	// locals are the names that its header binds.
	locals set
}

// deepest bounds the nesting of blocks; what lies deeper is read as one run.
const deepest = 50

var fileLike = regexp.MustCompile(`^[^\n]+\.[A-Za-z][A-Za-z0-9]{0,8}$`)

func (t token) namesFile() bool {
	return t.kind == text && len(t.text) < 1000 && fileLike.MatchString(t.text)
}

// Parse reads a script, as Python if its name ends in .py and otherwise as R.
func Parse(file string, source []byte) *File {
	f := &File{name: file, python: strings.EqualFold(path.Ext(file), ".py")}
	f.tokens = scan(string(source), map[bool]string{false: rToken, true: pythonToken}[f.python])
	all := slices.DeleteFunc(slices.Clone(f.tokens), func(t token) bool { return t.kind == comment })
	if f.python {
		f.top = (&pythonParser{lines: logicalLines(all)}).block(0, 0)
	} else {
		f.top = (&rParser{rest: all}).block(0)
	}
	for _, t := range all {
		if t.namesFile() {
			f.Paths = append(f.Paths, Path{t.text, t.line})
		}
	}
	return f
}

func newStatement(first int) *statement {
	return &statement{first: first, last: first, ownReads: set{}, defines: set{}, changes: set{}, outer: set{}, calls: set{}}
}

// fileName is the name under which statements read and write a file.
func fileName(text string) string { return "/" + path.Base(text) }

// finish adds the files that a statement names, and what its blocks read and write.
func (s *statement) finish() {
	for i, t := range s.own {
		if t.kind == name && s.own.at(i+1).is("(") {
			s.calls[t.text] = true
		}
		if t.namesFile() {
			s.ownReads[fileName(t.text)] = true
			if s.bare || s.calls["open"] && slices.ContainsFunc(s.own, func(t token) bool { return t.text == "w" || t.text == "wb" }) {
				s.changes[fileName(t.text)] = true
			}
		}
	}
	s.reads = maps.Clone(s.ownReads)
	for _, b := range s.blocks {
		bound := set{}
		maps.Copy(bound, b.locals)
		for _, inner := range b.body {
			s.last = max(s.last, inner.last)
			s.reads.addUnless(inner.reads, bound)
			maps.Copy(bound, inner.defines)
			maps.Copy(s.outer, inner.outer)
			if b.function {
				s.outer.addUnless(inner.changes, bound)
			} else {
				maps.Copy(s.changes, inner.defines)
				maps.Copy(s.changes, inner.changes)
				maps.Copy(s.calls, inner.calls)
				s.bare = s.bare || inner.bare && len(s.defines) == 0
			}
		}
	}
}
