package runner

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/audit/axe"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
)

// maxFindings bounds the record of a test on a page that is wrong all over.
const maxFindings = 100

// inspect notes the findings that only the live page can give. The audit package draws the rest from the record.
func (r *stepRun) inspect(ctx context.Context, passed bool) {
	at := len(r.record.Steps) - 1
	// A scan takes long enough for a message to fade, so it waits until the checks that follow are done.
	if passed && r.runner.options.A11y && r.session.Started && (len(r.next) == 0 || !r.next[0].Verb.IsCheck()) {
		if page, err := r.Look(ctx); err == nil && page != nil {
			r.scan(ctx, page, at)
		}
	}
	if r.seen == nil {
		return
	}
	for _, n := range r.seen.Nodes {
		if source := n.Attr("src"); n.Broken && n.Visible && source != "" {
			source = r.voice().Clip(source, failure.MaxName)
			r.addFinding(result.Finding{
				Kind: result.BrokenImage, Severity: result.Low, Step: at, Element: r.voice().Label(n), Message: source + " did not load", Key: source,
			})
		}
	}
}

func (l *Live) addFinding(f result.Finding) {
	known := slices.ContainsFunc(l.record.Findings, func(old result.Finding) bool { return old.Kind == f.Kind && old.Key == f.Key })
	if !known {
		l.record.Findings = appendCapped(l.record.Findings, f, maxFindings, func(f result.Finding) result.Finding { return result.Finding{Kind: f.Kind, Severity: f.Severity} })
	}
}

func (l *Live) pageKey(page *dom.Snapshot) string { return lock.AddressPattern(l.generalize(page.URL)) }

// stateOfPage is the same for pages that differ only in their data: one address, dialog and set of kinds of element.
func (l *Live) stateOfPage(page *dom.Snapshot) string {
	kinds := map[string]bool{}
	for _, n := range page.Nodes {
		if n.Visible {
			kinds[n.Tag+":"+n.Role] = true
		}
	}
	if modal := page.Modal(); modal != nil {
		kinds[modal.Name()] = true
	}
	return l.pageKey(page) + " " + strings.Join(slices.Sorted(maps.Keys(kinds)), " ")
}

// scanScript runs axe-core on one document. Frames get scans of their own, and nothing is fetched.
const scanScript = `axe.run(document, {
	runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], resultTypes: ["violations"], iframes: false, preload: false,
}).then((found) => found.violations.flatMap((rule) => rule.nodes.sort((a, b) => (b.impact == rule.impact) - (a.impact == rule.impact)).slice(0, 10).map((node) => (
	{ Rule: rule.id, Help: rule.help, Impact: node.impact, Target: node.target.flat().join(" ") }
))))`

func (r *stepRun) scan(ctx context.Context, page *dom.Snapshot, at int) {
	state := r.stateOfPage(page)
	if slices.Contains(r.scanned, state) {
		return
	}
	r.scanned = append(r.scanned, state)
	frames := map[string]bool{}
	for _, n := range page.Nodes {
		if frames[n.Ref.Frame] || !n.Visible {
			continue
		}
		frames[n.Ref.Frame] = true
		var violations []struct{ Rule, Help, Impact, Target string }
		if err := r.session.Tab.Evaluate(ctx, n.Ref, "if (!window.axe?.run) {\n"+axe.Source()+"\n}\n"+scanScript, &violations); err != nil {
			event := &r.record.Steps[at]
			event.Notes = append(event.Notes, "the accessibility scan did not finish: "+r.voice().Clip(err.Error(), failure.MaxText))
		}
		for _, v := range violations {
			target := r.voice().Clip(v.Target, failure.MaxName)
			r.addFinding(result.Finding{
				Kind: result.Accessibility, Step: at, Element: target, Message: fmt.Sprintf("%s (%s)", v.Help, v.Rule), Key: v.Rule + " " + target,
				Severity: cmp.Or(map[string]result.Severity{"critical": result.High, "serious": result.Medium}[v.Impact], result.Low),
			})
		}
	}
}

// judgeRefusals tells the 4xx answers that passing runs get too from the rest. They are not signals, but may be evidence.
func (l *Live) judgeRefusals() {
	unloaded := slices.DeleteFunc(slices.Clone(l.unbooked), func(r result.Request) bool { return r.Resource != "Script" })
	if l.record.Scene != nil {
		l.record.Scene.Unloaded = unloaded
	}
	for _, event := range append([]result.Step{{Requests: unloaded}}, l.record.Steps...) {
		for i, r := range event.Requests {
			if r.Mocked || r.Status < http.StatusBadRequest || r.Status >= http.StatusInternalServerError || r.Resource == "Image" || r.Resource == "Other" {
				continue
			}
			signature := fmt.Sprintf("refused %s %d", lock.RequestPattern(r.Method, l.generalize(r.URL)), r.Status)
			event.Requests[i].Usual = l.memory.usual != nil && slices.Contains(l.memory.usual.Noise, signature)
			l.memory.fresh.Noise = append(l.memory.fresh.Noise, signature)
		}
	}
}
