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
	// Model, in a comparison, is another model to give the take's input to.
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
	// Samples is how often each request is sent. The default is lower on a local model.
	Samples *int `json:"samples,omitempty"`
	// StopEarly ends a Why after the unchanged runs, if they show that no card could be named.
	StopEarly bool `json:"stopEarly,omitempty"`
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
	// Calls is how many model calls it makes. When cards are tested in groups it
	// assumes that one card matters, and MostCalls that all do.
	Calls     int `json:"calls"`
	MostCalls int `json:"mostCalls"`
	Tokens    int `json:"tokens"`
	// CostUSD is absent when the price is unknown.
	CostUSD    *float64 `json:"costUsd,omitempty"`
	DurationMs int64    `json:"durationMs"`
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
	Kind      string    `json:"kind" jsonschema:"enum=repeat,enum=compare,enum=why,enum=tokens"`
	Timestamp int64     `json:"timestamp"`
	Subjects  []Subject `json:"subjects"`
	// Probe is the short form, if that was used. Sought is present when something is looked for.
	Probe     check.Short `json:"probe"`
	Sought    *Sought     `json:"sought,omitempty"`
	Samples   int         `json:"samples"`
	Status    string      `json:"status" jsonschema:"enum=running,enum=done,enum=failed,enum=cancelled"`
	Error     string      `json:"error,omitempty"`
	ErrorCode fault.Code  `json:"errorCode,omitempty"`
	// Done counts finished calls, of the Planned that are known to be needed so far.
	Done    int         `json:"done"`
	Planned int         `json:"planned"`
	Spent   wire.Totals `json:"spent"`
	// Sides has the unchanged runs of each subject.
	Sides []Tally `json:"sides"`
	// Contrast is present in a comparison with a check.
	Contrast *Contrast       `json:"contrast,omitempty"`
	Why      *Attribution    `json:"why,omitempty"`
	Tokens   []session.Token `json:"tokens,omitempty"`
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

// Attribution is the result of Why, and the answer to POST …/steps/{n}/why.
type Attribution struct {
	ExperimentID string `json:"experimentId"`
	// Baseline is the share of unchanged runs that pass the check.
	Baseline float64 `json:"baseline"`
	Samples  int     `json:"samples"`
	// Cards are the instructions, with the id "instructions", and each card that the step saw.
	Cards []CardEffect `json:"cards"`
	// Together lists groups that matter although no part of them does alone.
	Together [][]string `json:"together"`
	// Test names the test, and Threshold is the p that a single card must reach.
	Test      string  `json:"test"`
	Threshold float64 `json:"threshold"`
	// Warning says that these samples could not name a card, whatever happened without it, or that no unchanged run passed the check.
	Warning string `json:"warning,omitempty"`
}

// CardEffect is what leaving a card out did.
type CardEffect struct {
	ID string `json:"id"`
	// Effect is the baseline less the share without the card, or 0 when that was not measured.
	Effect      float64 `json:"effect"`
	Significant bool    `json:"significant"`
	// Verdict is "needed" when there is nothing to answer without the card, and "unsent" when a repair had left it out.
	Verdict string `json:"verdict" jsonschema:"enum=matters,enum=noise,enum=needed,enum=unsent,enum=untested"`
	// Unit is shared by cards that always leave together: a call and its result.
	Unit int `json:"unit"`
	// Without is present once it has been measured.
	Without *Absence `json:"without,omitempty"`
}

// Absence is the runs that lacked a card.
type Absence struct {
	Proportion
	P float64 `json:"p"`
	// Among counts the units that were left out at once. Above 1, the effect is the whole group's.
	Among int `json:"among"`
	// Arm numbers the request, for GET …/experiments/{id}/arms/{arm}/request.
	Arm int `json:"arm"`
	// Example is the start of one of those runs' replies, of the commoner kind.
	Example TrialReply `json:"example"`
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
	return checkTexts("experiment", &a.Check, &a.Contains)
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
func (x Experiment) WithoutSplitKeys() any {
	var text strings.Builder
	for _, token := range x.Tokens {
		text.WriteString(token.Text)
	}
	if secret.Find(text.String()) != nil {
		x.Tokens = []session.Token{{Text: new(secret.Censor).Text(text.String())}}
	}
	return x
}

// WithoutSplitKeys does the same for each.
func (l ExperimentList) WithoutSplitKeys() any {
	l.Experiments = slices.Clone(l.Experiments)
	for i, x := range l.Experiments {
		l.Experiments[i] = x.WithoutSplitKeys().(Experiment)
	}
	return l
}
