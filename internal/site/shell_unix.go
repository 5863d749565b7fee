//go:build !windows

package site

import (
	"os"
	"os/exec"
)

// shell runs the command beside a watcher that ends their process group when the leash closes.
// The command's own shell waits for its children when it is told to end, so that they get time to tidy up.
func shell(command string, leash *os.File) *exec.Cmd {
	cmd := exec.Command("sh", "-c", `(read _ <&3; kill 0) & exec 3<&-; trap : TERM; eval "$1"`, "sh", command)
	cmd.ExtraFiles = []*os.File{leash}
	return cmd
}
