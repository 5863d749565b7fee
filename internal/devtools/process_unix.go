//go:build !windows

package devtools

import (
	"os"
	"os/exec"
	"syscall"
)

// givePipes also gives the browser a process group: some launchers are shell scripts that do not exec, and a Ctrl-C
// at the terminal must reach plainstep alone.
func givePipes(command *exec.Cmd, commands, replies *os.File) error {
	command.ExtraFiles = []*os.File{commands, replies}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}

func killTree(process *os.Process) {
	_ = syscall.Kill(-process.Pid, syscall.SIGKILL)
}
