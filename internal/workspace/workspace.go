// Package workspace stores an exploration as Markdown files whose front matter is the data.
package workspace

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// The files that every analysis may have.
const (
	IndexFile    = "index.md"
	AnalysisFile = "analysis/app-analysis.md"
	FlowsFile    = "analysis/flows.md"
	TestsFile    = "tests/tests.md"
)

// The statuses of an analysis and of a crawl.
const (
	InProgress    = "in_progress"
	Completed     = "completed"
	Cancelled     = "cancelled"
	LimitsReached = "limits_reached"
)

// ErrNone says that a folder holds no analysis.
var ErrNone = errors.New("there is no analysis")

var idPattern = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`)

// Workspace is the folder of one analysis. Several processes may use it at once.
type Workspace struct {
	ID  string
	Dir string
}

// Index is the front matter of index.md.
type Index struct {
	AnalysisID     string         `yaml:"analysisId"`
	CreatedAt      time.Time      `yaml:"createdAt"`
	URL            string         `yaml:"url"`
	Focus          string         `yaml:"focus"`
	Status         string         `yaml:"status"`
	Limits         Limits         `yaml:"limits"`
	AllowedDomains []string       `yaml:"allowedDomains"`
	Crawls         []CrawlEntry   `yaml:"crawls"`
	Analysis       *AnalysisEntry `yaml:"analysis,omitempty"`
	Tests          *TestsEntry    `yaml:"tests,omitempty"`
	Runs           []RunEntry     `yaml:"runs"`

	// Login is the path of the login file, relative to the analysis's folder.
	Login string `yaml:"login,omitempty"`
	// Write says that generated tests may create records, and edit and delete those.
	Write bool `yaml:"write,omitempty"`
}

// Limits bounds a crawl.
type Limits struct {
	MaxSteps   int     `yaml:"maxSteps"`
	MaxPages   int     `yaml:"maxPages"`
	MaxMinutes float64 `yaml:"maxMinutes"`
}

// CrawlEntry is a crawl in the index.
type CrawlEntry struct {
	ID              string    `yaml:"id"`
	Status          string    `yaml:"status"`
	PagesDiscovered int       `yaml:"pagesDiscovered"`
	CreatedAt       time.Time `yaml:"createdAt"`
}

// AnalysisEntry is the analysis in the index.
type AnalysisEntry struct {
	CreatedAt      time.Time `yaml:"createdAt"`
	AppAnalysisURI string    `yaml:"appAnalysisUri"`
}

// TestsEntry is the tests in the index.
type TestsEntry struct {
	CreatedAt time.Time `yaml:"createdAt"`
	TestsURI  string    `yaml:"testsUri"`
	TestCount int       `yaml:"testCount"`
}

// RunEntry is a run in the index.
type RunEntry struct {
	ID         string    `yaml:"id"`
	TestCaseID string    `yaml:"testCaseId"`
	Status     string    `yaml:"status"`
	CreatedAt  time.Time `yaml:"createdAt"`
}

// Now is the time as the workspace stores it.
func Now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// Create makes a new analysis under root. The index's Login is a path as the user gave it.
func Create(root string, index Index) (*Workspace, error) {
	host := "app"
	if address, err := url.Parse(index.URL); err == nil {
		host = cmp.Or(Slug(address.Hostname()), host)
	}
	id := host + "-" + strings.ToLower(rand.Text()[:6])
	w := &Workspace{ID: id, Dir: filepath.Join(root, id)}
	if err := os.MkdirAll(w.Path("crawls"), 0o755); err != nil {
		return nil, err
	}
	index.AnalysisID, index.CreatedAt, index.Status = id, time.Now().UTC().Truncate(time.Millisecond), InProgress
	index.Login = relative(w.Dir, index.Login)
	return w, w.writeIndex(&index)
}

// Relative returns a path as the index stores it.
func (w *Workspace) Relative(path string) string { return relative(w.Dir, path) }

// relative keeps a path valid when the project is moved or cloned.
func relative(from, path string) string {
	if path == "" {
		return ""
	}
	from, _ = filepath.Abs(from)
	path, _ = filepath.Abs(path)
	if short, err := filepath.Rel(from, path); err == nil {
		path = short
	}
	return filepath.ToSlash(path)
}

// LoginFile returns the path of the index's login file, or "".
func (w *Workspace) LoginFile(index *Index) string { return resolve(w.Dir, index.Login) }

// resolve undoes relative.
func resolve(from, path string) string {
	if path = filepath.FromSlash(path); path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(from, path)
}

// Open returns the analysis with this id under root. With no id, it is root itself if that is one, or else the newest.
func Open(root, id string) (*Workspace, error) {
	if id != "" && !idPattern.MatchString(id) {
		return nil, fmt.Errorf("%q is not the id of an analysis", id)
	}
	own := &Workspace{ID: filepath.Base(filepath.Join(root, id)), Dir: filepath.Join(root, id)}
	if index, err := own.Index(); err == nil {
		own.ID = cmp.Or(id, index.AnalysisID)
		return own, nil
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	all, err := List(root)
	if id != "" || err == nil && len(all) == 0 {
		return nil, fmt.Errorf("%w in %s", ErrNone, own.Dir)
	} else if err != nil {
		return nil, err
	}
	return all[len(all)-1], nil
}

// List returns the analyses under root, the newest last.
func List(root string) (all []*Workspace, err error) {
	entries, _ := os.ReadDir(root)
	created := map[*Workspace]time.Time{}
	for _, entry := range entries {
		w := &Workspace{ID: entry.Name(), Dir: filepath.Join(root, entry.Name())}
		if !w.has(IndexFile) {
			continue
		}
		index, err := w.Index()
		if err != nil {
			return nil, err
		}
		all, created[w] = append(all, w), index.CreatedAt
	}
	slices.SortStableFunc(all, func(a, b *Workspace) int { return created[a].Compare(created[b]) })
	return all, nil
}

// Path returns where a file of the workspace lies.
func (w *Workspace) Path(name string) string { return filepath.Join(w.Dir, filepath.FromSlash(name)) }

func (w *Workspace) has(name string) bool {
	_, err := os.Stat(w.Path(name))
	return err == nil
}

// URI returns the name of a file of the workspace over MCP.
func (w *Workspace) URI(name string) string { return "webtest://" + w.ID + "/" + name }

// Index reads index.md.
func (w *Workspace) Index() (*Index, error) {
	var index Index
	if err := w.read(IndexFile, &index); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(index.Crawls, func(c CrawlEntry) bool { return !idPattern.MatchString(c.ID) }) {
		return nil, fmt.Errorf("%s names a crawl that is not a folder's name", w.Path(IndexFile))
	}
	return &index, nil
}

// Update changes the index, and whatever else change writes, while no other process does.
func (w *Workspace) Update(change func(*Index) error) error {
	guard := flock.New(w.Path(".lock"))
	if err := guard.Lock(); err != nil {
		return err
	}
	defer guard.Close()
	index, err := w.Index()
	if err != nil {
		return err
	}
	if err := change(index); err != nil {
		return err
	}
	return w.writeIndex(index)
}

func (w *Workspace) writeIndex(index *Index) error {
	var m markdown
	m.paragraph("# Analysis of %s", index.URL)
	m.table("Setting", "Value")
	m.row("Status", index.Status)
	m.row("Created", index.CreatedAt)
	m.row("Focus", cmp.Or(index.Focus, "the whole app"))
	m.row("Limits", fmt.Sprintf("%d steps, %d pages, %g minutes", index.Limits.MaxSteps, index.Limits.MaxPages, index.Limits.MaxMinutes))
	m.row("Allowed domains", strings.Join(index.AllowedDomains, ", "))
	m.row("Changes the app", map[bool]string{true: "only records of its own", false: "no"}[index.Write])
	if len(index.Crawls) > 0 {
		m.paragraph("## Crawls")
		m.table("Crawl", "Status", "Pages", "Started")
	}
	for _, c := range index.Crawls {
		m.row(link(c.ID, crawlFile(c.ID, IndexFile)), c.Status, c.PagesDiscovered, c.CreatedAt)
	}
	if index.Analysis != nil {
		m.paragraph("## Analysis\n\n%s and %s, of %s.", link("The app", AnalysisFile), link("its flows", FlowsFile), index.Analysis.CreatedAt)
	}
	if index.Tests != nil {
		m.paragraph("## Tests\n\n%s, of %s.", link(fmt.Sprint(index.Tests.TestCount, " tests"), TestsFile), index.Tests.CreatedAt)
	}
	if len(index.Runs) > 0 {
		m.paragraph("## Runs")
		m.table("Run", "Test", "Status", "Time")
	}
	for _, r := range index.Runs {
		m.row(link(r.ID, ReportFile(r.ID)), r.TestCaseID, r.Status, r.CreatedAt)
	}
	return w.write(IndexFile, index, &m)
}

var notInSlug = regexp.MustCompile(`[^\p{L}\p{N}]+`)

// Slug makes a name fit for an id or a file.
func Slug(name string) string {
	slug := []rune(strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(name), "-"), "-"))
	return strings.TrimRight(string(slug[:min(len(slug), 60)]), "-")
}
