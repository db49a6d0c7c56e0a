package outline

import "strings"

type rParser struct{ rest tokens }

// block reads statements up to a closing brace, which it leaves.
func (p *rParser) block(nesting int) []*statement {
	var body []*statement
	for len(p.rest) > 0 && (nesting == 0 || !p.rest[0].is("}")) {
		if p.rest[0].is("\n", ";", "}") {
			p.rest = p.rest[1:]
		} else {
			body = append(body, p.statement(nesting))
		}
	}
	return body
}

func (p *rParser) statement(nesting int) *statement {
	s := newStatement(p.rest[0].line)
	var open []int // the brackets not yet closed
	header := -1   // where the bracket that closed last was opened
	for len(p.rest) > 0 && !p.rest[0].is("}") {
		t := p.rest[0]
		if len(open) == 0 && (t.is(";") || t.kind == newline && p.complete(s.own, header)) {
			break
		}
		p.rest = p.rest[1:]
		switch {
		case t.kind == newline:
			continue
		case t.is("{") && nesting < deepest:
			b := block{body: p.block(nesting + 1)}
			if s.own.at(len(s.own) - 1).is(")") {
				b.function, b.locals = s.own.at(header-1).is("function", `\`), rBound(s.own, header)
			}
			s.blocks = append(s.blocks, b)
			if t.text = "{}"; len(p.rest) > 0 {
				t.last, p.rest = p.rest[0].line, p.rest[1:]
			}
		case t.opens():
			open = append(open, len(s.own))
		case t.closes() && len(open) > 0:
			header, open = open[len(open)-1], open[:len(open)-1]
		}
		s.own, s.last = append(s.own, t), t.last
	}
	readR(s)
	s.finish()
	return s
}

// complete reports whether a line end also ends the statement so far.
func (p *rParser) complete(so tokens, header int) bool {
	for len(p.rest) > 1 && p.rest[1].kind == newline {
		p.rest = p.rest[1:]
	}
	last := so.at(len(so) - 1)
	if last.is(")") && so.at(header-1).is("if", "for", "while", "function", `\`) {
		return false
	}
	return (last.kind != symbol || last.is(")", "]", "{}")) && !last.is("else", "repeat") && !p.rest.at(1).is("else")
}

// rBound returns the names that the header of a function or loop binds.
func rBound(ts tokens, open int) set {
	bound := set{}
	if ts.at(open-1).is("function", `\`, "for") {
		for _, parameter := range ts[open+1 : ts.closer(open)].split(",") {
			bound[parameter.at(0).text] = true
		}
	}
	return bound
}

func readR(s *statement) {
	ts, locals := s.own, set{}
	start, depth, inFunction := 0, 0, false
	s.bare = true
	for i, t := range ts {
		switch {
		case t.opens():
			depth++
			for bound := range rBound(ts, i) {
				locals[bound] = true
			}
			if inFunction = inFunction || ts.at(i-1).is("function", `\`); depth == 1 && ts.at(i-1).is("if", "for", "while") {
				start = ts.closer(i) + 1
			}
		case t.closes():
			depth--
		case t.is("else"):
			start = i + 1
		case t.is("->", "->>"):
			s.changes[ts.at(i+1).text], s.bare = true, false
		case t.is(":="): // data.table alters a table in place
			s.changes[ts[0].text] = true
		case t.is("<<-"):
			s.outer[rRoot(ts[min(start, i):i])] = true
			s.changes[rRoot(ts[min(start, i):i])] = true
		case t.is("<-", "=", "%<>%") && depth == 0 && !inFunction && start <= i:
			if root := rRoot(ts[start:i]); i == 1 && !t.is("%<>%") {
				s.defines[root] = true
			} else {
				s.changes[root] = true
			}
			start, s.bare = i+1, false
		case t.kind == name && !locals[t.text] && !ts.at(i-1).is("$", "@", "::", ":::") && !ts.at(i+1).is("=", "::", ":::"):
			if i > 0 || !ts.at(1).is("<-") {
				s.ownReads[t.text] = true
			}
		}
	}
	// So do its functions setDT, setnames and the like.
	if call := ts.split("::"); s.bare && strings.HasPrefix(call[len(call)-1].at(0).text, "set") {
		s.changes[call[len(call)-1].at(2).text] = true
	}
}

// rRoot returns the name that an assignment alters: d in names(d)[1] or d$x.
func rRoot(target tokens) string {
	for i, t := range target {
		if (t.kind == name || t.kind == text) && !target.at(i+1).is("(", "::") {
			return t.text
		}
	}
	return ""
}
