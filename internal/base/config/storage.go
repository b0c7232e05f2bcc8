package config

import (
	"cmp"
	"path/filepath"
	"slices"

	"glassbox/internal/base/fault"
)

// Storage is where keys are kept.
type Storage string

// The kinds of storage, under their released names.
const (
	PlainFile Storage = "file"
	Keychain  Storage = "keychain"
	Encrypted Storage = "encrypted"
)

// Storages lists them all.
var Storages = []Storage{PlainFile, Keychain, Encrypted}

const storageName = "storage.json"

// storageFile lies among the keys, so that deleting their folder is a fresh start.
type storageFile struct {
	header
	// Storage is where new keys go.
	Storage Storage `json:"storage"`
	// Recipient is an age public key. Identity is its secret half, in an age
	// file under the passphrase. Both stay for as long as any record needs them.
	Recipient string `json:"recipient,omitempty"`
	Identity  []byte `json:"identity,omitempty"`
}

func (c *Config) storagePath() string { return filepath.Join(c.keysDir(), storageName) }

// readStorage never takes a damaged file to mean plain files.
func (c *Config) readStorage() (storageFile, error) {
	s, err := readStored[storageFile](c.storagePath())
	s.Version, s.Storage = plainVersion, cmp.Or(s.Storage, PlainFile)
	if fault.Is(err, fault.UnreadableFile) || !slices.Contains(Storages, s.Storage) {
		return s, c.damagedStorage(err)
	}
	return s, err
}

func (c *Config) damagedStorage(cause error) error {
	return fault.New(fault.UnreadableFile, "%s is damaged or cannot be read. Check its permissions or restore it from a backup, or else delete it, choose a storage with glassbox config and enter any encrypted keys again.", c.storagePath()).Because(cause)
}

// Storage returns where new keys go.
func (c *Config) Storage() (Storage, error) {
	s, err := c.readStorage()
	return s.Storage, err
}

// SetStorage moves every stored key, and sends later ones there too. It changes
// nothing unless every key can be opened and the new storage works. Cut short
// after that, it leaves each key whole in one of the two, and can be run again.
// Encrypted needs a passphrase, from Unlock or UsePassphrase.
func (c *Config) SetStorage(to Storage) error {
	return c.changeKeys(func() error {
		s, err := c.readStorage()
		if err != nil {
			return err
		}
		moving := map[string]Credential{}
		for _, k := range c.StoredKeys() {
			r, err := readStored[record](c.credentialPath(k.Provider))
			if err == nil && r.storage() != "" && r.storage() != to {
				moving[k.Provider], err = c.open(k.Provider, r)
			}
			if err != nil {
				return err
			}
		}
		s.Storage = to
		if err := c.prepare(&s); err != nil {
			return err
		}
		if err := writeStored(c.storagePath(), s); err != nil {
			return err
		}
		for id, v := range moving {
			if err := c.put(id, v, s); err != nil {
				return fault.New(fault.NotSaved, "The key for %s could not be moved, and is still where it was. Run this again to finish. %v", id, err).Because(err)
			}
		}
		if to == Encrypted || s.Identity == nil {
			return nil
		}
		return writeStored(c.storagePath(), storageFile{header: s.header, Storage: to})
	})
}

// prepare proves that what goes into the storage can be had back.
func (c *Config) prepare(s *storageFile) error {
	c.vault.mu.Lock()
	defer c.vault.mu.Unlock()
	switch {
	case s.Storage == Keychain:
		item, err := c.vault.keychain.add("trial", []byte("trial"))
		return cmp.Or(err, c.vault.keychain.remove(item))
	case s.Storage == Encrypted && s.Identity == nil:
		return c.vault.passphraseLock.create(s)
	case s.Storage == Encrypted:
		return c.unlockLocked(*s)
	}
	return nil
}
