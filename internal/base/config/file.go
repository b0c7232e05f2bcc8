package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/base/textfile"
)

// readFile applies config.toml, or reports its first mistake by line and key.
func (c *Config) readFile(all []setting, getenv func(string) string) error {
	path := c.File()
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fault.New(fault.BadRequest, "%s cannot be read: %v. Check its permissions.", path, fault.Reason(err)).Because(err)
	}
	source, textErr := textfile.Decode(data)
	var tree map[string]any
	err = toml.Unmarshal([]byte(source), &tree)
	// Bytes of another encoding do no harm in a comment.
	if errors.Is(textErr, textfile.ErrBinary) || textErr != nil && (err != nil || strings.ContainsRune(fmt.Sprint(tree), utf8.RuneError)) {
		return fault.New(fault.BadRequest, "%s: %v", path, textErr).Because(textErr)
	} else if err != nil {
		return syntaxError(path, source, err)
	}
	if err := checkPaths(path, source, tree); err != nil {
		return err
	}
	if c.Models, err = readModels(path, source, tree); err != nil {
		return err
	}
	if c.MCP, err = readMCP(path, source, tree, getenv); err != nil {
		return err
	}

	values, lines := map[string]any{}, keyLines([]byte(source))
	flatten("", tree, values)
	keys := slices.SortedFunc(maps.Keys(values), func(a, b string) int {
		return cmp.Or(lines.of(a)-lines.of(b), strings.Compare(a, b))
	})
	for _, key := range keys {
		if err := apply(all, key, values[key]); err != nil {
			return fault.New(fault.BadRequest, "%s, line %d: %q %v.", path, lines.of(key), key, err)
		}
		if text, _ := asText(values[key]); text != "" {
			c.sources[key] = FromFile
		}
	}
	return nil
}

func syntaxError(path, source string, err error) error {
	where := path
	if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		row, _ := e.Position()
		where += fmt.Sprintf(", line %d", row)
		if lines := strings.Split(source, "\n"); row >= 1 && row <= len(lines) {
			if key, _, found := strings.Cut(lines[row-1], "="); found {
				where += fmt.Sprintf(", at %.40q", strings.TrimSpace(key))
			}
		}
	}
	return fault.New(fault.BadRequest, "%s: this is not valid TOML (%s). Write each setting once, as name = \"text\" with straight quotes, or name = 123. %s",
		where, strings.TrimPrefix(err.Error(), "toml: "), windowsPath)
}

const windowsPath = `Put a Windows path in single quotes, as in 'C:\models\small.gguf'.`

// brokenPath is a Windows path in double quotes whose backslashes all happened to be escapes, as in "D:\tools\new".
var brokenPath = lazy.Regexp(`(^|=)[A-Za-z]:[\x00-\x1f]`)

func checkPaths(path, source string, tree map[string]any) error {
	values := map[string]any{}
	flatten("", tree, values)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		items, _ := values[key].([]any)
		for _, item := range append(slices.Clip(items), values[key]) {
			if text, _ := item.(string); brokenPath().MatchString(text) {
				return fault.New(fault.BadRequest, "%s, line %d: %q has lost its backslashes. %s", path, keyLines([]byte(source)).of(key), key, windowsPath)
			}
		}
	}
	return nil
}

func flatten(prefix string, tree, into map[string]any) {
	for key, value := range tree {
		if table, ok := value.(map[string]any); ok {
			flatten(prefix+key+".", table, into)
		} else {
			into[prefix+key] = value
		}
	}
}

func apply(all []setting, key string, value any) error {
	i := slices.IndexFunc(all, func(s setting) bool { return s.key == key })
	if i < 0 {
		return unknownKey(all, key)
	}
	text, got := asText(value)
	switch {
	case got != all[i].kind && (got != numberKind || all[i].kind != amountKind):
		return fmt.Errorf("must be %s", all[i].kind)
	case text == "":
		return nil
	}
	return all[i].set(text)
}

// asText gives a TOML value the form that it would have in the environment.
func asText(value any) (string, kind) {
	switch v := value.(type) {
	case string:
		return strings.TrimSpace(v), textKind
	case bool:
		return strconv.FormatBool(v), switchKind
	case int64:
		return strconv.FormatInt(v, 10), numberKind
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), amountKind
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			var got kind
			if items[i], got = asText(item); got != textKind {
				return "", ""
			}
		}
		return strings.Join(items, ","), listKind
	}
	return "", ""
}

func unknownKey(all []setting, key string) error {
	last := func(key string) string { return key[strings.LastIndexByte(key, '.')+1:] }
	if name := strings.ToLower(last(key)); name == "api_key" || name == "key" || name == "token" || name == "passphrase" {
		return errors.New("is a secret, and those are not kept in this file. Use an environment variable, or enter a key on the setup page or with glassbox config")
	}
	keys := make([]string, len(all))
	for i, s := range all {
		keys[i] = s.key
	}
	if meant, edits := nearest(key, keys); edits <= 3 {
		return fmt.Errorf("is not a setting. The nearest is %q", meant)
	}
	if slices.Contains(keys, last(key)) {
		return fmt.Errorf("is not a setting. Move %s above the first [heading]", last(key))
	}
	return errors.New("is not a setting. Remove it, or see docs/reference/settings.md for the list")
}

// lineIndex gives the line of each dotted key and heading.
type lineIndex map[string]int

// of falls back to the enclosing key, for a value inside an inline table.
func (l lineIndex) of(key string) int {
	for l[key] == 0 && strings.Contains(key, ".") {
		key = key[:strings.LastIndexByte(key, '.')]
	}
	return max(l[key], 1)
}

// keyLines walks a valid document again, since decoding keeps no positions.
func keyLines(source []byte) lineIndex {
	lines := lineIndex{}
	var parser unstable.Parser
	var table []string
	for parser.Reset(source); parser.NextExpression(); {
		node, line := parser.Expression(), 0
		var path []string
		for it := node.Key(); it.Next(); {
			path, line = append(path, string(it.Node().Data)), parser.Shape(it.Node().Raw).Start.Line
		}
		if node.Kind == unstable.KeyValue {
			path = slices.Concat(table, path)
		} else {
			table = path
		}
		lines[strings.Join(path, ".")] = line
	}
	return lines
}
