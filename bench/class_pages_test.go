//go:build unix

package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"
	"testing"
	"time"

	"glassbox/internal/feature/desk"
	"glassbox/internal/testkit/rig"
)

// gridEvery is how often the teacher's page asks for the grid.
const gridEvery = 2 * time.Second

// pages asks what the open pages of a class ask, as often as they do.
type pages struct {
	school
	client *http.Client
	// grids holds how long each look at the grid took.
	grids []time.Duration
}

func (p *pages) get(ctx context.Context, path string, header http.Header, into any) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, p.url+path, nil)
	if err != nil {
		return err
	}
	req.Header = header
	res, err := p.client.Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	if err != nil {
		return err
	} else if res.StatusCode != http.StatusOK {
		return fmt.Errorf("GET %s: %s", path, data)
	}
	return json.Unmarshal(data, into)
}

func (p *pages) lookAtGrid(ctx context.Context, classID string) error {
	var grid desk.Grid
	began := time.Now()
	if err := p.get(ctx, "/api/classes/"+classID+"/grid", rig.Bearer(classToken), &grid); err != nil {
		return err
	}
	if p.grids = append(p.grids, time.Since(began)); len(grid.Learners) != classSize || grid.Lesson.ID != classLesson {
		return fmt.Errorf("the grid shows %d learners in %s", len(grid.Learners), grid.Lesson.ID)
	}
	for _, path := range []string{"/api/classes", "/api/flags"} {
		if err := p.get(ctx, path, rig.Bearer(classToken), &struct{}{}); err != nil {
			return err
		}
	}
	return nil
}

// openPages has the teacher's grid open, and each learner's page following the class, until stop is called.
func (s school) openPages(b *testing.B, classID string, pupils []*pupil) (stop func() (grids []time.Duration)) {
	p := &pages{school: s, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 100}}}
	var room desk.Room
	rig.Must(b, p.get(b.Context(), "/api/me/room", pupils[0].header, &room))
	rig.Must(b, p.lookAtGrid(b.Context(), classID))

	ctx, cancel := context.WithCancel(b.Context())
	var all sync.WaitGroup
	keepAsking := func(first, every time.Duration, ask func() error) {
		all.Go(func() {
			for wait := first; ; wait = every {
				select {
				case <-ctx.Done():
					return
				case <-time.After(wait):
				}
				if err := ask(); err != nil && ctx.Err() == nil {
					b.Error(err)
				}
			}
		})
	}
	keepAsking(gridEvery, gridEvery, func() error { return p.lookAtGrid(ctx, classID) })
	every := time.Duration(room.AskAgainMs) * time.Millisecond
	for i, one := range pupils {
		keepAsking(every*time.Duration(i)/classSize, every, func() error { return p.get(ctx, "/api/me/room", one.header, &desk.Room{}) })
	}
	return func() []time.Duration {
		cancel()
		all.Wait()
		p.client.CloseIdleConnections()
		return p.grids
	}
}
