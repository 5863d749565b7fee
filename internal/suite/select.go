package suite

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/testfile"
)

// Filter says which tests to run. The zero value takes them all.
type Filter struct {
	// Grep must match a test's title, or its file's path and its title with a space between.
	Grep *regexp.Regexp
	// Tags takes the tests that have any of them, and SkipTags leaves out those that have any.
	Tags, SkipTags []string
}

// Apply returns the tests that the filter takes.
func (f Filter) Apply(tests []*testfile.Test) []*testfile.Test {
	return slices.DeleteFunc(slices.Clone(tests), func(t *testfile.Test) bool {
		matches := f.Grep == nil || f.Grep.MatchString(t.Title) || f.Grep.MatchString(t.File+" "+t.Title)
		tagged := func(tag string) bool { return hasTag(t, tag) }
		return !matches || len(f.Tags) > 0 && !slices.ContainsFunc(f.Tags, tagged) || slices.ContainsFunc(f.SkipTags, tagged)
	})
}

func hasTag(t *testfile.Test, wanted string) bool {
	return slices.ContainsFunc(t.Tags, func(tag string) bool {
		return strings.EqualFold(strings.TrimPrefix(tag, "@"), strings.TrimPrefix(strings.TrimSpace(wanted), "@"))
	})
}

// Shard is one of several equal shares of a suite. The zero value is the whole.
type Shard struct {
	// Index counts from 1.
	Index, Total int
}

// ParseShard reads a shard written as "2/3".
func ParseShard(text string) (Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, _ := strconv.Atoi(before)
	total, _ := strconv.Atoi(after)
	if index < 1 || index > total {
		return Shard{}, fmt.Errorf("%q is not a shard such as 2/3, the second of three", text)
	}
	return Shard{Index: index, Total: total}, nil
}

// Apply returns the shard's tests. They are dealt out in turn, so that a slow file is shared too.
func (s Shard) Apply(tests []*testfile.Test) []*testfile.Test {
	if s.Total == 0 {
		return tests
	}
	var share []*testfile.Test
	for i, t := range tests {
		if i%s.Total == s.Index-1 {
			share = append(share, t)
		}
	}
	return share
}
