package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/prompt"

	"github.com/pelletier/go-toml/v2"
)

// A form is a file taken apart: each field that the builder shows is moved out, and whatever is left becomes More.
// So a field that is added to the file needs nothing here to survive an edit.

func moved[T any](field *T) (value T) {
	value, *field = *field, value
	return value
}

func movedList[T any](field *[]T) []T { return append([]T{}, moved(field)...) }

func formOf(f file) (form LessonForm, err error) {
	form = LessonForm{
		ID: moved(&f.ID), Title: moved(&f.Title), Level: moved(&f.Level), Summary: moved(&f.Summary), Story: moved(&f.Story), Earned: moved(&f.Earned),
		TokenLimit: moved(&f.TokenLimit), Instructions: moved(&f.Instructions), Tools: movedList(&f.Tools), Cards: movedList(&f.Cards), Tasks: []TaskForm{},
	}
	form.Comments = commentsIn(f.source)
	onCards, onTasks := form.Comments.takeItems("cards"), form.Comments.takeItems("tasks")
	for i := range form.Cards {
		form.Cards[i].Comments = onCards[i]
	}
	for i, t := range moved(&f.Tasks) {
		c, right := &t.Check, t.right()
		shown := TaskForm{
			Kind: moved(&c.Do), Text: moved(&t.Text), Hints: movedList(&t.Hints), Learned: moved(&t.Learned), Choices: movedList(&t.Choices),
			Says: []string{}, Omits: []string{}, Sees: []string{}, Hides: []string{},
		}
		if shown.Kind == doAnswer {
			shown.Says, shown.Omits, shown.Sees, shown.Hides = movedList(&c.Says), movedList(&c.Omits), movedList(&c.Sees), movedList(&c.Hides)
			shown.Guess, shown.GuessRight = moved(&c.Guess), moved(&c.GuessRight)
		}
		if moved(&t.Right) != "" {
			shown.Right = &right
		}
		if t.Cell != nil {
			shown.Cell = *moved(&t.Cell)
		}
		if shown.More, err = leftOver(t); err != nil {
			return form, err
		}
		shown.More, shown.Comments = onTasks[i].showIn(shown.More), onTasks[i]
		form.Tasks = append(form.Tasks, shown)
	}
	more, err := leftOver(f)
	form.More = form.Comments.showIn(more)
	return form, err
}

// leftOver writes a file or a task without the empty fields that are always written.
func leftOver(rest any) (string, error) {
	var fields map[string]any
	data, err := toml.Marshal(rest)
	if err == nil {
		err = toml.Unmarshal(data, &fields)
	}
	if err != nil {
		return "", err
	}
	for _, always := range []string{"id", "title", "level", "tasks", "text"} {
		delete(fields, always)
	}
	if check, _ := fields["check"].(map[string]any); len(check) == 0 {
		delete(fields, "check")
	}
	data, err = toml.Marshal(fields)
	return strings.TrimSpace(string(data)), err
}

// readMore reads TOML over what the form's own fields gave.
func readMore(more string, into any) error {
	err := toml.NewDecoder(strings.NewReader(more)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		return bad("There is no field %.60q. Check its spelling.", strings.Join(unknown.Errors[0].Key(), "."))
	} else if err != nil {
		return unreadable(err)
	}
	return nil
}

// filled leaves out the boxes that were left empty.
func filled(list []string) []string { return slices.DeleteFunc(slices.Clone(list), prompt.Blank) }

func (form LessonForm) file() (*file, error) {
	f := &file{
		ID: form.ID, Title: strings.TrimSpace(form.Title), Level: form.Level, Summary: form.Summary, Story: form.Story, Earned: form.Earned,
		TokenLimit: form.TokenLimit, Instructions: form.Instructions, Tools: form.Tools, Cards: form.Cards,
	}
	if err := readMore(form.More, f); err != nil {
		return nil, bad("In the lesson's other settings: %s", fault.From(err).Message)
	} else if f.ID != form.ID || f.Tasks != nil {
		return nil, bad("The lesson's other settings cannot hold its id or its tasks.")
	}
	f.comments = commentsIn(form.More)
	f.comments.add("", form.Comments)
	for i, card := range form.Cards {
		f.comments.add(fmt.Sprint("cards.", i), card.Comments)
	}
	for i, shown := range form.Tasks {
		t := shown.task()
		if err := readMore(shown.More, &t); err != nil {
			return nil, bad("Task %d, in its other settings: %s", i+1, fault.From(err).Message)
		}
		f.Tasks = append(f.Tasks, t)
		f.comments.add(fmt.Sprint("tasks.", i), shown.Comments)
		f.comments.add(fmt.Sprint("tasks.", i), commentsIn(shown.More))
	}
	return f, nil
}

func (shown TaskForm) task() task {
	t := task{Text: shown.Text, Hints: filled(shown.Hints), Learned: shown.Learned, Check: goal{Do: cmp.Or(shown.Kind, doAnswer)}}
	switch c := &t.Check; c.Do {
	case doAnswer:
		c.Says, c.Omits, c.Sees, c.Hides = filled(shown.Says), filled(shown.Omits), filled(shown.Sees), filled(shown.Hides)
		c.Guess, c.GuessRight = strings.TrimSpace(shown.Guess), shown.GuessRight && !prompt.Blank(shown.Guess)
	case doChoose:
		if t.Choices = filled(shown.Choices); shown.Right != nil && *shown.Right >= 0 && *shown.Right < len(shown.Choices) {
			t.Right = shown.Choices[*shown.Right]
		}
	case doCell:
		t.Cell = &shown.Cell
	}
	return t
}
