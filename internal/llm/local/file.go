package local

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/llm/local/download"
)

// The default model. e2e/model/fetch.sh reads its pins from these lines.
const (
	defaultName     = "qwen3-0.6b"
	defaultLabel    = "Qwen3 0.6B"
	defaultRepo     = "Qwen/Qwen3-0.6B-GGUF"
	defaultRevision = "23749fefcc72300e3a2ad315e1317431b06b590a"
	defaultFile     = "Qwen3-0.6B-Q8_0.gguf"
	defaultSHA256   = "9465e63a22add5354d9bb4b99e90117043c7124007664907259bd16d043bb031"
	defaultSize     = 639_446_688
)

// defaultSampling is what the default model's card advises.
var defaultSampling = []string{"--temp", "0.6", "--top-p", "0.95", "--top-k", "20", "--min-p", "0"}

var notInName = lazy.Regexp(`[^\pL\pN._]+`)

// NameOf gives the name that Start(path) serves its model under.
func NameOf(path string) string {
	if path = cleanPath(path); path == "" {
		return defaultName
	}
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".gguf")
	return cmp.Or(strings.Trim(notInName().ReplaceAllString(name, "-"), "-."), "model")
}

// LabelOf gives the name that people see for the model that Start(path) runs.
func LabelOf(path string) string {
	if path == "" {
		return defaultLabel
	}
	return filepath.Base(path)
}

// cleanPath undoes what pasting adds, and does what a shell would have done with a leading ~.
func cleanPath(path string) string {
	path = strings.TrimSpace(path)
	for _, quotes := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}} {
		rest, opens := strings.CutPrefix(path, quotes[0])
		if inside, closes := strings.CutSuffix(rest, quotes[1]); opens && closes {
			path = inside
			break
		}
	}
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

// checkFile returns the absolute path of a GGUF file, or "" for the default model.
func checkFile(path string) (string, error) {
	if path = cleanPath(path); path == "" {
		return "", nil
	}
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	unreadable := func(err error) error {
		return fault.New(fault.BadRequest, "%s cannot be read: %v. Check the path and its permissions.", path, download.Reason(err)).Because(err)
	}
	// Stat comes first, since opening a named pipe would block.
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fault.New(fault.BadRequest, "There is no file at %s. Give the full path of a .gguf file on the computer that runs Glassbox.", path)
	case err != nil:
		return "", unreadable(err)
	case !info.Mode().IsRegular():
		return "", fault.New(fault.BadRequest, "%s is a folder or a device, not a file. Give the path of the .gguf file itself.", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", unreadable(err)
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, int64(len(ggufMagic))))
	if err != nil {
		return "", unreadable(err)
	}
	if string(start) != ggufMagic {
		return "", fault.New(fault.BadRequest,
			"%s is not a GGUF file, the format that llama.cpp runs. Download the model's GGUF version; its name ends in .gguf.", path)
	}
	return path, nil
}
