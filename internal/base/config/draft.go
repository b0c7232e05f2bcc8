package config

import "sync"

// draft holds the saves that a Config has not yet written. A nil one holds none.
type draft struct {
	of *Config

	mu          sync.Mutex
	credentials map[string]Credential
	choice      *Choice
}

// Draft returns a copy whose SaveCredential and SaveChoice stay in memory until
// Commit, so that a key can be tried and then given up without a trace.
func (c *Config) Draft() *Config {
	d := *c
	d.Providers = map[string]*Provider{}
	for id, p := range c.Providers {
		d.Providers[id] = new(*p)
	}
	d.draft = &draft{of: c, credentials: map[string]Credential{}}
	return &d
}

// Commit writes what was saved to a Draft, keys first.
func (c *Config) Commit() error {
	d := c.draft
	d.mu.Lock()
	defer d.mu.Unlock()
	for id, v := range d.credentials {
		if err := d.of.SaveCredential(id, v); err != nil {
			return err
		}
	}
	if d.choice == nil {
		return nil
	}
	return d.of.SaveChoice(*d.choice)
}

func (d *draft) change(do func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	do()
}

func (d *draft) credential(id string) (v Credential, ok bool) {
	if d != nil {
		d.change(func() { v, ok = d.credentials[id] })
	}
	return v, ok
}

func (d *draft) chosen() (v *Choice) {
	if d != nil {
		d.change(func() { v = d.choice })
	}
	return v
}
