package watch_test

import (
	"os"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/plainstep/plainstep/internal/watch"
)

func TestAnEditChangesTheTestsThatUseIt(t *testing.T) {
	t.Chdir(t.TempDir())
	files := map[string]string{
		"a.md":     "---\nlocale: de-DE\n---\n## Pays\n- Run \"Pay\"\n## Uploads\n- Attach \"cv.txt\"\n",
		"b.md":     "---\nsession: Enter\n---\n## Before all\n- Click Seed\n## Browses\n- If the banner is visible, click Next\n",
		"steps.md": "## Steps: Pay\n- Click Pay\n## Steps: Enter\n- Click Enter\n",
		"cv.txt":   "one",
	}
	var changes watch.Changes
	for _, edit := range []struct{ file, old, new, want string }{
		{"", "", "", "Pays Uploads Browses"},
		{"b.md", "## Browses\n", "## Browses\n\nA remark.\n\n", ""},
		{"a.md", "Run \"Pay\"", "Run \"Pay\"\n- Reload", "Pays"},
		{"steps.md", "Click Pay", "Click Buy", "Pays"},
		{"steps.md", "Click Enter", "Click Come in", "Browses"},
		{"b.md", "Seed", "Sow", "Browses"},
		{"b.md", "banner", "dialog", "Browses"},
		{"cv.txt", "one", "three", "Uploads"},
		{"a.md", "de-DE", "fr-FR", "Pays Uploads"},
		{"a.md", "## Uploads", "## New\n- Reload\n## Uploads", "New"},
	} {
		for name, text := range files {
			if name == edit.file || edit.file == "" {
				files[name] = strings.Replace(text, edit.old, edit.new, 1)
				if err := os.WriteFile(name, []byte(files[name]), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		}
		tests, mistakes := testfile.Load([]string{"a.md", "b.md"}, testfile.Options{})
		changed, used := changes.Since(tests, "", os.LookupEnv)
		var titles []string
		for _, test := range changed {
			titles = append(titles, test.Title)
		}
		if strings.Join(titles, " ") != edit.want || strings.Join(used, " ") != "a.md b.md cv.txt steps.md" {
			t.Errorf("%q in %s changed %q, using %q: %v", edit.new, edit.file, titles, used, mistakes)
		}
	}
}
