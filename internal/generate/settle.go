package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/plainstep/plainstep/internal/visit"
	"github.com/plainstep/plainstep/internal/workspace"
)

// settleAll proves a draft's tests, and reports whether its own was kept. A deletion comes first, since other tests
// tidy up by it.
func (s *search) settleAll(ctx context.Context, d *draft, took time.Duration) (bool, error) {
	own := d.found[0]
	for _, gone := range d.found[1:] {
		if _, err := s.settle(ctx, gone); err != nil && !errors.Is(err, errCannotFail) {
			own.made.removal, own.tidying = nil, gone.tidying
		}
	}
	own.took, own.stays = took, max(d.left, cmp.Or(own.made, own.on).stays())
	if own.stays != unsettling {
		s.takeUp(d)
	}
	return s.settle(ctx, own)
}

// settle proves a test if it is wanted and new, and reports whether there is such a test now.
func (s *search) settle(ctx context.Context, f *finding) (bool, error) {
	s.mu.Lock()
	id, refusal := testID(f.name), s.refusal(f.task, f.name)
	repeated := f.kind == deleteKind && !s.done.Add(f.key)
	resumed := s.Resume && s.Has(id) && !s.names[id]
	if resumed {
		s.ledger.uses[id], s.names[id] = f.used, true
	}
	s.ledger.note(f.action, f.page, cmp.Or(refusal, "another test does the same"))
	s.mu.Unlock()
	if repeated || resumed || refusal != "" {
		return resumed, nil
	}
	err := s.prove(ctx, f)
	s.report(ctx, f, err)
	return err == nil, err
}

// mostLockouts is how many tasks in a row may fail to sign in before the search ends.
const mostLockouts = 2

// report hands a test on, or the reason why there is none.
func (s *search) report(ctx context.Context, f *finding, err error) {
	test := s.testOf(ctx, f, err == nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	reason := ""
	if ctx.Err() != nil && err != nil {
		reason = context.Cause(ctx).Error()
	} else if err != nil {
		reason = strings.ReplaceAll(err.Error(), "\n", ": ")
	}
	if need, lacks := errors.AsType[needsRecord](err); lacks && f.on == nil {
		s.needy[f.task] = need
		s.serveNeedy()
	}
	if err == nil {
		for n, base := 2, test.Name; s.names[test.ID]; n++ {
			test.Name = fmt.Sprintf("%.50s (%d)", base, n)
			test.ID = testID(test.Name)
		}
		s.names[test.ID], s.ledger.uses[test.ID], s.closing = true, f.used, s.closing+f.took
		if f.runsAlone() {
			s.closing += f.took * time.Duration(max(s.Workers, 1)-1)
		}
		if f.stays == listed {
			s.ledger.Crowding = append(s.ledger.Crowding, test.ID)
		}
	} else {
		s.ledger.note(f.action, f.page, reason)
	}
	if s.lockedOut++; !errors.Is(err, visit.ErrSignIn) || ctx.Err() != nil {
		s.lockedOut = 0
	}
	if s.lockedOut > 0 && !s.signedIn.Load() || s.lockedOut >= mostLockouts {
		s.fault = cmp.Or(s.fault, err)
	} else if s.fault == nil && (err == nil || !s.names[test.ID]) {
		s.fault = s.OnTest(test, reason)
	}
}

func (s *search) testOf(ctx context.Context, f *finding, proven bool) workspace.Test {
	test := workspace.Test{
		ID: testID(f.name), Name: f.name, Category: f.category, Purpose: f.flow.Description, Flow: f.flow.ID,
		Tags: slices.Compact([]string{string(f.kind), workspace.Slug(f.flow.Subject)}),
	}
	if f.on != nil {
		test.Purpose = purposes[f.kind]
	}
	if f.runsAlone() {
		test.Tags = slices.Insert(test.Tags, 0, testfile.SerialTag)
	}
	if s.App.Login != nil {
		test.Preconditions = []string{"The login file's steps have signed in"}
	}
	if !proven {
		return test
	}
	// The checks at its end are its outcomes.
	sentences := f.sentences()
	end := len(sentences)
	for end > 1 && isCheck(sentences[end-1]) {
		end--
	}
	for i, sentence := range sentences[:end] {
		test.Steps = append(test.Steps, workspace.Step{StepNumber: i + 1, Action: sentence})
	}
	test.Name, test.ExpectedOutcomes = s.rename(ctx, f.name, sentences), sentences[end:]
	return test
}

func isCheck(sentence string) bool {
	s, err := visit.Parse(sentence)
	return err == nil && s.Verb.IsCheck()
}

// runsAlone reports whether the test changes what other tests rely on.
func (f *finding) runsAlone() bool { return f.shared() || f.on.unsettles() || f.made.unsettles() }
