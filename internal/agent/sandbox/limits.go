package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
)

// Limits bound each local command, with all that it starts. Zero means the default.
//
// Memory and processes are measured, on Linux only, because the kernel's own limits do not fit:
// one counts address space that runtimes reserve and never use, and the other spares root.
type Limits struct {
	// MemoryMB is memory in use. The default is three quarters of the machine's.
	MemoryMB  int
	Processes int
	// FileMB is the size of any one file.
	FileMB int
}

const (
	DefaultProcesses, DefaultFileMB = 2048, 16 << 10
	// threadsEach is how many threads a command may have for each process that it may have.
	threadsEach  = 16
	measureEvery = 100 * time.Millisecond
	// killed and fileTooLarge are the exit codes for SIGKILL and SIGXFSZ.
	killed, fileTooLarge = 128 + 9, 128 + 25
)

func (l Limits) orDefaults() Limits {
	return Limits{cmp.Or(l.MemoryMB, int(machineMemory()>>20)/4*3), cmp.Or(l.Processes, DefaultProcesses), cmp.Or(l.FileMB, DefaultFileMB)}
}

func megabytes(n int) string { return humanize.Comma(int64(n)) + " MB" }

// watch runs a command, and ends it if it passes the limit on memory or processes.
func (l Limits) watch(ctx context.Context, j jail, p runSpec) (int, error) {
	watched, end := context.WithCancel(ctx)
	var met string
	var watcher sync.WaitGroup
	p.spawned = func(pid int) {
		watcher.Go(func() {
			if met = l.await(watched, newProcessTree(pid)); met != "" {
				end()
			}
		})
	}
	code, err := j.run(watched, p)
	end()
	watcher.Wait()
	if err == nil || met == "" || ctx.Err() != nil {
		return code, err
	}
	if p.Limited != nil {
		p.Limited("It was ended, with all that it started, for passing the limit of " + met + ".")
	}
	return killed, nil
}

// await names the first limit that is passed, or gives "" once ctx ends.
func (l Limits) await(ctx context.Context, tree *processTree) string {
	ticker := time.NewTicker(measureEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return ""
		case <-ticker.C:
		}
		switch used, most := tree.measure(), int64(l.MemoryMB)<<20; {
		case used.processes > l.Processes:
			return fmt.Sprintf("%d processes (the person's setting agent.max_processes)", l.Processes)
		case used.threads > l.Processes*threadsEach:
			return fmt.Sprintf("%d threads (%d times the person's setting agent.max_processes)", l.Processes*threadsEach, threadsEach)
		case most > 0 && used.memory > most && tree.exactMemory() > most:
			return megabytes(l.MemoryMB) + " of memory (the person's setting agent.max_memory_mb)"
		}
	}
}

// usage is what a command uses now. Its memory counts a shared page once for each process.
type usage struct {
	processes, threads int
	memory             int64
}

// A program that meets the limit on file size either dies, which its shell reports, or gets an error.
var diedOfSize, refusedSize = regexp.MustCompile(`File size limit exceeded`), regexp.MustCompile(`(?i)file too large|\bEFBIG\b|\bSIGXFSZ\b`)

// FileLimit names the limit on file size if a command's end suggests that it was met. The kernel tells only the command.
func (s *Sandbox) FileLimit(code int, output string) string {
	if s.kind.Remote() || code != fileTooLarge && !diedOfSize.MatchString(output) && (code == 0 || !refusedSize.MatchString(output)) {
		return ""
	}
	return "No file can grow past the limit of " + megabytes(s.limits.FileMB) + " (the person's setting agent.max_file_mb)."
}
