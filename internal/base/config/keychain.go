package config

import (
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"glassbox/internal/base/fault"

	"github.com/zalando/go-keyring"
)

const (
	keychainService = "Glassbox"
	// keychainTimeout leaves time to type a password into the system's dialog.
	keychainTimeout = 30 * time.Second
	// keychainRest keeps a dismissed dialog from coming back with every request.
	keychainRest = time.Minute
)

var errKeychainWaits = fault.New(fault.ProviderAuth, "This computer's keychain has not answered. Look for a window that asks to unlock it, then try again.")

// keychain is the operating system's store of passwords. Its vault's mutex guards it.
type keychain struct {
	// pending ends with a call that outlasted the timeout. The library cannot cancel one.
	pending chan error
	// failure is the answer to every read until retryAt.
	failure error
	retryAt time.Time
}

func (k *keychain) call(do func() error) error {
	if k.pending != nil {
		select {
		case <-k.pending: //nolint:errcheck // its caller has been told, and has gone
			k.pending = nil
		default:
			return errKeychainWaits
		}
	}
	done := make(chan error, 1)
	go func() { done <- do() }()
	select {
	case err := <-done:
		return err
	case <-time.After(keychainTimeout):
		k.pending = done
		return errKeychainWaits
	}
}

func (k *keychain) get(id, item string) ([]byte, error) {
	if time.Now().Before(k.retryAt) {
		return nil, k.failure
	}
	var secret string
	err := k.call(func() (err error) {
		secret, err = keyring.Get(keychainService, item)
		return err
	})
	switch {
	case err == nil:
		return []byte(secret), nil
	case errors.Is(err, keyring.ErrNotFound):
		return nil, damagedKey(id)
	case errors.Is(err, errKeychainWaits):
		return nil, err
	}
	k.failure = fault.New(fault.ProviderAuth, "The stored keys are in this computer's keychain, which cannot be opened (%v). Sign in to the desktop and unlock it, or put the key in the environment.", err).Because(err)
	k.retryAt = time.Now().Add(keychainRest)
	return nil, k.failure
}

// add stores a secret under a new name, and reads it back before anything relies on it.
func (k *keychain) add(id string, secret []byte) (item string, err error) {
	name := id + "-" + strings.ToLower(rand.Text()[:10])
	err = k.call(func() error {
		if err := keyring.Set(keychainService, name, string(secret)); err != nil {
			return err
		}
		kept, err := keyring.Get(keychainService, name)
		if err == nil && kept != string(secret) {
			err = errors.New("it gave back something else")
		}
		return err
	})
	switch {
	case err == nil:
		k.retryAt = time.Time{}
		return name, nil
	case errors.Is(err, errKeychainWaits):
		return "", err
	}
	return "", fault.New(fault.NotSaved, "This computer's keychain cannot be used (%v). On Linux it needs a desktop session with GNOME Keyring or KWallet, unlocked. Or choose another storage: glassbox config --storage encrypted.", err).Because(err)
}

// remove takes an empty name for none.
func (k *keychain) remove(item string) error {
	if item == "" {
		return nil
	}
	err := k.call(func() error { return keyring.Delete(keychainService, item) })
	if errors.Is(err, keyring.ErrNotFound) {
		return nil
	}
	return err
}
