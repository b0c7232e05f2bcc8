package app

import (
	"context"
	"crypto/sha256"
	"encoding/hex"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
)

// sharedToken is how servers on one PostgreSQL agree on the owner's token, from
// which every cookie and link is derived. It holds the token only if Glassbox made it.
type sharedToken struct {
	Token string `json:"token,omitempty"`
	// Mark is too short to help a guess, and long enough to notice a mistake.
	Mark string `json:"mark"`
}

// OwnerToken is GLASSBOX_TOKEN if that is set. Otherwise it is the data folder's,
// or on PostgreSQL that of the first server to start.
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
		case !known:
			ours.Token = token
		case theirs.Token == "":
			return fault.New(fault.BadRequest, "The servers of this database were given GLASSBOX_TOKEN. Set it to the same value here.")
		default:
			ours, token = *theirs, theirs.Token
		}
		*theirs = ours
		return nil
	})
	return token, err
}
