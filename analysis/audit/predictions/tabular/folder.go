package tabular

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A partition is a column whose value a folder's name gives, as in site=East.
type partition struct{ column, value string }

// readFolder reads the Parquet files under a folder as one table, a batch for each.
// The source's hash takes in their partitions and their bytes.
func (r *parquetReader) readFolder(src *Source) error {
	err := fs.WalkDir(os.DirFS(src.folder), ".", func(name string, entry fs.DirEntry, err error) error {
		aside := name != "." && strings.ContainsAny(path.Base(name)[:1], "._") && !strings.Contains(path.Base(name), "=")
		switch {
		case err != nil:
			return err
		case entry.Name() == "_delta_log":
			return errors.New("the folder is a Delta table, whose files may hold deleted rows; export it as plain Parquet")
		case aside && entry.IsDir():
			return fs.SkipDir
		case aside || entry.IsDir():
			return nil
		}
		if err := r.readPart(src, name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
	if err == nil && r.wanted == nil {
		return errors.New("the folder has no Parquet files; name a file")
	}
	return err
}

func (r *parquetReader) readPart(src *Source, name string) error {
	file, err := os.Open(filepath.Join(src.folder, name))
	if err != nil {
		return err
	}
	groups, err := r.partGroups(src, file, path.Dir(name))
	if err == nil {
		err = r.submit(func(to Coder) error {
			defer file.Close()
			for _, group := range groups {
				if err := group(to); err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
			}
			return nil
		})
	}
	if err != nil {
		file.Close()
	}
	return err
}

func (r *parquetReader) partGroups(src *Source, file *os.File, folder string) ([]batch, error) {
	part, err := Open(file)
	if err != nil || part.Format != Parquet || part.file == nil {
		return nil, errors.New("it is not Parquet, and a folder may hold nothing else; name one file instead")
	}
	if src.size += part.file.Size(); src.size > maxBytes {
		return nil, errTooLarge
	}
	var partitions []partition
	for name := range strings.SplitSeq(folder, "/") {
		column, value, ok := strings.Cut(name, "=")
		if plain, err := url.PathUnescape(value); err == nil {
			value = strings.TrimPrefix(plain, "__HIVE_DEFAULT_PARTITION__") // a missing value
		}
		if ok {
			partitions = append(partitions, partition{column, value})
		}
	}
	groups, err := r.rowGroups(part.file, partitions)
	if err == nil {
		src.hash.Write([]byte(folder))
		_, err = io.Copy(src.hash, part.in)
	}
	return groups, err
}
