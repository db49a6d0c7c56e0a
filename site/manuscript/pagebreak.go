package manuscript

import "github.com/driftpress/driftpress/site/internal/english"

// A pageBreak starts a new sheet in print.
type pageBreak struct{ inlineNode }

var pageBreaks = english.Set(`\newpage \pagebreak \clearpage`)

func (*pageBreak) write(w writer) { w.markup(`<span class="page-break"></span>`, `\newpage{}`) }
