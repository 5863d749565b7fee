// Command plainstep runs tests that are written in plain English in a real browser.
package main

import (
	"os"

	"github.com/plainstep/plainstep/internal/cli"
)

func main() { os.Exit(cli.Main()) }
