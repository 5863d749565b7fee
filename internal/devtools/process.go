package devtools

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/gofrs/flock"

	"github.com/plainstep/plainstep/internal/proctree"
)

const (
	scratchPattern = "plainstep-browser-*"
	ownerFile      = "owner.lock"
	logFile        = "browser.log"
	// A folder this young may belong to a process that has not locked it yet.
	youngScratch    = 10 * time.Second
	maxSocketFolder = 58
)

// Process is a running browser and its private folder.
type Process struct {
	// Transport is the browser's end of the protocol.
	Transport Transport
	// Scratch holds the profile, and anything else that must go when the browser does.
	Scratch string

	command *exec.Cmd
	tree    *proctree.Tree
	owner   *flock.Flock
}

// Start runs the browser with a new profile under parent. The browser ends when its pipe closes, so it cannot outlive this process.
func Start(path, parent string, args []string) (*Process, error) {
	scratch, err := os.MkdirTemp(parent, scratchPattern)
	if err != nil {
		return nil, fmt.Errorf("cannot make the browser's profile folder: %w", err)
	}
	p := &Process{Scratch: scratch, owner: flock.New(filepath.Join(scratch, ownerFile))}
	if err := p.start(path, args); err != nil {
		p.Stop()
		return nil, fmt.Errorf("cannot start %s: %w", path, err)
	}
	sweepScratch(parent)
	return p, nil
}

func (p *Process) start(path string, args []string) error {
	if err := p.owner.Lock(); err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(p.Scratch, logFile))
	if err != nil {
		return err
	}
	defer log.Close()
	commands, toBrowser, err := os.Pipe()
	if err != nil {
		return err
	}
	defer commands.Close()
	fromBrowser, replies, err := os.Pipe()
	if err != nil {
		return errors.Join(err, toBrowser.Close())
	}
	defer replies.Close()
	p.Transport = chromedp.NewPipeConn(fromBrowser, toBrowser)

	own := []string{"--remote-debugging-pipe", "--user-data-dir=" + filepath.Join(p.Scratch, "profile")}
	command := exec.Command(path, append(own, args...)...)
	command.Stderr = log
	// What the browser leaves in the temporary folder then goes with the profile, unless that would make the path of
	// its socket too long.
	command.Env = append(os.Environ(), "TMPDIR="+p.Scratch)
	if len(p.Scratch) > maxSocketFolder {
		command.Env = append(command.Env, "TMPDIR=/tmp")
	}
	if err := givePipes(command, commands, replies); err != nil {
		return err
	}
	// Some launchers are shell scripts that do not exec.
	if p.tree, err = proctree.Start(command); err != nil {
		return err
	}
	p.command = command
	return nil
}

// LastWords returns the end of what the browser printed, to explain why it did not start.
func (p *Process) LastWords() string {
	printed, _ := os.ReadFile(filepath.Join(p.Scratch, logFile))
	lines := strings.Split(strings.TrimSpace(string(printed)), "\n")
	// A stack trace may follow the line that tells the cause.
	if fatal := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, ":FATAL:") }); fatal >= 0 {
		return lines[fatal]
	}
	return strings.Join(lines[max(0, len(lines)-5):], "\n")
}

// Stop ends the browser and all its processes, and removes its folder. The profile is not worth a clean shutdown.
func (p *Process) Stop() {
	if p.command != nil {
		p.tree.Kill()
		_ = p.command.Wait()
	}
	if p.Transport != nil {
		_ = p.Transport.Close()
	}
	_ = p.owner.Close()
	// A dying process may write one last file during the first pass. What is still left goes in the next sweep.
	if os.RemoveAll(p.Scratch) != nil {
		_ = os.RemoveAll(p.Scratch)
	}
}

// sweepScratch removes the folders of runs that were killed. A live run holds its folder's lock.
func sweepScratch(parent string) {
	folders, _ := filepath.Glob(filepath.Join(parent, scratchPattern))
	for _, folder := range folders {
		info, err := os.Lstat(folder)
		if err != nil || !info.IsDir() || time.Since(info.ModTime()) < youngScratch {
			continue
		}
		owner := flock.New(filepath.Join(folder, ownerFile))
		if free, _ := owner.TryLock(); free {
			_ = owner.Close()
			_ = os.RemoveAll(folder)
		}
	}
}
