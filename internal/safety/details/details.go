// Package details keeps what was caught in each learner's text, and takes
// personal details out of what they type in the lab. The rules are package redact's.
package details

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"maps"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
	"glassbox/internal/safety/redact"
)

// memoryTable is keyed by whose memory it is: a learner's name, or a record's.
const memoryTable store.Table[redact.Marks] = "caught"

// Service is safe for concurrent use, also beside others on the same database.
type Service struct {
	Store *store.Store
	// Secret keys every digest and cipher. With another secret, nothing that was remembered is found.
	Secret string
}

func (s Service) key(use, whose string) []byte {
	mac := hmac.New(sha256.New, []byte(s.Secret))
	mac.Write([]byte("details " + use + " " + whose))
	return mac.Sum(nil)
}

// Load gives someone's memory, which is empty at first.
func (s Service) Load(ctx context.Context, whose string) (*redact.Memory, error) {
	marks, err := memoryTable.Get(ctx, s.Store, whose)
	if err != nil {
		return nil, err
	} else if marks == nil {
		marks = redact.Marks{}
	}
	return redact.NewMemory(s.key("memory", whose), marks), nil
}

// Save adds a memory's changes to what is stored.
func (s Service) Save(ctx context.Context, whose string, m *redact.Memory) error {
	if len(m.Changes) == 0 {
		return nil
	}
	_, err := memoryTable.Change(ctx, s.Store, whose, func(marks *redact.Marks) error {
		if *marks == nil {
			*marks = redact.Marks{}
		}
		maps.Copy(*marks, m.Changes)
		return nil
	})
	if err != nil {
		return fault.New(fault.NotSaved, "This was not saved, because the database could not be written. The disk may be full. Keep this page open and try again.").Because(err)
	}
	return nil
}

// Forget deletes all that is remembered for someone.
func (s Service) Forget(ctx context.Context, whose string) error {
	return memoryTable.Delete(ctx, s.Store, whose)
}

func (s Service) cipherFor(whose string) cipher.AEAD {
	block, _ := aes.NewCipher(s.key("encrypt", whose)) // neither can fail with a key of 32 bytes
	cipherFor, _ := cipher.NewGCMWithRandomNonce(block)
	return cipherFor
}

// Encrypt encrypts text for someone's browser to hold. The server keeps no copy.
func (s Service) Encrypt(whose, text string) string {
	return base64.RawURLEncoding.EncodeToString(s.cipherFor(whose).Seal(nil, nil, []byte(text), nil))
}

// Decrypt opens what was encrypted for the same person.
func (s Service) Decrypt(whose, encrypted string) (string, error) {
	data, err := base64.RawURLEncoding.DecodeString(encrypted)
	if err == nil {
		data, err = s.cipherFor(whose).Open(nil, nil, data, nil)
	}
	if err != nil {
		return "", fault.New(fault.BadRequest, `"encrypted" was not encrypted for you by this server.`)
	}
	return string(data), nil
}
