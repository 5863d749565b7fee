// Package axe holds axe-core 4.14.1, unchanged, under the Mozilla Public License 2.0 that stands beside it.
// Its source is at https://github.com/dequelabs/axe-core.
package axe

import _ "embed"

//go:embed axe.min.js
var source string

// Source returns the script that defines window.axe.
func Source() string { return source }
