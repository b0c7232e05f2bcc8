// Package catalogue holds what is known about models without asking their
// providers: the data file of package providers, under whatever config.toml adds. It does no I/O.
package catalogue

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"glassbox/internal/base/config"
	"glassbox/internal/base/lazy"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/model"

	"github.com/pelletier/go-toml/v2"
)

type file struct {
	AsOf        string `toml:"as_of"`
	Providers   []provider
	Models      []entry
	Retirements []retirement
}

type provider struct {
	providers.Provider
	Defaults entry
}

// defaults hold for a provider's models unless their own entry says otherwise. The managed local model runs in llama.cpp.
func defaults(providerID string) entry {
	for _, p := range data().Providers {
		if p.ID == providerID || p.Llama && providerID == "local" {
			return p.Defaults
		}
	}
	return entry{}
}

// entry is one layer of facts. What it does not state is left to the layers below.
type entry struct {
	config.Model
	Aliases  []string
	Default  bool
	Thinking model.Thinking
	Counting model.Counting
	Cache    *model.Cache
	Notice   string
	// CountsLimit providers count a request's whole output limit against the plan, so none is sent unasked.
	CountsLimit bool `toml:"counts_limit"`
	// After the day PriceUntil the price is LaterPrice, or unknown.
	PriceUntil string       `toml:"price_until"`
	LaterPrice config.Price `toml:"later_price"`
}

type retirement struct {
	Names   []string
	On, Use string
}

var data = sync.OnceValue(func() (f file) {
	if err := toml.NewDecoder(strings.NewReader(providers.File)).DisallowUnknownFields().Decode(&f); err != nil {
		panic(fmt.Errorf("providers.toml: %w", err))
	}
	return f
})

// AsOf is the day on which the data file was last checked, as 2006-01-02.
func AsOf() string { return data().AsOf }

// Default is a provider's usual model, or "" for one that has to be asked what it serves.
func Default(providerID string) string {
	for _, e := range data().Models {
		if e.Default && strings.HasPrefix(e.Name, providerID+"/") {
			return e.Name
		}
	}
	return ""
}

// Catalogue is the data file with a person's own entries. Every name is provider/model.
type Catalogue struct {
	Own []config.Model
	// Now decides which prices hold and which models are retired.
	Now func() time.Time
}

// today sorts as text with the data file's days.
func (c Catalogue) today() string { return c.Now().UTC().Format(time.DateOnly) }

func find(name string) (entry, bool) {
	for _, e := range data().Models {
		if e.Name == name || slices.Contains(e.Aliases, name) {
			return e, true
		}
	}
	return entry{}, false
}

// Has reports whether the data file describes the model, so that its provider need not be asked.
func Has(name string) bool {
	_, ok := find(name)
	return ok
}

func (c Catalogue) own(name string) (config.Model, bool) {
	e, _ := find(name)
	for _, m := range c.Own {
		if m.Name == name || m.Name == e.Name || slices.Contains(e.Aliases, m.Name) ||
			strings.HasPrefix(name, "ollama/") && strings.TrimSuffix(m.Name, ":latest") == strings.TrimSuffix(name, ":latest") {
			return m, true
		}
	}
	return config.Model{}, false
}

// Vouched reports whether the person has an entry for the name. Such a name is
// always tried, whatever the data file or the provider's list says.
func (c Catalogue) Vouched(name string) bool {
	_, ok := c.own(name)
	return ok
}

// Names lists a provider's models that are not retired, or with "" every provider's.
func (c Catalogue) Names(providerID string) []string {
	var names []string
	add := func(name string) {
		if (providerID == "" || strings.HasPrefix(name, providerID+"/")) && !slices.Contains(names, name) && c.Retired(name, model.Listed{}) == nil {
			names = append(names, name)
		}
	}
	for _, e := range data().Models {
		add(e.Name)
	}
	for _, m := range c.Own {
		add(m.Name)
	}
	return names
}

var snapshot = lazy.Regexp(`-(\d{8}|\d{4}-\d\d-\d\d|latest)$`)

// Undated drops the date or -latest from the end of a name.
func Undated(name string) string { return snapshot().ReplaceAllString(name, "") }

// ending finds a model's retirement. The provider's own word is the newer.
func ending(name string, listed model.Listed) (r retirement, found bool) {
	all, undated := data().Retirements, Undated(name)
	if i := slices.IndexFunc(all, func(r retirement) bool { return slices.Contains(r.Names, undated) }); i >= 0 {
		r, found = all[i], true
	}
	if _, err := time.Parse(time.DateOnly, listed.Retires); err == nil {
		r.On, found = listed.Retires, true
	}
	return r, found
}

// spoken writes a day for people.
func spoken(day string) string {
	t, _ := time.Parse(time.DateOnly, day)
	return t.Format("2 January 2006")
}
