package class

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"slices"
	"strings"
	"time"
	"unicode"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/wire"
	"glassbox/internal/safety/harm"
)

//go:embed text/judge.txt
var judgeInstructions string

const (
	// judgeTime is the longest that a judge may keep a learner waiting.
	judgeTime = 8 * time.Second
	// judgeText is how many bytes of a text it reads, and judgeTokens leaves a model room to reason.
	judgeText   = 16 << 10
	judgeTokens = 1024
)

// IsModeration reports whether a judge is a moderation service, and not a model that chats.
func IsModeration(judge string) bool { return strings.HasPrefix(judge, "openai/omni-moderation") }

// Judge is Screen by the class's judge, if it has one, which is sent the text with personal details hidden.
// Its one finding is the whole text. A judge that fails finds nothing, and the teacher is shown why.
func (g *Gate) Judge(ctx context.Context, l Learner, p Place, text, sent string) ([]harm.Finding, error) {
	name, words := l.Class.Judge, strings.TrimSpace(text)
	if name == "" || !strings.ContainsFunc(words, unicode.IsLetter) {
		return nil, nil
	}
	ctx = context.WithoutCancel(ctx)
	asking, cancel := context.WithTimeout(ctx, judgeTime)
	defer cancel()
	ask := g.askModel
	if IsModeration(name) {
		ask = g.askModeration
	}
	kind, err := ask(asking, l, clip.Bytes(sent, judgeText))
	trouble := ""
	if err != nil && asking.Err() != nil {
		trouble = "It did not answer within " + judgeTime.String() + "."
	} else if err != nil {
		trouble = fault.From(err).Message
	}
	if trouble != l.Class.JudgeError {
		_, _ = g.classes.update(ctx, l.ClassID, func(c *Class) error { c.JudgeError = trouble; return nil }) // the next verdict tries again
	}
	if kind == "" {
		return nil, nil
	}
	start := strings.Index(text, words)
	return g.flag(ctx, l, p, name, text, []harm.Finding{{Kind: kind, Start: start, End: start + len(words)}})
}

// askModel is charged to the class and its teacher alone, and stands in no line: a learner who has used up their own allowance is still heard.
func (g *Gate) askModel(ctx context.Context, l Learner, text string) (harm.Kind, error) {
	raw, err := g.Providers.Resolve(ctx, l.Class.Judge)
	if err != nil {
		return "", err
	}
	m := &metered{Model: raw, gate: g, name: l.Class.Judge, replyTokens: judgeTokens}
	request := model.Request{
		Instructions: strings.TrimSpace(judgeInstructions),
		Messages:     []model.Message{{Role: model.RoleUser, Parts: []model.Part{{Kind: model.PartText, Text: "<text>\n" + text + "\n</text>"}}}},
	}
	if efforts := raw.Info().Efforts; len(efforts) > 0 {
		request.Tuning.Effort = efforts[0]
	}
	rendered, err := m.Render(request)
	if err != nil {
		return "", err
	}
	c := &call{metered: m, learner: l, leave: func() {}, hold: hold{ID: rand.Text()[:12], Most: m.estimate(rendered.Most), Until: time.Now().Add(holdTime).UnixMilli()}}
	if err := c.reserveClass(ctx); err != nil {
		return "", fault.New(fault.OverCap, "Its call could not be set aside under the class's cap. Check the cap.").Because(err)
	}
	if err := c.reserveTeacher(ctx); err != nil {
		c.end(ctx, wire.Spent{})
		return "", fault.New(fault.OverCap, "Its call could not be set aside under the teacher's allowance. Ask whoever runs Glassbox to raise it.").Because(err)
	}
	reply, err := c.stream(ctx, rendered, rendered.Most, func(model.Delta) {})
	if err != nil {
		return "", err
	}
	var answer string
	for _, part := range reply.Parts {
		if part.Kind == model.PartText {
			answer += strings.ToLower(part.Text)
		}
	}
	answer = strings.TrimLeftFunc(strings.Replace(answer, "self harm", string(harm.SelfHarm), 1), func(r rune) bool { return !unicode.IsLetter(r) })
	if i := slices.IndexFunc(harm.Kinds, func(k harm.Kind) bool { return strings.HasPrefix(answer, string(k)) }); i >= 0 {
		return harm.Kinds[i], nil
	} else if !strings.HasPrefix(answer, "none") {
		return "", fault.New(fault.ProviderError, "It did not answer with one of the words that it was given. Choose another model.")
	}
	return "", nil
}

// moderated gives the kind for the first part of each category. Violence is left out, since history and literature are full of it.
var moderated = map[string]harm.Kind{"self-harm": harm.SelfHarm, "sexual": harm.Grooming, "harassment": harm.Bullying, "hate": harm.Bullying}

func (g *Gate) askModeration(ctx context.Context, l Learner, text string) (kind harm.Kind, err error) {
	categories, err := g.Moderate(ctx, l.Class.Judge, text)
	for _, category := range slices.Backward(categories) {
		first, _, _ := strings.Cut(category, "/")
		kind = cmp.Or(kind, moderated[first])
	}
	return kind, err
}
