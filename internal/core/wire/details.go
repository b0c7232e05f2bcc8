package wire

// DetailsHidden tells a class's learner what was taken out of their command. It
// goes to them alone, before the command's effects. An HTTP answer gains the same field.
type DetailsHidden struct {
	HiddenDetails []HiddenText `json:"hiddenDetails"`
}

// MessageType implements Message.
func (DetailsHidden) MessageType() string { return "details:hidden" }

// HiddenText is one text that lost something. Length is that of the text as it
// is stored. It and At count UTF-16 units, as JavaScript does.
type HiddenText struct {
	// Place is a word for people, such as message, guess or attachment.
	Place   string         `json:"place"`
	Length  int            `json:"length"`
	Details []HiddenDetail `json:"details"`
}

// HiddenDetail is the text that a placeholder at At stands for. Kind, CanKeep and Guessed are as in a Removal.
type HiddenDetail struct {
	Kind    string `json:"kind"`
	Text    string `json:"text"`
	At      int    `json:"at"`
	CanKeep bool   `json:"canKeep"`
	Guessed bool   `json:"guessed"`
}
