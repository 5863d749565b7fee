package site

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// shell hands the command over as it was written, since cmd.exe has quoting rules of its own.
func shell(command string, _ *os.File) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /S /C "` + command + `"`, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return cmd
}

// endTree insists at the first call, since a console program cannot be asked to end. It holds the process's handle
// meanwhile, or the id of a shell that has ended could be another program's.
func endTree(process *os.Process, force bool) {
	if !force {
		_ = process.WithHandle(func(uintptr) { _ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(process.Pid)).Run() })
	}
}
