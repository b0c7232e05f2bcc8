package acp

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
	"glassbox/internal/tui"
)

// command is one of the terminal's that suits an editor. The terminal reads it, and describes it unless about does.
type command struct {
	name, about string
	// run gets the message with only the arguments for its text.
	run func(t *thread, p *prompt, args message) error
}

func commands() []command {
	return []command{
		{"/help", "List the commands", (*thread).help},
		{"/lab", "", (*thread).openLab},
		reports("/context", "List what was loaded or passed over, and the cards in context"),
		{"/plan", "", (*thread).togglePlan},
		{"/diff", "", (*thread).diff},
		{"/undo", "", (*thread).undo},
		sends("/redo", coder.Redo{}),
		{"/retry", "", (*thread).retry},
		{"/model", "", (*thread).chooseModel},
		{"/compact", "", (*thread).compact},
		sends("/waive", coder.Waive{}),
		{"/reveal", "", func(t *thread, p *prompt, name message) error { return t.do(p, coder.Reveal{Name: name.text}) }},
		{"/mcp", "", (*thread).decideOffer},
		reports("/tokens", ""),
		reports("/status", ""),
		reports("/history", ""),
	}
}

func sends(name string, cmd wire.Command) command {
	return command{name, "", func(t *thread, p *prompt, _ message) error { return t.do(p, cmd) }}
}

func reports(name, about string) command {
	return command{name, about, func(t *thread, p *prompt, _ message) error {
		all, err := tui.Reports(p.ctx, t.agent.Coder, t.Opened, name)
		for _, r := range all {
			t.tell(listed(r.Title, r.Rows))
		}
		return err
	}}
}

func (t *thread) offered() (all []sdk.AvailableCommand) {
	offer := func(name, takes, about string) {
		c := sdk.AvailableCommand{Name: strings.TrimPrefix(name, "/"), Description: about}
		if takes != "" {
			c.Input = &sdk.AvailableCommandInput{Unstructured: &sdk.UnstructuredCommandInput{Hint: takes}}
		}
		all = append(all, c)
	}
	for _, c := range commands() {
		takes, about := tui.Describe(c.name)
		offer(c.name, takes, cmp.Or(c.about, about))
	}
	for _, row := range tui.Prompts(t.Opened) {
		offer(row[0], "[ARGUMENTS]", row[1]) // an editor would drop those of a command that takes none
	}
	return all
}

// offerCommands tells the editor the commands, unless they are as they were. A prompt file may come at any time.
func (t *thread) offerCommands() {
	if now := t.offered(); !reflect.DeepEqual(now, t.commands) {
		t.commands = now
		t.send(sdk.SessionUpdate{AvailableCommandsUpdate: &sdk.SessionAvailableCommandsUpdate{AvailableCommands: now}})
	}
}

// command runs a message that is one. What it refuses is said in the chat, as the terminal says it.
func (t *thread) command(p *prompt, m message) (handled bool, err error) {
	name, args, typo := tui.Parse(t.Opened, m.typed)
	all := commands()
	i := slices.IndexFunc(all, func(c command) bool { return c.name == name })
	switch {
	case typo != "":
		t.tell(quoted(typo))
	case name == "":
		return false, nil
	case name == "!" && m.goesOn:
		err = fault.New(fault.BadRequest, "That command was not run, since a part of it is an attached file. Type the file's name as plain text.")
	case name == "!":
		err = t.runTyped(p, args)
	case i < 0:
		t.tell(quoted(name + " works only in the terminal. /help lists the commands that work here."))
	default:
		if name == "/plan" && args != "" { // a task names its files
			_, args, _ = tui.Parse(t.Opened, m.text)
		}
		m.text = args
		err = all[i].run(t, p, m)
	}
	if slices.Contains([]fault.Code{fault.BadRequest, fault.NotFound, fault.Conflict, fault.NothingToRetry}, fault.From(err).Code) {
		t.tell(quoted(err.Error()))
		return true, nil
	}
	return true, err
}

func (t *thread) help(*prompt, message) error {
	var rows [][2]string
	for _, c := range t.offered() {
		if c.Input != nil {
			c.Name += " " + c.Input.Unstructured.Hint
		}
		rows = append(rows, [2]string{"/" + c.Name, c.Description})
	}
	takes, about := tui.Describe("!")
	t.tell(listed("Commands", append(rows, [2]string{"!" + takes, about})))
	return nil
}

func (t *thread) openLab(p *prompt, _ message) error {
	link, err := t.agent.OpenInBrowser(p.ctx, t.ID())
	if err == nil {
		t.tell("<" + link + ">\n\n" + quoted("The lab is served for as long as the editor runs Glassbox. If no browser has opened, this link signs you in once, within five minutes. /lab makes another."))
	}
	return err
}

// togglePlan with a task always switches plan mode on, and then sends the task.
func (t *thread) togglePlan(p *prompt, task message) error {
	terms, _ := t.settings()
	on := task.text != "" || !terms.Plan
	switch err := t.do(p, coder.Plan{Plan: &on}); {
	case err != nil:
		return err
	case task.text != "":
		return t.converse(p, task)
	case on:
		t.tell(quoted("Plan mode is on."))
	default:
		t.tell(quoted("Plan mode is off."))
	}
	return nil
}

func (t *thread) retry(p *prompt, _ message) error {
	if err := t.do(p, engine.StepRetry{}); err != nil {
		return err
	}
	var ending coder.Ending
	t.Read(func(v engine.View) { ending = coder.EndingOf(v.Session) })
	return t.ended(p, ending)
}

func (t *thread) compact(p *prompt, _ message) error {
	err := t.do(p, coder.Compact{})
	t.Read(func(v engine.View) {
		if last := v.Session.Active.LastStep(); err == nil && last.Take().Error != "" {
			err = fault.New(last.Take().ErrorCode, "%s", last.Take().Error)
		}
	})
	return err
}

func (t *thread) chooseModel(p *prompt, args message) error {
	_, current := t.settings()
	name := args.text
	if name == "" {
		var rows [][2]string
		for _, each := range t.modelNames(current) {
			rows = append(rows, [2]string{each, map[bool]string{true: "in use"}[each == current]})
		}
		t.tell(listed("Models. /model NAME switches to one.", rows))
		return nil
	} else if provider, _, _ := strings.Cut(current, "/"); !strings.Contains(name, "/") {
		name = provider + "/" + name
	}
	err := t.setModel(p.ctx, name)
	if err == nil {
		t.tell(quoted("The model is now " + name + "."))
	}
	return err
}
