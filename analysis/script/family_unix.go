//go:build unix

package script

import (
	"os/exec"
	"strconv"
	"syscall"
)

// runFamily runs a command, and leaves none of its children behind. Cancelling it
// interrupts them as Ctrl-C would, so that they can remove their temporary
// files, and kills them once the command has ended or its WaitDelay has passed.
func runFamily(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGINT) }
	if err := command.Start(); err != nil {
		return err
	}
	defer guard(command.Process.Pid)()
	defer func() { _ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }() // fails when none is left
	return command.Wait()
}

// guard has a shell kill a process group if this program dies with no chance to.
// The shell waits on a pipe, which the system closes however the program ends.
func guard(group int) (release func()) {
	shell := exec.Command("/bin/sh", "-c", "read -r _; kill -s KILL -- -"+strconv.Itoa(group))
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // or a signal to our own group would end it too
	if _, err := shell.StdinPipe(); err != nil || shell.Start() != nil {
		return func() {} // a system with no shell can still run scripts
	}
	return func() { _, _ = shell.Process.Kill(), shell.Wait() }
}
