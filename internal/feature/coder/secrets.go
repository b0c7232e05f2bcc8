package coder

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

const secretsAuthor = "secrets"

// secretsOf covers the workspace, its further folders and the rest of its repository, which can be read too.
func (c *Coder) secretsOf(files *workspace.Workspace, key string, hidden, further []string) *secret.Set {
	folders := append([]string{files.Dir()}, further...)
	if repository := files.Repository(); repository != "" {
		folders = append(folders, repository)
	}
	firstPath := append(c.knownPaths(files.Dir()), files.Dir())[0] // so that a rename forgets nothing
	history := filepath.Join(c.Config.DataDir, "masked", fmt.Sprintf("%.8x", sha256.Sum256([]byte(firstPath))))
	return secret.NewSet(secret.Options{Folders: folders, Hidden: hidden, Key: []byte(key), History: history, Own: c.ownSecrets})
}

// isSecretFile takes a file that cannot be read for an ordinary one, since nothing can be taken from it.
func isSecretFile(e workspace.Entry) bool {
	return e.Info.Mode().IsRegular() && secret.IsFile(e.Path, func() []byte {
		file, err := e.Open()
		if err != nil {
			return nil
		}
		defer file.Close()
		data, _ := io.ReadAll(io.LimitReader(file, secret.MaxFile))
		return data
	})
}

// checkPlaceholders refuses a call that would hand a placeholder to a program, which would take it for the value.
// The file tools judge their own, since an edit may keep one.
func checkPlaceholders(call *session.Card) error {
	name := call.Metadata.ToolName
	if name != bash && (name != callTool || slices.Contains(harmless, argsOf[deferredCall](call).Name)) {
		return nil
	}
	if found := secret.Placeholder(call.Content); found != "" {
		return fault.New(fault.BadRequest, "%s only stands for a secret, and nothing puts the value in its place. Commands get the real files: have the command read the value from its file.", found)
	}
	return nil
}

// unknownSecrets names those of the revealed that no file holds, which are likely typos.
func (ws *sharedWorkspace) unknownSecrets(revealed string) (problems []string) {
	for chosen := range strings.FieldsSeq(revealed) {
		if name, _, _ := strings.Cut(chosen, ":"); !slices.Contains(ws.secrets.Names(), name) {
			problems = append(problems, fmt.Sprintf("No secret named %s has been found so far. A placeholder shows the name to use.", name))
		}
	}
	return problems
}

// Reveal lets one secret of a coding session through from now on. Cards never change, so the agent is told to look again.
type Reveal struct {
	Name string `json:"name,omitempty" jsonschema:"required"`
}

func (Reveal) CommandType() string { return "agent:reveal" }

func (a *agent) reveal(_ context.Context, v engine.View, cmd Reveal) (engine.Effect, error) {
	chosen, err := secret.ParseName(cmd.Name)
	if err != nil {
		return engine.Effect{}, fault.New(fault.BadRequest, "To let a secret through, %v.", err)
	}
	terms := v.Session.Workspace.Terms
	if slices.Contains(strings.Fields(terms.Reveal), chosen) {
		return engine.Effect{}, nil
	}
	name, _, _ := strings.Cut(chosen, ":")
	shown := slices.ContainsFunc(v.Session.Lookup(v.Session.Active.CardIDs), func(c *session.Card) bool { return secret.Shows(c.Content, name) })
	if problems := a.unknownSecrets(chosen); problems != nil && !shown {
		return engine.Effect{}, fault.New(fault.NotFound, "%s", problems[0])
	}
	terms.Reveal = strings.TrimSpace(terms.Reveal + " " + chosen)
	notice := engine.Reminder{Author: secretsAuthor, Text: fmt.Sprintf("The person has let the secret %s through. Read it again to see its value.", chosen)}
	return engine.Effect{Events: []session.Body{&TermsChanged{Terms: terms}}, Reminders: []engine.Reminder{notice}}, nil
}
