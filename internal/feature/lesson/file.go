package lesson

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/base/textfile"
	"glassbox/internal/core/check"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"

	"github.com/pelletier/go-toml/v2"
)

const (
	// MaxFile limits one lesson's file, in bytes.
	MaxFile   = 1 << 20
	maxTasks  = 20
	lastLevel = 8
)

// ErrTooLarge refuses a file over MaxFile.
var ErrTooLarge = fault.New(fault.TooLarge, "A lesson file may hold at most %d MiB. Leave out a large card.", MaxFile>>20)

// file is a lesson as a person writes it. docs/teacher/write-a-lesson.md describes each field.
type file struct {
	ID           string        `toml:"id"`
	Title        string        `toml:"title"`
	Level        int           `toml:"level"`
	Edition      string        `toml:"edition,omitempty"`
	Summary      string        `toml:"summary,omitempty"`
	Story        string        `toml:"story,omitempty"`
	Needs        string        `toml:"needs,omitempty"`
	TokenLimit   int           `toml:"tokenLimit,omitempty"`
	Effort       string        `toml:"effort,omitempty"`
	Temperature  *float64      `toml:"temperature,omitempty"`
	MaxOutput    int           `toml:"maxOutput,omitempty"`
	ThroughTools bool          `toml:"throughTools,omitempty"`
	Instructions string        `toml:"instructions,omitempty"`
	Tools        []string      `toml:"tools,omitempty"`
	CustomTools  []toolFile    `toml:"customTools,omitempty"`
	PretendTools []pretendTool `toml:"pretendTools,omitempty"`
	Cards        []LessonCard  `toml:"cards,omitempty"`
	Tasks        []task        `toml:"tasks"`
	// Earned is said at the end to a learner whose first guesses were all right.
	Earned string `toml:"earned,omitempty"`

	source string
	// comments are those to write. A file that was read has them in its source.
	comments Comments
	// revision tells a lesson from the others that have had its id. A built-in one's is its Edition.
	revision string
	builtIn  bool
	// author and private are as in addedLesson.
	author  string
	private bool
}

type toolFile struct {
	Name        string `toml:"name"`
	Description string `toml:"description"`
	Schema      string `toml:"schema"`
	Off         bool   `toml:"off,omitempty"`
}

type pretendTool struct {
	wire.PretendTool
	// Off leaves it for the learner to switch on.
	Off bool `toml:"off,omitempty"`
}

// LessonCard is a card that a lesson starts with.
type LessonCard struct {
	Type     session.CardType `toml:"type" json:"type" jsonschema:"enum=user,enum=assistant,enum=reasoning,enum=tool-call,enum=tool-result,enum=document,enum=summary,enum=reminder,enum=cell"`
	Name     string           `toml:"name,omitempty" json:"name,omitempty"`
	CallID   string           `toml:"callId,omitempty" json:"callId,omitempty"`
	IsError  bool             `toml:"isError,omitempty" json:"isError,omitempty"`
	Offstage bool             `toml:"offstage,omitempty" json:"offstage,omitempty"`
	Content  string           `toml:"content" json:"content"`
	Comments Comments         `toml:"-" json:"comments,omitempty"`
}

type task struct {
	Text    string   `toml:"text"`
	Hints   []string `toml:"hints,omitempty"`
	Learned string   `toml:"learned,omitempty"`
	// Messages are on offer, each to be sent with one press.
	Messages []string `toml:"messages,omitempty"`
	// Choices make it a multiple choice, and Right is the one that is.
	Choices []string  `toml:"choices,omitempty"`
	Right   string    `toml:"right,omitempty"`
	Cell    *CellGoal `toml:"cell,omitempty"`
	Check   goal      `toml:"check"`

	// at is its place in the lesson, from 0.
	at int
}

// goal is met by one event in which all that it names holds.
type goal struct {
	Do string `toml:"do,omitempty"`

	Sees []string `toml:"sees,omitempty"`
	// SeesResult are words that only a tool's result can supply.
	SeesResult      []string `toml:"seesResult,omitempty"`
	Hides           []string `toml:"hides,omitempty"`
	HasSummary      bool     `toml:"hasSummary,omitempty"`
	NewInstructions bool     `toml:"newInstructions,omitempty"`
	NewMessage      bool     `toml:"newMessage,omitempty"`
	Start           string   `toml:"start,omitempty"`

	Guess      string `toml:"guess,omitempty"`
	GuessRight bool   `toml:"guessRight,omitempty"`
	// Luck marks a guess that nobody could be sure of, which is no sign of understanding.
	Luck bool `toml:"luck,omitempty"`

	check.Check
	Differs bool `toml:"differs,omitempty"`
	Echoes  bool `toml:"echoes,omitempty"`

	ToolUse
	Cause   string       `toml:"cause,omitempty"`
	Cases   []secretCase `toml:"cases,omitempty"`
	MayFail bool         `toml:"mayFail,omitempty"`
}

// The values of goal.Start.
const (
	startKept    = "kept"
	startChanged = "changed"
)

var validID = lazy.Regexp(`^[a-z0-9][a-z0-9-]{0,59}$`)

func bad(format string, args ...any) error { return fault.New(fault.BadRequest, format, args...) }

func parse(data []byte) (*file, error) {
	if len(data) > MaxFile {
		return nil, ErrTooLarge
	}
	source, err := textfile.Decode(data)
	if err != nil {
		return nil, bad("%v", err)
	} else if len(source) > MaxFile {
		return nil, ErrTooLarge
	}
	f := &file{source: source}
	if err := toml.Unmarshal([]byte(source), f); err != nil {
		return nil, unreadable(err)
	} else if f.ID == "" && f.Tasks == nil {
		return nil, errID // before the strict reading, which is slow on a large file of another kind
	}
	err = toml.NewDecoder(strings.NewReader(source)).DisallowUnknownFields().Decode(&file{})
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return nil, bad("Line %d: a lesson has no field %.60q. Check its spelling, and the heading that it stands under.", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	return f, f.validate()
}

func unreadable(err error) error {
	const form = "A lesson is a TOML file, in plain text with straight quotes: download one to see the form."
	wrong, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return bad("This cannot be read (%v). %s", err, form)
	}
	line, _ := wrong.Position()
	why := strings.TrimPrefix(wrong.Error(), "toml: ")
	if strings.HasPrefix(why, "cannot decode") {
		return bad(`Line %d has the wrong kind of value. Text goes in quotes and a list in brackets, as ["a", "b"]; a number, true and false have neither.`, line)
	}
	return bad("Line %d cannot be read (%s). %s", line, why, form)
}

func (f *file) validate() error {
	switch {
	case !validID().MatchString(f.ID):
		return errID
	case prompt.Blank(f.Title) || strings.ContainsAny(f.Title, "\r\n") || utf8.RuneCountInString(f.Title) > 100:
		return bad("A lesson needs a title, on one line of at most 100 characters.")
	case f.Level < 0 || f.Level > lastLevel:
		return errLevel
	case f.TokenLimit < 0:
		return bad("A token limit cannot be less than 0. Leave it out for none.")
	case len(f.Tasks) == 0 || len(f.Tasks) > maxTasks:
		return bad("A lesson needs from 1 to %d [[tasks]].", maxTasks)
	}
	for i := range f.Tasks {
		f.Tasks[i].at = i
		if err := f.Tasks[i].validate(); err != nil {
			return bad("Task %d %v.", i+1, err)
		}
	}
	return f.validateCells()
}

var errID = bad(`A lesson needs an id of at most 60 small letters, digits and hyphens, such as id = "my-lesson".`)

var errLevel = bad("Give the lesson a level from 1 to %d. It decides which controls show.", lastLevel)

// dropEmpty makes an empty list the same as none.
func (c *goal) dropEmpty() {
	for _, list := range []*[]string{&c.Sees, &c.SeesResult, &c.Hides, &c.Says, &c.Omits, &c.Avoids, &c.ArgsSay, &c.Only, &c.Off, &c.Ran, &c.Refused} {
		if len(*list) == 0 {
			*list = nil
		}
	}
	for _, values := range []*check.Values{&c.Args, &c.ArgsNot} {
		if len(*values) == 0 {
			*values = nil
		}
	}
}

// key names the lesson in a learner's record. A new edition of a built-in one takes no tick away.
func (f *file) key() string {
	if f.revision == "" || f.builtIn {
		return f.ID
	}
	return f.ID + "@" + f.revision
}

// fingerprint covers what a learner starts with and must do, and not the wording, so that mending a hint costs nobody their tick.
func (f *file) fingerprint() (string, error) {
	bare := file{TokenLimit: f.TokenLimit, Instructions: f.Instructions, Tools: f.Tools, CustomTools: f.CustomTools, PretendTools: f.PretendTools, Cards: f.Cards}
	for _, t := range f.Tasks {
		c := t.Check
		// Whether a word may go on does not make another challenge.
		for _, list := range []*[]string{&c.Sees, &c.Hides, &c.Says, &c.Omits} {
			*list = strings.Split(strings.ReplaceAll(strings.Join(*list, "\n"), "*", ""), "\n")
		}
		c.Guess = strings.TrimSuffix(c.Guess, "*")
		kept := task{Check: c, Cell: t.Cell}
		if c.Do == doChoose {
			kept.Right = fmt.Sprint(t.right(), " of ", len(t.Choices))
		}
		bare.Tasks = append(bare.Tasks, kept)
	}
	data, err := toml.Marshal(bare)
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8]), err
}

func (f *file) describe() Lesson {
	return Lesson{ID: f.ID, Title: f.Title, Level: f.Level, Summary: f.Summary, Needs: f.Needs, BuiltIn: f.builtIn, TaskCount: len(f.Tasks), Live: f.live()}
}

func (f *file) kit() wire.KitContent {
	k := wire.KitContent{
		Instructions: f.Instructions, Tools: f.Tools, ThroughTools: f.ThroughTools,
		Tuning: session.Tuning{Effort: f.Effort, Temperature: f.Temperature, MaxOutput: f.MaxOutput},
	}
	for _, t := range f.CustomTools {
		if k.CustomTools = append(k.CustomTools, session.ToolDef{Name: t.Name, Description: t.Description, Schema: json.RawMessage(t.Schema)}); t.Off {
			k.Off = append(k.Off, t.Name)
		}
	}
	for _, p := range f.PretendTools {
		if k.PretendTools = append(k.PretendTools, p.PretendTool); p.Off {
			k.Off = append(k.Off, p.Name)
		}
	}
	for _, c := range f.Cards {
		k.Cards = append(k.Cards, wire.KitCard{Type: c.Type, Name: c.Name, CallID: c.CallID, IsError: c.IsError, Offstage: c.Offstage, Content: c.Content})
	}
	return k
}

// fileOf is the reverse of kit.
func fileOf(k wire.KitContent) (file, error) {
	f := file{
		Instructions: k.Instructions, Tools: k.Tools, ThroughTools: k.ThroughTools,
		Effort: k.Tuning.Effort, Temperature: k.Tuning.Temperature, MaxOutput: k.Tuning.MaxOutput,
	}
	for _, t := range k.CustomTools {
		f.CustomTools = append(f.CustomTools, toolFile{t.Name, t.Description, string(t.Schema), slices.Contains(k.Off, t.Name)})
	}
	for _, p := range k.PretendTools {
		f.PretendTools = append(f.PretendTools, pretendTool{p, slices.Contains(k.Off, p.Name)})
	}
	for _, c := range k.Cards {
		if c.Picture != nil {
			return f, bad("A lesson file is text, and this has the picture %q. Use a snapshot from before it was attached.", c.Name)
		}
		f.Cards = append(f.Cards, LessonCard{Type: c.Type, Name: c.Name, CallID: c.CallID, IsError: c.IsError, Offstage: c.Offstage, Content: c.Content})
	}
	return f, nil
}
