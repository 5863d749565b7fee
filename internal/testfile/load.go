package testfile

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/plainstep/plainstep/internal/diag"
)

// Options says what is known of the run that the tests are read for. The zero value works.
type Options struct {
	// FreeForm keeps a sentence outside the language as a step for a model to translate. Without it, that is a mistake.
	FreeForm bool
	// KnownVar says whether a variable comes from the command line or the environment. If it is nil, none does.
	KnownVar func(name string) bool
	// Devices lists the devices that front matter may name. If it is nil, any name passes.
	Devices []string
	// Suite lists further files and folders in which to look for reusable steps. A file's own folder is always searched.
	Suite []string
	// Permit, if set, is asked before any file or folder is read. Its error is a mistake.
	Permit func(path string) error
	// OnComment, if set, is told of each line of prose that is passed over, unless it is quoted or stands under a heading such as "Notes".
	OnComment func(diag.Place)
}

// forbids returns the mistake of reading a path that Permit refuses, or nil.
func (o Options) forbids(path string) *diag.Diagnostic {
	if o.Permit != nil {
		if err := o.Permit(path); err != nil {
			return &diag.Diagnostic{Place: diag.Place{File: path}, Message: err.Error()}
		}
	}
	return nil
}

func (o Options) read(path string) (Source, *diag.Diagnostic) {
	if mistake := o.forbids(path); mistake != nil {
		return Source{}, mistake
	}
	return ReadSource(path)
}

// loader reads files, and gathers all their mistakes.
type loader struct {
	mistakes
	// mistakesBefore is how many there were when the current file was begun.
	mistakesBefore int
	opts           Options
	// mentioned holds the variables that the current file refers to.
	mentioned map[string]bool
	// inMemory forbids every use of the file system.
	inMemory bool
	// named holds the documents that the user asked for, and read every document by its absolute path.
	named []*document
	read  map[string]*document
	// aside holds the documents that were only searched for reusable steps.
	aside map[string]*asideDocument
	// near holds those documents by the folder whose files may use them, and suite the files of Options.Suite.
	near  map[string][]*asideDocument
	suite []string
	// parsed is the number of steps read so far, and total the number in all the tests, with reusable ones in place.
	parsed, total int
	// definitions holds where each name of reusable steps was found, by the file that uses it and the name.
	definitions map[[2]string]definition
	library     *library
	// within is the key of the reusable steps that are being read, if any.
	within   string
	warnings []string
	// held holds the texts that calls give, by the names of their variables. See takeSecretValues for secretValues.
	held         map[string]string
	secretValues []string
	// sessions holds the calls that go by each session's name.
	sessions map[string][]string
}

func (l *loader) fileMistakes() int { return len(l.list) - l.mistakesBefore }

// Load reads the tests in files and folders. If there is any mistake it returns them all, in order, and no tests.
func Load(paths []string, opts Options) ([]*Test, []*diag.Diagnostic) {
	l := &loader{opts: opts, read: map[string]*document{}, aside: map[string]*asideDocument{}, near: map[string][]*asideDocument{}}
	var files []string
	for _, path := range paths {
		files = append(files, l.find(path)...)
	}
	l.library = newLibrary(l, files)
	for _, file := range files {
		if doc := l.open(file); doc != nil && !slices.Contains(l.named, doc) {
			l.named = append(l.named, doc)
		}
	}
	tests, mistakes := l.finish()
	inFolder := func(d *diag.Diagnostic) bool {
		return IsFeatureFile(d.Place.File) && !slices.Contains(paths, d.Place.File)
	}
	if at := slices.IndexFunc(mistakes, inFolder); at >= 0 && slices.ContainsFunc(l.named, func(doc *document) bool { return len(doc.tests) > 0 && !IsFeatureFile(doc.file) }) {
		mistakes[at].Notes = append(mistakes[at].Notes, "every .feature file in a folder is a test file; if this one is another tool's, name only your own files or folders")
	}
	return tests, mistakes
}

// Parse reads the tests of a text that is not a file, and calls it name. It never touches the file system,
// so a login file, an attachment or a mock's file is a mistake: the text may come from someone who has no right to them.
func Parse(name string, text []byte, opts Options) ([]*Test, []*diag.Diagnostic) {
	src, mistake := NewSource(name, text)
	if mistake != nil {
		return nil, []*diag.Diagnostic{mistake}
	}
	l := &loader{opts: opts, inMemory: true, library: &library{common: catalog{}.with(headingsOf(src))}}
	l.named = []*document{l.parse(src)}
	return l.finish()
}

// open reads a file once. It returns nil if it can't be read.
func (l *loader) open(file string) *document {
	key := absolute(file)
	if doc, ok := l.read[key]; ok {
		return doc
	}
	l.read[key] = nil
	src, mistake := l.opts.read(file)
	if mistake != nil {
		l.add(mistake)
		return nil
	}
	l.read[key] = l.parse(src)
	return l.read[key]
}

func absolute(file string) string {
	if path, err := filepath.Abs(file); err == nil {
		return path
	}
	return file
}

func (l *loader) finish() ([]*Test, []*diag.Diagnostic) {
	var tests []*Test
	l.definitions = map[[2]string]definition{}
	for _, doc := range l.named {
		if l.parsed <= MaxSuiteSteps {
			tests = append(tests, l.link(doc)...)
		}
	}
	if len(l.list) == 0 {
		for _, t := range tests {
			t.Warnings = l.warnings
		}
		return tests, nil
	}
	for _, d := range l.list {
		l.maskGivenSecrets(d)
	}
	slices.SortStableFunc(l.list, func(a, b *diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Place.File, b.Place.File), cmp.Compare(a.Place.Line, b.Place.Line))
	})
	return nil, l.list
}
