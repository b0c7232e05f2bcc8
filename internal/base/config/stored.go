package config

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"glassbox/internal/base/atomicfile"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/textfile"
)

// What Glassbox stores lives in DataDir, since people copy and publish their
// config folders. Each record is a whole file that is replaced at once, so
// readers need no lock and a writer cannot undo another's other records.

// A file's version rises only if an older Glassbox would misread it, as it
// would take a protected key for none. Other new fields do not change it.
const (
	plainVersion     = 1
	protectedVersion = 2
)

// Choice is what was last chosen on the setup page or with glassbox config.
type Choice struct {
	// Model is provider/model.
	Model string `json:"model,omitempty"`
	// LocalFile is the GGUF file that was last started, if not the default model.
	LocalFile string `json:"localFile,omitempty"`
}

type header struct {
	Version int `json:"version"`
}

// newest is the highest version of a file that this Glassbox reads.
func (header) newest() int { return plainVersion }

func (record) newest() int { return protectedVersion }

type storedFile interface{ newest() int }

type choiceFile struct {
	header
	Choice
}

func (c *Config) choicePath() string { return filepath.Join(c.DataDir, "choice.json") }

func (c *Config) tokenPath() string { return filepath.Join(c.DataDir, "token") }

// Choice returns the stored choice, or the zero value.
func (c *Config) Choice() (Choice, error) {
	if v := c.draft.chosen(); v != nil {
		return *v, nil
	}
	file, err := readStored[choiceFile](c.choicePath())
	return file.Choice, err
}

// SaveChoice replaces the stored choice.
func (c *Config) SaveChoice(v Choice) error {
	if c.draft != nil {
		c.draft.change(func() { c.draft.choice = &v })
		return nil
	}
	return writeStored(c.choicePath(), choiceFile{header{plainVersion}, v})
}

func readStored[T storedFile](path string) (T, error) {
	var v, zero T
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return zero, nil
	}
	if err != nil {
		return zero, err
	}
	var h header
	if json.Unmarshal([]byte(text), &h) == nil && h.Version > zero.newest() {
		return zero, fault.New(fault.Conflict, "%s was written by a newer Glassbox. Upgrade, or delete the file and choose again on the setup page.", path)
	}
	if h.Version < 1 || json.Unmarshal([]byte(text), &v) != nil {
		return zero, fault.New(fault.UnreadableFile, "%s is damaged. Choose again on the setup page or with glassbox config to replace it.", path)
	}
	return v, nil
}

func writeStored[T storedFile](path string, v T) error {
	if _, err := readStored[T](path); fault.Is(err, fault.Conflict) {
		return err
	}
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return err
	}
	return writePrivate(path, append(data, '\n'), os.Rename)
}

func readText(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", fault.New(fault.UnreadableFile, "%s cannot be read: %v. Check its permissions.", path, fault.Reason(err)).Because(err)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return "", fault.New(fault.UnreadableFile, "%s is damaged, or is not in UTF-8. Save it as UTF-8 or delete it, and try again.", path).Because(err)
	}
	return strings.TrimSpace(text), nil
}

// writePrivate is durable, since a new file must outlast a power cut before an old secret is removed.
func writePrivate(path string, data []byte, place func(from, to string) error) error {
	if err := atomicfile.WriteWith(path, data, atomicfile.Durably(place)); err != nil {
		return notWritten(path, err)
	}
	return nil
}

func notWritten(path string, err error) error {
	return fault.New(fault.NotSaved, "%s could not be written: %v. Check the folder's permissions and the free disk space.", path, fault.Reason(err)).Because(err)
}

// Token returns the owner's token: GLASSBOX_TOKEN, or one that is made on
// first use. Processes that start together all get the same one.
func (c *Config) Token() (string, error) {
	if c.token != "" {
		return c.token, nil
	}
	return randomFile(c.tokenPath(), "token")
}

// randomFile reads a file of random text, which the first process to ask makes.
func randomFile(path, what string) (string, error) {
	token, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := writePrivate(path, []byte(rand.Text()+"\n"), placeFirst); err != nil {
			return "", err
		}
		token, err = readText(path)
	}
	if err == nil && token == "" {
		return "", fault.New(fault.UnreadableFile, "%s is empty. Delete it, and Glassbox will make a new %s.", path, what)
	}
	return token, err
}

// TokenIsGiven reports whether Token is GLASSBOX_TOKEN.
func (c *Config) TokenIsGiven() bool { return c.token != "" }

// placeFirst leaves a file that is already there. A hard link appears whole
// or fails, so exactly one process wins and none reads half a file.
func placeFirst(from, to string) error {
	if os.Link(from, to) == nil {
		return nil
	}
	if _, err := os.Stat(to); err == nil {
		return nil
	}
	return os.Rename(from, to) // a file system without links, such as a memory stick's
}
