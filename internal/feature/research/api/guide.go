package api

import "glassbox/internal/core/wire"

// GuideAsk is the body of POST …/guide.
type GuideAsk struct {
	SessionID string `json:"session_id"`
	Pass      string `json:"pass" jsonschema:"enum=first,enum=second,enum=chat"`
	Message   string `json:"message,omitempty"`
	// Hide and Keep are as in a save.
	Hide []string `json:"hide,omitempty"`
	Keep []string `json:"keep,omitempty"`
	// Stream asks for GuideEvents, one a line.
	Stream bool `json:"stream,omitempty"`
}

// GuideReply answers POST …/guide and POST …/skill.
type GuideReply struct {
	Reply string `json:"reply"`
	// Outcome says whether the model's first reply passed the check, or its second, or neither.
	Outcome string `json:"outcome" jsonschema:"enum=passed,enum=rewritten,enum=fixed_hint"`
	// Unverified are the sources that the reply names. Each is marked in it.
	Unverified []string `json:"unverified"`
	// Removed is what redaction took from the field "message" or "draft".
	Removed []Removal `json:"removed"`
	// Requests are the one or two that were sent, with their bodies.
	Requests []GuideRequest `json:"requests"`
	// Record is the record with the reply in it. A skill gives none.
	Record *ResearchRecord `json:"record,omitempty"`
}

// GuideEvent is one line of a streamed answer: any number of progress, then done or error.
type GuideEvent struct {
	Type string `json:"type" jsonschema:"enum=progress,enum=done,enum=error"`
	// Stage and Words, the count written so far, belong to progress. No unchecked text is ever sent.
	Stage string `json:"stage,omitempty" jsonschema:"enum=waiting,enum=queued,enum=thinking,enum=writing,enum=checking,enum=rewriting"`
	Words int    `json:"words,omitempty"`
	// Place in line belongs to queued, and is absent when the wait is for the class's rate or cap.
	Place  int           `json:"place,omitempty"`
	Result *GuideReply   `json:"result,omitempty"`
	Error  *wire.Failure `json:"error,omitempty"`
}

// GuideRequest is one model call: what the guide saw.
type GuideRequest struct {
	// Number counts a record's requests from 1.
	Number int `json:"number"`
	// Pass is first, second, chat or a skill's name.
	Pass      string `json:"pass"`
	CreatedAt string `json:"created_at"`
	Model     string `json:"model"`
	// Result says what became of the reply. Problems, in plain words, say why it was held back.
	Result   string   `json:"result" jsonschema:"enum=shown,enum=held_back,enum=unanswered"`
	Problems []string `json:"problems"`
	// Body is exactly what was sent, and Text is its words without the provider's format.
	Body string `json:"body"`
	Text string `json:"text"`
	// Erased is set, and both are empty, once something in them has been hidden.
	Erased bool `json:"erased"`
}

// GuideRequests answers GET …/guide/requests, oldest first.
type GuideRequests struct {
	Requests []GuideRequest `json:"requests"`
}

// SkillList answers GET …/skills with those that the visitor may run.
type SkillList struct {
	Skills []ResearchSkill `json:"skills"`
}

// ResearchSkill describes a playbook.
type ResearchSkill struct {
	Name        string `json:"name"`
	Title       string `json:"title"`
	Description string `json:"description"`
	// Reads says whether it takes a session_id or a class_id.
	Reads string `json:"reads" jsonschema:"enum=record,enum=class"`
	// Playbook is the text that the model is given.
	Playbook string `json:"playbook"`
}

// SkillAsk is the body of POST …/skill.
type SkillAsk struct {
	Skill     string `json:"skill"`
	SessionID string `json:"session_id,omitempty"`
	// Draft is a boundary for the coach. Empty means the saved one.
	Draft string `json:"draft,omitempty"`
	// ClassID narrows the summarizer to one class.
	ClassID string `json:"class_id,omitempty"`
	Stream  bool   `json:"stream,omitempty"`
}

// PromptAsk is the body of POST …/prompt: a GuideAsk's fields, or a SkillAsk's.
type PromptAsk struct {
	SessionID string `json:"session_id,omitempty"`
	Pass      string `json:"pass,omitempty" jsonschema:"enum=first,enum=second,enum=chat"`
	Message   string `json:"message,omitempty"`
	Skill     string `json:"skill,omitempty"`
	Draft     string `json:"draft,omitempty"`
	ClassID   string `json:"class_id,omitempty"`
}

// PromptCard is redacted text to copy into another assistant.
type PromptCard struct {
	Text    string    `json:"text"`
	Removed []Removal `json:"removed"`
}
