package tabular

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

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
	at     int // in the row that is handed over, which is laid out as the first file is
	leaf   parquet.LeafColumn
	decode decoder   // nil if the column is a partition's
	value  cell.Cell // of the partition
}

func (r *parquetReader) rowGroups(data *io.SectionReader, partitions []partition) (groups []batch, err error) {
	defer refusePanic(&err)
	if err := checkFooter(data); err != nil {
		return nil, cell.Damaged(err)
	}
	file, err := parquet.OpenFile(data, data.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, cell.Damaged(err)
	}
	fields, err := r.fields(file, partitions)
	if err != nil {
		return nil, err
	}
	for _, group := range file.Metadata().RowGroups {
		first := r.rows + 1
		if r.rows += int(min(max(group.NumRows, 0), maxRows+1)); r.rows > maxRows {
			return nil, errManyRows
		}
		groups = append(groups, func(to Coder) error { return addRowGroup(to, data, &group, fields, first) })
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
		r.Begin(h, Facts{})
	case !slices.EqualFunc(h.Wanted, r.wanted, func(a, b Column) bool { return a.Flag == b.Flag && a.Name == b.Name }):
		return nil, errors.New("its columns differ from those of the files before it")
	}
	for i, column := range h.Wanted {
		at := column.At
		if at >= len(paths) {
			fields = append(fields, parquetField{at: r.wanted[i].At, value: cell.Cell{Text: []byte(partitions[at-len(paths)].value)}})
			continue
		}
		leaf, _ := file.Schema().Lookup(paths[at]...)
		decode, err := decoderFor(file, leaf)
		if err != nil {
			return nil, fmt.Errorf("column %q %w", names[at], err)
		}
		fields = append(fields, parquetField{at: r.wanted[i].At, leaf: leaf, decode: decode})
	}
	return fields, nil
}

// refusePanic reports the damage on which the Parquet library, or a check of sizes, panics.
func refusePanic(err *error) {
	if cause := recover(); cause != nil {
		*err = cell.Damaged(fmt.Errorf("%v", cause))
	}
}

func addRowGroup(to Coder, data *io.SectionReader, group *format.RowGroup, fields []parquetField, first int) (err error) {
	defer refusePanic(&err)
	type column struct {
		parquetField
		pages  *pageReader
		digits [32]byte
	}
	var columns []column
	cells := make([]cell.Cell, slices.MaxFunc(fields, func(a, b parquetField) int { return a.at - b.at }).at+1)
	for _, f := range fields {
		if cells[f.at] = f.value; f.decode == nil {
			continue
		}
		meta := &group.Columns[f.leaf.ColumnIndex].MetaData
		if meta.NumValues != group.NumRows {
			return cell.Damaged(fmt.Errorf("a group of %d rows has a column of %d", group.NumRows, meta.NumValues))
		}
		columns = append(columns, column{parquetField: f, pages: newPageReader(data, f.leaf, meta)})
	}
	for row := range int(group.NumRows) {
		for i := range columns {
			c := &columns[i]
			switch v, err := c.pages.next(); {
			case v != nil:
				cells[c.at] = c.decode(v, &c.digits)
			case err == nil:
				cells[c.at] = cell.Cell{}
			case errors.Is(err, errLargePage):
				return err
			default:
				return cell.Damaged(fmt.Errorf("column %q: %w", strings.Join(c.leaf.Path, "."), err))
			}
		}
		if err := to.Add(cells, first+row); err != nil {
			return err
		}
	}
	return nil
}
