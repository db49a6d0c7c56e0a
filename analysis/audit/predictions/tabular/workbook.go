package tabular

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
	"github.com/driftpress/driftpress/analysis/audit/predictions/dates"
	"github.com/driftpress/driftpress/analysis/audit/predictions/xlsx"
)

// A sheet has been read as far as its header.
type sheet struct {
	name   string
	header Header
	rows   *xlsx.Rows
}

// readWorkbook reads the named sheet, or the one that has the wanted columns.
func readWorkbook(src *Source, s *scan) error {
	data, err := src.randomAccess()
	if err != nil {
		return err
	}
	book, err := xlsx.Open(data)
	if err != nil {
		return err
	}
	sheet, err := s.chooseSheet(book)
	if err != nil {
		return err
	}
	h := &sheet.header
	if err := h.check(); err != nil {
		return fmt.Errorf("sheet %q: %w", sheet.name, err)
	}
	facts := Facts{Sheet: sheet.name, DayZero: dates.ExcelOrigin, Mark: cell.Unsettled}
	if book.From1904 {
		facts.DayZero = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	var columns []int
	for _, column := range h.Wanted {
		columns = append(columns, column.At)
	}
	runs := sheet.rows.Runs(chunkSize, h.width, columns)
	if runs != nil {
		facts.Mark = markOfTextRisks(runs[0], h.Risk)
	}
	s.Begin(h, facts)
	for _, run := range runs {
		if err := s.submit(func(to Coder) error { return addSheetRows(to, h, &run, facts.Mark) }); err != nil {
			return err
		}
	}
	return nil
}

func addSheetRows(to Coder, h *Header, rows *xlsx.Rows, textMark byte) error {
	for rows.Next() {
		for _, column := range h.Wanted {
			switch at := column.At; {
			case at >= len(rows.Cells):
			case len(rows.Cells[at].Text) > cell.MaxLabel: // a small file can repeat it in every row
				return cell.ErrorAt(rows.Line, "column %q has a cell longer than the limit of %d bytes; check the columns named", column.Name, cell.MaxLabel)
			case xlsx.IsUncalculated(rows.Cells[at].Text):
				return cell.ErrorAt(rows.Line, "column %q has a formula that was never calculated; open the workbook in a spreadsheet, and save it", column.Name)
			case rows.Cells[at].Mark == 0:
				rows.Cells[at].Mark = textMark
			}
		}
		if err := h.addFields(to, rows.Cells, rows.Line, false); err != nil {
			return err
		}
	}
	return rows.Err()
}

// markOfTextRisks is the decimal mark of numbers that a sheet holds as text, if its first risks show one.
func markOfTextRisks(rows xlsx.Rows, column int) byte {
	for rows = rows.Clone(); rows.Line < 10*headerRows && rows.Next(); {
		if column < len(rows.Cells) && rows.Cells[column].Mark == 0 && cell.MarkIn(rows.Cells[column].Text) != 0 {
			return cell.MarkIn(rows.Cells[column].Text)
		}
	}
	return cell.Unsettled
}

func (s *scan) chooseSheet(book *xlsx.Workbook) (*sheet, error) {
	var (
		best  *sheet
		names []string
	)
	for _, tab := range book.Tabs {
		if names = append(names, tab.Name); s.Sheet != "" && cell.Fold(tab.Name) != cell.Fold(s.Sheet) {
			continue
		}
		this, err := s.openSheet(book, tab)
		switch {
		case err != nil:
			return nil, err
		case best != nil && best.header.Complete() && this.header.Complete():
			return nil, fmt.Errorf("sheets %q and %q both have the columns; choose one with --sheet", best.name, tab.Name)
		case best == nil || this.header.better(best.header):
			best = this
		}
	}
	switch {
	case names == nil:
		return nil, errors.New("the workbook has no sheet of cells; save the table as xlsx or CSV")
	case best == nil:
		return nil, fmt.Errorf("no sheet is named %q; the sheets are %s", s.Sheet, strings.Join(names, ", "))
	}
	return best, nil
}

func (s *scan) openSheet(book *xlsx.Workbook, tab xlsx.Tab) (*sheet, error) {
	rows, err := book.Rows(tab)
	if err != nil {
		return nil, err
	}
	this := &sheet{name: tab.Name, rows: rows}
	for rows.Line < headerRows && !this.header.Complete() && rows.Next() {
		if candidate := s.newHeader(texts(rows.Cells)); candidate.better(this.header) {
			this.header = candidate
		}
	}
	return this, rows.Err()
}
