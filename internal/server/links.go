package server

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"strings"
)

// LinkCode is the secret of a link to something that has an id. It takes both the stored seed and
// the token to make one, so the database alone opens nothing, and a link is no help in guessing the token.
func (s *Server) LinkCode(id, seed string) string {
	mac := hmac.New(sha256.New, []byte(s.Token))
	mac.Write([]byte("link " + id + " " + seed))
	return id + "." + strings.ToLower(base32.StdEncoding.EncodeToString(mac.Sum(nil)[:20]))
}

// LinkID is the id of what a code claims to open.
func LinkID(code string) string { return code[:max(0, strings.LastIndex(code, "."))] }

// Opens reports whether a code was made from the seed.
func (s *Server) Opens(code, seed string) bool {
	return hmac.Equal([]byte(code), []byte(s.LinkCode(LinkID(code), seed)))
}
