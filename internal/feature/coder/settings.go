package coder

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/tidwall/jsonc"

	"glassbox/internal/core/session"
)

const settingsKind = "settings"

// settings is what Glassbox looks at in a .claude/settings.json.
type settings struct {
	Permissions struct {
		Deny, Ask                                 []json.RawMessage
		Allow, AdditionalDirectories, DefaultMode any
	}
	Hooks, Env any
	// Deny here is a slip, which must not pass in silence.
	Deny any
}

// readSettings gives the rules of the project's settings files and the person's, and what it passed over in them.
func (s setup) readSettings(ctx context.Context) (sets []session.RuleSet, passed []Source) {
	var folders []place
	for _, dir := range s.folders() {
		folders = append(folders, place{name: path.Join(dir, ".claude")})
	}
	if dir := s.config.AgentHomes.Claude; dir != "" {
		folders = append(folders, place{name: s.shortName(dir), own: true})
	}
	seen := map[string]bool{}
	for _, folder := range folders {
		for _, base := range []string{"settings.json", "settings.local.json"} {
			// The person's rules hold even when their file is a link into this project.
			file := place{path.Join(folder.name, base), folder.own}
			text, err := s.read(ctx, file)
			if errors.Is(err, fs.ErrNotExist) || err == nil && seen[s.absolute(file.name)] {
				continue
			}
			seen[s.absolute(file.name)] = true
			var found settings
			if err == nil {
				err = decodeJSON(text, &found)
			}
			if err != nil {
				passed = append(passed, Source{Kind: settingsKind, Name: file.name, Note: "none of its rules hold, because " + reason(err), warns: true})
				continue
			}
			set := session.RuleSet{Source: file.name, Base: path.Dir(folder.name), Deny: ruleTexts(found.Permissions.Deny), Ask: ruleTexts(found.Permissions.Ask)}
			if file.own {
				set.Base = folder.name
			}
			if len(set.Deny)+len(set.Ask) > 0 {
				sets = append(sets, set)
			}
			passed = append(passed, found.unused(file.name)...)
		}
	}
	return sets, passed
}

// ruleTexts keeps what is not text as it is written, so that it is reported like any rule that is not understood.
func ruleTexts(items []json.RawMessage) (texts []string) {
	for _, item := range items {
		var text string
		if json.Unmarshal(item, &text) != nil {
			text = string(item)
		}
		texts = append(texts, text)
	}
	return texts
}

func (s settings) unused(file string) (passed []Source) {
	if s.Deny != nil {
		passed = append(passed, Source{Kind: settingsKind, Name: `"deny" in ` + file, Note: `it belongs inside "permissions"`, warns: true})
	}
	var keys []string
	for i, value := range []any{s.Permissions.Allow, s.Permissions.AdditionalDirectories, s.Permissions.DefaultMode, s.Hooks, s.Env} {
		if value != nil {
			keys = append(keys, []string{"allow", "additionalDirectories", "defaultMode", "hooks", "env"}[i])
		}
	}
	if len(keys) > 0 {
		passed = append(passed, Source{Kind: settingsKind, Name: strings.Join(keys, ", ") + " in " + filepath.ToSlash(file), Note: "only its rules that deny or ask are used"})
	}
	return passed
}

// decodeJSON takes comments, trailing commas and an empty file, as editors do. Its error names the line.
func decodeJSON(text string, into any) error {
	data := jsonc.ToJSON([]byte(text))
	if strings.TrimSpace(string(data)) == "" {
		return nil
	}
	err := json.Unmarshal(data, into)
	line := func(offset int64) int { return 1 + strings.Count(text[:min(int(offset), len(text))], "\n") }
	if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not valid JSON (%s)", line(broken.Offset), broken.Error())
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d has the wrong kind of value (%s)", line(wrong.Offset), strings.TrimSpace(wrong.Value+" "+wrong.Field))
	}
	return err
}
