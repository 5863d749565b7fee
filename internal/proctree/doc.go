// Package proctree ends a program together with all that it has started: a launcher's browser, or a shell's app.
package proctree
