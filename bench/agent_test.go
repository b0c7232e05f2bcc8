//go:build unix

// Package bench measures the built program. See docs/evidence.md.
package bench

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"text/tabwriter"
	"time"

	"glassbox/internal/testkit/rig"
)

const (
	model = "claude-sonnet-5-5"
	// rounds is how often each agent runs, in turn. Each figure is the median.
	rounds = 5
	// lastSteps is how many steps at the end a step's overhead is the median of.
	lastSteps = 21
)

// agent starts one program against a provider, with home as its only storage.
type agent struct {
	tool    string
	command func(b *testing.B, home, url string) *exec.Cmd
}

var glassbox = agent{"read_file", func(b *testing.B, home, url string) *exec.Cmd {
	program, err := filepath.Abs("../bin/glassbox")
	rig.Must(b, err)
	cmd := exec.Command(program, "run", "--model", "anthropic/"+model, "Read the files")
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GLASSBOX_HOME=" + home, "ANTHROPIC_BASE_URL=" + url, "OLLAMA_BASE_URL=" + url, "GLASSBOX_MAX_STEPS=0", "GLASSBOX_MAX_USD=0"}
	return cmd
}}

func pi(program string) agent {
	return agent{"read", func(b *testing.B, home, url string) *exec.Cmd {
		rig.Must(b, os.WriteFile(filepath.Join(home, "models.json"), fmt.Appendf(nil, `{"providers":{"anthropic":{"baseUrl":%q}}}`, url), 0o600))
		cmd := exec.Command(program, "--print", "--model", "anthropic/"+model, "Read the files")
		cmd.Env = []string{"PATH=" + filepath.Dir(program) + ":" + os.Getenv("PATH"), "PI_CODING_AGENT_DIR=" + home, "PI_OFFLINE=1"}
		return cmd
	}}
}

type figures struct{ startMs, stepMs, cpuMs, memoryMiB, ownMiB, storedKB, requestKB float64 }

// project makes files of 1 KB, so that 2,000 of them fit the model's window with no compaction.
func project(b *testing.B, files int) string {
	dir := b.TempDir()
	rig.Must(b, os.Mkdir(filepath.Join(dir, "src"), 0o755))
	for n := range files {
		rig.Must(b, os.WriteFile(filepath.Join(dir, fileName(n)), []byte(fileText(n, 1000)), 0o644))
	}
	return dir
}

func fileText(n, size int) string {
	var text strings.Builder
	for line := 0; text.Len() < size; line++ {
		fmt.Fprintf(&text, "value_%d = compute(%d, \"line %d of this file\")\n", n*31+line, n*line, line)
	}
	return text.String()
}

func peakMiB(ended *exec.Cmd) float64 {
	peak := float64(ended.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024
	}
	return peak
}

// ownMiB is what a running process holds besides the files that it has mapped, its program above all. Those pages
// are the system's cache, which every process shares, and how many it maps at each touch changes from build to build.
// Only Linux tells, and elsewhere it is 0.
func ownMiB(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "RssAnon:")
	var kb float64
	_, _ = fmt.Sscan(rest, &kb)
	return kb / 1024
}

func (a agent) run(b *testing.B, home, dir string, steps int) figures {
	var pid atomic.Int64
	var own float64
	p := &provider{tool: a.tool, steps: steps, asked: func() { own = max(own, ownMiB(int(pid.Load()))) }}
	server := httptest.NewServer(p)
	defer server.Close()
	cmd := a.command(b, home, server.URL)
	cmd.Dir, cmd.Env = dir, append(cmd.Env, "HOME="+home+"-user", "ANTHROPIC_API_KEY=sk-bench")
	var out, log strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &log
	before, began := sizeOf(b, home), time.Now()
	rig.Must(b, cmd.Start())
	pid.Store(int64(cmd.Process.Pid))
	if err := cmd.Wait(); err != nil || out.String() != "Done.\n" || len(p.arrived) != steps+1 || p.sizes[steps] < int64(steps)*1000 {
		b.Fatalf("%s did not read every file: %v, %d requests\n%s%s", cmd.Path, err, len(p.arrived), &out, &log)
	}
	var gaps []float64
	for n := max(1, steps-lastSteps+1); n <= steps; n++ {
		gaps = append(gaps, ms(p.arrived[n].Sub(p.answered[n-1])))
	}
	return figures{
		startMs: ms(p.arrived[0].Sub(began)), stepMs: median(gaps), cpuMs: ms(cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()),
		memoryMiB: peakMiB(cmd), ownMiB: own, storedKB: float64(sizeOf(b, home)-before) / 1000, requestKB: float64(p.sizes[steps]) / 1000,
	}
}

// installed gives a home in which the agent has run once, as it has for anyone but on their first day.
func (a agent) installed(b *testing.B, dir string) string {
	home := filepath.Join(b.TempDir(), "home")
	rig.Must(b, os.Mkdir(home, 0o700))
	rig.Must(b, os.Mkdir(home+"-user", 0o700))
	a.run(b, home, dir, 1)
	return home
}

func sizeOf(b *testing.B, dir string) (total int64) {
	rig.Must(b, filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() && filepath.Ext(info.Name()) != ".reserve" {
			total += info.Size()
		}
		return err
	}))
	return total
}

func ms(d time.Duration) float64 { return d.Seconds() * 1000 }

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// compare prints the medians of two sets of runs, the first over the second, and the worst such ratio in one round.
func compare(first, second string, a, b []figures) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\n\t%s\t%s\tratio\tworst round\n", first, second)
	row := func(name string, of func(figures) float64) {
		mid := func(runs []figures) float64 {
			return of(slices.SortedFunc(slices.Values(runs), func(x, y figures) int { return cmp.Compare(of(x), of(y)) })[len(runs)/2])
		}
		var worst float64
		for i := range a {
			worst = max(worst, of(a[i])/of(b[i]))
		}
		fmt.Fprintf(table, "%s\t%.1f\t%.1f\t%.3f\t%.3f\n", name, mid(a), mid(b), mid(a)/mid(b), worst)
	}
	row("start to first request, ms", func(f figures) float64 { return f.startMs })
	row("overhead a step at the end, ms", func(f figures) float64 { return f.stepMs })
	row("CPU, ms", func(f figures) float64 { return f.cpuMs })
	row("peak memory of its own, MiB", func(f figures) float64 { return f.ownMiB })
	row("peak with its program's pages, MiB", func(f figures) float64 { return f.memoryMiB })
	row("stored, KB", func(f figures) float64 { return f.storedKB })
	row("last request, KB", func(f figures) float64 { return f.requestKB })
	_ = table.Flush()
}

func BenchmarkAgainstPi(b *testing.B) {
	install := exec.Command("./install-pi.sh")
	install.Stderr = os.Stderr
	program, err := install.Output()
	if err != nil {
		b.Skipf("pi could not be installed, which needs micromamba: %v", err)
	}
	other, dir := pi(strings.TrimSpace(string(program))), project(b, 200)
	var ours, theirs []figures
	for range rounds {
		ours = append(ours, glassbox.run(b, glassbox.installed(b, dir), dir, 200))
		theirs = append(theirs, other.run(b, other.installed(b, dir), dir, 200))
	}
	compare("glassbox", "pi", ours, theirs)
}

func BenchmarkLongRun(b *testing.B) {
	dir := project(b, 2000)
	long, short := glassbox.run(b, glassbox.installed(b, dir), dir, 2000), glassbox.run(b, glassbox.installed(b, dir), dir, 200)
	compare("2,000 steps", "200 steps", []figures{long}, []figures{short})
}
