// Package deny reads permission rules in the form of .claude/settings.json, and
// says what they forbid. It knows no rule that allows anything.
package deny

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
	"glassbox/internal/core/session"
)

// Rule is one line of a source.
type Rule struct {
	Text, Source string
	// Asks says that the person is to be asked, where other rules refuse.
	Asks bool
}

func (r *Rule) String() string { return fmt.Sprintf("%.200s in %s", r.Text, r.Source) }

// Problem is a rule that has no effect.
type Problem struct {
	Rule
	Reason string
	// Idle says that it forbids what Glassbox cannot do anyway.
	Idle bool
}

// Places are what rules' paths start from. All are absolute and free of links.
type Places struct {
	Workspace, Home string
	// Others are the other folders that the agent can read.
	Others []string
}

// Rules do not change, and are safe for concurrent use.
type Rules struct {
	// Understood are the rules that hold.
	Understood []*Rule
	Problems   []Problem

	sets   []session.RuleSet
	places Places
	// reads and edits have one list for each source, since an exception holds only within its own.
	reads, edits [][]pathRule
	commands     []textRule
	// tools match a tool's name, and arguments the name, a space and what the call names.
	tools, arguments []textRule
}

// NoTools is a name that stands for none.
const NoTools = "none"

// toolsOf gives Glassbox's tools for the names that other agents use.
var toolsOf = map[string][]string{
	"bash": {"bash"}, "read": {"read_file", "grep_search", "list_dir", "outline"}, "grep": {"grep_search"}, "glob": {"list_dir"}, "ls": {"list_dir"},
	"edit": {"edit_file", "write_file"}, "multiedit": {"edit_file"}, "write": {"write_file"}, "webfetch": {"web_fetch"},
	"agent": {"spawn_agent", "check_agent"}, "task": {"spawn_agent", "check_agent"}, "skill": {"load_skill"}, "askuserquestion": {"ask_user_question"},
}

var (
	// OwnTools are all of the agent's, but for those of servers.
	OwnTools = strings.Fields(`ask_user_question bash call_tool check_agent edit_file grep_search list_dir load_skill read_file search_tools
		spawn_agent write_file outline read_job stop_job read_output read_result web_fetch git`)
	// absentTools are other agents', with nothing like them here.
	absentTools = strings.Fields("websearch notebookedit notebookread todowrite todoread powershell slashcommand enterplanmode exitplanmode")
	ruleForm    = lazy.Regexp(`(?s)^([\w.*-]+)\s*(?:\((.*)\))?$`)
	errIdle     = errors.New("Glassbox has no such tool") //nolint:staticcheck // it is a name
)

// Tools gives the patterns of the tools that a name stands for, in Glassbox's words or another agent's.
func Tools(name string) ([]string, error) {
	lower := strings.ToLower(name)
	served, isServed := strings.CutPrefix(name, "mcp__")
	switch server, tool, named := strings.Cut(served, "__"); {
	case toolsOf[lower] != nil:
		return toolsOf[lower], nil
	case slices.Contains(OwnTools, lower), name == "*", lower == NoTools:
		return []string{lower}, nil
	case slices.Contains(absentTools, lower):
		return nil, errIdle
	case isServed && named:
		return []string{server + "." + tool}, nil
	case isServed:
		return []string{server + ".*"}, nil
	case strings.Index(name, ".") > 0:
		return []string{name}, nil
	}
	return nil, fmt.Errorf("there is no tool %.40q", name)
}

// Names reports whether one of the patterns that Tools gave stands for a tool.
func Names(patterns []string, tool string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, tool) })
}

// Compile reads no file but for following links.
func Compile(sets []session.RuleSet, places Places) *Rules {
	r := &Rules{sets: sets, places: places}
	for _, set := range sets {
		r.reads, r.edits = append(r.reads, nil), append(r.edits, nil)
		for i, text := range slices.Concat(set.Deny, set.Ask) {
			rule := &Rule{Text: strings.TrimSpace(text), Source: set.Source, Asks: i >= len(set.Deny)}
			if err := r.add(rule, places.Resolve(set.Base)); err != nil {
				r.Problems = append(r.Problems, Problem{*rule, err.Error(), errors.Is(err, errIdle)})
			} else {
				r.Understood = append(r.Understood, rule)
			}
		}
		// Or the agent could loosen the next session's rules.
		if path.Ext(set.Source) == ".json" {
			file := places.Resolve(set.Source)
			r.edits = append(r.edits, r.anchored(&Rule{Text: "that keeps the permission rules", Source: set.Source}, filepath.Dir(file), filepath.Base(file)))
		}
	}
	return r
}

// Key is the same for the same rules in the same places.
func (r *Rules) Key() string { return fmt.Sprintf("%q %q", r.sets, r.places) }

// Holds reports whether a deny rule is understood, and forbids something that Glassbox can do.
func Holds(text string) bool {
	r := &Rules{places: Places{Workspace: "/", Home: "/"}, reads: [][]pathRule{nil}, edits: [][]pathRule{nil}}
	return r.add(&Rule{Text: strings.TrimSpace(text)}, "/") == nil
}

// Resolve makes a path absolute that starts from the workspace, or with "~/" from the home folder.
func (p Places) Resolve(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(p.Home, rest)
	} else if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.Workspace, name)
}

func (r *Rules) add(rule *Rule, base string) error {
	m := ruleForm().FindStringSubmatch(rule.Text)
	if m == nil {
		return errors.New("a rule is a tool's name, and perhaps a pattern in brackets, as in Read(./.env) or Bash(git push *)")
	}
	tools, err := Tools(m[1])
	if err != nil {
		return err
	}
	pattern := strings.TrimSpace(m[2])
	switch first := tools[0]; {
	case pattern == "" || pattern == "*":
		for _, tool := range tools {
			r.tools = append(r.tools, textRule{rule, tool})
		}
	case first == "bash":
		r.commands = append(r.commands, commandRules(rule, pattern)...)
	case first == "web_fetch":
		host, ok := strings.CutPrefix(pattern, "domain:")
		if !ok {
			return errors.New("it takes a host, as in WebFetch(domain:example.com)")
		}
		r.arguments = append(r.arguments, textRule{rule, first + " " + strings.TrimSpace(host)})
	case first == "load_skill" || first == "spawn_agent":
		r.arguments = append(r.arguments, textRule{rule, first + " " + strings.TrimSuffix(strings.TrimSuffix(pattern, " *"), ":*")})
	case !slices.Contains([]string{"read_file", "grep_search", "list_dir", "edit_file", "write_file"}, first):
		return fmt.Errorf("%s takes no pattern", m[1])
	case rule.Asks:
		return errors.New("Glassbox does not ask by path. Move it to deny") //nolint:staticcheck // it is a name
	default:
		lists := r.reads
		if first == "edit_file" || first == "write_file" {
			lists = r.edits
		}
		rules, err := r.pathRules(rule, base, pattern)
		lists[len(lists)-1] = append(lists[len(lists)-1], rules...)
		return err
	}
	return nil
}

// Tool gives the strictest rule against calling a tool, or nil. argument is the host, skill or role that the call names.
func (r *Rules) Tool(name, argument string) *Rule {
	var found *Rule
	for _, rule := range r.tools {
		found = rule.stricter(found, matches(rule.pattern, name))
	}
	for _, rule := range r.arguments {
		found = rule.stricter(found, matches(rule.pattern, name+" "+argument))
	}
	return found
}
