// Package static holds a site's style sheets, scripts and fonts, and the
// third-party libraries that it ships, with their licences.
package static

import "embed"

// FS holds the built-in files.
//
//go:embed css js lib *.css *.js *.svg
var FS embed.FS
