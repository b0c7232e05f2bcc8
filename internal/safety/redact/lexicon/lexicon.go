// Package lexicon says which words are ordinary English, well-known names and
// given names. cmd/lexicon makes its data from SCOWL, WordNet and Faker.
package lexicon

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"hash/maphash"
	"io"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
)

// Notice holds the sources' licences.
//
//go:embed NOTICE
var Notice string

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

// lines are sorted, and each is a key, its entry's byte and a line break. They
// are searched as they lie, so they take no more memory than their text.
var lines = sync.OnceValue(func() string {
	var text strings.Builder
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		_, err = io.Copy(&text, r)
	}
	if err != nil {
		panic(err)
	}
	return strings.Clone(text.String())
})

// Find looks up a key: words in lower case, without accents or apostrophes,
// parted by single spaces. It also reports whether a longer phrase starts so.
func Find(key string) (e Entry, longer bool) {
	hash := maphash.String(seed, key)
	slot, tag := &recent[hash%uint64(len(recent))], hash>>8<<8
	known := slot.Load()
	if known>>8<<8 != tag {
		e, longer = search(key)
		if known = tag | uint64(e); longer {
			known |= Mark
		}
		slot.Store(known)
	}
	return Entry(known &^ Mark), known&Mark != 0
}

// recent spares a search for the words that a text repeats. A slot holds most of a key's hash, and in its last byte the answer.
var (
	recent [1 << 13]atomic.Uint64
	seed   = maphash.MakeSeed()
)

func search(key string) (e Entry, longer bool) {
	all := lines()
	lineAt := func(at int) string {
		line, _, _ := strings.Cut(all[strings.LastIndexByte(all[:at], '\n')+1:], "\n")
		return line
	}
	at := sort.Search(len(all), func(at int) bool {
		line := lineAt(at)
		return line[:len(line)-1] >= key
	})
	if line := lineAt(at); line != "" && line[:len(line)-1] == key {
		e, at = Entry(line[len(key)]&^Mark), at+len(line)+1
	}
	rest, ok := strings.CutPrefix(all[at:], key)
	return e, ok && strings.HasPrefix(rest, " ")
}
