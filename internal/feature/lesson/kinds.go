package lesson

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/core/prompt"
	"glassbox/internal/feature/experiment"
)

// A kind is one sort of task. Each has a file, task_NAME.go, and embeds plain for what it does not need.
// In its methods, after is the event that met the task before, and met the one that met this, or 0.
type kind interface {
	// validate finishes the sentence "Task 3 …".
	validate(*task) error
	// meets gives the first event after that one which meets the task, or else why the latest try did not.
	meets(j judge, t *task, after int64) (seq int64, missed string)
	// unready says what must change before the present task is worth trying.
	unready(judge, *task) string
	// show adds to what the page is sent of a task that has been reached.
	show(judge, *task, *LessonTask)
	// tried gives Tries, Reason and Guess, for the teacher.
	tried(j judge, t *task, after, met int64) TaskWork
}

// What a goal can wait for.
const (
	doAnswer    = "answer"
	doChoose    = "choose"
	doWrite     = "write"
	doCell      = "cell"
	doMessage   = "message"
	doTools     = "tools"
	doSummarize = "summarize"
	doBranch    = "branch"
	doSnapshot  = "snapshot"
	doRepeat    = string(experiment.KindRepeat)
	doWhy       = string(experiment.KindWhy)
	doCases     = string(experiment.KindCases)
)

// kinds is by check.do.
var kinds = map[string]kind{
	doAnswer:    answerTask{},
	doChoose:    choiceTask{},
	doWrite:     writtenTask{},
	doCell:      cellTask{},
	doMessage:   actionTask{},
	doTools:     toolsTask{},
	doSummarize: actionTask{},
	doBranch:    actionTask{},
	doSnapshot:  actionTask{},
	doRepeat:    actionTask{},
	doWhy:       whyTask{},
	doCases:     casesTask{},
}

func (t *task) kind() kind { return kinds[t.Check.Do] }

// plain is a task whose check has no part but do.
type plain struct{}

func (plain) validate(t *task) error {
	if !reflect.DeepEqual(t.Check, goal{Do: t.Check.Do}) {
		return fmt.Errorf("waits for %q, which takes no other check", t.Check.Do)
	}
	return nil
}

func (plain) unready(judge, *task) string               { return "" }
func (plain) show(judge, *task, *LessonTask)            {}
func (plain) tried(judge, *task, int64, int64) TaskWork { return TaskWork{} }

// validate also fills in check.do, where the task's other fields imply it.
func (t *task) validate() error {
	c := &t.Check
	c.dropEmpty()
	asksChoice := len(t.Choices) > 0 || t.Right != ""
	switch {
	case c.Do != "":
	case asksChoice:
		c.Do = doChoose
	case len(c.Cases) > 0:
		c.Do = doCases
	case t.Cell != nil:
		c.Do = doCell
	case !reflect.DeepEqual(*c, goal{}):
		c.Do = doAnswer
	}
	switch {
	case prompt.Blank(t.Text):
		return errors.New("needs a text that says what to do")
	case c.Do == "":
		return errors.New(`needs a check, such as check.says = ["yes"]`)
	case t.kind() == nil:
		return fmt.Errorf("waits for %.40q, but check.do is one of: %s", c.Do, strings.Join(slices.Sorted(maps.Keys(kinds)), ", "))
	case len(t.Messages) > mostMessages || slices.ContainsFunc(t.Messages, func(m string) bool { return prompt.Blank(m) || utf8.RuneCountInString(m) > mostAdded }):
		return fmt.Errorf("may offer at most %d messages, each of 1 to %d characters", mostMessages, mostAdded)
	case t.Cell != nil && c.Do != doCell:
		return fmt.Errorf("has a cell, so it cannot also wait for %q", c.Do)
	case asksChoice && c.Do != doChoose:
		return fmt.Errorf("has choices, so it cannot also wait for %q", c.Do)
	}
	return t.kind().validate(t)
}
