package shell

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"glassbox/internal/agent/sandbox/gate"
	"glassbox/internal/base/clip"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

const (
	hostGrant, registriesGrant = "host: ", "the usual package registries"
	// patience is how long a job's connection waits for a call through which the person can be asked.
	patience = 30 * time.Second
	// maxHosts bounds what one command can ask about.
	maxHosts = 50
)

// HostsIn gives the approvals of hosts among grants.
func HostsIn(grants []string) (approvals []string) {
	for _, grant := range grants {
		if host, ok := strings.CutPrefix(grant, hostGrant); ok {
			approvals = append(approvals, host)
		} else if grant == registriesGrant {
			approvals = append(approvals, gate.Registries)
		}
	}
	return approvals
}

// HowToAllow is for a host that nobody was there to allow.
func HowToAllow(approval string) string {
	return fmt.Sprintf("Allow it with --allow-host %s, or in the setting agent.network_hosts.", approval)
}

// keeper is the gate.Keeper of one command. Whichever call is waiting for the command puts its questions.
type keeper struct {
	command   string
	approved  func() []string
	questions chan question
	// turn is held while a question is open.
	turn sync.Mutex

	mu sync.Mutex
	// decided holds the answers that are for this command alone.
	decided map[string]bool
	// alone says that there is nobody to ask.
	alone bool
	// waited is the time that questions have taken, and notes and denials what has not been reported.
	waited  time.Duration
	notes   []string
	denials []session.Denial
}

type question struct {
	gate.Request
	allowed chan bool
}

func (k *keeper) Approved() []string { return k.approved() }

func (k *keeper) Failed(host gate.Host, err error) {
	k.note(fmt.Sprintf("%s is allowed, but was not reached: %v.", host, err))
}

func (k *keeper) note(text string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.notes) < maxHosts && !slices.Contains(k.notes, text) {
		k.notes = append(k.notes, text)
	}
}

func (k *keeper) decision(r gate.Request) (allowed, known, alone bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	allowed, known = k.decided[r.Approval()]
	return allowed, known || len(k.decided) >= maxHosts, k.alone
}

func (k *keeper) Ask(ctx context.Context, r gate.Request) bool {
	if allowed, known, _ := k.decision(r); known {
		return allowed
	}
	k.turn.Lock()
	defer k.turn.Unlock()
	// The question before may have settled this one.
	switch allowed, known, alone := k.decision(r); {
	case known || ctx.Err() != nil:
		return allowed
	case r.CoveredBy(k.approved()):
		return true
	case alone:
		return k.decide(r, session.Answered{Unanswered: true})
	}
	defer func(began time.Time) {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.waited += time.Since(began)
	}(time.Now())
	q := question{r, make(chan bool, 1)}
	select {
	case k.questions <- q:
		return <-q.allowed
	case <-time.After(patience):
	case <-ctx.Done():
	}
	k.note(fmt.Sprintf("It could not reach %s: the person is asked only while a call waits for it, such as read_job with wait_seconds.", named(r)))
	return false
}

func named(r gate.Request) string {
	switch {
	case r.Via != "":
		return fmt.Sprintf("%s (the address of %s, on this computer or its network)", r.Approval(), r.Via)
	case r.Private:
		return r.Approval() + " (on this computer or its network)"
	}
	return r.Approval()
}

func reasonOf(r gate.Request) string { return "It wants to reach " + named(r) + "." }

// put asks the person through a call. ended says whether the command has.
func (k *keeper) put(q question, call tool.Call, ended func() bool) {
	asked := session.Question{Kind: session.AskPermission, Reason: reasonOf(q.Request), Detail: k.command, Grant: hostGrant + q.Approval()}
	if q.Registry {
		asked.Wider = registriesGrant
	}
	reply, err := call.Ask(asked)
	allowed := err == nil && k.decide(q.Request, reply)
	if allowed && ended() {
		k.note(fmt.Sprintf("The person allowed %s only after the command had given up. Run it again.", q.Approval()))
	}
	q.allowed <- allowed
}

func (k *keeper) decide(r gate.Request, reply session.Answered) (allowed bool) {
	approval := r.Approval()
	if r.Registry {
		approval = gate.Registries
	}
	switch {
	case reply.Unanswered:
		k.note(fmt.Sprintf("It was kept from %s, for want of an answer. For the person: %s", named(r), HowToAllow(approval)))
	case *reply.Approve:
		allowed = true
	case reply.Reason != "":
		k.note(fmt.Sprintf("The person did not allow %s, and said: %s", r.Approval(), reply.Reason))
	default:
		k.note(fmt.Sprintf("The person did not allow %s.", r.Approval()))
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	// After one question has lapsed, each further one would only wait as long.
	if k.decided[r.Approval()], k.alone = allowed, k.alone || reply.Unanswered; !allowed {
		k.denials = append(k.denials, session.Denial{Reason: reasonOf(r), Unanswered: reply.Unanswered, Host: approval})
	}
	return allowed
}

// overtime gives the time that questions have taken since it was last called, once none is open.
func (k *keeper) overtime() (waited time.Duration) {
	k.turn.Lock()
	defer k.turn.Unlock()
	k.mu.Lock()
	defer k.mu.Unlock()
	waited, k.waited = k.waited, 0
	return waited
}

// news gives what has not been reported: sentences for the model, and facts.
func (k *keeper) news(facts *session.Facts) (text string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, note := range k.notes {
		text += "\n[" + note + "]"
	}
	if len(text) > maxNotes {
		text = clip.Head(text, maxNotes) + "…]"
	}
	facts = cmp.Or(facts, &session.Facts{})
	facts.Denials, k.notes, k.denials = append(facts.Denials, k.denials...), nil, nil
	return text
}
