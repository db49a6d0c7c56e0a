package tabular

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
)

// readParquet makes a batch of each row group, and decodes only the wanted columns.
func readParquet(src *Source, s *scan) error {
	r := parquetReader{scan: s}
	if src.folder != "" {
		return r.readFolder(src)
	}
	data, err := src.randomAccess()
	if err != nil {
		return err
	}
	groups, err := r.rowGroups(data, nil)
	for i := 0; i < len(groups) && err == nil; i++ {
		err = s.submit(groups[i])
	}
	return err
}

// A parquetReader counts rows on from one file to the next.
type parquetReader struct {
	*scan
	rows   int
	wanted []Column // of the first file
}

// A parquetField says how to get the cells of one wanted column.
type parquetField struct {
	at     int       // in the row that is handed over, which is laid out as the first file is
	column int       // among the file's
	decode decoder   // nil if the column is a partition's
	value  cell.Cell // of the partition
}

func (r *parquetReader) rowGroups(data *io.SectionReader, partitions []partition) (groups []batch, err error) {
	defer refusePanic(&err)
	file, err := parquet.OpenFile(data, data.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(1<<16))
	if err != nil {
		return nil, cell.Damaged(err)
	}
	fields, err := r.fields(file, partitions)
	if err != nil {
		return nil, err
	}
	for _, group := range file.RowGroups() {
		first := r.rows + 1
		if r.rows += int(min(max(group.NumRows(), 0), maxRows+1)); r.rows > maxRows {
			return nil, errManyRows
		}
		groups = append(groups, func(to Coder) error { return addRowGroup(to, group, fields, first) })
	}
	return groups, nil
}

func (r *parquetReader) fields(file *parquet.File, partitions []partition) (fields []parquetField, err error) {
	paths := file.Schema().Columns()
	var names []string
	for _, path := range paths {
		names = append(names, strings.Join(path, "."))
	}
	partitions = slices.DeleteFunc(partitions, func(p partition) bool { return slices.Contains(names, p.column) })
	for _, p := range partitions {
		names = append(names, p.column)
	}
	h := r.newHeader(names)
	switch err := h.check(); {
	case err != nil:
		return nil, err
	case r.wanted == nil:
		r.wanted = h.Wanted
		r.Begin(&h, Facts{})
	case !slices.EqualFunc(h.Wanted, r.wanted, func(a, b Column) bool { return a.Flag == b.Flag && a.Name == b.Name }):
		return nil, errors.New("its columns differ from those of the files before it")
	}
	for i, column := range h.Wanted {
		at := column.At
		if at >= len(paths) {
			fields = append(fields, parquetField{at: r.wanted[i].At, value: cell.Cell{Text: []byte(partitions[at-len(paths)].value)}})
			continue
		}
		decode, err := decoderFor(file, at)
		if err != nil {
			return nil, fmt.Errorf("column %q %w", names[at], err)
		}
		fields = append(fields, parquetField{at: r.wanted[i].At, column: at, decode: decode})
	}
	return fields, nil
}

// refusePanic reports the damage on which the Parquet library panics.
func refusePanic(err *error) {
	if cause := recover(); cause != nil {
		*err = cell.Damaged(fmt.Errorf("%v", cause))
	}
}

func addRowGroup(to Coder, group parquet.RowGroup, fields []parquetField, first int) (err error) {
	defer refusePanic(&err)
	columns, cells := make([]parquetColumn, len(fields)), make([]cell.Cell, slices.MaxFunc(fields, func(a, b parquetField) int { return a.at - b.at }).at+1)
	for i, f := range fields {
		if f.decode != nil && group.NumRows() > 0 {
			columns[i] = parquetColumn{pages: group.ColumnChunks()[f.column].Pages(), buffer: make([]parquet.Value, 512)}
			defer columns[i].close()
		}
	}
	for row := range int(group.NumRows()) {
		for i := range columns {
			column, f := &columns[i], &fields[i]
			if f.decode == nil {
				cells[f.at] = f.value
				continue
			}
			if column.next == column.end {
				if err := column.fill(); err != nil {
					return cell.Damaged(err)
				}
			}
			if v := &column.buffer[column.next]; v.IsNull() {
				cells[f.at] = cell.Cell{}
			} else {
				cells[f.at] = f.decode(v, &column.digits)
			}
			column.next++
		}
		if err := to.Add(cells, first+row); err != nil {
			return err
		}
	}
	return nil
}

type parquetColumn struct {
	pages     parquet.Pages
	page      parquet.Page
	values    parquet.ValueReader // of the page
	buffer    []parquet.Value
	next, end int
	digits    [32]byte
}

// fill turns the pages itself, because the library's reader of a column stops at an empty one.
func (p *parquetColumn) fill() (err error) {
	for p.next, p.end = 0, 0; ; {
		if p.page != nil && p.page.NumValues() > 0 {
			if p.end, err = p.values.ReadValues(p.buffer); err != nil && !errors.Is(err, io.EOF) {
				return err
			}
			if p.end > 0 {
				return nil
			}
		}
		parquet.Release(p.page)
		if p.page, err = p.pages.ReadPage(); err != nil {
			return err
		}
		p.values = p.page.Values()
	}
}

func (p *parquetColumn) close() {
	parquet.Release(p.page)
	p.pages.Close()
}
