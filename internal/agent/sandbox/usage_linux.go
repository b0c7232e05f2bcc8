package sandbox

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// machineMemory is in bytes. In a container it is the container's.
func machineMemory() int64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info)
	total := int64(info.Totalram) * int64(info.Unit) //nolint:gosec // no machine has 2^63 bytes
	for _, file := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		if most, err := strconv.ParseInt(strings.TrimSpace(readSmall(file)), 10, 64); err == nil {
			total = min(total, most)
		}
	}
	return total
}

// processTree is the descendants of a process. None can leave it, since bubblewrap and the supervisor adopt orphans.
type processTree struct {
	root string
	// strangers are known to be outside, and so are not read again.
	strangers map[string]bool
	// memory holds each member's, as last measured.
	memory map[string]int64
}

func newProcessTree(root int) *processTree { return &processTree{root: strconv.Itoa(root)} }

func (t *processTree) measure() (used usage) {
	dir, err := os.Open("/proc")
	if err != nil {
		return used
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	strangers, statuses, children := map[string]bool{"0": true}, map[string]string{}, map[string][]string{}
	for _, pid := range names {
		if t.strangers[pid] {
			strangers[pid] = true
		} else if pid[0] <= '9' && pid != t.root {
			statuses[pid] = procFile(pid, "status")
			parent := procField(statuses[pid], "PPid")
			children[parent] = append(children[parent], pid)
		}
	}
	below := func(pids ...string) []string {
		tops := len(pids)
		for i := 0; i < len(pids); i++ {
			pids = append(pids, children[pids[i]]...)
			delete(children, pids[i])
		}
		return pids[tops:]
	}
	t.memory = map[string]int64{}
	for _, pid := range below(t.root) {
		threads, _ := strconv.Atoi(procField(statuses[pid], "Threads"))
		t.memory[pid] = procBytes(statuses[pid], "RssAnon", "RssShmem", "VmSwap")
		used = usage{used.processes + 1, used.threads + threads, used.memory + t.memory[pid]}
	}
	// One whose parent has just died is neither, and is read again.
	for pid := range children {
		if strangers[pid] {
			for _, other := range below(pid) {
				strangers[other] = true
			}
		}
	}
	t.strangers = strangers
	return used
}

// exactMemory counts a shared page once, which is slow to find out.
func (t *processTree) exactMemory() (total int64) {
	for pid, rough := range t.memory {
		if pages := procFile(pid, "smaps_rollup"); procField(pages, "Pss_Anon") != "" {
			total += procBytes(pages, "Pss_Anon", "Pss_Shmem", "SwapPss")
		} else if procField(procFile(pid, "status"), "RssAnon") != "" {
			total += rough
		}
	}
	return total
}

// procFile is empty for a process that has gone.
func procFile(pid, name string) string {
	data, _ := os.ReadFile("/proc/" + pid + "/" + name)
	return string(data)
}

func procField(text, name string) string {
	_, rest, _ := strings.Cut(text, "\n"+name+":")
	line, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(strings.TrimSuffix(line, "kB"))
}

func procBytes(text string, names ...string) (total int64) {
	for _, name := range names {
		kilobytes, _ := strconv.ParseInt(procField(text, name), 10, 64)
		total += kilobytes << 10
	}
	return total
}
