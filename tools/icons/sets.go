package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// sample is one drawing of a set. Its picture is "" if it shows nothing that icons.txt has.
type sample struct{ set, picture, outline string }

// mostOthers is how many drawings of other things are taken from a set.
const mostOthers = 500

var (
	// styles are the words of an icon's name that say how it is drawn, and directions those that may name an arrow.
	styles     = strings.Fields("baseline outline outlined round rounded sharp twotone duotone fill filled solid regular light thin line alt circle square small lg sm mini micro")
	directions = strings.Fields("up down left right back")
)

// pictureOf labels a drawing by its name. A name such as "file-plus" only resembles a known one, and is of no use.
func pictureOf(name string) (picture string, usable bool) {
	words := slices.DeleteFunc(lexicon.OfIdentifier(strings.TrimSuffix(name, "-bold")), func(w lexicon.Word) bool { return w.IsNumber() || slices.Contains(styles, w.Text) })
	if pictures := lexicon.English().Looks[lexicon.JoinStems(words, " ")]; len(pictures) == 1 {
		return pictures[0].Looks[0], true
	}
	return "", !slices.ContainsFunc(words, func(w lexicon.Word) bool {
		return lexicon.English().Looks[w.Stem] != nil || lexicon.English().Does[w.Stem] != nil || slices.Contains(directions, w.Text)
	})
}

// pageOf draws the usable icons of a set in Iconify's format, each with its picture for a title.
func pageOf(file string) (string, error) {
	text, err := os.ReadFile(file) //nolint:gosec // The developer names the folder.
	var set struct {
		Icons map[string]struct{ Body string }
	}
	if err := errors.Join(err, json.Unmarshal(text, &set)); err != nil {
		return "", err
	}
	var known, others []string
	for _, name := range slices.Sorted(maps.Keys(set.Icons)) {
		picture, usable := pictureOf(name)
		drawing := fmt.Sprintf(`<svg width="24" height="24" title=%q>%s</svg>`, picture, set.Icons[name].Body)
		if usable && picture != "" {
			known = append(known, drawing)
		} else if usable {
			others = append(others, drawing)
		}
	}
	for i := 0; i < len(others); i += len(others)/mostOthers + 1 {
		known = append(known, others[i])
	}
	return strings.Join(known, ""), nil
}

// readSets takes the outlines from a browser, so that they are just what a test would see.
func readSets(folder string) (samples []sample, err error) {
	files, _ := filepath.Glob(filepath.Join(folder, "*", "icons.json"))
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no set", folder)
	}
	pages := http.NewServeMux()
	server := httptest.NewServer(pages)
	defer server.Close()
	ctx := context.Background()
	b, err := browser.Launch(ctx, browser.Options{})
	if err != nil {
		return nil, err
	}
	defer b.Close()
	live := runner.New(runner.Options{BaseURL: server.URL}).Open(ctx, b, &testfile.Test{}, runner.Try{})
	for _, file := range files {
		set := filepath.Base(filepath.Dir(file))
		html, err := pageOf(file)
		if err != nil {
			return nil, err
		}
		pages.HandleFunc("/"+set, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<!doctype html>" + html)) })
		if !live.Do(ctx, step.Step{Verb: step.Navigate, Value: "/" + set}) {
			return nil, live.Failure()
		}
		page, err := live.Look(ctx)
		if err != nil {
			return nil, err
		}
		for _, n := range page.Nodes {
			if n.Drawing() != "" {
				samples = append(samples, sample{set, n.Attr("title"), n.Drawing()})
			}
		}
	}
	return samples, nil
}
