package analysis

import (
	"embed"
	"sync"

	"github.com/driftpress/driftpress/analysis/trace"
)

//go:embed *.go evaluate/*.go nhanes/*.go stats/*.go xpt/*.go
var source embed.FS

// Code returns the source of the studies, as it was compiled.
var Code = sync.OnceValue(func() trace.Code {
	code, err := trace.ReadCode("github.com/driftpress/driftpress", "analysis", source)
	if err != nil {
		panic(err) // embedded files cannot fail to be read
	}
	return code
})
