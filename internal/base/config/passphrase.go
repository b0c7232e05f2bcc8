package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"glassbox/internal/base/fault"

	"filippo.io/age"
	"golang.org/x/text/unicode/norm"
)

// PassphraseVariable holds the passphrase of encrypted keys.
const PassphraseVariable = "GLASSBOX_PASSPHRASE"

// ErrLocked is the cause of every error that the right passphrase would mend.
var ErrLocked = errors.New("the keys are locked")

// passphraseLock encrypts keys to a public key whose secret half is kept under the
// passphrase. So storing needs no passphrase, and the slow stretching of the
// passphrase happens once, however many keys there are or come later.
type passphraseLock struct {
	passphrase string
	// effort is scrypt's work factor. 0 leaves it to age.
	effort int
	// tried is the last storageFile.Identity that the passphrase was tried on,
	// and identity what came of it: nil for a wrong passphrase.
	tried    []byte
	identity *age.X25519Identity
}

// use composes accents, which keyboards and terminals encode in two ways.
func (s *passphraseLock) use(passphrase string) {
	s.passphrase, s.tried, s.identity = norm.NFC.String(passphrase), nil, nil
}

// CheckPassphrase says what is wrong with a new passphrase.
func CheckPassphrase(passphrase string) error {
	const least = 8
	if utf8.RuneCountInString(passphrase) < least {
		return fault.New(fault.BadRequest, "A passphrase needs at least %d characters. A few unrelated words make a good one.", least)
	}
	return nil
}

func (s *passphraseLock) create(file *storageFile) error {
	if s.passphrase == "" {
		return fault.New(fault.BadRequest, "Encrypted keys need a passphrase. Run this in a terminal to be asked for one, or set %s.", PassphraseVariable).Because(ErrLocked)
	}
	if err := CheckPassphrase(s.passphrase); err != nil {
		return err
	}
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return err
	}
	lock, err := age.NewScryptRecipient(s.passphrase)
	if err != nil {
		return err
	}
	if s.effort != 0 {
		lock.SetWorkFactor(s.effort)
	}
	if file.Identity, err = encrypt([]byte(identity.String()), lock); err != nil {
		return err
	}
	file.Recipient, s.tried, s.identity = identity.Recipient().String(), file.Identity, identity
	return nil
}

// HasPassphrase reports whether one was given, right or wrong.
func (c *Config) HasPassphrase() bool {
	c.vault.mu.Lock()
	defer c.vault.mu.Unlock()
	return c.vault.passphraseLock.passphrase != ""
}

// UsePassphrase takes the place of GLASSBOX_PASSPHRASE.
func (c *Config) UsePassphrase(passphrase string) {
	c.vault.mu.Lock()
	defer c.vault.mu.Unlock()
	c.vault.passphraseLock.use(passphrase)
}

// Unlock tries the passphrase, if the storage has one.
func (c *Config) Unlock() error {
	s, err := c.readStorage()
	if err != nil || s.Identity == nil {
		return err
	}
	c.vault.mu.Lock()
	defer c.vault.mu.Unlock()
	return c.unlockLocked(s)
}

func (c *Config) unlockLocked(file storageFile) error {
	s := &c.vault.passphraseLock
	forgotten := fmt.Sprintf("If it is forgotten, delete the folder %s and enter the keys again.", c.keysDir())
	if s.passphrase == "" {
		return fault.New(fault.ProviderAuth, "The stored keys are locked with a passphrase. Start Glassbox in a terminal to be asked for it, or set %s. %s", PassphraseVariable, forgotten).Because(ErrLocked)
	}
	if !bytes.Equal(s.tried, file.Identity) {
		key, err := age.NewScryptIdentity(s.passphrase)
		if err != nil {
			return err
		}
		var identity *age.X25519Identity
		text, err := decrypt(file.Identity, key)
		if err == nil {
			identity, err = age.ParseX25519Identity(string(text))
		}
		if err != nil && !errors.Is(err, age.ErrIncorrectIdentity) || err == nil && identity.Recipient().String() != file.Recipient {
			return c.damagedStorage(nil)
		}
		s.tried, s.identity = file.Identity, identity
	}
	if s.identity == nil {
		return fault.New(fault.ProviderAuth, "The passphrase does not unlock the stored keys. Correct %s, or unset it and start Glassbox in a terminal to type it. %s", PassphraseVariable, forgotten).Because(ErrLocked)
	}
	return nil
}

func (c *Config) encryptFor(file storageFile, secret []byte) ([]byte, error) {
	recipient, err := age.ParseX25519Recipient(file.Recipient)
	if err != nil {
		return nil, c.damagedStorage(err)
	}
	return encrypt(secret, recipient)
}

func (c *Config) decryptLocked(id string, encrypted []byte) ([]byte, error) {
	file, err := c.readStorage()
	if err == nil && file.Identity == nil {
		err = damagedKey(id)
	}
	if err == nil {
		err = c.unlockLocked(file)
	}
	if err != nil {
		return nil, err
	}
	secret, err := decrypt(encrypted, c.vault.passphraseLock.identity)
	if err != nil {
		return nil, damagedKey(id)
	}
	return secret, nil
}

func encrypt(plain []byte, to age.Recipient) ([]byte, error) {
	r, err := age.EncryptReader(bytes.NewReader(plain), to)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func decrypt(encrypted []byte, with age.Identity) ([]byte, error) {
	r, err := age.Decrypt(bytes.NewReader(encrypted), with)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}
