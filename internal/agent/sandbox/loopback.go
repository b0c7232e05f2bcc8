package sandbox

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
)

// loopback is a network with nothing outside it, which bubblewrap's commands
// share once one runs in the background, so that a test can reach a server.
// An idle process holds it, and ends when its input does.
type loopback struct {
	mu    sync.Mutex
	tried bool
	// prefix is the command that enters it, or nil.
	prefix []string
	holder *exec.Cmd
	input  io.Closer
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
	if nsenter == "" {
		return nil
	}
	info, infoEnd, err := os.Pipe()
	if err != nil {
		return nil
	}
	defer info.Close()
	holder := exec.Command(b.program, append(b.unprivileged()[1:], "--unshare-net", "--ro-bind", "/", "/", "--info-fd", "3", "/bin/sh", "-c", "echo; read -r line")...)
	holder.Env, holder.Dir, holder.ExtraFiles = []string{}, "/", []*os.File{infoEnd}
	detach(holder)
	b.owner.Swap(holder)
	input, _ := holder.StdinPipe()
	output, _ := holder.StdoutPipe()
	err = holder.Start()
	_ = infoEnd.Close()
	if err != nil {
		return nil
	}
	n.holder, n.input = holder, input
	var child struct {
		PID int `json:"child-pid"`
	}
	if _, err := bufio.NewReader(output).ReadByte(); err != nil || json.NewDecoder(info).Decode(&child) != nil {
		return nil
	}
	prefix := []string{nsenter, "--target", strconv.Itoa(child.PID), "--user", "--net"}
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

func (n *loopback) close() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.closeLocked()
}

func (n *loopback) closeLocked() {
	if n.holder != nil {
		_ = n.input.Close()
		_ = n.holder.Wait()
		n.holder, n.prefix = nil, nil
	}
}
