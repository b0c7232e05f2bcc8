// Package lexicon says which words are ordinary English, well-known names and
// given names. cmd/lexicon makes its data from SCOWL, WordNet and Faker.
package lexicon

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"io"
	"strings"
	"sync"
)

// Notice holds the sources' licences.
//
//go:embed NOTICE
var Notice string

// packed has a line for each key, which ends in its entry's byte.
//
//go:embed lexicon.gz
var packed []byte

// Entry is all that a word or phrase is known as.
type Entry byte

// The things that an Entry can be.
const (
	// Everyday is a common word in lower case, and Rare any other.
	Everyday Entry = 1 << iota
	Rare
	// Person is a well-known person or character, and Thing any other well-known name.
	Person
	Thing
	// Given is somebody's given name, and Popular one that a class is likely to have.
	Given
	Popular
	Surname
)

// Is reports whether the entry is any of those.
func (e Entry) Is(those Entry) bool { return e&those != 0 }

// Mark is set in an entry's byte in the data, so that it is never a line break.
const Mark = 0x80

// entries use the Mark bit for a key that a longer phrase starts with.
var entries = sync.OnceValue(func() map[string]Entry {
	var text strings.Builder
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		_, err = io.Copy(&text, r)
	}
	if err != nil {
		panic(err)
	}
	all := make(map[string]Entry, strings.Count(text.String(), "\n"))
	for line := range strings.Lines(text.String()) {
		key := line[:len(line)-2]
		all[key] |= Entry(line[len(key)] &^ Mark)
		for at, r := range key {
			if r == ' ' {
				all[key[:at]] |= Mark
			}
		}
	}
	return all
})

// Find looks up a key: words in lower case, without accents or apostrophes,
// parted by single spaces. It also reports whether a longer phrase starts so.
func Find(key string) (e Entry, longer bool) {
	e = entries()[key]
	return e &^ Mark, e.Is(Mark)
}
