package experiment

import (
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/check"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// TakeName names a model take. Without a branch it is the active one, and without a take the selected one.
type TakeName struct {
	BranchID string `json:"branchId,omitempty"`
	Step     int    `json:"step"`
	Take     int    `json:"take,omitempty"`
	// Model, in a comparison or a Why, is another model to give the take's input to.
	Model string `json:"model,omitempty"`
}

// ExperimentAsk is the body of POST …/experiments and …/experiments/plan.
type ExperimentAsk struct {
	Kind string `json:"kind" jsonschema:"enum=repeat,enum=compare,enum=why,enum=tokens"`
	// Subjects are two takes for a comparison, and otherwise one.
	Subjects []TakeName `json:"subjects"`
	// Check is what is looked for in each reply. Contains and Tool say the same in short.
	Check check.Check `json:"check,omitzero"`
	check.Short
	// Samples is how often each request is sent, and in a Why the most. Otherwise the default is lower on a local model.
	Samples *int `json:"samples,omitempty"`
	// Fix, in a comparison, makes a change on a new branch and compares before with after. The subjects and the check are then its Why's.
	Fix *FixAsk `json:"fix,omitempty"`
}

// WhyAsk is the body of POST …/steps/{n}/why.
type WhyAsk struct {
	Check check.Check `json:"check,omitzero"`
	check.Short
	Samples *int `json:"samples,omitempty"`
}

// Estimate says what an experiment would take. Tokens, cost and time are estimates for Calls.
type Estimate struct {
	Samples int `json:"samples"`
	// Calls is how many model calls it makes. For a Why that assumes one plain cause,
	// and it never makes more than MostCalls, nor goes on past MostCostUSD.
	Calls     int `json:"calls"`
	MostCalls int `json:"mostCalls"`
	Tokens    int `json:"tokens"`
	// CostUSD is absent when the price is unknown.
	CostUSD     *float64 `json:"costUsd,omitempty"`
	MostCostUSD *float64 `json:"mostCostUsd,omitempty"`
	DurationMs  int64    `json:"durationMs"`
	// Local is set when a model runs on this computer or the person's own server.
	Local bool `json:"local"`
	// Warning says that so few samples cannot reach significance, or that a class's rate will slow it.
	Warning string `json:"warning,omitempty"`
	// Refusal says why it would not be started, such as the budget.
	Refusal *wire.Failure `json:"refusal,omitempty"`
}

// ExperimentList answers GET …/experiments?after=SEQ: the experiments that have changed since, and every prediction.
type ExperimentList struct {
	Seq         int64        `json:"seq"`
	Experiments []Experiment `json:"experiments"`
	Predictions []Prediction `json:"predictions"`
	// Waiting says why the running experiment waits for its class, such as its place in line.
	Waiting string `json:"waiting,omitempty"`
}

// Experiment is an experiment and its results so far, all worked out from its stored trials.
type Experiment struct {
	ID        string    `json:"id"`
	Kind      string    `json:"kind" jsonschema:"enum=repeat,enum=compare,enum=why,enum=tokens,enum=cases"`
	Timestamp int64     `json:"timestamp"`
	Subjects  []Subject `json:"subjects"`
	// Probe is the short form, if that was used. Sought is present when something is looked for.
	Probe     check.Short `json:"probe"`
	Sought    *Sought     `json:"sought,omitempty"`
	Samples   int         `json:"samples"`
	Status    string      `json:"status" jsonschema:"enum=running,enum=done,enum=failed,enum=cancelled"`
	Error     string      `json:"error,omitempty"`
	ErrorCode fault.Code  `json:"errorCode,omitempty"`
	// Done counts finished calls, of those Planned. A running Why plans the most that it may make.
	Done    int         `json:"done"`
	Planned int         `json:"planned"`
	Spent   wire.Totals `json:"spent"`
	// Sides has the unchanged runs of each subject.
	Sides []Tally `json:"sides"`
	// Contrast is present in a comparison with a check.
	Contrast *Contrast       `json:"contrast,omitempty"`
	Why      *Attribution    `json:"why,omitempty"`
	Fix      *Fix            `json:"fix,omitempty"`
	Tokens   []session.Token `json:"tokens,omitempty"`
	// Cases are a lesson's secret tests, as far as they have been answered.
	Cases []CaseResult `json:"cases,omitempty"`
	// Repairs are what its requests were forced to change, or are known to lack.
	Repairs []session.Repair `json:"repairs,omitempty"`
}

// Sought is a check, and words for it.
type Sought struct {
	Check check.Check `json:"check"`
	// Name follows "Why", and Did follows "3 of 5 runs".
	Name string `json:"name"`
	Did  string `json:"did"`
}

// Tally sums up the runs of one request.
type Tally struct {
	Runs int `json:"runs"`
	// Groups hold the different answers, the commonest first.
	Groups []OutcomeGroup `json:"groups"`
	// Words are those that only some runs used, those that divide them most evenly first.
	Words []WordCount `json:"words"`
	// Share is present when there is a check and a run.
	Share *Proportion `json:"share,omitempty"`
	Spent wire.Totals `json:"spent"`
}

// OutcomeGroup is runs whose replies differ at most in case, spacing and closing full stops. Replies are the different ones among them.
type OutcomeGroup struct {
	Runs    int          `json:"runs"`
	Replies []TrialReply `json:"replies"`
}

// TrialReply is what a model said, and how many runs said exactly that.
type TrialReply struct {
	Text      string       `json:"text"`
	Calls     []check.Call `json:"calls,omitempty"`
	Truncated bool         `json:"truncated,omitempty"`
	Runs      int          `json:"runs"`
	// Result is present when the experiment has a check.
	Result *check.Result `json:"result,omitempty"`
}

// WordCount says how many runs used a word.
type WordCount struct {
	Word string `json:"word"`
	Runs int    `json:"runs"`
}

// Proportion is how many runs passed the check. Low and High bound the true share, by Wilson's 95% interval.
type Proportion struct {
	Hits int     `json:"hits"`
	Runs int     `json:"runs"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Contrast judges two proportions.
type Contrast struct {
	Verdict string `json:"verdict" jsonschema:"enum=different,enum=alike,enum=too_few"`
	// P is Fisher's exact test, two-sided.
	P float64 `json:"p"`
	// Low and High bound the first share less the second, by Newcombe's 95% interval.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Comparison answers POST …/compare, whose body is an ExperimentAsk's subjects. It calls no model.
type Comparison struct {
	Sides []ComparedTake `json:"sides"`
	// Differences lead from the first input to the second.
	Differences []Difference `json:"differences"`
}

// ComparedTake is one side of a comparison.
type ComparedTake struct {
	Subject
	// Reply is absent for a model that has not been given this input. So are the figures.
	Reply      *TrialReply    `json:"reply,omitempty"`
	Usage      *session.Usage `json:"usage,omitempty"`
	DurationMs int64          `json:"durationMs,omitempty"`
}

// Difference is one way in which two inputs differ.
type Difference struct {
	Kind string `json:"kind" jsonschema:"enum=removed,enum=added,enum=edited,enum=reordered,enum=instructions,enum=tools,enum=tuning,enum=model"`
	// Card is the one that was removed, added or edited, without its content.
	Card *session.Card `json:"card,omitempty"`
	// Before and After are text: a card's content, the instructions, or a description.
	Before string `json:"before"`
	After  string `json:"after"`
}

// BranchTree answers GET …/branches. A branch comes after its parent.
type BranchTree struct {
	Branches []BranchNode `json:"branches"`
}

// BranchNode is a branch and what set it apart.
type BranchNode struct {
	wire.Branch
	Steps int `json:"steps"`
	// Totals count what was spent on it, and nothing that it inherited. All branches' add up to the session's.
	Totals wire.Totals `json:"totals"`
	// Changes lead from the fork to the input of the branch's own first model step, or to its present. Their texts are only beginnings.
	Changes []Difference `json:"changes"`
	// Takes are the finished model takes that were made on it.
	Takes []TakeSummary `json:"takes"`
	// Last is its latest answer, which may be inherited.
	Last *TakeSummary `json:"last,omitempty"`
}

// TakeSummary names a take, with the start of its reply.
type TakeSummary struct {
	Subject
	Preview string `json:"preview"`
}

// Prediction is a guess and what came of it.
type Prediction struct {
	ID        string `json:"id"`
	SessionID string `json:"sessionId"`
	BranchID  string `json:"branchId"`
	Timestamp int64  `json:"timestamp"`
	Guess
	// Claim is the guess in words.
	Claim string `json:"claim"`
	// Verdict is "waiting" until the model has answered, and for a free guess "unjudged" until its author says.
	Verdict string `json:"verdict" jsonschema:"enum=waiting,enum=unjudged,enum=right,enum=partly,enum=wrong"`
	// Outcome is the take that it was about.
	Outcome *Subject `json:"outcome,omitempty"`
	// Result is what the check found in that take.
	Result *check.Result `json:"result,omitempty"`
}

// Judgement is the body of PATCH …/predictions/{id}.
type Judgement struct {
	Verdict string `json:"verdict" jsonschema:"enum=right,enum=partly,enum=wrong"`
}

// PredictionRecord answers GET /api/predictions: one person's guesses in all their sessions.
type PredictionRecord struct {
	// Predictions are oldest first.
	Predictions []Prediction `json:"predictions"`
	PredictionScore
	// Checked leaves out the guesses that their author judged.
	Checked PredictionScore `json:"checked"`
	// Levels has a score for each confidence that was used, lowest first.
	Levels []ConfidenceLevel `json:"levels"`
}

// PredictionScore counts the guesses that have a verdict.
type PredictionScore struct {
	Scored int `json:"scored"`
	Right  int `json:"right"`
	Partly int `json:"partly"`
	// Brier is the mean squared gap between confidence and outcome, where partly counts as half right and half wrong. Lower is better.
	Brier *float64 `json:"brier,omitempty"`
}

// ConfidenceLevel scores the guesses made with one confidence.
type ConfidenceLevel struct {
	Confidence int `json:"confidence"`
	PredictionScore
}

func (a *ExperimentAsk) Texts() []wire.TypedText {
	texts := checkTexts("experiment", &a.Check, &a.Contains)
	if a.Fix != nil {
		for i := range a.Fix.Texts {
			texts = append(texts, wire.TypedText{Place: "card", Text: &a.Fix.Texts[i]})
		}
	}
	return texts
}

func (a *WhyAsk) Texts() []wire.TypedText { return checkTexts("experiment", &a.Check, &a.Contains) }
func (g *Guess) Texts() []wire.TypedText  { return checkTexts("guess", &g.Check, &g.Text) }

// checkTexts are the words that a person's check looks for, and then its short form.
func checkTexts(place string, c *check.Check, short *string) []wire.TypedText {
	texts := []wire.TypedText{{Place: place, Text: &c.Matches}, {Place: place, Text: &c.MatchesNot}}
	for _, words := range [][]string{c.Says, c.Omits, c.ArgsSay} {
		for i := range words {
			texts = append(texts, wire.TypedText{Place: place, Text: &words[i]})
		}
	}
	for _, values := range []check.Values{c.Args, c.ArgsNot} {
		for name, value := range values {
			if text, ok := value.(string); ok {
				texts = append(texts, wire.TypedText{Place: "guess", Text: &text, Save: func() { values[name] = text }})
			}
		}
	}
	return append(texts, wire.TypedText{Place: place, Text: short})
}

// WithoutSplitKeys joins a reply's tokens, for a guest, if they spell a key.
func (x Experiment) WithoutSplitKeys(censor *secret.Censor) any {
	var text strings.Builder
	for _, token := range x.Tokens {
		text.WriteString(token.Text)
	}
	if censor.Blanks(text.String()) {
		x.Tokens = []session.Token{{Text: censor.Text(text.String())}}
	}
	return x
}

// WithoutSplitKeys does the same for each.
func (l ExperimentList) WithoutSplitKeys(censor *secret.Censor) any {
	l.Experiments = slices.Clone(l.Experiments)
	for i, x := range l.Experiments {
		l.Experiments[i] = x.WithoutSplitKeys(censor).(Experiment)
	}
	return l
}
