package web

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/editor"
	"github.com/plainstep/plainstep/internal/redact"
	"github.com/plainstep/plainstep/internal/scenario"
	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/testfile"
)

const (
	maxNameLetters = 200
	maxURLBytes    = 2000
)

// draft is a run or a test as it is sent. Its steps come from one of Steps, Rows and Template.
type draft struct {
	store.Plan
	Rows     []editor.Row `json:"rows"`
	Template string       `json:"template"`
	// Schedule and Version belong to a saved test.
	Schedule string `json:"schedule"`
	Version  int64  `json:"version"`
	// Editor is set by the dashboard's own editor, whose URL may be a guess and so loses to one in the steps.
	Editor *struct {
		// Rows are those that the text was written from.
		Rows []editor.Row `json:"rows"`
	} `json:"editor"`
}

// reading is what a draft's steps turn out to be.
type reading struct {
	// Rows is nil if rows could not hold all of the steps.
	Rows     []editor.Row     `json:"rows"`
	Mistakes []editor.Mistake `json:"mistakes,omitempty"`
	Comments []editor.Mistake `json:"comments,omitempty"`
}

// read gives a draft its Steps, and the URL that they would run on.
func (s *server) read(ctx context.Context, d *draft) (read reading, err error) {
	var ofRows, ofStrays []editor.Mistake
	switch {
	case len(d.Rows) > editor.MaxSteps || d.Editor != nil && len(d.Editor.Rows) > editor.MaxSteps:
		return read, wrong("steps", "one run holds at most %d steps", editor.MaxSteps)
	case d.Template != "" && (d.Steps != "" || d.Rows != nil):
		return read, wrong("template", "give a template or steps, not both")
	case d.Template != "":
		template, err := scenario.Find(d.Template)
		if err != nil {
			return read, wrong("template", "%v", err)
		}
		d.Steps, d.Name = template.Steps, cmp.Or(d.Name, template.Title)
	case d.Rows != nil:
		read.Rows = d.Rows
		d.Steps, ofRows = editor.Text(d.Rows)
	case d.Editor != nil && len(d.Steps) <= editor.MaxBytes:
		read.Rows, ofRows = editor.Recall(d.Steps, d.Editor.Rows)
		var stray bool
		if read.Comments, stray = editor.Comments(d.Steps); stray {
			ofStrays, read.Comments = read.Comments, nil
		}
	}
	if own := editor.Address(d.Steps); own != "" && (d.Editor != nil || strings.TrimSpace(d.URL) == "") {
		d.URL = own
	}
	secrets, err := s.Queue.Secrets(ctx)
	reader := editor.Reader{FreeForm: s.Model != "", Devices: browser.DeviceNames()}
	for _, secret := range secrets {
		reader.Secrets = append(reader.Secrets, secret.Name)
	}
	_, ofText := reader.Read("", d.Steps)
	read.Mistakes = editor.Merge(ofRows, ofText, ofStrays)
	return read, err
}

// accept returns what a draft is to do, or why it cannot be run. What it keeps of a saved test is not judged anew, so
// that a test which can no longer run can still be renamed, or taken off its schedule.
func (s *server) accept(ctx context.Context, d draft, saved store.Test) (store.Plan, error) {
	read, err := s.read(ctx, &d)
	switch {
	case err != nil:
		return d.Plan, err
	case saved.ID != "" && editor.Untouched(saved.Steps, d.Steps):
		d.Steps = saved.Steps
	case len(read.Mistakes) > 0:
		return d.Plan, &refusal{status: http.StatusUnprocessableEntity, Field: "steps", Message: read.Mistakes[0].String(), Mistakes: read.Mistakes}
	}
	tests := editor.Outline("Untitled test", d.Steps)
	d.Name = cmp.Or(strings.Join(strings.Fields(d.Name), " "), editor.Name(d.Steps, tests), saved.Name)
	if d.Name = redact.Title(d.Name, tests...); utf8.RuneCountInString(d.Name) > maxNameLetters {
		return d.Plan, wrong("name", "a name has at most %d letters", maxNameLetters)
	}
	if saved.ID == "" || d.URL != saved.URL {
		if d.URL, err = s.target("url", d.URL); err != nil {
			return d.Plan, err
		}
	}
	d.Steps = editor.ForAddress(d.Steps, d.URL)
	err = s.Queue.MaskName(ctx, &d.Plan)
	return d.Plan, err
}

// target checks an address that the dashboard is asked to connect to.
func (s *server) target(field, text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" && field == "webhook" {
		return "", wrong(field, "give the address that the webhook is to call")
	} else if text == "" {
		return "", wrong(field, "give the address of the app to test, such as https://shop.example.com")
	} else if len(text) > maxURLBytes {
		return "", wrong(field, "an address has at most %d letters", maxURLBytes)
	}
	if strings.Contains(text, "${") && field == "url" {
		return "", wrong(field, "no secret is filled in here. Name it in a step: Go to /preview/${KEY}")
	}
	text, err := testfile.ParseURL(text)
	if err != nil {
		return "", wrong(field, "give a whole address, with its http:// or https://")
	}
	address, _ := url.Parse(text) // It has just been parsed.
	if address.User != nil && field == "url" {
		return "", wrong(field, "this address holds a password, which every run would show. Store it as a secret, and name it in a step: Go to https://user:${PASSWORD}@host/")
	}
	if err := s.Site.Guard.CheckURL(address); err != nil {
		return "", wrong(field, "%v", err)
	}
	return text, nil
}
