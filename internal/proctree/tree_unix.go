//go:build !windows

package proctree

import (
	"os/exec"
	"syscall"
)

// Tree is a process and all that it has started.
type Tree struct{ group int }

// Start starts a command as the root of a tree. A Ctrl-C at the terminal does not reach it.
func Start(command *exec.Cmd) (*Tree, error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return nil, err
	}
	return &Tree{command.Process.Pid}, nil
}

// AskToEnd gives the processes a chance to tidy up.
func (t *Tree) AskToEnd() { _ = syscall.Kill(-t.group, syscall.SIGTERM) }

// Kill ends the processes at once.
func (t *Tree) Kill() { _ = syscall.Kill(-t.group, syscall.SIGKILL) }
