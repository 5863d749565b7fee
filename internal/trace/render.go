package trace

import (
	"bytes"
	"embed"
	"html/template"
	"sync"

	"github.com/plainstep/plainstep/internal/report"
)

//go:embed page/trace.html page/trace.css page/viewer.bundle.js
var pageFiles embed.FS

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("trace.html").Funcs(template.FuncMap{"ms": report.Milliseconds}).ParseFS(pageFiles, "page/trace.html"))
})

// Policy is what a trace needs of a content policy. The file narrows the scripts to its own.
const Policy = "default-src 'none'; style-src 'unsafe-inline' data:; img-src data:; font-src data:; base-uri 'none'; form-action 'none'; script-src "

func render(title string, steps []stepView, notRun []string, film map[string]any) ([]byte, error) {
	shared, _ := report.Inline(report.Assets(), "report.css")
	own, _ := report.Inline(pageFiles, "page/trace.css")
	script, hash := report.Inline(pageFiles, "page/viewer.bundle.js")
	var page bytes.Buffer
	err := pageTemplate().Execute(&page, map[string]any{
		"Title": title, "Steps": steps, "NotRun": notRun, "Film": film, "Policy": Policy + hash,
		"Style": template.CSS(shared + own), "Script": template.JS(script), //nolint:gosec // They are plainstep's own files.
	})
	return page.Bytes(), err
}
