package result

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

// maxRecordBytes is far above the record of the longest test.
const maxRecordBytes = 64 << 20

var retryFolder = regexp.MustCompile(`-retry(\d+)$`)

// Read reads one razo-steps.json, whether plainstep or razo wrote it.
func Read(file string) (*Test, error) {
	if info, err := os.Stat(file); err == nil && info.Size() > maxRecordBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB", file, maxRecordBytes>>20)
	}
	data, err := os.ReadFile(file) //nolint:gosec // Reading the user's own results is the job.
	if err != nil {
		return nil, err
	}
	var record struct {
		Test
		// Other tools may write a fraction.
		DurationMs float64 `json:"durationMs"`
	}
	err = json.Unmarshal(data, &record)
	t := &record.Test
	switch {
	case t.Version > Version:
		return nil, fmt.Errorf("%s was written by a newer plainstep; upgrade to read it", file)
	case err != nil:
		return nil, fmt.Errorf("%s is not the record of a test: %w", file, err)
	case t.Status == "":
		return nil, fmt.Errorf("%s is not the record of a test: it has no status", file)
	}
	t.DurationMs = int64(record.DurationMs)
	// Older versions of razo tell a retry only by its folder.
	if found := retryFolder.FindStringSubmatch(filepath.Dir(file)); found != nil && t.Retry == 0 {
		t.Retry, _ = strconv.Atoi(found[1])
	}
	return t, nil
}

// ReadDir reads every record under dir, in the order of their paths. It returns those that it could read even with an error.
func ReadDir(dir string) ([]Try, error) {
	var tries []Try
	var failures []error
	err := filepath.WalkDir(dir+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != FileName {
			return err
		}
		if t, err := Read(file); err != nil {
			failures = append(failures, err)
		} else {
			tries = append(tries, Try{Test: t, Dir: filepath.Dir(file)})
		}
		return nil
	})
	return tries, errors.Join(append(failures, err)...)
}
