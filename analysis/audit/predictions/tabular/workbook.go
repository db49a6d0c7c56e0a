package tabular

import (
	"cmp"
	"errors"
	"time"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
	"github.com/driftpress/driftpress/analysis/audit/predictions/dates"
	"github.com/driftpress/driftpress/analysis/audit/predictions/xlsx"
)

// maxSearched bounds the cells, empty ones too, in which the column names are sought. One sheet has far fewer.
var maxSearched = 20_000_000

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
	if book.Tabs == nil {
		return errors.New("the workbook has no sheet of cells; save the table as xlsx or CSV")
	}
	sheet := choice{kind: "sheet", asked: s.Sheet}
	rows, err := s.chooseSheet(book, &sheet)
	if err != nil {
		return err
	}
	h, facts := sheet.header, Facts{Sheet: sheet.name, DayZero: dates.ExcelOrigin, Mark: cell.Unsettled}
	if book.From1904 {
		facts.DayZero = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	var columns []int
	for _, column := range h.Wanted {
		columns = append(columns, column.At)
	}
	runs := rows.Runs(chunkSize, h.width, columns)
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

// chooseSheet returns the rows under the chosen header.
func (s *scan) chooseSheet(book *xlsx.Workbook, sheet *choice) (chosen *xlsx.Rows, err error) {
	searched := 0
	for _, tab := range book.Tabs {
		if !sheet.considers(tab.Name) {
			continue
		}
		if searched > maxSearched {
			return nil, errors.New("the workbook has too many wide sheets to search them all; choose one with --sheet")
		}
		rows, err := book.Rows(tab)
		if err != nil {
			return nil, err
		}
		h := new(Header)
		for rows.Line < headerRows && !h.Complete() && rows.Next() {
			searched += len(rows.Cells)
			if candidate := s.newHeader(texts(rows.Cells)); candidate.better(h) {
				h = candidate
			}
		}
		best, err := sheet.offer(tab.Name, h)
		if err = cmp.Or(rows.Err(), err); err != nil {
			return nil, err
		}
		if best {
			chosen = rows
		}
	}
	return chosen, sheet.check()
}
