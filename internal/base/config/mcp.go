package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"glassbox/internal/base/lazy"

	"glassbox/internal/base/fault"
)

// MCPServer is one [mcp.NAME] table. It has a Command or a URL.
type MCPServer struct {
	Name, Command string
	Args          []string
	// Env holds NAME=value pairs for Command, secrets among them.
	Env []string
	// Token goes to URL as a bearer token.
	URL, Token string
	// Headers holds Name=value pairs for URL, secrets among them.
	Headers []string
	// Timeout bounds one call.
	Timeout time.Duration
	// Unset names the variables that it should be given, and that the environment lacks.
	Unset []string
	// Dir, if set, is where Command runs. MayStart, if set, is asked each time before the server is started or contacted.
	Dir      string
	MayStart func() error
}

const mcpKey = "mcp"

// MCPTimeout is the usual bound on one call.
const MCPTimeout = 2 * time.Minute

var (
	serverName   = lazy.Regexp(`^[\w-]{1,40}$`)
	variableName = lazy.Regexp(`^[A-Za-z_]\w*$`)
	secretName   = lazy.Regexp(`(?i)(^|_)(api_?key|key|token|secret|password)$`)
	secretHeader = lazy.Regexp(`(?i)auth|key|token|secret|password|cookie`)
)

// readMCP takes the [mcp.NAME] tables out of a decoded config.toml.
func readMCP(path, source string, tree map[string]any, getenv func(string) string) (all []MCPServer, _ error) {
	value, present := tree[mcpKey]
	if !present {
		return nil, nil
	}
	delete(tree, mcpKey)
	mistake := func(key string, err error) error {
		return fault.New(fault.BadRequest, "%s, line %d: %q %v.", path, keyLines([]byte(source)).of(key), key, err)
	}
	errHeading := errors.New("needs a heading for each server, such as [mcp.docs], with letters, digits, - or _ in its name")
	tables, ok := value.(map[string]any)
	if !ok {
		return nil, mistake(mcpKey, errHeading)
	}
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		heading := mcpKey + "." + name
		table, ok := tables[name].(map[string]any)
		if !ok || !serverName().MatchString(name) {
			return nil, mistake(heading, errHeading)
		}
		s := MCPServer{Name: name, Timeout: MCPTimeout}
		for _, key := range slices.Sorted(maps.Keys(table)) {
			if err := s.set(key, table[key], getenv); err != nil {
				return nil, mistake(heading+"."+key, err)
			}
		}
		if err := s.check(table); err != nil {
			return nil, mistake(heading, err)
		}
		all = append(all, s)
	}
	return all, nil
}

func (s *MCPServer) set(key string, value any, getenv func(string) string) (err error) {
	text, isText := value.(string)
	lookUp := func(name string) string {
		if !variableName().MatchString(name) {
			err = errors.New("takes the name of an environment variable, not its value")
		} else if getenv(name) == "" {
			s.Unset = append(s.Unset, name)
		}
		return getenv(name)
	}
	switch {
	case (key == "command" || key == "url" || key == "token_env") && (!isText || text == ""):
		return fmt.Errorf("must be %s", textKind)
	case key == "command":
		if s.Command = text; !filepath.IsAbs(text) && strings.ContainsAny(text, ` /\`) {
			return errors.New("must be a program's name or its full path. Its arguments go in args")
		}
	case key == "args":
		s.Args, err = texts(value)
	case key == "env":
		return s.setEnv(value)
	case key == "pass_env":
		var names []string
		names, err = texts(value)
		for _, name := range names {
			s.Env = append(s.Env, name+"="+lookUp(name))
		}
	case key == "url":
		if u, err := url.Parse(text); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil {
			return errors.New("must be a web address that starts with http:// or https://, and holds no password")
		}
		s.URL = text
	case key == "token_env":
		s.Token = strings.TrimSpace(lookUp(text))
	case key == "timeout_seconds":
		seconds, got := asText(value)
		if got != numberKind {
			return fmt.Errorf("must be %s", numberKind)
		}
		return number(&s.Timeout, 1, 86400, time.Second).set(seconds)
	default:
		return errors.New("is not something that an MCP server has. Use command, args, env and pass_env, or url and token_env, and timeout_seconds")
	}
	return err
}

func (s *MCPServer) setEnv(value any) error {
	errForm := errors.New(`must be names and text, such as { LOG = "debug" }`)
	table, ok := value.(map[string]any)
	if !ok {
		return errForm
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		text, ok := table[name].(string)
		if !ok || !variableName().MatchString(name) {
			return errForm
		}
		if secretName().MatchString(name) {
			return fmt.Errorf("holds a secret, and those are not kept in this file. Set it in the environment, and write pass_env = [%q]", name)
		}
		s.Env = append(s.Env, name+"="+text)
	}
	return nil
}

func (s *MCPServer) check(table map[string]any) error {
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return table[key] != nil })
	}
	switch u, _ := url.Parse(s.URL); {
	case cmp.Or(s.Command, s.URL) == "":
		return errors.New("needs a command or a url")
	case has("command", "args", "env", "pass_env") && has("url", "token_env"):
		return errors.New("mixes two kinds of server. Give command, args, env and pass_env, or else url and token_env")
	case has("token_env") && u.Scheme == "http" && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback():
		return errors.New("would send its token unencrypted. Use https://")
	}
	return nil
}

func texts(value any) ([]string, error) {
	if _, got := asText(value); got != listKind {
		return nil, fmt.Errorf("must be %s", listKind)
	}
	var all []string
	for _, item := range value.([]any) {
		all = append(all, item.(string))
	}
	return all, nil
}
