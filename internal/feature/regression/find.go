package regression

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/base/textfile"
)

// passedOver are folders of other people's code, of build output and of other checkouts.
var passedOver = strings.Fields(".git node_modules .venv venv site-packages __pycache__ .tox .cache target vendor worktrees .worktrees")

var (
	firstTable = lazy.Regexp(`(?m)^\s*\[`)
	testField  = lazy.Regexp(`(?mi)^[\s\x{a0}]*["']?(request|pass_rate)["']?[\s\x{a0}]*[=:]`)
	checkTable = lazy.Regexp(`(?mi)^\s*\[\s*check\s*\][^\[]*^\s*(calls|args\w*\.\w+|says|omits|avoids|matches)\s*=`)
)

// Find gives the files among paths, and the tests in the folders among them, each once.
func Find(paths []string) (found []string, _ error) {
	seen := map[string]bool{}
	add := func(path string) {
		if whole, _ := filepath.Abs(path); !seen[whole] {
			found, seen[whole] = append(found, filepath.Clean(path)), true
		}
	}
	for _, root := range paths {
		info, err := os.Stat(root)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be read: %w", root, fault.Reason(err))
		} else if !info.IsDir() {
			add(root)
			continue
		}
		walk(root, func(path string) bool {
			if strings.EqualFold(filepath.Ext(path), ".toml") && looksLikeTest(path) {
				add(path)
			}
			return true
		})
	}
	return found, nil
}

// walk visits the files below a folder in order, until visit gives false. A folder that may not be listed, such as a database's, is none of the project's.
func walk(root string, visit func(path string) bool) {
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, entry.IsDir() && slices.Contains(passedOver, filepath.Base(name)):
			return fs.SkipDir
		case !entry.IsDir() && !visit(filepath.Join(root, name)):
			return fs.SkipAll
		}
		return nil
	})
}

// looksLikeTest does not parse, and takes a file that cannot be read for one, so that a broken test is reported and never passed over.
func looksLikeTest(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	data, err := readHead(path, maxTestFile)
	// Without its zero bytes, UTF-16 that has lost its mark is still recognised.
	text := textfile.UnixLines(strings.ReplaceAll(string(textfile.Raw(data)), "\x00", ""))
	return err != nil || testField().MatchString(firstTable().Split(text, 2)[0]) || checkTable().MatchString(text)
}
