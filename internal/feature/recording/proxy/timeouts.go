package proxy

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// timeouts say how to keep one client waiting. Until commit it is sent nothing, so that an upstream's error can still
// reach it with its own status. Then it gets a 200, and a keep-alive at every ping.
type timeouts struct {
	commit, ping time.Duration
	// total is when it gives up whatever it is sent, or zero. Like commit, it counts from the call's arrival.
	total time.Duration
}

const (
	// shortestWait for headers is Gemini CLI's, and is assumed of a client that is not known.
	shortestWait = time.Minute
	// fetchWait is that of the fetch in Node and Bun, whatever the SDK above it says, and Codex's between events.
	fetchWait = 5 * time.Minute
	// Lifted is the timeout that Claude Code is given when Glassbox starts it, with its watchdog off.
	Lifted = 24 * time.Hour
	// claudeCodePings is how long Claude Code takes pings for signs of life.
	claudeCodePings = 5 * time.Minute
)

func timeoutsOf(header http.Header) timeouts {
	agent := strings.ToLower(header.Get("User-Agent"))
	stated := statedTimeout(header)
	wait := shortestWait
	switch {
	case strings.Contains(agent, "geminicli"):
	case stated > 0:
		wait = min(stated, fetchWait)
	case header.Get("X-Stainless-Lang") != "" || strings.HasPrefix(agent, "codex") || strings.HasPrefix(agent, "opencode"):
		wait = fetchWait
	}
	t := timeouts{commit: wait * 3 / 4, ping: min(wait/4, 10*time.Second)}
	switch {
	case strings.HasPrefix(agent, "claude-cli") && stated == Lifted:
		t.total = stated
	case strings.HasPrefix(agent, "claude-cli"):
		t.total = t.commit + claudeCodePings
	case header.Get("X-Stainless-Lang") == "go" || header.Get("X-Server-Timeout") != "":
		// These SDKs time the whole call, where the others time the headers or each read.
		t.total = stated
	}
	return t
}

// statedTimeout is what the official SDKs say of themselves, or zero.
func statedTimeout(header http.Header) time.Duration {
	for _, name := range []string{"X-Stainless-Read-Timeout", "X-Stainless-Timeout", "X-Server-Timeout"} {
		if seconds, err := strconv.ParseFloat(header.Get(name), 64); err == nil && seconds >= 0.01 && seconds < 1e9 {
			return time.Duration(seconds * float64(time.Second))
		}
	}
	return 0
}
