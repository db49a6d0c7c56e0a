// Package content holds the manuscripts, their references and the values that
// the two studies printed. It has no code.
package content

import "embed"

// FS holds the companion site's content, and the audit report's under audit/.
//
//go:embed *
var FS embed.FS
