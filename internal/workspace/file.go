package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"go.yaml.in/yaml/v4"

	"github.com/plainstep/plainstep/internal/testfile"
)

// maxFileBytes is the size above which a file of a workspace is not read.
const maxFileBytes = 64 << 20

// stamp is what every file adds to its own front matter.
type stamp struct {
	Version    int    `yaml:"version"`
	BodyDigest string `yaml:"bodyDigest"`
}

// read decodes a file's front matter, which is its data. The body is only rendered from that, so an edit of the body
// is an error rather than ignored.
func (w *Workspace) read(name string, data any) error {
	path := w.Path(name)
	if info, err := os.Stat(path); err != nil {
		return err
	} else if info.Size() > maxFileBytes {
		return fmt.Errorf("%s is larger than the limit of 64 MB", path)
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	source, mistake := testfile.Decode(path, raw)
	if mistake != nil {
		return fmt.Errorf("%s:%d: %w", path, mistake.Place.Line, mistake)
	}
	text, body, found := source.FrontMatter()
	if !found {
		return fmt.Errorf("%s has no front matter between two lines of three dashes", path)
	}
	var mark stamp
	front := []byte(text)
	if err := yaml.Unmarshal(front, &mark); err == nil && mark.Version > testfile.WorkspaceVersion {
		return fmt.Errorf("a newer plainstep wrote %s; upgrade to open it", path)
	}
	if err := yaml.Unmarshal(front, data); err != nil {
		return fmt.Errorf("the front matter of %s is damaged: %w", path, err)
	}
	if mark.BodyDigest != "" && mark.BodyDigest != testfile.BodyDigest(body) {
		return fmt.Errorf("the text of %s was edited, but it is only rendered from the front matter: make the change there, and delete the bodyDigest line", path)
	}
	return nil
}

// write replaces a file in one step.
func (w *Workspace) write(name string, data any, body *markdown) error {
	text := bytes.NewBufferString("---\n")
	for _, part := range []any{data, stamp{testfile.WorkspaceVersion, testfile.BodyDigest(body.String())}} {
		encoded, err := yaml.Dump(part, yaml.WithIndent(2), yaml.WithLineWidth(-1))
		if err != nil {
			return err
		}
		text.Write(encoded)
	}
	text.WriteString("---\n\n" + strings.TrimRight(body.String(), "\n") + "\n")
	return w.writeBytes(name, text.Bytes())
}

// writeBytes is for a file's only writer: one who holds the workspace's lock, or the claim on its crawl.
func (w *Workspace) writeBytes(name string, content []byte) error {
	path := w.Path(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	// A writer that was killed has left its copy, under the file's name and a long number.
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if number, ok := strings.CutPrefix(entry.Name(), filepath.Base(path)); ok && len(number) > 5 && strings.Trim(number, "0123456789") == "" {
			_ = os.Remove(path + number)
		}
	}
	return errors.Join(atomic.WriteFile(path, bytes.NewReader(content)), os.Chmod(path, 0o644))
}
