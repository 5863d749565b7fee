// Package diag gives every failure one shape, whether it is met while reading a file or while running it.
package diag

// Place is a stretch of one line in a file that a user wrote.
type Place struct {
	File string `json:"file,omitempty"`
	// Line counts from 1. It is 0 when the file as a whole is meant.
	Line int `json:"line,omitempty"`
	// Excerpt is the whole line as written.
	Excerpt string `json:"excerpt,omitempty"`
	// Start and End are byte offsets into Excerpt. Equal offsets underline nothing.
	Start int `json:"start,omitempty"`
	End   int `json:"end,omitempty"`
}

// Diagnostic says what went wrong, where, and what to try.
type Diagnostic struct {
	Place      Place    `json:"place,omitzero"`
	Message    string   `json:"message"`
	Notes      []string `json:"notes,omitempty"`
	Suggestion string   `json:"suggestion,omitempty"`
}

// Error returns the message alone; renderers add the place and the notes.
func (d *Diagnostic) Error() string { return d.Message }
