package site

import (
	"os"
	"os/exec"
	"syscall"
)

// shell hands the command over as it was written, since cmd.exe has quoting rules of its own.
func shell(command string, _ *os.File) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /S /C "` + command + `"`}
	return cmd
}
