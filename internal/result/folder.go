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

// maxSlugBytes keeps a folder's name well inside what file systems allow.
const maxSlugBytes = 70

// FolderName returns the name of a test's folder: its file's name and its title, in lower case with dashes between the words.
func FolderName(file, title string) string {
	name := slug(strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))) + "-" + slug(title)
	if likeRetry.MatchString(name) {
		name += "-test"
	}
	return name
}

func slug(text string) string {
	text = strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(text), "-"), "-")
	if len(text) > maxSlugBytes {
		text = strings.TrimRight(strings.ToValidUTF8(text[:maxSlugBytes], ""), "-")
	}
	if text == "" {
		return "test"
	}
	return text
}
