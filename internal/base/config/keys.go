package config

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"glassbox/internal/base/atomicfile"
	"glassbox/internal/base/fault"

	"github.com/gofrs/flock"
)

// Credential is what was entered for one provider. Its key is only ever sent to its address.
type Credential struct {
	BaseURL string `json:"baseUrl"`
	Key     string `json:"key,omitempty"`
}

// record is the file keys/PROVIDER.json. It says itself where its key is, so
// it stays readable whatever the chosen storage, also when a move was cut short.
// The keychain and the ciphertext hold the address too, so that editing this
// file cannot send their key elsewhere.
type record struct {
	header
	Credential
	// Keychain names an item in the keychain. Every save makes a new one.
	Keychain string `json:"keychain,omitempty"`
	// Encrypted is an age file, encrypted to the storage's recipient.
	Encrypted []byte `json:"sealed,omitempty"`
}

// storage is empty for a record without a key.
func (r record) storage() Storage {
	switch {
	case r.Keychain != "":
		return Keychain
	case r.Encrypted != nil:
		return Encrypted
	case r.Key != "":
		return PlainFile
	}
	return ""
}

// revision changes whenever a protected key does.
func (r record) revision() string { return r.Keychain + string(r.Encrypted) }

// vault is what this process knows of protected keys. Records are read afresh
// each time, so another process's change is seen, but each revision is opened once.
type vault struct {
	mu             sync.Mutex // guards the rest, and is held while a key is opened
	opened         map[string]Credential
	keychain       keychain
	passphraseLock passphraseLock
}

func (c *Config) keysDir() string { return filepath.Join(c.DataDir, "keys") }

func (c *Config) credentialPath(id string) string { return filepath.Join(c.keysDir(), id+".json") }

// Credential returns what is stored for a provider, or the zero value.
func (c *Config) Credential(id string) (Credential, error) {
	if v, ok := c.draft.credential(id); ok {
		return v, nil
	}
	r, err := readStored[record](c.credentialPath(id))
	if err != nil {
		return Credential{}, err
	}
	return c.open(id, r)
}

func (c *Config) open(id string, r record) (v Credential, err error) {
	if r.revision() == "" {
		return r.Credential, nil
	}
	c.vault.mu.Lock()
	defer c.vault.mu.Unlock()
	if v, ok := c.vault.opened[r.revision()]; ok {
		return v, nil
	}
	var secret []byte
	if r.storage() == Keychain {
		secret, err = c.vault.keychain.get(id, r.Keychain)
	} else {
		secret, err = c.decryptLocked(id, r.Encrypted)
	}
	if err != nil {
		return v, err
	}
	if json.Unmarshal(secret, &v) != nil {
		return Credential{}, damagedKey(id)
	}
	c.vault.opened[r.revision()] = v
	return v, nil
}

func damagedKey(id string) error {
	return fault.New(fault.ProviderAuth, "The stored key for %s is damaged or gone. Enter it again on the setup page or with glassbox config, or forget it with glassbox config --provider %[1]s --remove-key.", id)
}

// SaveCredential replaces what is stored for a provider, in the chosen storage.
// It needs no passphrase. After a failure the earlier key is still there, and so
// it is after its address alone is saved, since it may only be locked or overruled.
func (c *Config) SaveCredential(id string, v Credential) error {
	if c.draft != nil {
		c.draft.change(func() { c.draft.credentials[id] = v })
		return nil
	}
	return c.changeKeys(func() error {
		if old, _ := readStored[record](c.credentialPath(id)); v.Key == "" && old.storage() != "" && old.BaseURL == v.BaseURL {
			return nil
		}
		s, err := c.readStorage()
		if err != nil {
			return err
		}
		return c.put(id, v, s)
	})
}

// put writes the new secret, then the record that points to it, and only then removes the old secret.
func (c *Config) put(id string, v Credential, s storageFile) error {
	c.vault.mu.Lock()
	defer c.vault.mu.Unlock()
	secret, err := json.Marshal(v)
	if err != nil {
		return err
	}
	r := record{header: header{protectedVersion}, Credential: Credential{BaseURL: v.BaseURL}}
	switch {
	case v.Key == "" || s.Storage == PlainFile:
		r = record{header: header{plainVersion}, Credential: v}
	case s.Storage == Keychain:
		r.Keychain, err = c.vault.keychain.add(id, secret)
	default:
		r.Encrypted, err = c.encryptFor(s, secret)
	}
	if err != nil {
		return err
	}
	old, _ := readStored[record](c.credentialPath(id)) // a damaged one is replaced
	if err := writeStored(c.credentialPath(id), r); err != nil {
		_ = c.vault.keychain.remove(r.Keychain) // the first failure is the one to tell
		return err
	}
	if r.revision() != "" {
		c.vault.opened[r.revision()] = v
	}
	_ = c.vault.keychain.remove(old.Keychain) // the key is saved, and what is left over is still protected
	return nil
}

// RemoveCredential forgets a provider's key and address, even a locked one. It
// returns a note if the keychain kept its item, and fault.NotFound if nothing was stored.
func (c *Config) RemoveCredential(id string) (note string, err error) {
	err = c.changeKeys(func() error {
		path := c.credentialPath(id)
		old, err := readStored[record](path)
		if fault.Is(err, fault.Conflict) {
			return err
		}
		if err := os.Remove(path); errors.Is(err, fs.ErrNotExist) {
			return fault.New(fault.NotFound, "No key is stored for %s.", id)
		} else if err != nil {
			return notWritten(path, err)
		}
		c.vault.mu.Lock()
		defer c.vault.mu.Unlock()
		if c.vault.keychain.remove(old.Keychain) != nil {
			note = "The keychain did not answer, so delete its item " + old.Keychain + " (under " + keychainService + ") yourself."
		}
		return nil
	})
	return note, err
}

// changeKeys keeps a save in one process from crossing a move in another.
func (c *Config) changeKeys(change func() error) error {
	lock := flock.New(filepath.Join(c.DataDir, "keys.lock"))
	if err := lock.Lock(); err != nil {
		return notWritten(lock.Path(), err)
	}
	defer lock.Close()
	// A save that was killed can have left a plain key in its temporary file.
	for _, name := range c.keyFiles() {
		if strings.HasPrefix(name, atomicfile.DraftPrefix) {
			_ = os.Remove(filepath.Join(c.keysDir(), name)) // if the folder is read-only, change will say so
		}
	}
	return change()
}

func (c *Config) keyFiles() (names []string) {
	entries, _ := os.ReadDir(c.keysDir()) // an unreadable folder shows when its storage file is read
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

// StoredKey describes a record without opening it.
type StoredKey struct {
	Provider string
	// Storage is empty for an address without a key, and for a record that cannot be read.
	Storage Storage
}

// StoredKeys lists the records by provider.
func (c *Config) StoredKeys() (all []StoredKey) {
	for _, name := range c.keyFiles() {
		if id, ok := strings.CutSuffix(name, ".json"); ok && name != storageName && !strings.HasPrefix(name, ".") {
			r, _ := readStored[record](c.credentialPath(id)) // Credential tells what is wrong with it
			all = append(all, StoredKey{id, r.storage()})
		}
	}
	return all
}

// OpenKeys opens every stored key that the environment does not overrule, and
// returns the first failure. It wraps ErrLocked if a passphrase would help.
func (c *Config) OpenKeys() (first error) {
	for _, k := range c.StoredKeys() {
		if set := c.Providers[k.Provider]; set != nil && set.Key == "" {
			_, err := c.Credential(k.Provider)
			if first == nil || errors.Is(err, ErrLocked) {
				first = err
			}
		}
	}
	return first
}
