package experiment

// Attribution is the result of Why, and the answer to POST …/steps/{n}/why.
type Attribution struct {
	ExperimentID string `json:"experimentId"`
	// Outcome is "found", how far a running search is, or why nothing was: it "never" came back, happens "anyway", only the
	// "call" could be changed, the effect was "unclear", the "limit" was reached, or it was "stopped". "each_card" is an earlier release's result, which is all in Cards.
	Outcome string `json:"outcome" jsonschema:"enum=found,enum=searching,enum=confirming,enum=never,enum=anyway,enum=call,enum=unclear,enum=limit,enum=stopped,enum=each_card"`
	// Headline and Summary say the result in words.
	Headline string  `json:"headline"`
	Summary  string  `json:"summary"`
	Causes   []Cause `json:"causes"`
	// Question is the precondition, which every request kept.
	Question *Passage `json:"question,omitempty"`
	// Needs are what the call seems to depend on, when an argument is explained. They are not confirmed.
	Needs []Passage `json:"needs,omitempty"`
	// Suspects is present while it runs.
	Suspects *Suspects `json:"suspects,omitempty"`
	// Bare is the request without all that could be left out, when the model does it anyway.
	Bare *TestedRequest `json:"bare,omitempty"`
	// Baseline is the share of unchanged runs that pass the check.
	Baseline float64 `json:"baseline"`
	// Samples is the most runs of any one request, and Calls counts all that were made.
	Samples int `json:"samples"`
	Calls   int `json:"calls"`
	// Cards are the instructions, with the id "instructions", each card that the step saw, and any tool that is part of a cause.
	Cards []CardEffect `json:"cards"`
	// Together lists groups that matter although leaving out one part alone changes nothing.
	Together [][]string `json:"together"`
	// Test names the test, and Threshold is the p that a card must reach.
	Test      string  `json:"test"`
	Threshold float64 `json:"threshold"`
	// Warning says that no unchanged run passed the check.
	Warning string `json:"warning,omitempty"`
}

// Cause is what makes the model do it: one part "alone", parts of which "either" is enough, or parts that act only "together".
type Cause struct {
	Kind string `json:"kind" jsonschema:"enum=alone,enum=either,enum=together"`
	// Parts of one group are in the order of the request.
	Parts []CausePart `json:"parts"`
	// Repeats says that later cards seem to be enough too, and Partial that a further suspect was not confirmed.
	Repeats bool `json:"repeats,omitempty"`
	Partial bool `json:"partial,omitempty"`
}

// CausePart is a passage whose effect fresh runs have confirmed.
type CausePart struct {
	Passage
	// Group is shared by parts of which any one is enough. Every group is needed.
	Group int `json:"group"`
	// With and Without are two requests that differ only in this part, and Evidence says in words how they did.
	With     TestedRequest `json:"with"`
	Without  TestedRequest `json:"without"`
	Evidence string        `json:"evidence"`
}

// Passage is a card, the instructions or a tool, or some words in one.
type Passage struct {
	// CardID is a card's id, "instructions", or "tool:" and a tool's name.
	CardID string `json:"cardId"`
	// Name says where it is, for the middle of a sentence.
	Name string `json:"name"`
	// Excerpt is present where it was narrowed. Line counts from 1, and Before and After are what stands around it.
	Excerpt string `json:"excerpt,omitempty"`
	Line    int    `json:"line,omitempty"`
	Before  string `json:"before,omitempty"`
	After   string `json:"after,omitempty"`
	// Text is what a fix replaces. If it is not Editable, it can only be left out.
	Text     string `json:"text"`
	Editable bool   `json:"editable"`
}

// TestedRequest is how one request did.
type TestedRequest struct {
	Proportion
	// Arm numbers the request, for GET …/experiments/{id}/arms/{arm}/request.
	Arm     int        `json:"arm"`
	Example TrialReply `json:"example"`
}

// Suspects is where a search stands. Nothing in it is confirmed.
type Suspects struct {
	// Left counts the passages among which it is looking, of All. Among names them, or their cards, once they are few.
	Left  int       `json:"left"`
	All   int       `json:"all"`
	Among []Passage `json:"among"`
	// Leads are those that it has settled on.
	Leads []Passage `json:"leads"`
}

// CardEffect is what leaving a card out did.
type CardEffect struct {
	ID string `json:"id"`
	// Effect is the share with the card less the share without, or 0 when that was not measured.
	Effect float64 `json:"effect"`
	// Significant is set for every card that is part of a cause.
	Significant bool `json:"significant"`
	// Verdict is "needed" for the question, and "unsent" when a repair had left the card out.
	Verdict string `json:"verdict" jsonschema:"enum=matters,enum=noise,enum=needed,enum=unsent,enum=untested"`
	// Unit is shared by a call and its result.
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

// FixAsk changes the cause that a Why found.
type FixAsk struct {
	ExperimentID string `json:"experimentId"`
	// Texts take the place of each part's text, in their order. An empty one leaves its part out, and its own text keeps it. A plan needs none.
	Texts []string `json:"texts"`
}

// Fix is how a change to a cause turned out. The comparison's first side is before it, and the second after.
type Fix struct {
	// Why is the experiment that found the cause.
	Why string `json:"why"`
	// Diff is the change, as a unified diff.
	Diff     string `json:"diff"`
	Verdict  string `json:"verdict" jsonschema:"enum=works,enum=helps,enum=stops_call,enum=fails,enum=unclear"`
	Headline string `json:"headline"`
	Summary  string `json:"summary"`
}
