package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"glassbox/internal/base/secret/gitleaks"
	"glassbox/internal/safety/redact/lexicon"
)

// pdfium covers code inside a dependency whose own files say nothing of it.
//
//go:embed pdfium.txt
var pdfium string

var noticeName = regexp.MustCompile(`(?i)^(licen[sc]e|copying|notice|patents|unlicense)`)

// dependency is the folders in which its notices may lie, and the licence that it declares, if any.
type dependency struct {
	folders  map[string]bool
	declared string
}

// notices gives the licence files of all that is in the program built with env.
// It fails for a dependency whose licence is unknown.
func notices(env []string) ([]byte, error) {
	all, err := goModules(env)
	if err == nil {
		err = addWebPackages(all)
	}
	if err != nil {
		return nil, err
	}
	out := bytes.NewBufferString("Glassbox contains the work of others, under these licences.\n")
	heading := func(name string) { fmt.Fprintf(out, "\n%s\n%s\n", strings.Repeat("=", 78), name) }
	for _, name := range slices.Sorted(maps.Keys(all)) {
		heading(name)
		texts, err := all[name].texts()
		switch {
		case err != nil:
			return nil, err
		case texts == nil && all[name].declared == "":
			return nil, fmt.Errorf("%s has no licence file", name)
		case texts == nil:
			texts = []string{"It has no licence file, and declares: " + all[name].declared}
		}
		fmt.Fprintf(out, "\n%s\n", strings.Join(texts, "\n\n"))
	}
	heading("The rules of github.com/gitleaks/gitleaks\n\n" + gitleaks.Licence)
	heading(lexicon.Notice)
	heading(pdfium)
	return out.Bytes(), nil
}

func (d dependency) texts() (texts []string, err error) {
	for _, folder := range slices.Sorted(maps.Keys(d.folders)) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !noticeName.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
				continue
			}
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			texts = append(texts, strings.TrimSpace(string(text)))
		}
	}
	return texts, nil
}

// goModules looks in each linked package's folder and those above it, where vendored code keeps its licence.
func goModules(env []string) (map[string]dependency, error) {
	root, err := run(env, "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	all := map[string]dependency{"Go and its standard library": {map[string]bool{root: true}, "BSD-3-Clause"}}
	lines, err := run(env, "go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}", "./cmd/glassbox")
	for line := range strings.Lines(lines) {
		if parts := strings.Split(strings.TrimSpace(line), "\t"); len(parts) == 3 {
			if _, known := all[parts[0]]; !known {
				all[parts[0]] = dependency{folders: map[string]bool{}}
			}
			for dir := parts[2]; len(dir) >= len(parts[1]); dir = filepath.Dir(dir) {
				all[parts[0]].folders[dir] = true
			}
		}
	}
	return all, err
}

// addWebPackages takes what the bundle may hold: the dependencies, and the two build tools that add code of their own.
func addWebPackages(all map[string]dependency) error {
	var lock struct {
		Packages map[string]struct {
			Version, License string
			Dev, DevOptional bool
			Optional         bool
		}
	}
	data, err := os.ReadFile("package-lock.json")
	if err := cmp.Or(err, json.Unmarshal(data, &lock)); err != nil {
		return err
	}
	for folder, p := range lock.Packages {
		nesting := strings.Split(folder, "node_modules/")
		name := nesting[len(nesting)-1]
		if folder != "" && (!p.Dev && !p.DevOptional && !p.Optional || name == "tailwindcss" || name == "vite") {
			all[name+" "+p.Version] = dependency{map[string]bool{folder: true}, p.License}
		}
	}
	return nil
}
