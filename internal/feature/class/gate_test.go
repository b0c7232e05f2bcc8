package class_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/tool"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/class"
	"glassbox/internal/server"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

type school struct {
	*rig.Rig
	t       *testing.T
	classes *class.Service
	class   class.Class
}

func newSchool(t *testing.T, rules string) *school {
	t.Parallel()
	s := &school{Rig: apprig.New(t, rig.Options{}), t: t}
	s.classes = class.New(s.Store)
	var err error
	s.class, err = s.classes.Create(t.Context(), func(e *class.ClassEntry) error {
		return json.Unmarshal([]byte(`{"name":"A","reply_tokens":200,`+rules+`}`), e)
	})
	rig.Must(t, err)
	return s
}

func (s *school) enrol() class.Learner {
	l, err := s.classes.Enrol(s.t.Context(), s.class, server.NewName())
	rig.Must(s.t, err)
	return l
}

func call(ctx context.Context, r *rig.Rig, l class.Learner, emit func(model.Delta)) (model.Reply, error) {
	ctx = engine.OnBehalfOf(ctx, l.Name)
	m, err := r.Engine.Models.Resolve(ctx, r.Engine.Models.Default(ctx))
	if err != nil {
		return model.Reply{}, err
	}
	request, err := m.Render(model.Request{Messages: []model.Message{{Role: model.RoleUser, Parts: []model.Part{{Kind: model.PartText, Text: rand.Text() + strings.Repeat(" word", 600)}}}}})
	if err != nil {
		return model.Reply{}, err
	}
	return m.Stream(ctx, request, emit)
}

func TestCapsHoldWhenManyCallAtOnceOnTwoServers(t *testing.T) {
	for name, c := range map[string]struct {
		model          string
		learner, class class.Cap
	}{
		"the class's dollars":      {rig.Claude, class.Cap{}, class.Cap{USD: 0.04}},
		"each learner's tokens":    {rig.Claude, class.Cap{Tokens: 7000}, class.Cap{}},
		"a model of unknown price": {rig.Chat, class.Cap{}, class.Cap{USD: 5, Tokens: 12000}},
	} {
		t.Run(name, func(t *testing.T) {
			caps, _ := json.Marshal(map[string]class.Cap{"learner_cap": c.learner, "class_cap": c.class})
			s := newSchool(t, fmt.Sprintf(`"models":[%q],"calls_per_minute":0,"at_once":50,%s`, c.model, caps[1:len(caps)-1]))
			servers := []*rig.Rig{s.Rig, s.Another()}
			var mu sync.Mutex
			var all sync.WaitGroup
			var billed wire.Spent
			learners, tokens := []class.Learner{s.enrol(), s.enrol(), s.enrol()}, map[string]int{}
			for i := range 30 {
				l := learners[i%3]
				all.Go(func() {
					reply, err := call(t.Context(), servers[i%2], l, func(model.Delta) {})
					mu.Lock()
					defer mu.Unlock()
					if err == nil {
						billed.Calls++
						billed.Tokens += reply.Usage.Total()
						tokens[l.Name] += reply.Usage.Total()
						if reply.Usage.CostUSD != nil {
							billed.USD += *reply.Usage.CostUSD
						}
					} else if !fault.Is(err, fault.OverCap) {
						t.Error(err)
					}
				})
			}
			all.Wait()
			spent, err := s.classes.ClassSpent(t.Context(), s.class)
			rig.Must(t, err)
			rig.Equal(t, []int{spent.Calls, spent.Tokens, len(s.Double.Requests())}, []int{billed.Calls, billed.Tokens, billed.Calls})
			if billed.Calls < 4 || billed.Calls == 30 || c.class.USD > 0 && billed.USD > c.class.USD || c.class.Tokens > 0 && billed.Tokens > c.class.Tokens {
				t.Errorf("billed %+v under %+v", billed, c.class)
			}
			for _, n := range tokens {
				rig.Equal(t, c.learner.Tokens == 0 || n <= c.learner.Tokens, true)
			}
		})
	}
}

func TestTheRateHoldsAcrossServersAndAStoppedCallIsNotFree(t *testing.T) {
	s := newSchool(t, `"calls_per_minute":1`)
	l := s.enrol()
	stopAt := func(r *rig.Rig, kind model.DeltaKind) (at model.Delta) {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		_, err := call(ctx, r, l, func(d model.Delta) {
			if d.Kind == kind {
				at = d
				stop()
			}
		})
		rig.Equal(t, errors.Is(err, context.Canceled), true)
		return at
	}
	s.Double.Queue(double.Reply{Text: "A long answer", Hold: true})
	stopAt(s.Rig, model.DeltaText)
	waiting := stopAt(s.Another(), model.DeltaQueued)
	rig.Holds(t, waiting.Text, "1 a minute", true)
	seats, err := s.classes.Seats(t.Context(), s.class.ID)
	rig.Must(t, err)
	spent := seats[0].SpentIn(s.class)
	rig.Equal(t, []any{len(s.Double.Requests()), waiting.Wait > 0, spent.Calls, spent.Estimated, spent.Tokens > 600, seats[0].Calling()}, []any{1, true, 1, true, true, false})
}

func TestARefusedReplyCostsWhatItUsed(t *testing.T) {
	s := newSchool(t, `"calls_per_minute":10`)
	s.Double.Queue(double.Reply{Refusal: "Not this."})
	reply, err := call(t.Context(), s.Rig, s.enrol(), func(model.Delta) {})
	rig.Holds(t, err.Error(), "Not this.", true)
	seats, err := s.classes.Seats(t.Context(), s.class.ID)
	rig.Must(t, err)
	spent := seats[0].SpentIn(s.class)
	rig.Equal(t, []any{spent.Tokens, spent.Estimated}, []any{reply.Usage.Total(), false})
}

func TestACallInLineMeetsTheRulesAsTheyAreWhenItsTurnComes(t *testing.T) {
	s := newSchool(t, `"at_once":1`)
	s.Double.Queue(double.Reply{Text: "A long answer", Hold: true})
	var first sync.WaitGroup
	defer first.Wait()
	ahead := s.enrol()
	first.Go(func() { _, _ = call(t.Context(), s.Rig, ahead, func(model.Delta) {}) })
	s.Double.WaitHeld(t)
	_, err := call(t.Context(), s.Rig, s.enrol(), func(model.Delta) {
		_, err := s.classes.Revoke(t.Context(), s.class.ID)
		rig.Must(t, err)
		s.Double.Release()
	})
	rig.Equal(t, []any{fault.From(err).Code, len(s.Double.Requests())}, []any{fault.Unauthorized, 1})
}

func TestAClassWithoutCellsCannotHaveTheModelRunCode(t *testing.T) {
	s := newSchool(t, `"surfaces":["lab"]`)
	code := class.NewGate(s.Store, s.Providers).RunsCode(cell.Cells{}.RunCode())
	for caller, want := range map[string]string{s.enrol().Name: "turned off", server.Owner: "must be a program"} {
		_, err := code.Run(engine.OnBehalfOf(t.Context(), caller), tool.Call{Args: json.RawMessage(`{}`)})
		rig.Holds(t, err.Error(), want, true)
	}
}

func TestAClassWithoutCellsStartsWithTheCodeToolOff(t *testing.T) {
	s := newSchool(t, `"surfaces":["lab"]`)
	for owner, want := range map[string]bool{s.enrol().Name: false, server.Owner: true} {
		id, err := s.Engine.Create(t.Context(), s.Engine.Blank(t.Context(), owner))
		rig.Must(t, err)
		opened, err := s.Engine.Open(t.Context(), owner, id)
		rig.Must(t, err)
		state, err := opened.State("")
		opened.Release()
		rig.Must(t, err)
		rig.Equal(t, slices.Contains(state.EnabledTools, "run_code"), want)
	}
}

func TestGuessingIsLimitedForEveryoneTogether(t *testing.T) {
	s := newSchool(t, `"keep_days":1`)
	servers := []*class.Codes{s.classes.Codes("token"), class.New(s.Another().Store).Codes("token")}
	wrong := 0
	for ; wrong < 1000; wrong++ {
		if _, _, err := servers[wrong%2].Enter(t.Context(), fmt.Sprint("address ", wrong), "2222-2222"); !fault.Is(err, fault.Forbidden) {
			break
		}
	}
	_, _, err := servers[0].Enter(t.Context(), "another", servers[0].Join(s.class))
	rig.Equal(t, []any{wrong >= 200 && wrong < 1000, fault.From(err).Code}, []any{true, fault.LimitReached})
}
