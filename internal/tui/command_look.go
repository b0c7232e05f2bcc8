package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/agent/tools/shell"
	llm "glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/tui/look"
	"glassbox/internal/tui/plain"
)

// longestPrinted is the most lines that a command prints. More go to the pager.
const longestPrinted = 300

func (m *model) printOrPage(p page) {
	if lines := p.draw(m.look); len(lines) <= longestPrinted {
		m.print(lines)
	} else {
		m.page([]page{p}, 0)
	}
}

// Help lists the slash commands and the keys, each with what it does.
func Help() (slashes, keys [][2]string) {
	for _, c := range append(slices.Clip(commands), shellCommand) {
		slashes = append(slashes, [2]string{strings.TrimSpace(c.name + " " + c.takes), c.about})
	}
	return slashes, keyHelp
}

func (m *model) help(string) {
	slashes, keys := Help()
	m.print(m.look.Facts("Commands", slashes...))
	if rows := m.promptRows(); len(rows) > 0 {
		m.print(m.look.Facts("Prompt files and skills", rows...))
	}
	m.print(m.look.Facts("Keys", keys...))
}

func (m *model) describe(string) { m.print(m.look.Facts("Status", m.statusRows()...)) }

func (m *model) statusRows() [][2]string {
	s, terms := m.state, m.terms()
	either := func(is bool, yes, no string) string { return map[bool]string{true: yes, false: no}[is] }
	budget := "none"
	if s.Budget.USD > 0 {
		budget = plain.Cost(s.Budget.USD)
	} else if s.Budget.Tokens > 0 {
		budget = look.Tokens(s.Budget.Tokens) + " tokens"
	}
	return [][2]string{
		{"Session", s.SessionID},
		{"Folder", s.Workspace.Dir},
		{"Branch", m.branchName() + ", with " + english.Plural(len(s.Steps), "step", "")},
		{"Model", s.SelectedModel},
		{"Sandbox", either(terms.Sandbox == m.session.Terms.Sandbox, m.session.Sandbox.Label, terms.Sandbox)},
		{"Network", networkStatus(terms, s.Grants)},
		{"Permission", string(terms.Permission) + either(terms.Plan, ", in plan mode", "")},
		{"Check", either(terms.NoCheck, "off", cmp.Or(terms.Check, "none found; name one with --verify"))},
		{"Spent", look.Spent(s.Totals)},
		{"Budget", budget},
	}
}

func networkStatus(t session.Terms, grants []string) string {
	switch kind, hosts := sandbox.Kind(t.Sandbox), append(strings.Fields(t.Hosts), shell.HostsIn(grants)...); {
	case t.AllowNetwork || kind == sandbox.None:
		return "all of it, this computer's services included"
	case kind.Remote():
		return "off"
	case len(hosts) > 0:
		return "asks for each host, but for " + strings.Join(hosts, ", ")
	}
	return "asks for each host"
}

func (m *model) tokens(string) {
	s := m.session
	m.aside(func(ctx context.Context) change {
		f, err := s.Forecast(ctx, "", false)
		return func(m *model) {
			if err != nil {
				m.failed(err)
			} else {
				m.print(m.look.Facts("The next request", m.requestRows(f)...))
			}
			title, rows := m.spentRows()
			m.print(m.look.Facts(title, rows...))
		}
	})
}

func (m *model) spentRows() (title string, rows [][2]string) {
	t := m.state.Totals
	return "So far, in " + english.Plural(t.ModelCalls, "model call", ""), [][2]string{
		{"Input, not cached", fmt.Sprint(t.Usage.InputTokens)},
		{"Read from cache", fmt.Sprint(t.Usage.CacheReadTokens)},
		{"Written to cache", fmt.Sprint(t.Usage.CacheWriteTokens)},
		{"Output", fmt.Sprint(t.Usage.OutputTokens)},
		{"Cost", look.Spent(t)},
	}
}

func (m *model) requestRows(f wire.Forecast) [][2]string {
	about := func(n int) string { return fmt.Sprint("~", n) } // unrounded, so that the rows add up
	tools := 0
	for _, name := range m.state.EnabledTools {
		tools += f.Sizes[llm.SourceTool+name]
	}
	rows := [][2]string{{"Instructions", about(f.Sizes[llm.SourceInstructions])}, {english.Plural(len(m.state.EnabledTools), "tool", ""), about(tools)}}
	var kinds []session.CardType
	sizes, counts := map[session.CardType]int{}, map[session.CardType]int{}
	for _, id := range m.state.ContextIDs {
		kind := m.cards[id].Type
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
		sizes[kind], counts[kind] = sizes[kind]+f.Sizes[id], counts[kind]+1
	}
	for _, kind := range kinds {
		rows = append(rows, [2]string{english.Plural(counts[kind], string(kind)+" card", ""), about(sizes[kind])})
	}
	total := about(f.Tokens)
	if m.info.Window > 0 {
		total += " of " + look.Tokens(m.info.Window)
	}
	return append(rows, [2]string{"Overhead", strings.Replace(about(f.Overhead), "~-", "−", 1)}, [2]string{"In all", total}, [2]string{"Cached", about(f.Cache.Tokens) + ". " + f.Cache.Message})
}

func (m *model) listSteps(string) {
	if len(m.state.Steps) == 0 {
		m.note("There are no steps yet. Your first message will be step 1.")
		return
	}
	const columns = "%4v  %-10s %6s %6s  "
	rows := [][2]string{{fmt.Sprintf(columns, "step", "kind", "time", "tokens"), ""}}
	for _, step := range m.state.Steps {
		took, tokens := look.Elapsed(time.Duration(step.DurationMs)*time.Millisecond), ""
		if step.UsageReported {
			tokens = look.Tokens(step.TokenCount)
		} else if step.Kind == string(session.MessageStep) {
			took = ""
		}
		rows = append(rows, [2]string{fmt.Sprintf(columns, step.StepNumber, step.Kind, took, tokens), m.stepGist(step)})
	}
	title := "Steps of “" + m.branchName() + "”. /undo N goes back to just after step N."
	m.printOrPage(page{"History", func(l look.Look) []string {
		lines := l.Prose(l.Bold, title)
		for _, row := range rows {
			lines = append(lines, l.Fit(l.Dim.Render(row[0])+plain.Line(row[1], l.Width)))
		}
		return lines
	}})
}

func (m *model) stepGist(step wire.Step) string {
	var parts []string
	if step.Undone {
		parts = append(parts, "undone")
	}
	if len(step.Takes) > 1 {
		parts = append(parts, fmt.Sprintf("take %d of %d", step.Number, len(step.Takes)))
	}
	if step.Status != string(session.Done) {
		parts = append(parts, step.Status)
	}
	for _, id := range step.CardIDs {
		if c := m.cards[id]; c.Type != session.Reasoning && (c.Type != session.Reminder || len(step.CardIDs) == 1) {
			parts = append(parts, m.gist(c, 200))
		}
	}
	return strings.Join(parts, " · ")
}

func (m *model) openLab(string) {
	open, id := m.OpenInBrowser, m.state.SessionID
	m.aside(func(ctx context.Context) change {
		link, err := open(ctx, id)
		return func(m *model) {
			if err != nil {
				m.problem(err.Error())
				return
			}
			m.note("The lab is served for as long as this terminal runs. If no browser has opened, this link signs you in once, within five minutes. /lab makes another.")
			// The terminal wraps it, so that it can be clicked and copied whole.
			m.scroll.lines = append(m.scroll.lines, link)
		}
	})
}
