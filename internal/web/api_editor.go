package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/editor"
	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/scenario"
	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/plainstep/plainstep/internal/workspace"
)

// check tells the editor of a draft: its steps in both forms, what is wrong with them, and what its other fields come to.
func (s *server) check(w http.ResponseWriter, r *http.Request) error {
	var d draft
	if err := decode(r, &d); err != nil {
		return err
	}
	read, err := s.read(r.Context(), &d)
	if err != nil {
		return err
	}
	answer := struct {
		reading
		Steps     string            `json:"steps"`
		Address   string            `json:"address"`
		Passwords []editor.Password `json:"passwords,omitempty"`
		FreeForm  editor.FreeForm   `json:"freeForm,omitzero"`
		Schedule  string            `json:"schedule,omitempty"`
	}{reading: read, Steps: d.Steps, Address: editor.Address(d.Steps), Passwords: editor.Passwords(d.Steps)}
	if s.Model != "" {
		answer.FreeForm = editor.FreeFormLines(d.Steps)
	}
	if due, err := jobs.NextRun(strings.TrimSpace(d.Schedule), time.Now()); err != nil {
		answer.Schedule = editor.AsSentence(err.Error())
	} else if !due.IsZero() {
		answer.Schedule = jobs.DescribeSchedule(d.Schedule)
	}
	return reply(w, http.StatusOK, answer)
}

// keepPassword stores the password that a line of a draft spells out, and answers with steps that name the secret.
func (s *server) keepPassword(w http.ResponseWriter, r *http.Request) error {
	var sent struct {
		draft
		Line int `json:"line"`
	}
	if err := decode(r, &sent); err != nil {
		return err
	}
	if _, err := s.read(r.Context(), &sent.draft); err != nil {
		return err
	}
	passwords := editor.Passwords(sent.Steps)
	at := slices.IndexFunc(passwords, func(p editor.Password) bool { return p.Line == sent.Line })
	if at < 0 {
		return wrong("steps", "line %d no longer spells a password out", sent.Line)
	}
	name, err := s.nameFor(r.Context(), passwords[at].Value)
	if err == nil {
		err = s.storeSecret(r.Context(), name, passwords[at].Value, true)
	}
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, map[string]string{"name": name, "steps": editor.WithSecret(sent.Steps, passwords[at].Value, name)})
}

// nameFor returns the first of PASSWORD, PASSWORD_2 and so on that is free, or holds this password already.
func (s *server) nameFor(ctx context.Context, password string) (string, error) {
	for name, next := "PASSWORD", 2; ; name, next = fmt.Sprint("PASSWORD_", next), next+1 {
		if held, err := s.Queue.Vault.Get(ctx, name); errors.Is(err, store.ErrNotFound) || err == nil && held == password {
			return name, nil
		} else if err != nil {
			return "", err
		}
	}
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
	if _, err := s.read(r.Context(), &d); err != nil {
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
