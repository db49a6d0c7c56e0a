package xpt

import (
	"regexp"
	"strings"
)

// A Member is one data set of a transport file.
type Member struct {
	Name, Label string
	Columns     []Column
}

// Column finds a column by name. As in SAS, letter case does not matter.
func (m Member) Column(name string) (Column, bool) {
	for _, c := range m.Columns {
		if strings.EqualFold(c.Name, name) {
			return c, true
		}
	}
	return Column{}, false
}

// A Column is a SAS variable.
type Column struct {
	Name, Label string
	Format      string // the display format without its width, such as DATE or YYMMDD
	Numeric     bool   // read with [Rows.Number] if so, and with [Rows.Text] if not

	offset, length int
}

// SAS has no date type: only a number's format says that it is a date.
var (
	dateFormat = regexp.MustCompile(`(?i)^(DATE|DAY|DOWNAME|JULDAY|JULIAN|MONNAME|MONTH|MONYY|QTRR?|YEAR|YYMON|` +
		`WEEK(DAY|[UVW])|(WEEK|WORD)DAT[EX]|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|` +
		`(B|E|IS)8601DA|NLDATE[A-Z]*|EURDF(DD|DE|DN|DWN|MN|MY|WDX|WKX))[0-9.]*$`)
	dateTimeFormat = regexp.MustCompile(`(?i)^(DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|` +
		`(B|E|IS)8601(D[NTXZ]|LX)|NLDATM[A-Z]*|EURDFDT)[0-9.]*$`)
)

// IsDate reports whether the column counts days from 1 January 1960.
func (c Column) IsDate() bool { return c.Numeric && dateFormat.MatchString(c.Format) }

// IsDateTime reports whether the column counts seconds from 1 January 1960.
func (c Column) IsDateTime() bool { return c.Numeric && dateTimeFormat.MatchString(c.Format) }
