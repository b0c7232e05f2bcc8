package app

import (
	"context"
	"crypto/sha256"
	"encoding/hex"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
)

// sharedToken is how servers on one PostgreSQL agree on the owner's token, from
// which every cookie and link is derived.
type sharedToken struct {
	// Token is never written, since whoever could read a dump could sign in. The first release stored one that it had made.
	Token string `json:"token,omitempty"`
	// Mark is too short to help a guess, and long enough to notice a mistake.
	Mark string `json:"mark"`
}

// OwnerToken is GLASSBOX_TOKEN if that is set. Otherwise it is the data folder's,
// which on PostgreSQL must be the one that the database's servers use.
func (a *App) OwnerToken(ctx context.Context) (string, error) {
	cfg := a.Config
	token, err := cfg.Token()
	if err != nil || !a.Store.Remote() {
		return token, err
	}
	sum := sha256.Sum256([]byte(token))
	ours := sharedToken{Mark: hex.EncodeToString(sum[:2])}
	_, err = store.Table[sharedToken](store.SecretTable).Change(ctx, a.Store, "token", func(theirs *sharedToken) error {
		known := theirs.Mark != ""
		switch {
		case cfg.TokenIsGiven():
			if known && theirs.Mark != ours.Mark {
				a.Log.Warn("GLASSBOX_TOKEN is not the token of the last server to start on this database; servers with different tokens refuse each other's links and cookies")
			}
		case theirs.Token != "":
			ours, token = *theirs, theirs.Token
			a.Log.Warn("the owner's token is in the database, where anyone who can read a dump could use it; set GLASSBOX_TOKEN on every server, and it is taken out")
		case known && theirs.Mark != ours.Mark:
			return fault.New(fault.BadRequest, "The servers of this database have another token: their GLASSBOX_TOKEN, or else the file \"token\" in the first one's data folder. Set GLASSBOX_TOKEN to the same value here.")
		}
		*theirs = ours
		return nil
	})
	return token, err
}
