//go:build !windows

package devtools

import (
	"os"
	"os/exec"
)

func givePipes(command *exec.Cmd, commands, replies *os.File) error {
	command.ExtraFiles = []*os.File{commands, replies}
	return nil
}
