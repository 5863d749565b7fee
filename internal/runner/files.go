package runner

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// maxDownloadRead is the largest download whose content a check reads.
const maxDownloadRead = 32 << 20

// downloadState keeps a check from passing on a file that an earlier action downloaded.
type downloadState struct {
	// spent counts the downloads that were checked before the last action, and checked those checked so far.
	spent, checked int
	// named is the path of the download that the last check named.
	named string
}

// file returns the absolute path of a file that the step names.
func (c *current) file(name string) (found string, err error) {
	dir := filepath.Dir(c.Place.File)
	if resolve := c.runner.options.Confine.ResolveFile; resolve != nil {
		found, err = resolve(dir, name)
	} else if found = filepath.FromSlash(name); !filepath.IsAbs(found) {
		found, err = filepath.Abs(filepath.Join(dir, found))
	}
	if err != nil {
		return "", badStep("%v", err)
	}
	if info, err := os.Stat(found); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return "", badStep("there is no file %q beside the test", name)
	} else if err != nil {
		return "", badStep("%v", err)
	}
	return found, nil
}

func (c *current) attach(ctx context.Context) error {
	file, err := c.file(c.Value)
	if err != nil {
		return err
	}
	give := func(node *dom.Node) error {
		if disabled(node) {
			return c.about(node, &browser.NotReady{Reason: "is disabled"})
		}
		if node.InputType() == "file" {
			return c.tab.SetFiles(ctx, node.Ref, []string{file})
		}
		return c.tab.ChooseFiles(ctx, handle(node), []string{file})
	}
	if c.Target != "" {
		return c.onElement(ctx, give)
	}
	return c.onPage(ctx, waiting{}, func(now moment) error {
		inputs := slices.DeleteFunc(slices.Clone(now.page.Nodes), func(n *dom.Node) bool { return n.InputType() != "file" || n.Behind })
		if len(inputs) != 1 {
			f := notYet(result.NotFound, "the page has %d file inputs", len(inputs))
			f.suggestion = "say what to attach the file to"
			return f
		}
		c.node, c.page = inputs[0], now.page
		return give(c.node)
	})
}

func (c *current) checkDownload(ctx context.Context) error {
	return c.wait(ctx, waiting{blind: true, errorPage: true}, func(now moment) error {
		all := c.context.Downloads()
		candidates := slices.DeleteFunc(slices.Clone(all[c.download.spent:]), func(d browser.Download) bool {
			if c.Verb == step.AssertDownloadHas {
				return c.download.named != "" && d.Path != c.download.named
			}
			wild, _ := path.Match(c.Value, d.Name)
			return c.Value != "" && d.Name != c.Value && (!wild || !strings.Contains(c.Value, "*"))
		})
		if c.Verb == step.AssertDownload && c.Negated {
			if len(candidates) > 0 {
				return c.mismatch("the page downloaded", candidates[0].Name)
			}
			return restFirst(now)
		}
		if len(candidates) == 0 {
			return c.noDownload(all[c.download.spent:])
		}
		latest := candidates[len(candidates)-1]
		if latest.Failure != "" {
			return &failure{trouble: result.Mismatch, message: "the download of " + latest.Name + " failed: " + latest.Failure}
		} else if !latest.Done {
			return notYet(result.Unanswered, "%s is still downloading", latest.Name)
		}
		c.download.checked, c.download.named = len(all), latest.Path
		if c.Verb == step.AssertDownload {
			return nil
		}
		return c.checkContent(latest)
	})
}

func (c *current) noDownload(others []browser.Download) *failure {
	if len(others) == 0 {
		return notYet(result.NotFound, "nothing was downloaded")
	}
	return c.mismatch("the page downloaded", others[len(others)-1].Name)
}

func (c *current) checkContent(download browser.Download) error {
	if info, err := os.Stat(download.Path); err == nil && info.Size() > maxDownloadRead {
		return badStep("%s is larger than the 32 MB that a check reads", download.Name)
	}
	data, err := os.ReadFile(download.Path)
	if err != nil {
		return err
	}
	data, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	// In a table, a comma parts two numbers rather than the digits of one.
	cells := bytes.ReplaceAll(data, []byte(","), []byte(" , "))
	found := dom.NewText(string(data)).Contains(c.Value) ||
		strings.HasSuffix(download.Name, ".csv") && dom.NewText(string(cells)).Contains(strings.ReplaceAll(c.Value, ",", " , "))
	if found != c.Negated {
		return nil
	}
	f := c.mismatch(download.Name+" holds", dom.Normalize(string(data[:min(len(data), 1<<16)])))
	f.passing = false
	return f
}
