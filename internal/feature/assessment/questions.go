package assessment

import (
	"bytes"
	_ "embed"
	"slices"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

//go:embed questions.toml
var questionsFile []byte

// idea is one thing that the course teaches, with a question on it for each sitting.
type idea struct {
	ID, Name, Why string
	Forms         [2]question
}

type question struct {
	Arrangement
	Text, Right string
	Wrong       []string
}

// options has the right one first.
func (q question) options() []string { return append([]string{q.Right}, q.Wrong...) }

type ideaList []idea

var ideas = sync.OnceValues(func() (ideaList, error) {
	var all struct{ Ideas ideaList }
	err := toml.NewDecoder(bytes.NewReader(questionsFile)).DisallowUnknownFields().Decode(&all)
	return all.Ideas, err
})

// behind gives what was asked. An idea is never taken out of the file, since stored answers name it.
func (all ideaList) behind(a asked) (idea, question) {
	found := all[slices.IndexFunc(all, func(i idea) bool { return i.ID == a.Idea })]
	return found, found.Forms[a.Form]
}
