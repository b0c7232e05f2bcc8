package class

import "glassbox/internal/core/wire"

// Me answers GET /api/me.
type Me struct {
	// Role is guest for someone in no class, whom a link let in for one record or session.
	Role string `json:"role" jsonschema:"enum=owner,enum=teacher,enum=reader,enum=learner,enum=guest"`
	// SignIn is false under --auth none, where everyone is the owner and there are no class links.
	SignIn bool `json:"sign_in"`
	// ClassName is that of a learner's class.
	ClassName string `json:"class_name"`
	// CanStart says whether they may begin a research record.
	CanStart bool `json:"can_start"`
	// GuideModel is the guide's provider/model. Empty means that none is set up.
	GuideModel string `json:"guide_model"`
	// Origin is where links should point. Empty means at the page's own.
	Origin string `json:"origin,omitempty"`
	// Visitor tells one learner or guest from the next at the same computer, and opens nothing.
	Visitor string `json:"visitor,omitempty"`
	// Name is an invited teacher's or reader's, and Allowance an invited teacher's.
	Name      string     `json:"name,omitempty"`
	Allowance *Allowance `json:"allowance,omitempty"`
	// Seat is a learner's alone.
	Seat *OwnSeat `json:"seat,omitempty"`
}

// OwnSeat is what a learner knows of their place in a class.
type OwnSeat struct {
	Label string     `json:"label"`
	Rules ClassRules `json:"rules"`
	Spent wire.Spent `json:"spent"`
}

// Cap limits spending. Zero means no limit of that kind.
type Cap struct {
	USD    float64 `json:"usd"`
	Tokens int     `json:"tokens"`
}

// ClassRules are the owner's choices for one class.
type ClassRules struct {
	// Surfaces are by default research alone. lab includes lessons, and cells and sharing need lab.
	Surfaces []string `json:"surfaces" jsonschema:"enum=research,enum=lessons,enum=lab,enum=cells,enum=sharing"`
	// Lesson is the id of the lesson that the link opens, and Question the one that new research starts with,
	// of up to 2,000 characters. A class has one or neither.
	Lesson   string `json:"lesson"`
	Question string `json:"question"`
	// Models are up to 50 that learners may call, the usual one first. None means the owner's default alone.
	Models     []string `json:"models"`
	LearnerCap Cap      `json:"learner_cap"`
	ClassCap   Cap      `json:"class_cap"`
	// RecordingsOnly lets learners call no model. The lessons that have tapes play from those, as they do where no model is set up.
	RecordingsOnly bool `json:"recordings_only,omitempty"`
	// CallsPerMinute is each learner's. Zero means no limit.
	CallsPerMinute int `json:"calls_per_minute"`
	// AtOnce is how many of the class's calls one server makes together. The rest wait in line. It is at least 1.
	AtOnce int `json:"at_once"`
	// ReplyTokens limits one reply, and so what a call must set aside. It is at least 64.
	ReplyTokens int `json:"reply_tokens"`
	// KeepDays is how long work outlasts its last change. Zero keeps it.
	KeepDays int `json:"keep_days"`
	// Instructions begin every request of a learner's. HelpMessage answers flagged words.
	// Each holds up to 4,000 characters, and empty means the usual text.
	Instructions string `json:"instructions"`
	HelpMessage  string `json:"help_message"`
	// Judge names a model, or a moderation model such as openai/omni-moderation-latest,
	// that reads what the built-in screen lets pass. Empty means none.
	Judge string `json:"judge"`
	// SharedComputers ends a sign-in with the lesson, the browser, or 30 minutes with
	// no request, so that a learner's private code alone brings their work back.
	SharedComputers bool `json:"shared_computers"`
	// Paused lets no learner's step or model call start. Their pages show PauseMessage, of up to 300 characters.
	Paused       bool   `json:"paused,omitempty"`
	PauseMessage string `json:"pause_message,omitempty"`
}

// ClassEntry is the body of POST /api/classes and PATCH /api/classes/{id}. What is left out keeps its default, or its value.
type ClassEntry struct {
	Name string `json:"name"`
	ClassRules
}

// ClassList answers GET /api/classes, newest first.
type ClassList struct {
	Classes []ClassLink `json:"classes"`
	// Defaults are the rules of a class that is made with a name alone.
	Defaults ClassRules `json:"defaults"`
}

// ClassLink is a class and its link.
type ClassLink struct {
	ID        string `json:"id"`
	CreatedAt string `json:"created_at"`
	ClassEntry
	// Teacher is whose class it is, unless it is yours or the owner's. Shared is set if it is only shared with you.
	Teacher string `json:"teacher,omitempty"`
	Shared  bool   `json:"shared,omitempty"`
	// Path follows the server's origin, and Code is typed at /join. Both are empty once the link is revoked.
	Path    string     `json:"path"`
	Code    string     `json:"code"`
	Revoked bool       `json:"revoked"`
	Records int        `json:"records"`
	Spent   wire.Spent `json:"spent"`
}

// CodeEntry is the body of POST /api/join: a class's join code, or a learner's private code.
type CodeEntry struct {
	Code string `json:"code"`
	// As says, with a class's code, whether this is the same person as the browser's last or a new one.
	As string `json:"as,omitempty" jsonschema:"enum=same,enum=new"`
}

// Entrance answers POST /api/join.
type Entrance struct {
	Path string `json:"path"`
	// Seated is the label of whoever the browser is signed in as. When it is set nothing has changed, and the code must come again with "as".
	Seated string `json:"seated,omitempty"`
}

// CodeAsk asks for a learner's private code.
type CodeAsk struct {
	// Label names the learner, when the owner asks.
	Label string `json:"label,omitempty"`
	// Renew replaces the code, and signs out every other browser of that learner.
	Renew bool `json:"renew,omitempty"`
}

// PrivateCode resumes all of one learner's work.
type PrivateCode struct {
	Code string `json:"code"`
}

// Studied is the body of POST /api/me/studied.
type Studied struct {
	Name string `json:"name"`
}

// Encrypted is the body and the answer of POST /api/me/encrypted, which turns either field into the other.
type Encrypted struct {
	Text      string `json:"text,omitempty"`
	Encrypted string `json:"encrypted,omitempty"`
}
