package sandbox

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
)

// loopback is a network with nothing outside it, which bubblewrap's commands
// share once one runs in the background or has a proxy, so that a test can reach a server.
// This program holds it, started again, and ends when its input does.
type loopback struct {
	mu    sync.Mutex
	tried bool
	// prefix is the command that enters it, or nil.
	prefix []string
	holder *exec.Cmd
	// pid is the holder's own, and control its input. Both are set before any command enters.
	pid     string
	control *net.UnixConn
	// lending is held from a request for a socket until its answer.
	lending sync.Mutex
}

// enter returns what to put before bwrap, or nil for a network of the command's own.
func (n *loopback) enter(ctx context.Context, b *bubblewrap, create bool) []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	if create && !n.tried && b.policy.Workspace != "" {
		n.prefix = n.createLocked(ctx, b)
		if n.tried = n.prefix != nil || ctx.Err() == nil; n.prefix == nil {
			n.closeLocked()
		}
	}
	return n.prefix
}

func (n *loopback) createLocked(ctx context.Context, b *bubblewrap) []string {
	nsenter := b.host.program("nsenter", b.policy.Workspace)
	self, err := executable()
	if nsenter == "" || err != nil {
		return nil
	}
	// It is run by its open file, since a command may have replaced what its path names.
	image, err := os.Open(runningImage(self))
	if err != nil {
		return nil
	}
	defer image.Close()
	ours, theirs, err := socketPair()
	if err != nil {
		return nil
	}
	defer ours.Close()
	defer theirs.Close()
	control, err := net.FileConn(ours)
	if err != nil {
		return nil
	}
	n.control = control.(*net.UnixConn)
	info, infoEnd, err := os.Pipe()
	if err != nil {
		return nil
	}
	defer info.Close()
	holder := exec.Command(b.program, append(b.unprivileged()[1:], "--unshare-net", "--ro-bind", "/", "/", "--info-fd", "3", "/proc/self/fd/4", holdRole)...)
	holder.Env, holder.Dir, holder.Stdin, holder.ExtraFiles = []string{}, "/", theirs, []*os.File{infoEnd, image}
	detach(holder)
	b.owner.Swap(holder)
	err = holder.Start()
	_, _ = infoEnd.Close(), theirs.Close()
	if err != nil {
		return nil
	}
	n.holder = holder
	var child struct {
		PID int `json:"child-pid"`
	}
	// Once it answers, the network is set up.
	if listener, err := n.listen(anyLoopbackPort); err != nil || listener.Close() != nil || json.NewDecoder(info).Decode(&child) != nil {
		return nil
	}
	n.pid = strconv.Itoa(child.PID)
	prefix := []string{nsenter, "--target", n.pid, "--user", "--net"}
	if b.owner == nil {
		prefix = append(prefix, "--preserve-credentials")
	}
	prefix = append(prefix, "--")
	trial := exec.CommandContext(ctx, nsenter, slices.Concat(prefix[1:], b.unprivileged(), []string{"--ro-bind", "/", "/", "/bin/sh", "-c", ":"})...)
	if trial.Env = holder.Env; trial.Run() != nil {
		return nil
	}
	return prefix
}

// openGate puts a command's proxy in the network. Only a command that is online sends loopback's requests
// there too, since a test that finds its own server down would otherwise ask for this computer's.
func (n *loopback) openGate(ctx context.Context, p *runSpec) error {
	if p.gate.Inside = n.dial; !p.Online {
		for _, name := range []string{"NO_PROXY", "no_proxy"} {
			p.env[name] = "localhost,127.0.0.1,::1"
		}
	}
	p.forwardServices(ctx, n.listen)
	_, err := p.openGate(ctx, n.listen)
	return err
}

func (n *loopback) close() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.closeLocked()
}

func (n *loopback) closeLocked() {
	if n.control != nil {
		_ = n.control.Close()
	}
	if n.holder != nil {
		_ = n.holder.Wait()
		n.holder, n.prefix = nil, nil
	}
}
