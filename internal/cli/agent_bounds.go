package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"glassbox/internal/agent/harness"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/base/textfile"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/coder"
	"glassbox/internal/feature/coder/deny"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/tidwall/jsonc"
)

// otherNames are what other agents call the same flags.
var otherNames = map[string]string{
	"allowed-tools": "tools", "allowedTools": "tools", "disallowedTools": "disallowed-tools", "exclude-tools": "disallowed-tools",
	"include-directories": "add-dir", "output-schema": "json-schema", "instructions": "append-system-prompt", "max-turns": "max-steps",
}

// maxFlagFile bounds extra instructions and a schema, which are sent with every request.
const maxFlagFile = 100_000

// boundsFlags adds the flags that say what the agent is told and may use. The function that it returns checks them, and fills in a launch.
func boundsFlags(cmd *cobra.Command) func(*coder.Launch) error {
	f := cmd.Flags()
	f.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if own, ok := otherNames[name]; ok {
			name = own
		}
		return pflag.NormalizedName(name)
	})
	texts := f.StringArray("append-system-prompt", nil, "add this `TEXT` to the agent's instructions")
	files := f.StringArray("append-system-prompt-file", nil, "add the text of this `FILE` to them")
	tools := f.StringArray("tools", nil, "offer only the tools in this `LIST`, such as read_file,grep_search or Read,Edit, or none")
	denied := f.StringArray("disallowed-tools", nil, "deny what the rules in this `LIST` name, such as \"WebFetch,Bash(git push *)\"")
	folders := f.StringArray("add-dir", nil, "let the agent read and change this `FOLDER` too; may be repeated")
	_ = cmd.MarkFlagDirname("add-dir") // the flag exists

	return func(l *coder.Launch) error {
		parts := *texts
		for _, name := range *files {
			text, err := readFlagFile(name)
			if err != nil {
				return fmt.Errorf("--append-system-prompt-file: %w", err)
			}
			parts = append(parts, text)
		}
		l.Instructions, l.Folders = strings.TrimSpace(strings.Join(parts, "\n\n")), *folders
		if l.Tools, l.Denied = splitRules(*tools), splitRules(*denied); f.Changed("tools") && len(l.Tools) == 0 {
			l.Tools = []string{deny.NoTools}
		}
		for _, name := range l.Tools {
			if strings.Contains(name, "(") {
				return fmt.Errorf("--tools takes whole tools, not %s; to deny some commands or files, use --disallowed-tools", name)
			} else if _, err := deny.Tools(name); err != nil {
				return fmt.Errorf("--tools cannot take %s: %w; Glassbox has %s, and SERVER.TOOL", name, err, strings.Join(deny.OwnTools, ", "))
			}
		}
		for _, p := range deny.Compile([]session.RuleSet{{Deny: l.Denied}}, deny.Places{Workspace: l.Dir, Home: l.Dir}).Problems {
			if !p.Idle {
				return fmt.Errorf("--disallowed-tools cannot take %s: %s", p.Text, p.Reason)
			}
		}
		for _, dir := range l.Folders {
			if dir == "" {
				return errors.New("--add-dir needs a folder")
			}
		}
		return nil
	}
}

var listedRule = lazy.Regexp(`(?:[^\s,(]|\((?:[^()]|\([^()]*\))*\)|\()+`)

// splitRules cuts lists at the commas and spaces that are outside brackets.
func splitRules(lists []string) []string {
	return listedRule().FindAllString(strings.Join(lists, ","), -1)
}

func readFlagFile(name string) (string, error) {
	var data []byte
	file, err := os.Open(name)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, maxFlagFile+1))
	}
	if err != nil {
		return "", fmt.Errorf("%s cannot be read: %w", name, fault.Reason(err))
	} else if len(data) > maxFlagFile {
		return "", fmt.Errorf("%s has more than %d bytes", name, maxFlagFile)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return text, nil
}

// readSchema takes a JSON schema, or the name of a file that holds one.
func readSchema(text string) (_ json.RawMessage, err error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("--json-schema needs a schema, or the name of its file")
	} else if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		if text, err = readFlagFile(text); err != nil {
			return nil, fmt.Errorf("--json-schema: %w", err)
		}
	}
	var schema bytes.Buffer
	if err = json.Compact(&schema, jsonc.ToJSON([]byte(text))); err == nil {
		_, err = harness.CompileSchema(schema.String())
	}
	if err != nil {
		return nil, fmt.Errorf("--json-schema is not a JSON schema that can be used: %w", err)
	}
	return schema.Bytes(), nil
}
