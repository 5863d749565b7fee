package proctree

import (
	"cmp"
	"errors"
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Tree is a process and all that it has started. They are in a job that ends when its handle closes, which it also
// does when plainstep is killed.
type Tree struct {
	job     windows.Handle
	closing sync.Once
}

// Start starts a command as the root of a tree. A Ctrl-C at the terminal does not reach it.
func Start(command *exec.Cmd) (*Tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	t := &Tree{job: job}
	if err := t.start(command); err != nil {
		t.Kill()
		return nil, err
	}
	return t, nil
}

func (t *Tree) start(command *exec.Cmd) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(t.job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	// It is held until it is in the job, or it could start a process that is not.
	command.SysProcAttr = cmp.Or(command.SysProcAttr, &syscall.SysProcAttr{})
	command.SysProcAttr.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED
	if err := command.Start(); err != nil {
		return err
	}
	var adopted error
	held := command.Process.WithHandle(func(process uintptr) { adopted = t.adopt(process) })
	if err := cmp.Or(held, adopted); err != nil {
		return errors.Join(err, command.Process.Kill(), command.Wait())
	}
	return nil
}

func (t *Tree) adopt(process uintptr) error {
	if err := windows.AssignProcessToJobObject(t.job, windows.Handle(process)); err != nil {
		return err
	}
	// Go has closed the handle of the first thread, which ResumeThread would need.
	if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(process); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// AskToEnd kills, since a console program cannot be asked.
func (t *Tree) AskToEnd() { t.Kill() }

// Kill ends the processes at once.
func (t *Tree) Kill() { t.closing.Do(func() { _ = windows.CloseHandle(t.job) }) }
