package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
)

// example is a step on a recorded page, and the elements that it may use.
type example struct {
	site, pageName, step string
	query                match.Query
	page                 *dom.Snapshot
	// accepted is empty if the step must be refused.
	accepted []*dom.Node
}

func readSites(dir string) (all []example, err error) {
	files, err := filepath.Glob(filepath.Join(dir, "*", "cases.txt"))
	if len(files) == 0 {
		return nil, errors.Join(err, fmt.Errorf("%s holds no site", dir))
	}
	for _, file := range files {
		cases, mistakes := readCases(file)
		all, err = append(all, cases...), errors.Join(err, mistakes)
	}
	return all, err
}

// readCases reads lines of "STEP => LABEL..." or "STEP => none", each under the line "# PAGE".
func readCases(file string) (cases []example, mistakes error) {
	text, err := os.ReadFile(file) //nolint:gosec // The developer names the folder.
	if err != nil {
		return nil, err
	}
	onPage := example{site: filepath.Base(filepath.Dir(file))}
	for number, line := range strings.Split(string(text), "\n") {
		var c example
		if name, isPage := strings.CutPrefix(line, "# "); isPage {
			onPage.pageName = name
			onPage.page, err = readPage(filepath.Join(filepath.Dir(file), name+pageExtension))
		} else if line == "" {
			continue
		} else if c, err = onPage.with(line); err == nil {
			cases = append(cases, c)
		}
		if err != nil {
			mistakes = errors.Join(mistakes, fmt.Errorf("%s:%d: %w", file, number+1, err))
		}
	}
	return cases, mistakes
}

func (c example) with(line string) (example, error) {
	sentence, labels, _ := strings.Cut(line, " => ")
	if c.step, c.query = sentence, queryOf(sentence); c.page == nil || labels == "" {
		return c, errors.New(`a case is "STEP => LABEL..." or "STEP => none", under the line "# PAGE"`)
	} else if labels == "none" {
		return c, nil
	}
	for label := range strings.FieldsSeq(labels) {
		at := slices.IndexFunc(c.page.Nodes, func(n *dom.Node) bool { return labelOf(n) == label })
		if at < 0 {
			return c, fmt.Errorf("the page has no element %s", label)
		}
		c.accepted = append(c.accepted, c.page.Nodes[at])
	}
	return c, nil
}
