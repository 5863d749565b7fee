package act

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/result"
)

// file returns the absolute path of a file that the step names.
func (a *Action) file(name string) (found string, err error) {
	dir := filepath.Dir(a.Place.File)
	if a.ResolveFile != nil {
		found, err = a.ResolveFile(dir, name)
	} else if found = filepath.FromSlash(name); !filepath.IsAbs(found) {
		found, err = filepath.Abs(filepath.Join(dir, found))
	}
	if err != nil {
		return "", failure.BadStep("%v", err)
	}
	if info, err := os.Stat(found); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return "", failure.BadStep("there is no file %q beside the test", name)
	} else if err != nil {
		return "", failure.BadStep("%v", err)
	}
	return found, nil
}

func attach(ctx context.Context, a *Action) error {
	file, err := a.file(a.Value)
	if err != nil {
		return err
	}
	return attachFile(ctx, a, file)
}

func attachFile(ctx context.Context, a *Action, file string) error {
	if a.Subject.IsZero() {
		inputs := slices.DeleteFunc(slices.Clone(a.Page.Nodes), func(n *dom.Node) bool { return n.InputType() != "file" || n.Behind })
		if len(inputs) != 1 {
			return failure.NotYet(result.NotFound, "the page has %d file inputs", len(inputs)).Suggesting("say what to attach the file to")
		}
		a.Node = inputs[0]
	}
	node, before, name := fileInputOf(a.Node), a.Page, filepath.Base(file)
	if err := a.requireEnabled(node); err != nil {
		return err
	}
	// Many pages read the file and empty the input, so whatever they make of it counts too.
	a.Result = func(after Aftermath) error {
		held := slices.ContainsFunc(after.Page.Nodes, func(n *dom.Node) bool { return n.InputType() == "file" && strings.Contains(n.Value, name) })
		if held || after.changed(before) || node.InputType() != "file" && !node.Page().SameDocument(after.Page) {
			return nil
		}
		detached := node.InputType() != "file" && !slices.ContainsFunc(before.Nodes, func(n *dom.Node) bool { return n.InputType() == "file" })
		if detached && after.complaint(before) == "" {
			return nil // The chooser took the file, and its input is not part of the page.
		}
		return a.missed(after, before, "%s did not keep the file", a.Label(node))
	}
	if node.InputType() == "file" {
		return a.Tab.SetFiles(ctx, node.Ref, []string{file})
	}
	return a.Tab.ChooseFiles(ctx, Handle(node), []string{file})
}

// fileInputOf returns the hidden input that a caption or a field stands beside, or else the element.
func fileInputOf(n *dom.Node) *dom.Node {
	const mostLevels = 4
	for up, level := n, 0; up != nil && level < mostLevels && up.Tag != "form" && n.Closest((*dom.Node).Interactive) == nil; up, level = up.Parent, level+1 {
		if inputs := slices.DeleteFunc(slices.Clone(up.Descendants()), func(d *dom.Node) bool { return d.InputType() != "file" }); len(inputs) > 0 {
			if len(inputs) == 1 && len(inputs[0].Labels) == 0 && up.Blocks()[0] == n.PlainText() {
				return inputs[0]
			}
			break
		}
	}
	return n
}
