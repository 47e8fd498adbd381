//go:build unix

package measure

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// prepareSystem turns core dumps off, which would make each crash slow and
// leave a file in the test's folder.
func prepareSystem() error { return syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{}) }

// run runs a command in a process group of its own, and ends the whole group
// when the command ends or passes a limit. It makes the system calls itself:
// for a short test, the goroutines of os/exec cost a large part of the run.
func (r *runner) run(ctx context.Context, c command, limit limits) (ending, error) {
	pid, pipes, err := start(c)
	if err != nil {
		return ending{}, err
	}
	defer closeAll(pipes[:]...)
	limitFiles(pid, limit.output)

	kill := func() { _ = syscall.Kill(-pid, syscall.SIGKILL) } // fails only if all have ended
	var late atomic.Bool
	timer := time.AfterFunc(limit.time, func() { late.Store(true); kill() })
	defer timer.Stop()
	defer context.AfterFunc(ctx, kill)()

	p := process{pid: pid}
	flooded, err := r.collect(&p, pipes, limit.output)
	if flooded || err != nil {
		kill()
	}
	err = errors.Join(err, p.wait(0))
	kill()

	switch signal := p.status.Signal(); {
	case flooded || signal == syscall.SIGXFSZ:
		return ending{exceeded: outputLimit}, cmp.Or(ctx.Err(), err)
	case signal == syscall.SIGKILL && late.Load():
		return ending{exceeded: timeLimit}, cmp.Or(ctx.Err(), err)
	case p.status.Signaled():
		return ending{status: 128 + int(signal)}, cmp.Or(ctx.Err(), err)
	}
	return ending{status: p.status.ExitStatus()}, cmp.Or(ctx.Err(), err)
}

// start returns the process and the pipes from its stdout and stderr.
func start(c command) (pid int, pipes [2]int, err error) {
	stdinPath := cmp.Or(c.stdin, os.DevNull)
	stdin, err := syscall.Open(stdinPath, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return 0, pipes, &fs.PathError{Op: "open", Path: stdinPath, Err: err}
	}
	stdout, stderr := [2]int{-1, -1}, [2]int{-1, -1}
	if err = errors.Join(pipe(stdout[:]), pipe(stderr[:])); err == nil {
		pid, err = syscall.ForkExec(c.path, c.args, &syscall.ProcAttr{
			Dir: c.dir, Env: c.env, Sys: ownGroup(),
			Files: []uintptr{uintptr(stdin), uintptr(stdout[1]), uintptr(stderr[1])},
		})
	}
	closeAll(stdin, stdout[1], stderr[1])
	if err != nil {
		closeAll(stdout[0], stderr[0])
		return 0, pipes, &fs.PathError{Op: "start", Path: c.path, Err: err}
	}
	return pid, [2]int{stdout[0], stderr[0]}, nil
}

func closeAll(descriptors ...int) {
	for _, descriptor := range descriptors {
		syscall.Close(descriptor)
	}
}

// collect reads the pipes until they close or pass the limit. A child left in
// the background may hold them open, so it also stops once the process has
// ended and they are silent.
func (r *runner) collect(p *process, pipes [2]int, limit int) (flooded bool, err error) {
	const silence = 100 // milliseconds
	r.stdout, r.stderr = r.stdout[:0], r.stderr[:0]
	polled := []unix.PollFd{{Fd: int32(pipes[0]), Events: unix.POLLIN}, {Fd: int32(pipes[1]), Events: unix.POLLIN}}
	for polled[0].Fd >= 0 || polled[1].Fd >= 0 {
		ready, err := unix.Poll(polled, silence)
		switch {
		case errors.Is(err, syscall.EINTR):
			continue
		case err != nil || ready == 0 && p.ended:
			return false, err
		}
		for i, output := range []*[]byte{&r.stdout, &r.stderr} {
			if err := readReady(&polled[i], output); err != nil {
				return false, err
			}
		}
		if len(r.stdout)+len(r.stderr) > limit {
			return true, nil
		}
		if ready == 0 {
			if err := p.wait(syscall.WNOHANG); err != nil {
				return false, err
			}
		}
	}
	return false, nil
}

// readReady appends what a pipe holds, and stops polling it at its end.
func readReady(polled *unix.PollFd, output *[]byte) error {
	if polled.Revents == 0 {
		return nil
	}
	buffer := slices.Grow(*output, 64<<10)
	n, err := syscall.Read(int(polled.Fd), buffer[len(buffer):cap(buffer)])
	if err != nil {
		return err
	}
	*output = buffer[:len(buffer)+n]
	if n == 0 {
		polled.Fd = -1
	}
	return nil
}

type process struct {
	pid    int
	ended  bool
	status syscall.WaitStatus
}

func (p *process) wait(options int) error {
	for !p.ended {
		pid, err := syscall.Wait4(p.pid, &p.status, options, nil)
		p.ended = pid == p.pid
		if !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
	return nil
}
