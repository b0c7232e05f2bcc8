package trace

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"glassbox/internal/core/session"
)

// gaps says what the answered calls lack, so that the absence of a mark is not taken for good news.
func gaps(calls []call) []string {
	var answered, uncounted, noCache, headless, toolless int
	for _, c := range calls {
		if c.Status != session.Done {
			continue
		}
		if answered++; !counted(c.Take) {
			uncounted++
		} else if !c.tellsCache() {
			noCache++
		}
		if c.headless() {
			headless++
		} else if c.Received != nil && c.Received.Tools > len(c.tools.defs) { // a coding session whose workspace is not open
			toolless++
		}
	}
	list := []string{}
	say := func(n int, format string) {
		if n == answered && n > 0 {
			list = append(list, fmt.Sprintf(format, "any call"))
		} else if n > 0 {
			list = append(list, fmt.Sprintf(format, humanize.Comma(int64(n))+" of "+humanize.Comma(int64(answered))+" calls"))
		}
	}
	say(uncounted, "There is no token count for %s. Sizes there are estimates of what is on record, and cache misses cannot be seen.")
	say(noCache, "There are no cache figures for %s, so cache misses cannot be seen there.")
	say(headless, "The system prompt or the tools are not on record for %s. Where the provider counted them, they are under “in no card”.")
	say(toolless, "The tools are not sized apart for %s, and are under “in no card”.")
	return list
}
