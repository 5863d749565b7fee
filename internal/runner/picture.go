package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/picture"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

const howToUpdate = "run with --update-pictures, or under go test with PLAINSTEP_UPDATE_PICTURES=1"

// picturing is one check's wait for the page to look like its baseline.
type picturing struct {
	*checking
	// baseline is its path as the user knows it, and file the one to open.
	baseline, file string
	// expected is nil if there is no baseline to go by, and unusable then says why.
	expected *image.RGBA
	unusable error
	// actual is the latest picture, and difference how it differs.
	actual     *image.RGBA
	difference picture.Difference
	// coveredSecret says that the picture has a hole that the step did not ask for.
	coveredSecret bool
}

// mayTakePictures reports whether the test needs a renderer of its own. One that has served another test draws some letters differently.
func (l *Live) mayTakePictures() bool {
	if len(l.test.Steps) == 0 {
		// Its steps come one at a time, from a program.
		_, err := os.Stat(picture.Folder(l.test.File))
		return err == nil || l.runner.options.UpdatePictures
	}
	return slices.ContainsFunc(slices.Concat(l.test.Steps, l.test.After), func(s step.Step) bool { return check.TraitsOf(s.Verb).Pictured })
}

// checkPicture takes pictures of the page at rest until one matches the baseline or becomes it, or time is up.
func (c *checking) checkPicture(ctx context.Context) error {
	p := &picturing{checking: c}
	if err := p.findBaseline(); err != nil {
		return err
	}
	err := c.wait(ctx, waiting{verdict: true, whole: true}, func(now look) error { return p.attempt(ctx, now) })
	if err != nil {
		p.attachPictures()
		return err
	}
	if p.coveredSecret {
		c.note("a secret was left out of the picture, and that part was not compared")
	}
	c.history.checks = append(c.history.checks, c.Bound)
	return nil
}

func (p *picturing) findBaseline() (err error) {
	if p.Place.File == "" {
		return failure.BadStep("a picture is kept beside its test file, and this step is in none").Suggesting("add the step to the saved test")
	} else if p.Mask(p.Value) != p.Value {
		return failure.BadStep("the name of a picture becomes that of a file, so it can't hold a secret")
	}
	if p.baseline, err = picture.Path(p.Place.File, p.Value, p.session.Context.ScreenName()); err == nil {
		p.file, err = filepath.Abs(p.baseline)
	}
	if resolve := p.runner.options.Confine.ResolveFile; resolve != nil && err == nil {
		p.file, err = resolve("", p.file)
	}
	if err != nil {
		return failure.BadStep("%v", err)
	}
	p.expected, p.unusable = picture.Read(p.file)
	return nil
}

func (p *picturing) attempt(ctx context.Context, now look) (err error) {
	if !now.atRest {
		return errNotAtRest
	}
	if p.actual, err = p.take(ctx, now); err != nil {
		return err
	}
	// The picture of a known bug is no baseline.
	updates := p.runner.options.UpdatePictures && p.test.KnownBug == ""
	mismatch := p.compare()
	if mismatch == nil && updates {
		return p.adopt(false)
	} else if mismatch == nil || !now.patient || p.expected != nil && !updates {
		return mismatch
	}
	// Nor is that of a page which has taken back what an earlier step saw.
	if err := p.revoke(now.page); err != nil {
		return err
	}
	// What is offered as a baseline must be what the page goes on showing.
	again, err := p.take(ctx, now)
	if err != nil {
		return err
	}
	if moving := picture.Compare(p.actual, again); len(moving.Pixels) > 0 {
		p.difference = moving
		return failure.NotYet(result.Unsure, "the page keeps changing %s, so no picture of it would match", placeOf(moving)).
			Suggesting("name what moves, as in: ignoring the video")
	}
	if updates {
		return p.adopt(true)
	}
	return failure.BadStep("%v", mismatch).Suggesting("if the page is right as it is, " + howToUpdate)
}

// compare returns nil if the latest picture matches the baseline.
func (p *picturing) compare() error {
	if errors.Is(p.unusable, fs.ErrNotExist) {
		return failure.NotYet(result.Unsure, "there is no picture %s to compare with", p.baseline)
	} else if p.expected == nil {
		return failure.NotYet(result.Unsure, "the picture %s can't be read: %v", p.baseline, p.unusable)
	}
	if p.difference = picture.Compare(p.expected, p.actual); len(p.difference.Pixels) == 0 {
		return nil
	}
	how := fmt.Sprintf("%d pixels differ, %s", len(p.difference.Pixels), placeOf(p.difference))
	if was, is := p.expected.Rect.Max, p.actual.Rect.Max; was != is {
		how = fmt.Sprintf("it is %d by %d pixels, and was %d by %d", is.X, is.Y, was.X, was.Y)
	}
	return failure.NotYet(result.Mismatch, "%s does not look like %s: %s", cmp.Or(p.Subject.Shown, "the page"), p.baseline, how).
		Suggesting("if the change is meant, " + howToUpdate)
}

func placeOf(d picture.Difference) string {
	return fmt.Sprintf("within %d by %d at %d, %d", d.Area.Dx(), d.Area.Dy(), d.Area.Min.X, d.Area.Min.Y)
}

// adopt settles what the baseline is for the rest of the run. Were a second step to write it too, both would pass, and
// one of them never again.
func (p *picturing) adopt(changed bool) error {
	r := p.runner
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.settledPictures[p.file] {
		p.expected, p.unusable = picture.Read(p.file)
		if mismatch := p.compare(); mismatch != nil {
			return failure.Final(result.Mismatch, "%v", mismatch).Suggesting("another step of this run has taken that picture; if the two are meant to differ, give each its own name")
		}
		return nil
	}
	if changed {
		if err := picture.Write(p.file, p.actual); err != nil {
			return failure.BadStep("the picture can't be written: %v", err)
		}
		p.note("nothing was compared: the picture %s was written; look at it before you commit it", p.baseline)
	}
	r.settledPictures[p.file] = true
	return nil
}

// framing is where things are in one look at the page.
type framing struct {
	// part is what is pictured, and extent the whole document.
	part, extent dom.Box
	holes        []dom.Box
}

// take returns a picture with holes for what is ignored or secret, both where that was before it and where it is after.
func (p *picturing) take(ctx context.Context, now look) (*image.RGBA, error) {
	tab := p.session.Tab
	if _, err := p.frame(ctx, now); err != nil {
		return nil, err
	}
	if p.node != nil {
		if err := tab.Reveal(ctx, p.node.Ref); err != nil {
			return nil, err
		}
	}
	defer tab.EndPose(ctx)
	if awaited, err := tab.Pose(ctx); err != nil {
		return nil, err
	} else if awaited != "" {
		return nil, failure.NotYet(result.Unanswered, "the picture must wait for %s", p.voice().Clip(awaited, failure.MaxText)).
			Suggesting(raiseTimeout + "; what never comes can be left out with Block")
	}
	before, err := p.frameAfresh(ctx, now)
	if err != nil {
		return nil, err
	}
	shot, err := tab.Picture(ctx, before.part, before.extent)
	if err != nil {
		return nil, err
	}
	after, err := p.frameAfresh(ctx, now)
	if err != nil {
		return nil, err
	} else if after.part != before.part {
		return nil, failure.NotYet(result.Unsure, "the page moved while its picture was taken")
	}
	pixels, err := picture.Decode(shot)
	if err != nil {
		return nil, err
	}
	if picture.Paint(pixels, before.part, slices.Concat(before.holes, after.holes), image.Transparent); picture.IsMostlyHoles(pixels) {
		return nil, failure.Final(result.Unsure, "nearly all of the picture is ignored or secret, so it would match anything").Suggesting("ignore smaller things")
	}
	return pixels, nil
}

func (p *picturing) frameAfresh(ctx context.Context, now look) (f framing, err error) {
	if now.page, err = p.session.Tab.Look(ctx); err != nil {
		return f, err
	}
	if f, err = p.frame(ctx, now); err != nil {
		return f, err
	}
	if f.extent, err = p.session.Tab.Extent(ctx); err != nil {
		return f, err
	}
	if f.part = cmp.Or(f.part, f.extent); max(f.part.Width, f.part.Height)*p.session.Context.Density() > picture.MaxSide {
		return f, failure.BadStep("a picture has %d pixels each way at most", picture.MaxSide).Suggesting("name a part of the page")
	}
	p.learnPage(ctx, now.page)
	secrets := slices.DeleteFunc(p.secretBoxes(now.page), func(box dom.Box) bool { return box.Width*box.Height == 0 || box.Distance(f.part) > 0 })
	f.holes, p.coveredSecret = append(f.holes, secrets...), len(secrets) > 0
	return f, nil
}

// frame finds the step's subject, and what it ignores.
func (p *picturing) frame(ctx context.Context, now look) (f framing, err error) {
	claim, err := p.caseOf(ctx, now)
	if err != nil {
		return f, err
	}
	part, verdict := claim.Frame()
	if f.part, err = part, verdict.Err(); err != nil {
		return f, err
	}
	for _, ignored := range p.Omit {
		var nodes []*dom.Node
		if !ignored.IsSelector() {
			nodes, err = claim.Omitted(ignored)
		} else if nodes, err = p.selected(ctx, now.page, ignored.Selector); err == nil && len(nodes) == 0 {
			err = failure.NotYet(result.NotFound, "nothing visible fits the %s that is to be ignored", ignored.Selector)
		}
		if err != nil {
			return f, err
		}
		for _, n := range nodes {
			f.holes = append(f.holes, n.ShownPlace())
		}
	}
	return f, nil
}

// attachPictures gives a failed step what there is of the baseline, the page and their difference.
func (p *picturing) attachPictures() {
	if p.actual == nil {
		return
	}
	attach := func(role string, pixels *image.RGBA) string {
		return p.attachFile(fmt.Sprintf("step-%d-%s.png", len(p.record.Steps)+1, role), picture.Encode(pixels))
	}
	p.event.Pictures = &result.Pictures{Baseline: filepath.ToSlash(p.baseline), Actual: attach("actual", p.actual)}
	if p.expected != nil {
		p.event.Pictures.Expected, p.event.Pictures.Difference = attach("expected", p.expected), attach("difference", p.difference.Draw(p.actual))
	}
}
