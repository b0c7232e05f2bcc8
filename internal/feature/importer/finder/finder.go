// Package finder lists the sessions that other agents have left on this computer, and opens one for an import.
// It reads only when it is called, and changes none of their files.
package finder

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/feature/importer/transcript"
)

// messageLength is how many characters of a first message are listed, and so can be searched.
const messageLength = 200

// Finder looks where each agent keeps its sessions.
type Finder config.AgentHomes

// Transcript is a session of another agent's.
type Transcript struct {
	// ID stays the same as the session grows.
	ID    string `json:"id"`
	Agent string `json:"agent"`
	// Project is the folder that the agent ran in, or empty if that is not known.
	Project      string `json:"project"`
	FirstMessage string `json:"firstMessage"`
	UpdatedAt    int64  `json:"updatedAt"`
	Bytes        int64  `json:"bytes"`
}

// Transcripts are what a search of this computer found.
type Transcripts struct {
	// Transcripts come newest first.
	Transcripts []Transcript `json:"transcripts"`
	// Places are the folders that were looked in.
	Places []string `json:"places"`
	// Problems name what could not be read, and why.
	Problems []string `json:"problems"`
}

// entry is a session whose text may not have been looked at yet.
type entry struct {
	Transcript
	path string
	// session names it in a database. It is empty for a session that has a file to itself.
	session string
}

func newEntry(agent, path, session string) entry {
	id := fmt.Sprintf("%.12x", sha256.Sum256([]byte(path+"\x00"+session)))
	return entry{Transcript{ID: id, Agent: agent}, path, session}
}

// entries come newest first.
func (f Finder) entries(ctx context.Context) (all []entry, problems []error) {
	for _, p := range f.places() {
		found, failed := p.entries(ctx)
		all, problems = append(all, found...), append(problems, failed...)
	}
	slices.SortStableFunc(all, func(a, b entry) int { return cmp.Compare(b.UpdatedAt, a.UpdatedAt) })
	return all, problems
}

// describe reads the start of a session. A sub-agent's is not listed, and nor is one in which nothing was said.
func (e *entry) describe(ctx context.Context) (listed bool, err error) {
	if e.session != "" {
		e.FirstMessage = clip.Line(e.FirstMessage, messageLength)
		return e.Bytes > 0, nil
	}
	file, done, err := e.open(ctx)
	if err != nil {
		return false, err
	}
	defer done()
	summary, err := transcript.Peek(ctx, file)
	e.Project, e.FirstMessage = cmp.Or(summary.Folder, projectBeside(e.path)), summary.FirstMessage
	return err == nil && !summary.Empty && !summary.SubAgent, err
}

func (e *entry) open(ctx context.Context) (_ transcript.File, done func(), _ error) {
	if e.session != "" {
		return exportOpencode(ctx, e.path, e.session)
	}
	return transcript.Open(e.path)
}

// List reads the start of every session.
func (f Finder) List(ctx context.Context) (Transcripts, error) {
	all, problems := f.entries(ctx)
	listed, failed := make([]bool, len(all)), make([]error, len(all))
	var readers errgroup.Group
	readers.SetLimit(4)
	for i := range all {
		readers.Go(func() error {
			if ctx.Err() == nil {
				listed[i], failed[i] = all[i].describe(ctx)
			}
			return ctx.Err()
		})
	}
	if err := readers.Wait(); err != nil {
		return Transcripts{}, err
	}
	found := Transcripts{[]Transcript{}, []string{}, []string{}}
	for i, e := range all {
		if listed[i] {
			found.Transcripts = append(found.Transcripts, e.Transcript)
		} else if failed[i] != nil {
			problems = append(problems, unreadable(e.path, failed[i]))
		}
	}
	for _, p := range f.places() {
		found.Places = append(found.Places, p.folder)
	}
	for _, problem := range problems {
		found.Problems = append(found.Problems, problem.Error())
	}
	return found, nil
}

// Open gives the session that List names by that id, and nothing else.
func (f Finder) Open(ctx context.Context, id string) (_ transcript.File, done func(), _ error) {
	all, _ := f.entries(ctx)
	if i := slices.IndexFunc(all, func(e entry) bool { return e.ID == id }); i >= 0 {
		if listed, err := all[i].describe(ctx); err != nil {
			return transcript.File{}, nil, unreadable(all[i].path, err)
		} else if listed {
			return all[i].open(ctx)
		}
	}
	return transcript.File{}, nil, fault.New(fault.NotFound, "That session is not on this computer any more. Look again.")
}

// Last finds the newest session that ran in a folder.
func (f Finder) Last(ctx context.Context, folder string) (Transcript, error) {
	here, err := os.Stat(folder)
	if err != nil {
		return Transcript{}, err
	}
	all, problems := f.entries(ctx)
	for _, e := range all {
		listed, err := e.describe(ctx)
		if ctx.Err() != nil {
			return Transcript{}, ctx.Err()
		} else if err != nil {
			problems = append(problems, unreadable(e.path, err))
		}
		if there, err := os.Stat(e.Project); listed && err == nil && filepath.IsAbs(e.Project) && os.SameFile(here, there) {
			return e.Transcript, nil
		}
	}
	message := fmt.Sprintf("No session of %s ran in %s. Go to the folder where the agent ran, or name its file.", agentNames, folder)
	if len(problems) > 0 {
		message += " " + problems[0].Error()
	}
	return Transcript{}, fault.New(fault.NotFound, "%s", message)
}

func unreadable(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	reason := strings.TrimSuffix(strings.TrimSuffix(err.Error(), " Nothing was imported."), ".")
	return fault.New(fault.UnreadableFile, "%s cannot be read: %s.", path, reason)
}
