package site

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/plainstep/plainstep/internal/secret"
)

const (
	shownLines = 15
	shownBytes = 4 << 10
	// More is read than is shown, so that a secret is masked whole before the text is cut.
	readBytes = 64 << 10
)

// secretsOfApp returns those that a command is given: in its own words, in the environment, and in the .env files of its folder.
func secretsOfApp(command, dir string) *secret.Set {
	var secrets secret.Set
	secrets.AddEncoded(secret.InCode(command)...)
	secrets.LearnEnvironment(os.Environ())
	entries, _ := os.ReadDir(filepath.Clean(dir))
	for _, entry := range entries {
		file := filepath.Join(dir, entry.Name())
		if name := entry.Name(); name != ".env" && !strings.HasPrefix(name, ".env.") {
			continue
		}
		// Some password managers make it a pipe, whose reading would wait.
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() <= readBytes {
			text, _ := os.ReadFile(file)
			secrets.LearnEnvironment(strings.Split(string(text), "\n"))
		}
	}
	return &secrets
}

// notStarted says why a command did not start the app, with the end of its output and none of its secrets.
func (s *Server) notStarted(command, dir string, cause error) error {
	secrets, output := secretsOfApp(command, dir), s.output()
	secrets.Learn(output)
	message := `"` + secrets.Mask(command) + `" did not start the app: ` + secrets.Mask(cause.Error())
	if output = secrets.Mask(output); output != "" {
		lines := strings.Split(strings.ToValidUTF8(output[max(0, len(output)-shownBytes):], ""), "\n")
		message += "\nIts last output:\n  " + strings.Join(lines[max(0, len(lines)-shownLines):], "\n  ")
	}
	return maskedError{errors.New(message), cause}
}

// maskedError reads as its masked message, and still tells errors.Is of an interruption.
type maskedError struct {
	error
	cause error
}

func (e maskedError) Unwrap() error { return e.cause }

func (s *Server) output() string {
	info, err := s.log.Stat()
	if err != nil {
		return ""
	}
	tail := make([]byte, readBytes)
	n, _ := s.log.ReadAt(tail, max(0, info.Size()-readBytes))
	// A colour may stand between a secret and its name.
	return strings.TrimSpace(ansi.Strip(string(tail[:n])))
}
