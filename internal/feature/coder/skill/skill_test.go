package skill

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
	"glassbox/internal/testkit/rig"
)

func text(name, description, body string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: %s\n---\n%s\n", name, description, body)
}

// find lays out files, where "-> x" is a link, around the workspace project/, home/ and Glassbox's home/data/.
func find(t *testing.T, files map[string]string) (*Set, string) {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	rig.Must(t, err)
	rig.Must(t, os.Mkdir(filepath.Join(top, "project"), 0o755))
	for name, content := range files {
		name = filepath.Join(top, name)
		rig.Must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			rig.Must(t, os.Symlink(filepath.Join(top, target), name))
		} else {
			rig.Must(t, os.WriteFile(name, []byte(content), 0o644))
		}
	}
	w, err := workspace.Open(filepath.Join(top, "project"))
	rig.Must(t, err)
	t.Cleanup(func() { w.Close() })
	return Find(t.Context(), w, filepath.Join(top, "home"), filepath.Join(top, "home/data")), top
}

func load(t *testing.T, s *Set, args string) string {
	t.Helper()
	result, err := s.Tool().Run(t.Context(), tool.Call{Args: json.RawMessage(args), Facts: &session.Facts{}})
	if err != nil {
		return "error: " + err.Error()
	}
	return result
}

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want %q in it", got, want)
	}
}

func TestNoSkillsIsFine(t *testing.T) {
	s, _ := find(t, map[string]string{"project/.claude": "a file"})
	if s.Skills != nil || s.Problems != nil || s.Listing(1000) != "" {
		t.Errorf("found %+v", s)
	}
	contains(t, load(t, s, `{"name":"x"}`), "there are no skills")
	if def, _ := json.Marshal(s.Tool().Def()); len(def) > 350 {
		t.Errorf("the definition takes %d bytes", len(def))
	}
}

func TestTheProjectsSkillWins(t *testing.T) {
	s, top := find(t, map[string]string{
		"project/.agents/skills/deploy/SKILL.md":    text("deploy", "Ours.", "Run make ship."),
		"project/.agents/skills/README.md":          "not a skill",
		"project/.claude/skills":                    "-> project/.agents/skills",
		"project/.gitignore":                        ".agents/\n",
		"home/.agents/skills/deploy/SKILL.md":       text("deploy", "Mine.", "no"),
		"home/.claude/skills/docs/pdf/SKILL.md":     text("pdf", "Forms.", "See forms.md."),
		"home/.claude/skills/docs/pdf/ref/forms.md": "Fill\r\nthem.",
		"home/.agents/skills/linked":                "-> home/dotfiles/linked",
		"home/dotfiles/linked/SKILL.md":             text("linked", "By folder.", "Run ${CLAUDE_SKILL_DIR}/go.sh"),
		"home/.agents/skills/stowed/SKILL.md":       "-> home/dotfiles/stowed/SKILL.md",
		"home/dotfiles/stowed/SKILL.md":             "---\ndescription: By file.\ndisable-model-invocation: true\n---\nAsked for.",
	})
	if got, want := s.Listing(1000), heading+"- deploy: Ours.\n- linked: By folder.\n- pdf: Forms.\n"; got != want || s.Problems != nil {
		t.Errorf("Listing = %q, with %v", got, s.Problems)
	}
	if want := []string{top + "/home/dotfiles/linked", top + "/home/dotfiles/stowed", top + "/home/.claude/skills/docs/pdf"}; !slices.Equal(s.Folders(), want) {
		t.Errorf("Folders = %v", s.Folders())
	}
	for args, want := range map[string]string{
		`{"name":"deploy"}`:                     "Run make ship.\n\n[The skill's folder is \".agents/skills/deploy\"",
		`{"name":"PDF"}`:                        `docs/pdf". Give load_skill one of its files to read it: "ref/forms.md".`,
		`{"name":"pdf","file":"ref/forms.md"}`:  "Fill\nthem.",
		`{"name":"pdf","file":"forms.md"}`:      `no file "forms.md"`,
		`{"name":"linked"}`:                     "Run " + top + "/home/dotfiles/linked/go.sh",
		`{"name":"stowed"}`:                     "only the person can start",
		`{"name":"stowed","file":"./SKILL.md"}`: "only the person can start",
		`{"name":"stowed","file":"notes.md"}`:   "no file",
		`{"name":"pfd"}`:                        "- pdf: Forms.",
		`{}`:                                    "- linked: By folder.",
	} {
		contains(t, load(t, s, args), want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := text("a", "Use when: it fits", "Body.")
	var wide strings.Builder
	for _, b := range []byte(clean) {
		wide.Write([]byte{b, 0})
	}
	for _, saved := range []string{
		clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), "\xff\xfe" + wide.String(), "\n" + strings.ReplaceAll(clean, "---", "--- "),
		text("a", ">\n  Use when:\n  it fits\nmetadata:\n  version: 1\nallowed-tools: [Bash]", "Body."), text(`"a"`, `'Use when: it fits'`, "Body."),
	} {
		s, _ := find(t, map[string]string{"project/.agents/skills/a/SKILL.md": saved})
		if got := s.Listing(1000); got != heading+"- a: Use when: it fits\n" || !strings.HasPrefix(load(t, s, `{"name":"a"}`), "Body.\n") {
			t.Errorf("%q gave %q and %v", saved, got, s.Problems)
		}
	}
}

func TestProseInTheFrontMatterIsReadAsWritten(t *testing.T) {
	for written, want := range map[string]string{
		"Uses colour #12 and the like":              "Uses colour #12 and the like",
		"[Beta] `git` helper":                       "[Beta] `git` helper",
		"Cuts a release.\n  Use when: asked to":     "Cuts a release. Use when: asked to",
		"Fixes it\nargument-hint: [file] [line]":    "Fixes it",
		"Fixes it\nallowed-tools: Bash(git add: *)": "Fixes it",
		"'Quoted' # a comment":                      "Quoted",
	} {
		if head, _, err := parse(text("a # a comment", written, "Body.")); head != (frontMatter{Name: "a", Description: want}) {
			t.Errorf("%q gave %+v, %v", written, head, err)
		}
	}
}

func TestABrokenSkillIsNamedAndTheRestWork(t *testing.T) {
	for _, c := range []struct{ file, content, reason string }{
		{"bad/SKILL.md", "# Title", "between two lines of ---"},
		{"bad/SKILL.md", "---\nname: bad\n", "between two lines of ---"},
		{"bad/SKILL.md", "---\n---\n", "no description"},
		{"bad/SKILL.md", "---\nname: bad\ndescription: \"open\n---\n", "not valid"},
		{"bad/SKILL.md", text("<b>", "x", ""), "its name"},
		{"bad/SKILL.md", "\x00\x01\x02", "binary"},
		{"bad/SKILL.md", text("bad", "x", strings.Repeat("x", 2<<20)), "larger than 1 MB"},
		{"bad/skill.md", text("bad", "x", ""), "must be named SKILL.md"},
		{"SKILL.md", text("bad", "x", ""), "a folder of its own"},
		{"bad", "-> project/gone", "no such file"},
		{"bad", "-> elsewhere", "out of the workspace"},
		{"bad/SKILL.md", "-> elsewhere/SKILL.md", "outside the workspace"},
	} {
		s, _ := find(t, map[string]string{
			"project/.agents/skills/" + c.file: c.content, "project/.agents/skills/good/SKILL.md": text("good", "x", ""), "elsewhere/SKILL.md": text("bad", "x", ""),
		})
		if len(s.Skills) != 1 || len(s.Problems) != 1 {
			t.Fatalf("%s: %+v", c.reason, s)
		}
		contains(t, s.Problems[0].String(), "project/.agents/skills/"+c.file+`" was not loaded`)
		contains(t, s.Problems[0].Reason, c.reason)
	}
}

func TestNoSkillReachesPastItsBounds(t *testing.T) {
	s, top := find(t, map[string]string{
		"home/notes": "private", "home/SKILL.md": text("home", "x", ""), "home/data/s/SKILL.md": text("data", "x", ""),
		"home/.agents/skills/home": "-> home", "home/.agents/skills/data": "-> home/data/s",
		"home/.agents/skills/u/SKILL.md": text("u", "x", ""), "home/.agents/skills/u/link": "-> home/notes",
		"project/.agents/skills/p/SKILL.md": text("p", "x", ""), "project/.agents/skills/p/link": "-> home/notes",
	})
	if len(s.Skills) != 2 || len(s.Problems) != 2 {
		t.Errorf("found %+v", s)
	}
	for _, name := range []string{"p", "u"} {
		for _, file := range []string{"link", "../../../../home/notes", top + "/home/notes"} {
			contains(t, load(t, s, fmt.Sprintf(`{"name":%q,"file":%q}`, name, file)), "outside the workspace")
		}
	}
	rig.Must(t, os.RemoveAll(s.Skills[0].Dir))
	rig.Must(t, os.Symlink(top+"/home", s.Skills[0].Dir))
	contains(t, load(t, s, `{"name":"p","file":"notes"}`), "outside the workspace")
}

func TestLongThingsFit(t *testing.T) {
	files := map[string]string{}
	for i := range 30 {
		files[fmt.Sprintf("project/.agents/skills/s%02d/SKILL.md", i)] = text("", strings.Repeat("é", 300), strings.Repeat("line\n", 7000)+"The end.")
	}
	s, _ := find(t, files)
	for limit, want := range map[int]string{2000: "- s29: éé", 300: "- s29\n", 200: "(and more"} {
		got := s.Listing(limit)
		if contains(t, got, want); len(got) > limit {
			t.Errorf("Listing(%d) takes %d bytes", limit, len(got))
		}
	}
	contains(t, load(t, s, `{"name":"s00"}`), "Read on with offset=29000.]")
	contains(t, load(t, s, `{"name":"s00","offset":29000}`), "The end.")
}
