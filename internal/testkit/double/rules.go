package double

import (
	"bytes"
	"slices"
)

// Rule answers a request whose body holds all of its texts.
type Rule struct {
	IfHolds []string `json:"ifHolds"`
	Reply   Reply    `json:"reply"`
}

// Follow has the first rule that fits answer when the queue is empty. It suits a client that chooses its requests as it goes.
func (s *Server) Follow(rules ...Rule) {
	s.Respond(func(seen Seen) Reply {
		for _, rule := range rules {
			if !slices.ContainsFunc(rule.IfHolds, func(text string) bool { return !bytes.Contains(seen.Body, []byte(text)) }) {
				return rule.Reply
			}
		}
		return Reply{Text: "No rule fits."}
	})
}
