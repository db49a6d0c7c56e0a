package outline

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftpress/driftpress/analysis/trace"
)

func words(list string) set {
	s := set{}
	for word := range strings.FieldsSeq(list) {
		s[word] = true
	}
	return s
}

var (
	// ambient calls bear on all that follows, through no name.
	ambient = words("set.seed RNGkind RNGversion options attach load data source sys.source setwd seed manual_seed chdir")
	// silent calls draw nothing.
	silent = words("record cat message library require")
	// A plot begins at one of starts, or else after the one of ends that saved the plot before.
	starts = words("png jpeg svg svglite agg_png ggsave figure subplots")
	ends   = words("dev.off savefig")
)

// A Program is the files that have run, in the order in which they were first read.
type Program []*File

// A search gathers statements, walking back from a line.
type search struct {
	// wanted holds the names that the statements found read, and none of them defines.
	wanted set
	// effects holds, for each function of the program, the names beyond its own that it alters.
	effects map[string]set
	// entered holds the functions that the stack passes through, of which only a part is taken.
	entered        map[*statement]bool
	drawing, saved bool
	spans          []trace.Span
}

// Leading returns the statements that lead to the last position of a stack of
// calls, whose files must be the program's. For a plot they include those that draw.
func (p Program) Leading(stack []trace.Position, plot bool) []trace.Span {
	s := &search{wanted: set{}, effects: map[string]set{}, entered: map[*statement]bool{}, drawing: plot}
	order := map[string]int{}
	for i, f := range p {
		order[f.name] = i
		for _, st := range f.top {
			if st.function() {
				for function := range st.defines {
					s.effects[function] = st.outer
				}
			}
		}
	}
	for i, at := range slices.Backward(stack) {
		f := p[order[at.File]]
		if i+1 == len(stack) || stack[i+1].File != at.File || !encloses(f.top, at.Line, stack[i+1].Line) {
			// What a function takes from outside is what stands there when it is called.
			if at := s.within(f, f.top, at.Line); at >= 0 && (i == 0 || !s.entered[f.top[at]]) {
				s.before(f, f.top[:at])
			}
		}
	}
	for _, f := range slices.Backward(p) {
		if f.name != stack[0].File {
			s.elsewhere(f)
		}
	}
	slices.SortFunc(s.spans, func(a, b trace.Span) int {
		return cmp.Or(order[a.File]-order[b.File], a.Line-b.Line, b.Last-a.Last)
	})
	return joined(s.spans)
}

// within takes the statement that holds line, the headers around it, and what
// leads to it inside them. It returns the index of the outermost, or -1.
func (s *search) within(f *File, body []*statement, line int) int {
	i := holding(body, line)
	if i < 0 {
		return i
	}
	st, reads, last := body[i], body[i].reads, body[i].last
	for _, b := range st.blocks {
		if inner := s.within(f, b.body, line); inner >= 0 {
			s.before(f, b.body[:inner])
			maps.DeleteFunc(s.wanted, func(name string, _ bool) bool { return b.locals[name] })
			if reads, last = st.ownReads, st.first; len(st.blocks[0].body) > 0 {
				last = max(last, st.blocks[0].body[0].first-1)
			}
			s.entered[st] = st.function()
			break
		}
	}
	s.take(f, st, reads, last)
	return i
}

func holding(body []*statement, line int) int {
	for i, st := range slices.Backward(body) {
		if st.first <= line && line <= st.last {
			return i
		}
	}
	return -1
}

// encloses reports whether the innermost statement that holds line also holds other.
func encloses(body []*statement, line, other int) bool {
	i := holding(body, line)
	if i < 0 {
		return false
	}
	for _, b := range body[i].blocks {
		if holding(b.body, line) >= 0 {
			return encloses(b.body, line, other)
		}
	}
	return body[i].first <= other && other <= body[i].last
}

func (s *search) before(f *File, body []*statement) {
	for _, st := range slices.Backward(body) {
		for bound, origin := range st.imports {
			if s.wanted[bound] || bound == "*" {
				delete(s.wanted, bound)
				s.wanted[origin] = true
			}
		}
		if s.entered[st] {
			continue
		}
		if s.draws(st) || st.defines.meets(s.wanted) || st.changes.meets(s.wanted) || s.alters(st) || st.bare && st.calls.meets(ambient) {
			maps.DeleteFunc(s.wanted, func(name string, _ bool) bool { return st.defines[name] })
			s.take(f, st, st.reads, st.last)
		}
	}
}

// draws reports whether a statement may draw the plot that is being traced.
func (s *search) draws(st *statement) bool {
	if !s.drawing || st.calls.meets(silent) {
		return false
	}
	if st.calls.meets(ends) {
		if s.drawing, s.saved = !s.saved, true; !s.drawing {
			return false
		}
	}
	s.drawing = !st.calls.meets(starts)
	return st.bare || !s.drawing
}

// alters reports whether a statement calls a function of the program that may change a wanted name.
func (s *search) alters(st *statement) bool {
	for function := range st.calls {
		if outer, own := s.effects[function]; own && (outer.meets(s.wanted) || st.bare && s.passes(st)) {
			return true
		}
	}
	return false
}

// passes reports whether a wanted name is the first argument of a call that stands alone.
func (s *search) passes(st *statement) bool {
	return st.own.at(1).is("(") && st.own.at(2).kind == name && s.wanted[st.own.at(2).text] && st.own.at(3).is(",", ")")
}

func (s *search) take(f *File, st *statement, reads set, last int) {
	maps.Copy(s.wanted, reads)
	if !st.reads[fileName("driftpress.R")] {
		s.spans = append(s.spans, trace.Span{Position: trace.Position{File: f.name, Line: st.first}, Last: last})
	}
}

// elsewhere searches a file that was sourced, imported or run earlier.
func (s *search) elsewhere(f *File) {
	module, offered := strings.TrimSuffix(path.Base(f.name), path.Ext(f.name))+".", set{}
	shared := s.wanted[fileName(f.name)] || s.wanted[module+"*"]
	for name := range s.wanted {
		if own, ok := strings.CutPrefix(name, module); ok || shared || strings.HasPrefix(name, "/") {
			offered[own] = true
		}
	}
	if shared || slices.ContainsFunc(f.top, func(st *statement) bool { return st.defines.meets(offered) || st.changes.meets(offered) }) {
		outside := s.wanted
		s.wanted, s.drawing = offered, false
		s.before(f, f.top)
		maps.Copy(s.wanted, outside)
	}
}

// joined merges the sorted spans that overlap or adjoin.
func joined(spans []trace.Span) []trace.Span {
	var out []trace.Span
	for _, span := range spans {
		if n := len(out) - 1; n >= 0 && out[n].File == span.File && span.Line <= out[n].Last+1 {
			out[n].Last = max(out[n].Last, span.Last)
		} else {
			out = append(out, span)
		}
	}
	return out
}

// function reports whether a statement defines one.
func (s *statement) function() bool {
	return s.own.at(0).is("def", "class") || s.own.at(1).is("<-", "=") && s.own.at(2).is("function", `\`)
}
