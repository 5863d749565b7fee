package mcpserver

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// folder is the real path of a folder that paths must stay in.
type folder string

// projectFolder refuses the folders that clients start servers in when they are told of none.
func projectFolder() (folder, error) {
	dir, err := realPath(".")
	if err != nil {
		return "", err
	}
	home, _ := os.UserHomeDir()
	if realHome, _ := realPath(home); filepath.Dir(dir) == dir || home != "" && dir == realHome {
		return "", fmt.Errorf("%s is too wide to be the project folder; name one with --dir", dir)
	}
	return folder(dir), nil
}

// realPath follows the links in a path, as far as that exists.
func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return resolved, err
	}
	if _, err := os.Lstat(path); err == nil {
		return "", errors.New("it is a link that leads nowhere")
	}
	parent, err := realPath(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

// resolve returns where a path really leads, relative to the folder, unless that is outside it or is a dot-file.
// Callers use what it returns, since the system reads "link/.." otherwise than it looks.
func (f folder) resolve(path string) (string, error) {
	resolved, err := realPath(path)
	if err == nil {
		resolved, err = filepath.Rel(string(f), resolved)
	}
	if err != nil || !filepath.IsLocal(resolved) {
		return "", fmt.Errorf("%s is outside the project folder", path)
	}
	if resolved != "." && hasDotPart(resolved) {
		return "", fmt.Errorf("%s is a dot-file or in a dot-folder, which an agent may not use", path)
	}
	return resolved, nil
}

func hasDotPart(path string) bool { return strings.Contains("/"+filepath.ToSlash(path), "/.") }

// permit is for a path that will be opened as it is written.
func (f folder) permit(path string) error {
	resolved, err := f.resolve(path)
	if err != nil {
		return err
	}
	written, missing := os.Stat(path)
	if vetted, err := os.Stat(filepath.Join(string(f), resolved)); missing == nil && (err != nil || !os.SameFile(written, vetted)) {
		return fmt.Errorf("%s is outside the project folder", path)
	}
	return nil
}
