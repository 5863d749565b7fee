package visit

import (
	"bytes"
	"net/http"
	"strings"
	"sync"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/browser"
)

// Answers is what an app has answered to the writes of one run, so that another run can be told the same with its
// writes dropped.
type Answers struct {
	unique string

	mu        sync.Mutex
	byRequest map[string][]browser.Ruling
}

func requestKey(r browser.Request) string { return r.Method + " " + appmap.PathPattern(r.URL) }

func (a *Answers) keep(r browser.Request) *browser.Ruling {
	return &browser.Ruling{Keep: func(answer browser.Ruling) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.byRequest[requestKey(r)] = append(a.byRequest[requestKey(r)], answer)
	}}
}

// repeat returns the next answer to such a request, as it would read for a run with another unique word.
func (a *Answers) repeat(r browser.Request, unique string) *browser.Ruling {
	a.mu.Lock()
	defer a.mu.Unlock()
	kept := a.byRequest[requestKey(r)]
	if len(kept) == 0 {
		return &browser.Ruling{Status: http.StatusNoContent}
	}
	if len(kept) > 1 {
		a.byRequest[requestKey(r)] = kept[1:]
	}
	answer := browser.Ruling{Status: kept[0].Status, Header: http.Header{}, Body: bytes.ReplaceAll(kept[0].Body, []byte(a.unique), []byte(unique))}
	for name, values := range kept[0].Header {
		for _, value := range values {
			// The cookies of the other run would move this one into its session.
			if name != "Set-Cookie" {
				answer.Header.Add(name, strings.ReplaceAll(value, a.unique, unique))
			}
		}
	}
	return &answer
}

// KeepAnswers keeps what the app answers to the writes that follow, until a page is next loaded by its address.
func (v *Visit) KeepAnswers() *Answers {
	answers := &Answers{unique: v.Unique(), byRequest: map[string][]browser.Ruling{}}
	v.guard.set(func() { v.guard.onWrite = answers.keep })
	return answers
}

// DropWrites keeps the writes that follow from the app, and answers them as it has before, until a page is next loaded
// by its address.
func (v *Visit) DropWrites(answers *Answers) {
	v.guard.set(func() {
		v.guard.onWrite = func(r browser.Request) *browser.Ruling { return answers.repeat(r, v.Unique()) }
	})
}

// AllowWrites says whether the steps that follow may change the app.
func (v *Visit) AllowWrites(allow bool) { v.guard.set(func() { v.guard.write = allow }) }

// AllowUnder lets writes reach the settings of a record of the test's own, whose page has this address.
func (v *Visit) AllowUnder(address string) {
	v.guard.set(func() { v.guard.ownPages = append(v.guard.ownPages, address) })
}

// TakeWrites returns the methods of the writes that steps have caused since the last call.
func (v *Visit) TakeWrites() (methods []string) {
	v.guard.set(func() { methods, v.guard.written = v.guard.written, nil })
	return methods
}

// AllowSearch lets the steps that follow send a search form, until end is called.
func (v *Visit) AllowSearch() (end func()) {
	v.guard.set(func() { v.guard.searching = true })
	return func() { v.guard.set(func() { v.guard.searching = false }) }
}
