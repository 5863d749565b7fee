package prompt

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/plainstep/plainstep/internal/step"
)

const maxOffered = 12

// input reads lines: from a terminal with editing, history and completion, and from anything else as they are.
type input struct {
	scanner *bufio.Scanner
	editor  *editor
	fd      int
}

// editor edits one line at a time.
type editor struct {
	keys    io.Reader
	out     io.Writer
	names   func() []string
	current *term.Terminal
}

func newInput(in io.Reader, out io.Writer, names func() []string) *input {
	file, isFile := in.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		scanner := bufio.NewScanner(in)
		scanner.Buffer(nil, step.MaxLineBytes)
		return &input{scanner: scanner}
	}
	return &input{editor: newEditor(file, out, names), fd: int(file.Fd())}
}

func newEditor(in io.Reader, out io.Writer, names func() []string) *editor {
	e := &editor{keys: keys{in}, out: out, names: names}
	e.reset()
	return e
}

// readLine returns io.EOF once for each Ctrl-D. The terminal by itself would go on returning it.
func (e *editor) readLine() (string, error) {
	line, err := e.current.ReadLine()
	if err != nil {
		_, _ = io.WriteString(e.out, "\r\n")
		e.reset()
	}
	return line, err
}

func (e *editor) reset() {
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{e.keys, e.out}, "step> ")
	if e.current != nil {
		terminal.History = e.current.History
	}
	e.current = terminal
	terminal.AutoCompleteCallback = func(line string, at int, key rune) (string, int, bool) {
		if key != '\t' {
			return "", 0, false
		}
		done, choices := complete(line[:at], e.names())
		if len(choices) > maxOffered {
			choices = append(choices[:maxOffered], fmt.Sprintf("(%d more)", len(choices)-maxOffered))
		}
		if len(choices) > 0 {
			_, _ = fmt.Fprintln(terminal, "  "+strings.Join(choices, "\n  "))
		}
		return done + line[at:], len(done), true
	}
}

// keys makes Ctrl-C empty the line, as in a shell. The line editor would take it for the end of the input.
type keys struct{ io.Reader }

func (k keys) Read(p []byte) (int, error) {
	const ctrlC, ctrlE, ctrlU = 3, 5, 21
	n, err := k.Reader.Read(p[:max(1, len(p)/2)])
	return copy(p, bytes.ReplaceAll(p[:n], []byte{ctrlC}, []byte{ctrlE, ctrlU})), err
}

func (i *input) atTerminal() bool { return i.editor != nil }

// read returns the next line. The terminal is raw only meanwhile, so that Ctrl-C can stop a step.
func (i *input) read(ctx context.Context) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	next := func() (string, error) {
		if i.scanner.Scan() {
			return i.scanner.Text(), nil
		}
		return "", cmp.Or(i.scanner.Err(), io.EOF)
	}
	if i.atTerminal() {
		state, err := term.MakeRaw(i.fd)
		if err != nil {
			return "", err
		}
		defer func() { _ = term.Restore(i.fd, state) }()
		if width, height, err := term.GetSize(i.fd); err == nil && width > 0 {
			_ = i.editor.current.SetSize(width, height)
		}
		next = i.editor.readLine
	}
	type answer struct {
		line string
		err  error
	}
	answers := make(chan answer, 1)
	go func() {
		line, err := next()
		answers <- answer{line, err}
	}()
	select {
	case a := <-answers:
		return a.line, a.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
