package result

import (
	"path/filepath"
	"regexp"
	"strings"
)

var (
	notInSlug = regexp.MustCompile(`[^\pL\pM\pN]+`)
	// likeRetry is an ending that would make a first try pass for a later one.
	likeRetry = regexp.MustCompile(`-retry\d+$`)
)

// MaxSlugBytes keeps a folder's name well inside what file systems allow.
const MaxSlugBytes = 70

// FolderName returns the name of a test's folder: its file's name and its title, in lower case with dashes between the words.
func FolderName(file, title string) string {
	name := Slug(strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))) + "-" + Slug(title)
	if likeRetry.MatchString(name) {
		name += "-test"
	}
	return name
}

// Slug makes a part of a file's name of any text: its letters and digits, in lower case.
func Slug(text string) string {
	text = strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(text), "-"), "-")
	if len(text) > MaxSlugBytes {
		text = strings.TrimRight(strings.ToValidUTF8(text[:MaxSlugBytes], ""), "-")
	}
	if text == "" {
		return "test"
	}
	return text
}
