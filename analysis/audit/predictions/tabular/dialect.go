package tabular

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
)

const separators = ",;\t|"

// findHeader looks under any titles for the row, and the separator, that give
// the wanted column names. It also returns the text after that row.
func (s *scan) findHeader(text []byte) (*Header, records, error) {
	top := records{dialect: dialect{newline: '\n'}, text: text, line: 1}
	if bytes.Count(text, []byte{'\r'}) > 2*bytes.Count(text, []byte{'\n'}) {
		top.newline = '\r'
	}
	best, body := s.bestHeader(top, separators)
	if best.found == 0 { // spaces come last, since a title has them too
		if spaced, rest := s.bestHeader(top, " "); spaced.found > 0 {
			best, body = spaced, rest
		}
	}
	if best.Complete() && body.haveRowNames(best) {
		best = s.newHeader(append([]string{""}, best.Names...))
	}
	err := best.check()
	if err != nil { // a name may be missing only because its letters were misread
		top.text = text[:len(text)-len(body.text)]
		err = cmp.Or(top.checkEncoding(), err)
	}
	return best, body, err
}

func (s *scan) bestHeader(top records, tried string) (best *Header, body records) {
	for best = new(Header); len(top.text) > 0 && top.line <= headerRows && !best.Complete(); top.line++ {
		for _, top.separator = range []byte(tried) {
			rows := top
			rows.backslashes = top.text[0] == '"' && (top.separator == ' ' || top.separator == '\t')
			fields, err := rows.next()
			if err != nil || len(fields) > 1<<16 {
				continue
			}
			if candidate := s.newHeader(texts(fields)); candidate.better(best) {
				best, body = candidate, records{dialect: rows.dialect, text: rows.text[min(rows.at, len(rows.text)):], line: rows.line}
			}
		}
		_, top.text, _ = bytes.Cut(top.text, []byte{top.newline})
	}
	return best, body
}

// sample yields the records of the first chunk, but for the last, which may be cut.
func (r records) sample(yield func([]cell.Cell) bool) {
	if end := r.wholeRecords(r.text); end > 0 {
		r.text = r.text[:end]
	}
	for r.more() {
		if fields, err := r.next(); err != nil || len(fields) > 1 && !yield(fields) {
			return
		}
	}
}

// haveRowNames reports whether every row begins with a name of its own that the
// header does not count, as R's write.table has it. Since the extra field could
// be at the end instead, the rows must make no sense that way, or be numbered as R's are.
func (r records) haveRowNames(h *Header) bool {
	names, outcomes := map[string]bool{}, map[string]bool{}
	numbered, fitsAsItIs, fillsLast := bytes.HasPrefix(r.text, []byte{'"'}), true, false
	for fields := range r.sample {
		name := fields[0].String()
		if len(fields) != len(h.Names)+1 || names[name] {
			return false
		}
		names[name], outcomes[fields[h.Outcome].String()] = true, true
		_, err := strconv.Atoi(name)
		numbered = numbered && err == nil
		risk, err := fields[h.Risk].Proportion(true)
		fitsAsItIs = fitsAsItIs && err == nil && !(risk > 1) && len(outcomes) <= 3
		fillsLast = fillsLast || len(fields[len(h.Names)].Text) > 0
	}
	return fillsLast && (numbered || !fitsAsItIs)
}

// decimalMark is the point or comma of the first risk that has one or, failing
// that, of the first other number in which it cannot separate thousands.
func (r records) decimalMark(h *Header) byte {
	var mark byte
	for fields := range r.sample {
		if len(fields) < len(h.Names) {
			continue
		}
		if ofRisk := cell.MarkIn(fields[h.Risk].Text); ofRisk != 0 {
			return ofRisk
		}
		for _, at := range h.Quantities {
			field := fields[at].Text
			if found := cell.MarkIn(field); mark == 0 && bytes.Count(field, []byte{found}) == 1 {
				if _, err := (&cell.Cell{Text: field, Mark: cell.Unsettled}).Number(); err == nil {
					mark = found
				}
			}
		}
	}
	if mark == 0 && r.separator != ',' {
		return cell.Unsettled
	}
	return mark
}

// swallowsRows reports whether a record of several lines is really several rows,
// joined by stray quotes: its first line and a later one would each be a row alone.
func (d dialect) swallowsRows(h *Header, record []byte) bool {
	isRow := func(line []byte) bool {
		fields := bytes.Split(line, []byte{d.separator})
		return len(fields) >= len(h.Names) && (isRisk(fields[h.Risk]) || cell.IsBlank(string(cell.Trim(fields[h.Risk]))))
	}
	lines := bytes.Split(record, []byte{d.newline})
	return isRow(lines[0]) && slices.ContainsFunc(lines[1:], isRow)
}
