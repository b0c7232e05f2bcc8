package coder

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"glassbox/internal/agent/tools/shell"
	"glassbox/internal/core/tool"
)

// checkTime is how long a project's check may take.
const checkTime = 15 * time.Minute

// shells holds an agent's shell. It is made for the first command, and made anew if the terms change.
type shells struct {
	mu      sync.Mutex
	current *shell.Shell
	kind    string
	network bool
}

func (a *agent) shell() (*shell.Shell, error) {
	t, s := a.terms(), &a.shells
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil && s.kind == t.Sandbox && s.network == t.AllowNetwork {
		return s.current, nil
	}
	s.closeLocked()
	box, err := a.sandbox(t)
	if err != nil {
		return nil, err
	}
	s.current, s.kind, s.network = shell.New(box, shell.Options{Access: a.access, Served: a.tellOfServer}), t.Sandbox, t.AllowNetwork
	return s.current, nil
}

func (s *shells) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closeLocked()
}

func (s *shells) closeLocked() {
	if s.current != nil {
		s.current.Close()
		s.current = nil
	}
}

// inShell stands for one of the shell's tools, whose definition is the same whatever the sandbox.
func (a *agent) inShell(pick func(*shell.Shell) tool.Tool) own {
	return own{pick(shell.New(nil, shell.Options{})).Def(), func(ctx context.Context, call tool.Call) (string, error) {
		sh, err := a.shell()
		if err != nil {
			return "", err
		}
		return pick(sh).Run(ctx, call)
	}}
}

// bashTool marks a command that was the project's check.
func (a *agent) bashTool() tool.Tool {
	run := a.inShell((*shell.Shell).Bash)
	return own{run.def, func(ctx context.Context, call tool.Call) (string, error) {
		request, unread := shell.Parse(call.Args)
		isCheck := func() bool {
			check, _ := a.findCheck(a.terms())
			return unread == nil && check != "" && shell.RunsCheck(request.Command, check)
		}
		restored := isRemote(a.terms()) && isCheck()
		if restored {
			if err := a.restoreCopy(ctx); err != nil {
				return "", err
			}
		}
		text, err := run.Run(ctx, call)
		call.Facts.Check = call.Facts.ExitCode != nil && (restored || isCheck())
		if call.Facts.Check && *call.Facts.ExitCode == 0 {
			a.rememberCheck()
		}
		return text, err
	}}
}

func (a *agent) runCheck(ctx context.Context, command string) (output string, exitCode *int, err error) {
	sh, err := a.shell()
	if err == nil {
		err = a.restoreCopy(ctx)
	}
	if err != nil {
		return "", nil, err
	}
	limited, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	result, err := sh.Run(limited, command)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return fmt.Sprintf("It was stopped after %.0f minutes.\n%s", checkTime.Minutes(), result.Text), nil, nil
	}
	if err == nil && result.ExitCode == 0 {
		a.rememberCheck()
	}
	return result.Text, &result.ExitCode, err
}
