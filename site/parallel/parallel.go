// Package parallel spreads independent jobs over the cores. It knows nothing of
// the jobs.
package parallel

import (
	"runtime"

	"golang.org/x/sync/errgroup"
)

// For calls job with each index below n, starting them in order, and returns
// when all are done.
func For(n int, job func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { job(i); return nil })
	}
	_ = group.Wait() // no job fails
}
