package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"github.com/natefinch/atomic"

	"github.com/plainstep/plainstep/internal/result"
)

// Folder returns the folder of a test file's baselines.
func Folder(testFile string) string {
	return strings.TrimSuffix(testFile, filepath.Ext(testFile)) + ".pictures"
}

// Path returns where a baseline lies: shop.pictures/home-linux-1280x720.png for "home" in shop.md. Only the letters
// and digits of the name are used, so no name leads out of that folder.
func Path(testFile, name, screen string) (string, error) {
	if !strings.ContainsFunc(name, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsNumber(c) }) {
		return "", errors.New("the name of a picture needs a letter or a digit")
	} else if len(name) > result.MaxSlugBytes {
		return "", fmt.Errorf("the name of a picture has %d bytes at most", result.MaxSlugBytes)
	}
	return filepath.Join(Folder(testFile), fmt.Sprintf("%s-%s-%s.png", result.Slug(name), runtime.GOOS, screen)), nil
}

// Read returns a baseline.
func Read(path string) (*image.RGBA, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Decode(data)
}

// Write stores a baseline, whole or not at all.
func Write(path string, pixels *image.RGBA) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(Encode(pixels))); err != nil {
		return err
	}
	return os.Chmod(path, 0o644)
}
