package regression

// TestDraft is a test as Glassbox would fill it in.
type TestDraft struct {
	Name string `json:"name"`
	// Fixed is set when it keeps the request that a fix made, and judges the usual reply to that.
	Fixed bool `json:"fixed,omitempty"`
	// Caveat is set for a step from a transcript, if its request is not all that the agent sent.
	Caveat string `json:"caveat,omitempty"`
	// Checks are those to choose from, the likeliest first.
	Checks   []SuggestedCheck `json:"checks"`
	PassRate float64          `json:"passRate"`
	// Folder is where it would be written. It is absent for a visitor who may not use this computer's files.
	Folder string `json:"folder,omitempty"`
	// Instructions is the project's file that holds the step's instructions, or nearly, if one was found.
	Instructions string `json:"instructions,omitempty"`
}

// SuggestedCheck is a check in words that follow "it will", and as the lines under [check].
type SuggestedCheck struct {
	Will  string `json:"will"`
	Lines string `json:"lines"`
}

// TestAsk is the body of POST …/test and …/test/try.
type TestAsk struct {
	// Name is that of both files, without an ending.
	Name string `json:"name"`
	// Check is the lines under [check].
	Check    string   `json:"check"`
	PassRate *float64 `json:"passRate,omitempty"`
	// Folder is where to write the files. Without it they are only returned.
	Folder string `json:"folder,omitempty"`
	// Instructions is the project's prompt file. A relative path starts at the project's folder or, with no Folder, at the test.
	Instructions string `json:"instructions,omitempty"`
}

// TestTrial says how a test fares on the step that it is made from.
type TestTrial struct {
	// Will is the check in words, and Missed why the step's own reply fails it. Problem stands in for both if it cannot be read.
	Will    string `json:"will,omitempty"`
	Missed  string `json:"missed,omitempty"`
	Problem string `json:"problem,omitempty"`
	// Instructions says how the prompt file compares with what the step sent.
	Instructions string `json:"instructions,omitempty"`
	// Runs is the fewest calls with which the test can pass.
	Runs int `json:"runs,omitempty"`
}

// SavedTest is a test's two files.
type SavedTest struct {
	Test    TestFile `json:"test"`
	Request TestFile `json:"request"`
	// Masked counts the different secrets that were taken out.
	Masked int `json:"masked"`
	// Command runs it, from the project's folder.
	Command string `json:"command"`
}

// TestFile is one of them. Its Path is only a name if it was not written.
type TestFile struct {
	Path string `json:"path"`
	Text string `json:"text"`
}
