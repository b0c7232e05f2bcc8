package transcript

import (
	"strings"

	"github.com/tidwall/gjson"
)

const (
	recordInstead = "Run the program under glassbox record, which keeps every call."
	spansInstead  = "Export its spans as OTLP JSON, or run the program under glassbox record."
	pasteInstead  = "It does not hold what the model was sent. To work with its words, paste them into a new session."
)

// refused are the files that people take for transcripts, by the members of their first value.
var refused = []struct{ members, what, instead string }{
	{"mapping", "a ChatGPT export", pasteInstead},
	{"chat_messages", "a Claude.ai export", pasteInstead},
	{"trace.projectId", "a Langfuse export", spansInstead},
	{"trace observations", "a Langfuse export", spansInstead},
	{"projectId traceId", "a Langfuse export", spansInstead},
	{"run_type", "a LangSmith export", spansInstead},
	{"data.0.spans", "a Jaeger export", spansInstead},
	{"log.entries", "a browser's HAR file", "Copy one request as cURL and import that, or run the program under glassbox record."},
	{"requests.0.message responderUsername", "a Copilot Chat export", pasteInstead},
	{"trajectory history", "a SWE-agent trajectory", "Convert it to ATIF. Or: " + recordInstead},
	{"display pastedContents", "Claude Code's list of past prompts", "Its sessions are in ~/.claude/projects."},
	{"session_id ts text", "Codex's list of past prompts", "Its sessions are in ~/.codex/sessions."},
	{"sessionId messageId message", "Gemini CLI's list of past prompts", "Its sessions are in the folder chats, beside this file."},
	{"type session_id tools permissionMode", "what Claude Code prints", "It lacks the prompts. Its sessions are in ~/.claude/projects."},
	{"type thread_id", "what Codex prints", "It lacks the prompts. Its sessions are in ~/.codex/sessions."},
	{"custom_id response", "the results of a batch", "Import the file of its requests."},
	{"custom_id result", "the results of a batch", "Import the file of its requests."},
}

func refusal(start string, first []gjson.Result) error {
	if strings.HasPrefix(start, "SQLite format 3") {
		return Unreadable("This is a database. If it is opencode's, import what `opencode export` prints, or let Glassbox find its sessions.")
	}
	for _, kind := range refused {
		if len(first) > 0 && has(first[0], strings.Fields(kind.members)...) {
			return Unreadable("This is %s, which Glassbox does not read. %s", kind.what, kind.instead)
		}
	}
	return nil
}
