package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

func record(file, address string, lines []string) error {
	ctx := context.Background()
	b, err := browser.Launch(ctx, browser.Options{})
	if err != nil {
		return err
	}
	defer b.Close()
	live := runner.New(runner.Options{BaseURL: address}).Open(ctx, b, &testfile.Test{}, runner.Try{})
	for _, line := range append([]string{"Go to " + address}, lines...) {
		steps, err := step.Parse(line)
		if err != nil {
			return err
		}
		if !live.Do(ctx, steps...) {
			return live.Failure()
		}
	}
	page, err := live.Look(ctx)
	if err != nil {
		return err
	}
	picture, _, err := live.Tab().Screenshot(ctx)
	if err != nil {
		return err
	}
	pictureFile := filepath.Join(os.TempDir(), filepath.Base(filepath.Dir(file))+"-"+strings.TrimSuffix(filepath.Base(file), pageExtension)+".png")
	fmt.Println(pictureFile, "shows the top of", len(page.Nodes), "elements")
	if err := os.WriteFile(pictureFile, picture, 0o600); err != nil {
		return err
	}
	return writePage(file, page)
}

// list prints what someone needs to label a screenshot. The matcher has no say in it.
func list(file string) error {
	page, err := readPage(file)
	if err != nil {
		return err
	}
	for _, n := range page.Nodes {
		text := n.OwnText()
		inControl := n.Parent != nil && n.Parent.Closest((*dom.Node).Widget) != nil
		if !n.Shown() || inControl && !n.Widget() || !n.Interactive() && !n.Picture() && !n.IsCell() && text == "" && (n.Tag != "i" || n.HasText()) {
			continue
		}
		if n.Widget() || n.IsCell() {
			text = n.PlainText()
		}
		if text == "" {
			text = "[" + strings.Join(strings.Fields(n.Attr("type")+" "+n.AriaName()+" "+n.Attr("title")+" "+n.Attr("placeholder")+" "+n.Attr("name")), " ") + "]"
		}
		fmt.Printf("%s %s %.0f,%.0f %.50s\n", labelOf(n), n.Tag, n.Box.X, n.Box.Y, text)
	}
	return nil
}
