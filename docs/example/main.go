// Example is a paper of its own that uses driftpress as a library. It shows
// that Anscombe's four data sets share a correlation and little else.
package main

import (
	"embed"
	"flag"
	"log"
	"os"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site"
)

// The site shows this source, and each number links into it.
//
//go:embed *.go
var source embed.FS

func main() {
	out := flag.String("out", "public", "where to write the site")
	flag.Parse()
	if err := build(*out); err != nil {
		log.Fatal(err)
	}
}

func build(out string) error {
	code, err := trace.ReadCode("example.org/quartet", ".", source)
	if err != nil {
		return err
	}
	run := trace.Start("quartet", code, nil)
	analyse(run.Root())
	ledger, err := run.Finish()
	if err != nil {
		return err
	}
	_, err = site.Build(out, ledger, code, site.Options{Content: os.DirFS("content"), ContentName: "content"})
	return err
}
