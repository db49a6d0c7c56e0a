package tabular

import (
	"fmt"

	"github.com/driftpress/driftpress/analysis/audit/predictions/cell"
)

// A choice picks, from a file of several tables, the one that --sheet names or
// the one that has the wanted columns.
type choice struct {
	kind, asked string // such as "sheet", and the name given
	names       []string
	name        string // of the best so far
	header      *Header
}

// considers notes a table, and reports whether it could be the one.
func (c *choice) considers(name string) bool {
	c.names = append(c.names, name)
	return c.asked == "" || cell.Fold(name) == cell.Fold(c.asked)
}

// offer reports whether a table is the best so far.
func (c *choice) offer(name string, h *Header) (best bool, err error) {
	if c.header != nil && c.header.Complete() && h.Complete() {
		return false, fmt.Errorf("%ss %q and %q both have the columns; choose one with --sheet", c.kind, c.name, name)
	}
	if best = c.header == nil || h.Complete() || h.better(c.header) && !c.header.Complete(); best {
		c.name, c.header = name, h
	}
	return best, nil
}

// check explains why the best table will not do.
func (c *choice) check() error {
	if c.header == nil {
		return fmt.Errorf("no %s is named %q; the %[1]ss are %[3]s", c.kind, c.asked, listed(c.names))
	}
	if err := c.header.check(); err != nil {
		return fmt.Errorf("%s %q: %w", c.kind, c.name, err)
	}
	return nil
}
