package transcript

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/tidwall/gjson"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
)

// ErrOther says that a file is no transcript, and is not known to be anything else that is refused.
var ErrOther = errors.New("not a transcript")

// format is a kind of file. is looks at its first values, of which the last may be cut short.
type format struct {
	name string
	is   func(first gjson.Result) bool
	read func(*reading) error
	// first is the value by which a file was recognised.
	first gjson.Result
}

var formats = []format{
	{name: "Claude Code", is: isClaude, read: readClaude},
	{name: "Codex", is: isCodex, read: readCodex},
	{name: "pi", is: isPi, read: readPi},
	{name: "Gemini CLI", is: isGemini, read: readGemini},
	{name: "opencode", is: isOpencode, read: readOpencode},
	{name: "ATIF", is: isATIF, read: readATIF},
	{name: "OpenTelemetry", is: isSpans, read: readSpans},
}

var requestList = format{name: "Request log", read: readRequests}

// reading is a Transcript under way.
type reading struct {
	*Transcript
	ctx      context.Context
	file     File
	first    gjson.Result
	progress func(share float64)
	// unknown counts the records that were skipped, by their kind, and accounts those that were dropped.
	unknown  map[string]int
	accounts int
	entries  int
}

// Read gives ErrOther for a file that is no transcript. progress is told how much has been read, from 0 to 1.
func Read(ctx context.Context, f File, progress func(share float64)) (*Transcript, error) {
	kind, err := recognise(ctx, f)
	if err != nil {
		return nil, err
	} else if f.Size > MaxBytes {
		return nil, ErrTooLarge
	}
	t, err := newTranscript()
	if err != nil {
		return nil, err
	}
	t.Agent = kind.name
	r := &reading{Transcript: t, ctx: ctx, file: f, first: kind.first, progress: progress, unknown: map[string]int{}}
	err = kind.read(r)
	r.noteSkipped()
	t.Conversations = slices.DeleteFunc(t.Conversations, func(c *Conversation) bool { return len(c.Calls) == 0 && c.Rest == nil })
	if err = cmp.Or(err, t.err); err == nil && len(t.Conversations) == 0 {
		err = Unreadable("%s", strings.Join(append([]string{"This " + kind.name + " file holds no conversation."}, t.Notes...), " "))
	}
	if t.texts, t.histories = nil, nil; err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Is reports whether Read would take the file for a transcript.
func Is(ctx context.Context, f File) bool {
	_, err := recognise(ctx, f)
	return err == nil
}

// Summary is what the start of a transcript says.
type Summary struct {
	Agent, Folder, FirstMessage string
	// Empty is set if the file ends with no conversation. SubAgent is set if another session started this one.
	Empty, SubAgent bool
}

// Peek reads only the start of a file.
func Peek(ctx context.Context, f File) (Summary, error) {
	kind, err := recognise(ctx, File{Data: f.Data, Size: min(f.Size, 32<<10)}) // nearly always enough, and there may be thousands of files
	if err != nil {
		kind, err = recognise(ctx, f)
	}
	if err != nil {
		return Summary{}, err
	}
	t, err := newTranscript()
	if err != nil {
		return Summary{}, err
	}
	defer t.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	f.Size, f.Path = min(f.Size, maxRecord), ""
	records := 0
	err = kind.read(&reading{Transcript: t, ctx: ctx, file: f, first: kind.first, unknown: map[string]int{}, progress: func(float64) { // what came before an error is enough
		if records++; records > 200 || len(t.Conversations) > 0 && t.Conversations[0].FirstMessage != "" {
			stop()
		}
	}})
	s := Summary{Agent: kind.name, Folder: t.Folder, SubAgent: kind.first.Get("payload.source.subagent").Exists()}
	s.Empty = err == nil && !slices.ContainsFunc(t.Conversations, func(c *Conversation) bool { return len(c.Calls) > 0 || c.FirstMessage != "" })
	if len(t.Conversations) > 0 {
		s.FirstMessage = t.Conversations[0].FirstMessage
	}
	return s, nil
}

func recognise(ctx context.Context, f File) (format, error) {
	data, _ := io.ReadAll(io.LimitReader(f.open(), 1<<20)) // whoever reads the rest says what is wrong with it
	start := strings.TrimSpace(string(data))
	rest, isList := strings.CutPrefix(start, "[")
	var first []gjson.Result
	// A kind of record that is not known yet may come first.
	for len(first) < 50 {
		if rest = strings.TrimLeft(rest, ", \t\r\n"); !strings.HasPrefix(rest, "{") {
			break
		}
		value := gjson.Get(rest, "..0")
		if value.Raw == "" {
			break
		}
		first, rest = append(first, value), rest[min(len(value.Raw), len(rest)):]
	}
	for _, value := range first {
		for _, kind := range formats {
			if kind.first = value; kind.is(value) {
				return kind, nil
			}
		}
	}
	if err := refusal(start, first); err != nil {
		return format{}, err
	} else if len(first) > 0 && isRequestList(ctx, f, first, isList) {
		return requestList, nil
	}
	return format{}, ErrOther
}

// each is File.each, which stops at the first limit that is passed.
func (r *reading) each(lists []string, visit func(path string, value gjson.Result)) error {
	err := r.file.each(r.ctx, lists, r.progress, func(path string, value gjson.Result) error {
		visit(path, value)
		return r.err
	})
	if line, is := errors.AsType[halfLine](err); is {
		name := "the file"
		if r.file.Path != "" {
			name = filepath.Base(r.file.Path)
		}
		r.note(fmt.Sprintf("Passed over line %d, the last of %s, which is half written or broken.", int(line), name))
		return nil
	}
	return err
}

// records reads a file that has one on each line.
func (r *reading) records(visit func(record gjson.Result)) error {
	return r.each(nil, func(_ string, record gjson.Result) { visit(record) })
}

// beside reads, in place of the file, each one that matches a pattern in a folder beside it.
func (r *reading) beside(folder, pattern string, read func(path string) error) error {
	if r.file.Path == "" || !filepath.IsLocal(folder) {
		return nil
	}
	folder = filepath.Join(filepath.Dir(r.file.Path), folder)
	return filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil && path == folder {
			return nil // most sessions have none
		} else if err != nil {
			return Unreadable("%v.", err)
		} else if matches, _ := filepath.Match(pattern, entry.Name()); !matches || !entry.Type().IsRegular() {
			return nil
		}
		return r.instead(path, read)
	})
}

// subagentsUnread is the note for a session whose sub-agents are not in the file, and were not found from it.
const subagentsUnread = "Its sub-agents are kept apart, and were not read, so its totals lack them. To get them too, use glassbox import --last or Find other agents’ sessions."

// instead reads a sub-agent's file in place of the main one.
func (r *reading) instead(path string, read func(path string) error) error {
	main := r.file
	defer func() { r.file = main }()
	file, done, err := Open(path)
	if err == nil {
		defer done()
		r.file, r.progress = file, func(float64) {}
		err = read(path)
	}
	if err != nil && r.ctx.Err() == nil {
		return fault.New(fault.UnreadableFile, "In the sub-agent's file %s: %v", filepath.Base(path), err)
	}
	return err
}

// skip counts a record of a kind that is not known.
func (r *reading) skip(kind string) {
	const mostKinds = 8
	if kind = cmp.Or(clip.Line(kind, 40), "with no type"); r.unknown[kind] == 0 && len(r.unknown) >= mostKinds {
		kind = "others"
	}
	r.unknown[strings.Clone(kind)]++
}

func (r *reading) note(text string) {
	if !slices.Contains(r.Notes, text) {
		r.Notes = append(r.Notes, text)
	}
}

func (r *reading) noteSkipped() {
	var kinds []string
	total := 0
	for _, kind := range slices.Sorted(maps.Keys(r.unknown)) {
		kinds, total = append(kinds, fmt.Sprintf("%s (%d)", kind, r.unknown[kind])), total+r.unknown[kind]
	}
	if total > 0 {
		r.note(fmt.Sprintf("Skipped %s that Glassbox does not know: %s.", english.Plural(total, "record", ""), strings.Join(kinds, ", ")))
	}
	if r.accounts > 0 {
		r.note("Dropped what identifies an account, from " + english.Plural(r.accounts, "record", "") + ".")
	}
}

// typed notes what the person typed. Text in angle brackets is the agent's own.
func (c *Conversation) typed(text string) {
	if text = strings.TrimSpace(text); c.FirstMessage == "" && !strings.HasPrefix(text, "<") {
		c.FirstMessage = strings.Clone(clip.Line(text, 200))
	}
}

// kept gives a string that holds none of its record in memory.
func kept(value gjson.Result) string { return strings.Clone(value.Str) }

// timeOf reads a date, or a count since 1970 in seconds or any finer unit. It gives 0 for anything else.
func timeOf(value gjson.Result) int64 {
	const year2000, year3000 = 946_684_800_000, 32_503_680_000_000
	ms := value.Float() * 1000
	for range 3 {
		if ms > year3000 {
			ms /= 1000
		}
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05"} {
		if t, err := time.Parse(layout, strings.Replace(value.Str, " ", "T", 1)); err == nil {
			ms = float64(t.UnixMilli())
			break
		}
	}
	if ms >= year2000 && ms <= year3000 {
		return int64(ms + 0.5)
	}
	return 0
}

// timed sets when a call began and how long it took, from two times that may not be known.
func (c *Call) timed(began, ended int64) {
	if c.At = cmp.Or(began, ended); ended > c.At {
		c.Took = ended - c.At
	}
}

// count reads a number of tokens.
func count(value gjson.Result) int { return int(min(max(value.Int(), 0), 1e9)) }

// firstOf gives the first of the paths that holds something.
func firstOf(value gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if found := value.Get(path); found.Type != gjson.Null {
			return found
		}
	}
	return gjson.Result{}
}

// has reports whether a value has all of the members.
func has(value gjson.Result, names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !value.Get(name).Exists() })
}
