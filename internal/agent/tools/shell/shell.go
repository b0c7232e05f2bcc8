// Package shell is the coding agent's bash tool, with its background jobs, and
// what can be told about a command by reading it.
package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/base/lazy"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/tool"
)

const (
	// maxCommand is below what Linux allows one argument.
	maxCommand = 100_000
	maxJobs    = 8
	// maxEnded is how many ended commands' output stays readable.
	maxEnded = 16
)

// Options hold for every command of a Shell.
type Options struct {
	// Access, if set, is asked as each command starts.
	Access func() Access
	// StandIn, if set, takes the workspace's place.
	StandIn *sandbox.StandIn
	// Served, if set, is told when a job's server opens to the person, and when it closes. It must not wait.
	Served func(job string, server sandbox.Server, open bool)
}

// Access is what a command may do.
type Access struct {
	// ReadOnly is as in sandbox.Command, and Network gives all of it.
	ReadOnly, Network bool
	// Hosts, if set, lists the approved ones. A command gets a proxy if there are any, or if it asks for the network.
	Hosts func() []string
}

// Shell runs commands in a sandbox. It is safe for concurrent use.
type Shell struct {
	box     *sandbox.Sandbox
	options Options
	// life is the background jobs' context.
	life context.Context
	end  context.CancelFunc

	mu sync.Mutex
	// kept are the jobs, and the commands whose output was cut, oldest first.
	kept   []*process
	counts map[string]int
	// latest is the foreground command, while one runs.
	latest *glimpse
}

// New returns a shell that does not own box: closing it leaves box open.
func New(box *sandbox.Sandbox, options Options) *Shell {
	s := &Shell{box: box, options: options, counts: map[string]int{}}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

// Result is how a command went.
type Result struct {
	ExitCode int
	// Text is the exit code and the output as the bash tool would give them: safe to show, and under 30,000 bytes.
	Text string
}

// Run runs a command until it or ctx ends. With an error there is no exit
// code, and Text has the output until then.
func (s *Shell) Run(ctx context.Context, command string) (Result, error) {
	return s.foreground(ctx, Request{Command: command}, tool.Call{})
}

// Close ends every job and waits for them.
func (s *Shell) Close() {
	s.mu.Lock()
	s.end()
	kept := slices.Clone(s.kept)
	s.mu.Unlock()
	for _, p := range kept {
		<-p.done
	}
}

// process is one command, running or ended.
type process struct {
	request Request
	command sandbox.Command
	keeper  *keeper
	// servers is guarded by the Shell's lock.
	servers        []sandbox.Server
	stdout, stderr stream
	stop           context.CancelFunc
	started        chan struct{}
	box            *sandbox.Sandbox
	// done is closed once code, err and limit are set.
	done chan struct{}
	code int
	err  error
	// limit is a sentence about the limit that ended it, if one did.
	limit string

	// id is set before the process is kept.
	id string
	// reading guards shown, which is how much of each stream has been reported.
	reading sync.Mutex
	shown   [2]int64
}

var errTimeout = errors.New("timed out")

// prepare is called without the Shell's lock, since Access may wait for someone who wants it.
func (s *Shell) prepare(r Request, alone bool) *process {
	var access Access
	if s.options.Access != nil {
		access = s.options.Access()
	}
	p := &process{request: r, box: s.box, started: make(chan struct{}), done: make(chan struct{})}
	p.keeper = &keeper{command: r.Command, approved: access.Hosts, questions: make(chan question), decided: map[string]bool{}, alone: alone}
	p.command = sandbox.Command{
		Argv: []string{"bash", "-c", "--", r.Command}, Background: r.Background, StandIn: s.options.StandIn,
		Network: access.Network, Online: r.Network, ReadOnly: access.ReadOnly,
		Stdout: &p.stdout, Stderr: &p.stderr, Started: func() { close(p.started) }, Limited: func(sentence string) { p.limit = sentence },
	}
	if access.Hosts != nil {
		if p.command.Approved = access.Hosts(); r.Network || len(p.command.Approved) > 0 {
			p.command.Keeper = p.keeper
		}
	}
	if r.Background && s.options.Served != nil {
		p.command.Serves = func(server sandbox.Server) {
			s.mu.Lock()
			defer s.mu.Unlock()
			p.servers = append(p.servers, server)
			s.options.Served(p.id, server, true)
		}
	}
	return p
}

// start runs p until it ends, ctx does, or its timeout passes.
func (s *Shell) start(ctx context.Context, p *process) {
	ctx, cancel := context.WithCancelCause(ctx)
	p.stop = func() { cancel(nil) }
	go func() {
		defer close(p.done)
		defer p.stop()
		p.code, p.err = s.box.Run(ctx, p.command)
		s.closeServers(p)
		if p.err != nil && errors.Is(context.Cause(ctx), errTimeout) {
			p.err = errTimeout
		}
	}()
	if p.request.Timeout > 0 {
		// The clock starts with the command, not with a remote sandbox's first upload, and stands while the person is asked.
		go func() {
			select {
			case <-p.done:
			case <-p.started:
				for left := p.request.Timeout; !p.wait(ctx, left) && ctx.Err() == nil; {
					if left = p.keeper.overtime(); left == 0 {
						cancel(errTimeout)
					}
				}
			}
		}()
	}
}

// attend waits for p until it ends or until does, and meanwhile puts its questions through call.
func (p *process) attend(ctx context.Context, call tool.Call, until <-chan time.Time) {
	for {
		// A question that is waiting comes first, or a call that does not wait might never put it.
		select {
		case q := <-p.keeper.questions:
			p.keeper.put(q, call, p.ended)
			continue
		default:
		}
		select {
		case q := <-p.keeper.questions:
			p.keeper.put(q, call, p.ended)
			continue
		case <-p.done:
		case <-until:
		case <-ctx.Done():
		}
		return
	}
}

// wait reports whether p has ended, giving it up to d.
func (p *process) wait(ctx context.Context, d time.Duration) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-p.done:
	case <-timer.C:
	case <-ctx.Done():
	}
	return p.ended()
}

func (p *process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// status says how a process ended, given the last of its output.
func (p *process) status(output string) string {
	switch {
	case p.err == nil:
		return strings.TrimSpace(fmt.Sprintf("Exit code %d. %s", p.code, cmp.Or(p.limit, p.box.FileLimit(p.code, output))))
	case errors.Is(p.err, errTimeout):
		return fmt.Sprintf("Timed out after %g s, and was ended with all that it started. Give it a longer timeout_seconds, or use background.", p.request.Timeout.Seconds())
	case errors.Is(p.err, context.DeadlineExceeded):
		return "Timed out, and was ended with all that it started."
	case errors.Is(p.err, context.Canceled):
		return "Stopped."
	}
	text, _ := fromStart([]byte(p.err.Error()), maxStatus)
	return text
}

// unreachable matches what common programs say when there is no network.
var unreachable = lazy.Regexp(`(?i)network is unreachable|could not resolve host|failure in name resolution|EAI_AGAIN|ENOTCACHED|` +
	`GOPROXY=off|reading file://\S+/cache/download/|--offline|offline mode`)

// frozenGit matches what git says when it cannot write to its folder.
var frozenGit = lazy.Regexp(`(?m)^(fatal|error): .*\.git/.*Read-only file system`)

func (s *Shell) foreground(ctx context.Context, r Request, call tool.Call) (Result, error) {
	p := s.prepare(r, call.Ask == nil)
	s.start(ctx, p)
	unwatch := s.watch(p, secret.From(ctx))
	p.attend(ctx, call, nil)
	<-p.done
	unwatch()
	output := p.news(secret.From(ctx), func() string {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.keepLocked(p, "output")
		return p.id
	})
	status := p.status(output)
	switch c := p.command; {
	case p.code == 0:
	case c.ReadOnly && !c.Network:
		status += " In plan mode the files are read-only, and the network is off."
	case frozenGit().MatchString(output):
		status += " The sandbox keeps .git read-only. Use the agent's git tool, or git in another terminal."
	case c.Network, !unreachable().MatchString(output):
	case !r.Network:
		status += ` The network is off; ask for it with "network": true.`
	case c.Keeper != nil:
		status += " Only a program that uses $HTTPS_PROXY reaches the network."
	}
	return Result{ExitCode: p.code, Text: status + p.keeper.news(call.Facts) + output}, p.err
}

func (s *Shell) background(r Request) (*process, error) {
	p := s.prepare(r, false)
	s.mu.Lock()
	defer s.mu.Unlock()
	var running []string
	for _, p := range s.kept {
		if !p.ended() {
			running = append(running, p.id)
		}
	}
	switch {
	case s.life.Err() != nil:
		return nil, errors.New("this shell is closed")
	case len(running) >= maxJobs:
		return nil, fmt.Errorf("not run: at most %d jobs run at once. End one of %s with stop_job, through call_tool", maxJobs, strings.Join(running, ", "))
	}
	s.start(s.life, p)
	s.keepLocked(p, "job")
	return p, nil
}

// keepLocked names p, and forgets the oldest ended processes beyond maxEnded.
func (s *Shell) keepLocked(p *process, kind string) {
	s.counts[kind]++
	p.id = fmt.Sprintf("%s-%d", kind, s.counts[kind])
	s.kept = append(s.kept, p)
	ended := 0
	for i := len(s.kept) - 1; i >= 0; i-- {
		if s.kept[i].ended() {
			if ended++; ended > maxEnded {
				s.kept = slices.Delete(s.kept, i, i+1)
			}
		}
	}
}

func (s *Shell) find(id string) (*process, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var ids []string
	for _, p := range s.kept {
		if p.id == id {
			return p, nil
		}
		ids = append(ids, p.id)
	}
	if len(ids) == 0 {
		return nil, fmt.Errorf("there is no %.40q, nor any other job or kept output; they do not outlast Glassbox", id)
	}
	return nil, fmt.Errorf("there is no %.40q, only %s", id, strings.Join(ids, ", "))
}
