package plainstep_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/plainstep/plainstep"
)

func TestMain(m *testing.M) {
	m.Run()
	plainstep.Close()
}

// standIn takes the place of the *testing.T that an example lacks, and of one whose test is meant to fail.
type standIn struct {
	testing.TB
	cleanups []func()
	logs     []string
	failures []string
}

func (s *standIn) Helper()                  {}
func (s *standIn) Name() string             { return "example" }
func (s *standIn) Context() context.Context { return context.Background() }
func (s *standIn) Cleanup(f func())         { s.cleanups = append(s.cleanups, f) }
func (s *standIn) Failed() bool             { return len(s.failures) > 0 }
func (s *standIn) Skipped() bool            { return false }
func (s *standIn) Logf(format string, values ...any) {
	s.logs = append(s.logs, fmt.Sprintf(format, values...))
}

func (s *standIn) Errorf(format string, values ...any) {
	s.failures = append(s.failures, fmt.Sprintf(format, values...))
}

func (s *standIn) Fatalf(format string, values ...any) {
	s.Errorf(format, values...)
	runtime.Goexit()
}

func site() *httptest.Server { return httptest.NewServer(http.FileServer(http.Dir("testdata/site"))) }

// attempt runs a test against the sample site, and returns what it said and its razo-steps.json.
func attempt(test func(t testing.TB, config plainstep.Config, url string)) (*standIn, []byte) {
	out, err := os.MkdirTemp("", "plainstep-example")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(out)
	server, t, done := site(), &standIn{}, make(chan struct{})
	defer server.Close()
	go func() {
		defer close(done)
		test(t, plainstep.Config{Out: out}, server.URL)
	}()
	<-done
	for _, cleanup := range slices.Backward(t.cleanups) {
		cleanup()
	}
	files, _ := filepath.Glob(filepath.Join(out, "*", "razo-steps.json"))
	if len(files) != 1 {
		panic(fmt.Sprint("records: ", files, t.failures))
	}
	record, _ := os.ReadFile(files[0])
	return t, record
}

// narrate prints what go test -v would.
func narrate(test func(t testing.TB, config plainstep.Config, url string)) {
	t, _ := attempt(test)
	for _, line := range slices.Concat(t.logs, t.failures) {
		fmt.Println(line)
	}
}
