// Package templates holds the html/template layouts of a site.
package templates

import "embed"

// FS holds the built-in templates.
//
//go:embed *.html
var FS embed.FS
