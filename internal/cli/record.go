package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/draft"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/record"
	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/spf13/cobra"
)

type recordFlags struct {
	projectFlags
	login, browser, title string
	noReplay              bool
}

func recordCommand() *cobra.Command {
	var f recordFlags
	cmd := &cobra.Command{
		Use:   "record [URL] [FILE]",
		Short: "Open a browser, and write what you do in it as a test",
		Long: "Open a browser, and write what you do in it as a test in FILE (default: recorded.md).\n" +
			"If FILE has a test, that is run first and the new steps go at its end. FILE:LINE picks one of several.",
		Example: "  plainstep record http://localhost:3000 tests/add-a-book.md\n  plainstep record tests/add-a-book.md",
		Args:    cobra.MaximumNArgs(2),
		RunE:    f.record,
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.login, "login", "", "a test `FILE` whose steps sign in first")
	flags.StringVar(&f.title, "title", "", "the test's `TITLE` (default: the file's name)")
	flags.StringVar(&f.browser, "browser", "", browserUsage)
	flags.BoolVar(&f.noReplay, "no-replay", false, "do not run the test once it is saved")
	return cmd
}

var testFileArgument = regexp.MustCompile(`(?i)\.(md|feature)(:\d+)?$`)

// recording is where a recording starts, and where it goes.
type recording struct {
	address, file string
	// test is the one that it goes on from, and login the one that signs in first. Both may be nil.
	test, login *testfile.Test
}

func (f *recordFlags) record(cmd *cobra.Command, args []string) error {
	p, r, err := f.read(args)
	if err != nil {
		return err
	} else if runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		return machineFault(errors.New("recording needs a display to show the browser on, and there is none\nTo write a test at a prompt instead, run: plainstep try " + r.address))
	}
	p.Browser = cmp.Or(f.browser, p.Browser)
	secrets, err := f.follow(cmd, p, r)
	if err != nil || secrets == nil || f.noReplay {
		return err
	}
	say(cmd, "Replaying it once.")
	s, place := &runSettings{Project: p.With(secrets)}, r.file
	if r.test != nil {
		place += fmt.Sprint(":", r.test.Line)
	}
	batch, err := s.choose([]string{place})
	if err != nil {
		return err
	}
	run, page, err := s.run(cmd, batch)
	if err != nil {
		return err
	}
	if say(cmd, "Report: %s", page); verdict(run) != nil {
		say(cmd, "The test is saved. If it failed on what the recording itself left in the app, run it on fresh data, or put ${unique} into the names that it gives.")
	}
	return verdict(run)
}

func (f *recordFlags) read(args []string) (p *project.Project, r recording, err error) {
	if n := len(args); n == 2 || n == 1 && testFileArgument.MatchString(args[0]) && !strings.Contains(args[0], "://") {
		r.file, args = args[n-1], args[:n-1]
	}
	if p, err = f.openSound(slices.DeleteFunc([]string{r.file}, func(file string) bool { return file == "" })); err != nil {
		return nil, r, err
	}
	place := cmp.Or(r.file, freeName(p))
	r.file = testFileArgument.ReplaceAllString(place, ".$1")
	if len(args) > 0 {
		if r.address, err = testfile.ParseURL(args[0]); err != nil {
			return nil, r, err
		}
	}
	if _, missing := os.Stat(r.file); missing == nil || place != r.file {
		p.BaseURL = r.address
		r.test, err = f.testAt(p, place)
		return p, r, err
	}
	switch r.address = cmp.Or(r.address, p.Defaults.URL); {
	case filepath.Ext(r.file) != ".md":
		err = fmt.Errorf("the name of a test file ends in .md, and %s does not", r.file)
	case r.address == "":
		err = errors.New("say which page to open, as in: plainstep record http://localhost:3000")
	case f.login != "":
		r.login, err = p.LoadLogin(f.login)
	}
	return p, r, err
}

// freeName returns a file that is not there yet, among the project's tests if it names a folder of them.
func freeName(p *project.Project) string {
	folder := "."
	if len(p.Tests) > 0 {
		if info, err := os.Stat(p.Tests[0]); err == nil && info.IsDir() {
			folder = p.Tests[0]
		}
	}
	for n, name := 2, "recorded.md"; ; n, name = n+1, fmt.Sprintf("recorded-%d.md", n) {
		if _, err := os.Lstat(filepath.Join(folder, name)); err != nil {
			return filepath.Join(folder, name)
		}
	}
}

func (f *recordFlags) testAt(p *project.Project, place string) (*testfile.Test, error) {
	if f.login != "" || f.title != "" {
		return nil, fmt.Errorf("%s is there already and would be gone on with, so --login and --title have no use; name another file", place)
	}
	batch, err := p.Choose(project.Selection{Paths: []string{place}})
	if err != nil {
		return nil, err
	} else if len(batch.Tests) > 1 {
		return nil, fmt.Errorf("%s has %d tests; say which to go on with, as in %s:%d", place, len(batch.Tests), batch.Tests[0].File, batch.Tests[0].Line)
	}
	return batch.Tests[0], nil
}

// follow records until the person is done. It returns the secrets that were typed, or nil if there is nothing to replay.
func (f *recordFlags) follow(cmd *cobra.Command, p *project.Project, r recording) (map[string]string, error) {
	ctx, shown := cmd.Context(), *p
	shown.Headed = true
	note := func(text string) { say(cmd, "%s", text) }
	urls := []string{r.address}
	if r.test != nil {
		urls = (&project.Batch{Tests: []*testfile.Test{r.test}}).URLs(p)
	}
	engine, err := shown.Start(ctx, note, urls...)
	if err != nil {
		return nil, err
	}
	defer engine.Close()
	b, err := engine.Browsers.Get(ctx)
	if err != nil {
		return nil, machineFault(err)
	}
	options := p.DraftOptions(engine, r.address, cmp.Or(r.test, r.login), note)
	options.Login, options.Test, options.Runner.Recorded = r.login, r.test, true
	d, err := draft.Open(ctx, b, options)
	if err != nil {
		return nil, &exit{status: exitFailed, cause: err}
	}
	defer d.Close()
	say(cmd, "Recording to %s. Use the app in the browser, and then press Save in the bar or close the window.", r.file)
	var news []string
	var unsaved error
	recorder := record.Start(d)
	recorder.OnChange = func() error {
		news, unsaved = d.Save(r.file, f.title)
		return unsaved
	}
	ending := recorder.Run(ctx)
	for i, line := range d.Lines() {
		say(cmd, "%3d. %s", d.Earlier()+i+1, line)
	}
	for _, line := range slices.Concat(news, recorder.Doubts) {
		note(line)
	}
	switch {
	case unsaved != nil:
		return nil, machineFault(fmt.Errorf("the steps above are not saved: %w", unsaved))
	case recorder.Count() == 0:
		note("Nothing was recorded.")
	case ending != record.Interrupted:
		return d.Secrets(), nil
	}
	return nil, nil
}
