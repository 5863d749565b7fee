package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"
	"sync"

	"github.com/plainstep/plainstep/internal/result"
)

// HTMLName is the name of the report in a results folder.
const HTMLName = "report.html"

//go:embed page
var pageFiles embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"cause": causeName, "count": Count, "location": location, "shorten": shorten, "signal": describeSignal,
		"headline": Headline, "diff": diff, "editStatus": editStatus, "source": analysisSource, "byModel": byModel, "modelsPart": modelsPart, "translatedFrom": translatedFrom,
		"ms": Milliseconds, "actualLabel": actualLabel,
	}).ParseFS(pageFiles, "page/*.html"))
})

// EvidenceURL returns the address of one of a try's files, or "" if it has none.
type EvidenceURL func(try result.Try, name string) string

// Assets holds the styles and scripts, which a page that shows RunHTML must load, around an element of the
// class "ps". Neither they nor the markup need anything inline, so a strict content security policy suits them.
func Assets() fs.FS {
	assets, _ := fs.Sub(pageFiles, "page/assets") // The name is a valid one.
	return assets
}

// RunHTML returns a run's counts, filter, tests and findings, as a part of a page. Its tests keep their places from one
// call to the next. While it is running, what has not run is still to come.
func RunHTML(run *result.Run, evidence EvidenceURL, running bool) (template.HTML, error) {
	if running {
		return render("run", viewRun(run, evidence, underWay))
	}
	return render("run", viewRun(run, evidence, inPlace))
}

func render(name string, view any) (template.HTML, error) {
	var markup bytes.Buffer
	err := templates().ExecuteTemplate(&markup, name, view)
	return template.HTML(markup.String()), err //nolint:gosec // The template has escaped it.
}

// HTML returns the report of a run as one page that needs no server. It is to be stored in dir, and links to the evidence there.
func HTML(run *result.Run, dir string) ([]byte, error) {
	body, err := render("run", viewRun(run, func(try result.Try, name string) string {
		folder, err := filepath.Rel(dir, try.Dir)
		if err != nil || try.Dir == "" || name != filepath.Base(name) {
			return ""
		}
		return "./" + (&url.URL{Path: filepath.ToSlash(filepath.Join(folder, name))}).EscapedPath()
	}, worstFirst))
	if err != nil {
		return nil, err
	}
	style, styleHash := Inline(Assets(), "*.css")
	script, scriptHash := Inline(Assets(), "*.js")
	page, err := render("document", map[string]any{
		"Title": headline(run), "Body": body, "Style": template.CSS(style), "Script": template.JS(script), //nolint:gosec // They are plainstep's own files.
		"Policy": "default-src 'none'; img-src 'self' file: data:; frame-src 'self' file:; style-src " + styleHash + "; script-src " + scriptHash,
	})
	return []byte(page), err
}

// Milliseconds words a length of time as the reports do.
func Milliseconds(ms int64) string { return elapsed(milliseconds(ms)) }

// Inline returns the embedded style sheets or scripts that fit a pattern, and the hash by which a content policy allows them in a page.
func Inline(files fs.FS, pattern string) (text, hash string) {
	names, _ := fs.Glob(files, pattern)
	for _, name := range names {
		data, _ := fs.ReadFile(files, name) // It is embedded.
		text += string(data)
	}
	// A browser hashes the text with its line ends evened out.
	text = strings.ReplaceAll(text, "\r\n", "\n")
	sum := sha256.Sum256([]byte(text))
	return text, "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
