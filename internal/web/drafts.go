package web

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"mime"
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
	"github.com/plainstep/plainstep/internal/workspace"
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
}

// read gives a draft its Steps, and returns their tests or their mistakes.
func (s *server) read(ctx context.Context, d *draft) ([]*testfile.Test, []editor.Mistake, error) {
	var ofRows []editor.Mistake
	switch {
	case len(d.Rows) > editor.MaxSteps:
		return nil, nil, wrong("steps", "one run holds at most %d steps", editor.MaxSteps)
	case d.Template != "" && (d.Steps != "" || d.Rows != nil):
		return nil, nil, wrong("template", "give a template or steps, not both")
	case d.Template != "":
		template, err := scenario.Find(d.Template)
		if err != nil {
			return nil, nil, wrong("template", "%v", err)
		}
		d.Steps, d.Name = template.Steps, cmp.Or(d.Name, template.Title)
	case d.Rows != nil:
		d.Steps, ofRows = editor.Text(d.Rows)
	}
	secrets, err := s.Queue.Secrets(ctx)
	reader := editor.Reader{FreeForm: s.Model != "", Devices: browser.DeviceNames()}
	for _, secret := range secrets {
		reader.Secrets = append(reader.Secrets, secret.Name)
	}
	tests, ofText := reader.Read("Untitled test", d.Steps)
	return tests, editor.Merge(ofRows, ofText), err
}

// accept returns what a draft is to do, or why it cannot be run.
func (s *server) accept(ctx context.Context, d draft) (store.Plan, error) {
	tests, mistakes, err := s.read(ctx, &d)
	if err != nil {
		return d.Plan, err
	} else if len(mistakes) > 0 {
		refused := wrong("steps", "%s", mistakes[0].Message)
		if refused.Mistakes = mistakes; mistakes[0].Line > 0 {
			refused.Message = fmt.Sprintf("Line %d: %s", mistakes[0].Line, mistakes[0].Message)
		}
		return d.Plan, refused
	}
	d.Name = redact.Title(strings.Join(strings.Fields(d.Name), " "), tests...)
	if d.Name = cmp.Or(d.Name, tests[0].Title); utf8.RuneCountInString(d.Name) > maxNameLetters {
		return d.Plan, wrong("name", "a name has at most %d letters", maxNameLetters)
	}
	d.URL, err = s.target("url", cmp.Or(d.URL, tests[0].URL))
	return d.Plan, err
}

// target checks an address that the dashboard is asked to connect to.
func (s *server) target(field, text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", wrong(field, "give the address of the app to test, such as https://shop.example.com")
	} else if len(text) > maxURLBytes {
		return "", wrong(field, "an address has at most %d letters", maxURLBytes)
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

// check gives the editor a draft in both its forms, with its mistakes.
func (s *server) check(w http.ResponseWriter, r *http.Request) error {
	var d draft
	if err := decode(r, &d); err != nil {
		return err
	}
	_, mistakes, err := s.read(r.Context(), &d)
	if err != nil {
		return err
	}
	if d.Rows == nil && len(d.Steps) <= editor.MaxBytes {
		d.Rows = editor.Rows(d.Steps)
	}
	return reply(w, http.StatusOK, map[string]any{"steps": d.Steps, "rows": d.Rows, "mistakes": append([]editor.Mistake{}, mistakes...)})
}

func (s *server) importFile(w http.ResponseWriter, r *http.Request) error {
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	file, err := editor.Import(r.URL.Query().Get("name"), data)
	if err != nil {
		return wrong("steps", "%v", err)
	}
	return reply(w, http.StatusOK, file)
}

// exportDraft takes steps with mistakes too, so that nobody's work is held back.
func (s *server) exportDraft(w http.ResponseWriter, r *http.Request) error {
	var d draft
	if err := decode(r, &d); err != nil {
		return err
	}
	if _, _, err := s.read(r.Context(), &d); err != nil {
		return err
	}
	return export(w, d.Plan)
}

func export(w http.ResponseWriter, plan store.Plan) error {
	name := strings.Join(strings.Fields(plan.Name), " ")
	mediaType, extension := "text/markdown", ".md"
	if testfile.IsGherkin(plan.Steps) {
		mediaType, extension = "text/plain", testfile.FeatureExtension
	}
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": cmp.Or(workspace.Slug(name), "test") + extension}))
	_, _ = io.WriteString(w, editor.Export(editor.File{Name: name, URL: strings.TrimSpace(plan.URL), Steps: plan.Steps}))
	return nil
}

func (s *server) listTemplates(w http.ResponseWriter, _ *http.Request) error {
	return reply(w, http.StatusOK, map[string]any{"templates": scenario.All()})
}
