// Package lexicon says which words are ordinary English, well-known names and
// given names. cmd/lexicon makes its data from the sources in NOTICE.
package lexicon

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"io"
	"sort"
	"strings"
	"sync"
)

// Notice holds the sources' licences.
//
//go:embed NOTICE
var Notice string

// packed has a line for each key, in order, which ends in its entry's byte.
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

// unpacked gives the data and the offset of each line and of the end, which take a third of the memory of a map.
var unpacked = sync.OnceValues(func() (string, []int32) {
	r, _ := gzip.NewReader(bytes.NewReader(packed)) // the data is built in, and a test reads all of it
	data, _ := io.ReadAll(r)
	text, starts := string(data), make([]int32, 1, bytes.Count(data, []byte("\n"))+1)
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+int32(len(line)))
	}
	return text, starts
})

// Find looks up a key: words in lower case, without accents or apostrophes,
// parted by single spaces. It also reports whether a longer phrase starts so.
func Find(key string) (e Entry, longer bool) {
	text, starts := unpacked()
	n, found := sort.Find(len(starts)-1, func(n int) int { return strings.Compare(key, text[starts[n]:starts[n+1]-2]) })
	if found {
		e, n = Entry(text[starts[n+1]-2]&^Mark), n+1
	}
	rest, shared := strings.CutPrefix(text[starts[n]:], key)
	return e, shared && strings.HasPrefix(rest, " ")
}
