package library

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"glassbox/internal/core/kit"

	"github.com/pelletier/go-toml/v2"
)

const builtInPrefix = "builtin-"

//go:embed builtin
var files embed.FS

var builtIn = sync.OnceValues(func() (all Library, err error) {
	names, err := fs.Glob(files, "builtin/*/*.toml")
	if err != nil {
		return all, err
	}
	for _, name := range names {
		var file struct {
			Name, Description, Text string
			kit.File
		}
		data, err := files.ReadFile(name)
		if err == nil {
			err = toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&file)
		}
		if err != nil {
			return all, fmt.Errorf("read %s: %w", name, err)
		}
		// A file's name starts with its place in the list, which is no part of its id.
		_, id, _ := strings.Cut(strings.TrimSuffix(path.Base(name), ".toml"), "-")
		entry := LibraryEntry{ID: builtInPrefix + id, Name: file.Name, Description: file.Description, BuiltIn: true}
		if path.Base(path.Dir(name)) == "templates" {
			all.Templates = append(all.Templates, Template{LibraryEntry: entry, Text: file.Text})
		} else {
			all.Kits = append(all.Kits, ContextKit{LibraryEntry: entry, KitContent: file.Content()})
		}
	}
	return all, nil
})
