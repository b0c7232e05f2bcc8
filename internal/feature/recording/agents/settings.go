package agents

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"glassbox/internal/base/textfile"

	"github.com/joho/godotenv"
	"github.com/tidwall/jsonc"
)

var homeVariable = map[bool]string{true: "USERPROFILE", false: "HOME"}[runtime.GOOS == "windows"]

// environment is a list of NAME=value, in which the last of a name counts.
type environment []string

func defines(entry, name string) bool {
	given, _, _ := strings.Cut(entry, "=")
	return name != "" && given != entry && (given == name || runtime.GOOS == "windows" && strings.EqualFold(given, name))
}

func (e environment) get(name string) string {
	for _, entry := range slices.Backward(e) {
		if defines(entry, name) {
			return entry[len(name)+1:]
		}
	}
	return ""
}

func (e environment) on(name string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(e.get(name)))
}

func (e *environment) set(name, value string) {
	*e = append(slices.DeleteFunc(*e, func(entry string) bool { return defines(entry, name) }), name+"="+value)
}

// suggest leaves the person's own value.
func (e *environment) suggest(name, value string) { e.set(name, cmp.Or(e.get(name), value)) }

// exemptLoopback keeps calls to the recorder away from an HTTP proxy. With no such proxy it
// sets nothing, since Python takes a lone NO_PROXY as a reason to ignore the system's settings.
func (e *environment) exemptLoopback() {
	if !slices.ContainsFunc([]string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"}, func(name string) bool {
		return e.get(name) != "" || e.get(strings.ToLower(name)) != ""
	}) {
		return
	}
	upper, lower := e.get("NO_PROXY"), e.get("no_proxy")
	for name, list := range map[string]string{"NO_PROXY": cmp.Or(upper, lower), "no_proxy": cmp.Or(lower, upper)} {
		if list != "*" {
			e.set(name, strings.TrimPrefix(list+",127.0.0.1", ","))
		}
	}
}

// readText gives no text for a file that is not there.
func readText(path string) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return "", nil
	}
	return textfile.UnixLines(string(textfile.Raw(data))), err
}

// readSettings decodes a file into what is there already. One that is missing or empty changes nothing.
func readSettings(path string, decode func([]byte, any) error, into any) error {
	text, err := readText(path)
	if err == nil && strings.TrimSpace(text) != "" {
		err = decode([]byte(text), into)
	}
	if err != nil {
		return fmt.Errorf("%s may say where the agent's calls go, and cannot be read: %w", path, err)
	}
	return nil
}

// looseJSON takes comments and trailing commas.
func looseJSON(data []byte, into any) error { return json.Unmarshal(jsonc.ToJSON(data), into) }

// upwards lists a folder and then those above it.
func upwards(dir string) []string {
	if parent := filepath.Dir(dir); parent != dir {
		return append([]string{dir}, upwards(parent)...)
	}
	return []string{dir}
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// readDotenv gives the variables of a .env file, if it speaks of any of the names.
func readDotenv(path string, names ...string) (values map[string]string, err error) {
	if !isFile(path) {
		return nil, nil
	}
	err = readSettings(path, func(data []byte, _ any) (err error) {
		if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(string(data), name) }) {
			if values, err = godotenv.UnmarshalBytes(data); err != nil {
				return errors.New("a line is not NAME=value") // the library's error quotes the file, keys and all
			}
		}
		return nil
	}, nil)
	return values, err
}

// upToRepository is upwards, as far as the root of a Git work tree.
func upToRepository(dir string) []string {
	dirs := upwards(dir)
	for i, dir := range dirs {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dirs[:i+1]
		}
	}
	return dirs
}
