//go:build unix

package bench

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"glassbox/internal/testkit/rig"
)

// writeTranscript writes what Claude Code would, with a result of that size at each step. With compactAt it holds each
// request and its checksum, and starts afresh when that many bytes are in context. Without, it has only an endless conversation.
func writeTranscript(b *testing.B, path string, size, result, compactAt int) (steps int) {
	file, err := os.Create(path)
	rig.Must(b, err)
	defer file.Close()
	out, written, lines := bufio.NewWriter(file), 0, 0
	record := func(format string, args ...any) {
		n, _ := fmt.Fprintf(out, `{"sessionId":"s","timestamp":"2026-05-01T10:00:00Z",`+format+"}\n", args...)
		written += n
	}
	var history, tail []string
	held := 0
	message := func(role, block, more string) {
		lines++
		record(`"type":%q,"uuid":"%d","parentUuid":"%d","requestRef":"%d","message":{"role":%q,"content":[%s]%s}`, role, lines, lines-1, steps, role, block, more)
		if text := `{"content":[` + block + `],"role":"` + role + `"}`; compactAt > 0 {
			history, tail, held = append(history, text), append(tail, fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(text)))), held+len(text)
		}
	}
	system := `[{"text":"` + strings.Repeat("Be careful. ", 2000) + `","type":"text"}]`
	record(`"type":"api-request-shape","shapeHash":"h","shape":{"system":%s}`, system)
	message("user", `{"text":"Read it all.","type":"text"}`, "")
	for ; written < size; steps++ {
		if compactAt > 0 {
			const params = `"max_tokens":1000,%s"model":"claude-sonnet-5-5"`
			digest := sha256.Sum256(fmt.Appendf(nil, "{"+params+`,"system":%s}`, `"messages":[`+strings.Join(history, ",")+"],", system))
			record(`"type":"api-request","id":"%d","shapeHash":"h","params":{`+params+`},"base":"%d","keep":%d,"tail":[%s],"requestDigest":"%x"`,
				steps, "", steps-1, len(history)-len(tail), strings.Join(tail, ","), digest)
			tail = nil
		}
		message("assistant", fmt.Sprintf(`{"id":"t%d","input":{"file_path":"f%d.go"},"name":"Read","type":"tool_use"}`, steps, steps),
			fmt.Sprintf(`,"id":"m%d","model":"claude-sonnet-5-5","stop_reason":"tool_use","usage":{"input_tokens":9,"cache_read_input_tokens":%d,"output_tokens":20}`, steps, held/4))
		line := fmt.Sprintf(`\tvalue%d := \"some words\"\n`, steps)
		message("user", fmt.Sprintf(`{"content":"%s","tool_use_id":"t%d","type":"tool_result"}`, strings.Repeat(line, result/len(line)), steps), "")
		if compactAt > 0 && held > compactAt {
			lines++
			record(`"type":"system","subtype":"compact_boundary","uuid":"%d","logicalParentUuid":"%d"`, lines, lines-1)
			history, tail, held = nil, nil, 0
			message("user", fmt.Sprintf(`{"text":"A summary of %d steps.","type":"text"}`, steps), "")
		}
	}
	rig.Must(b, out.Flush())
	return steps
}

// BenchmarkImport gives what `glassbox import` takes for files of 20 and 200 MiB.
func BenchmarkImport(b *testing.B) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\nfile\tMiB\tsteps\tpeak memory, MB\tseconds\tCPU seconds\n")
	glassbox := func(home string, args ...string) (*exec.Cmd, string) {
		cmd := exec.Command("../bin/glassbox", args...)
		cmd.Env = []string{"HOME=" + home, "GLASSBOX_HOME=" + home}
		out, err := cmd.Output()
		rig.Must(b, err)
		return cmd, strings.TrimSpace(string(out))
	}
	measure := func(name, file string, steps int) {
		home, began := b.TempDir(), time.Now()
		cmd, _ := glassbox(home, "import", file)
		took := time.Since(began)
		_, list := glassbox(home, "sessions", "--json")
		rig.Holds(b, strings.ReplaceAll(list, " ", ""), fmt.Sprintf(`"steps":%d,`, steps), true)
		fmt.Fprintf(table, "%s\t%d\t%d\t%.0f\t%.1f\t%.1f\n", name, sizeOf(b, file)>>20, steps, peakMiB(cmd)*1.048576, took.Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
	}
	file := filepath.Join(b.TempDir(), "file.jsonl")
	for _, size := range []int{20 << 20, 200 << 20} {
		measure("Claude Code, verified", file, writeTranscript(b, file, size, 10_000, 600_000))
		measure("Claude Code, never compacted", file, writeTranscript(b, file, size, 100_000, 0))
		steps := writeTranscript(b, file, size*45/100, 50_000, 600_000)
		home := b.TempDir()
		_, id := glassbox(home, "import", file)
		glassbox(home, "export", id, "-o", file)
		measure("An export", file, steps)
	}
	_ = table.Flush()
}
