package catalogue

import (
	"cmp"
	"fmt"
	"strings"

	"glassbox/internal/base/config"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/model"
)

// outputCap keeps an unknown model from being asked for all that it could write.
const outputCap = 32_000

// Describe fills in a target from three layers, each over the last: its
// provider's defaults, then the data file's entry or else the provider's
// listing, then the person's own entry. The listing may be zero.
func (c Catalogue) Describe(t model.Target, listed model.Listed) model.Target {
	name := t.Provider + "/" + t.ID
	t.Info = model.Info{Name: name}
	defaults(t.Provider).apply(&t)

	e, known := find(name)
	if known {
		if e.PriceUntil != "" && c.today() > e.PriceUntil {
			e.Price, e.LongPrompt, e.PriceUntil = e.LaterPrice, 0, ""
		}
		e.apply(&t)
	} else {
		own, _ := c.own(name)
		listed.Window = cmp.Or(listed.Window, own.Window)
		applyListing(&t, listed)
	}
	t = c.Overrule(t)

	var notices []string
	if r, ok := ending(name, listed); ok && r.On > c.today() {
		notices = append(notices, "It retires on "+spoken(r.On)+".")
		if r.Use != "" {
			notices = append(notices, "Move to "+r.Use+".")
		}
	}
	if own, _ := c.own(name); own.Price.Input == nil {
		notices = append(notices, e.priceNotices()...)
	}
	if p := t.Info.Price; p != nil && p.CacheUnknown {
		notices = append(notices, "Its price for cached tokens is unknown, so they are counted at the input price.")
	}
	t.Info.Notice = strings.Join(notices, " ")
	return t
}

// Overrule applies the person's own entry, which also beats what a server says of itself.
func (c Catalogue) Overrule(t model.Target) model.Target {
	own, _ := c.own(t.Info.Name)
	entry{Model: own}.apply(&t)
	return t
}

func (e entry) apply(t *model.Target) {
	info := &t.Info
	info.Window = cmp.Or(e.Window, info.Window)
	info.MaxOutput = cmp.Or(e.MaxOutput, info.MaxOutput)
	info.OutputLimit = cmp.Or(e.OutputLimit, info.OutputLimit)
	if info.OutputLimit > 0 {
		info.MaxOutput = min(info.MaxOutput, info.OutputLimit)
	}
	info.Counting = cmp.Or(e.Counting, info.Counting)
	info.Cache = cmp.Or(e.Cache, info.Cache)
	t.Options.Thinking = cmp.Or(e.Thinking, t.Options.Thinking)
	if e.Images != nil {
		info.Images = *e.Images
	}
	if e.Tools != nil {
		info.NoTools = !*e.Tools
	}
	if e.Efforts != nil {
		info.Efforts = e.Efforts
	}
	if e.MaxTemperature != nil {
		info.MaxTemperature = *e.MaxTemperature
	}
	// A price replaces the whole of the one below, since half of each would be nobody's.
	if p := price(e.Price); p != nil {
		info.Price, t.Options.LongPrompt, t.Options.LongPrice = p, e.LongPrompt, nil
		if e.LongPrompt > 0 {
			t.Options.LongPrice = price(e.LongPrice)
		}
	}
}

func applyListing(t *model.Target, m model.Listed) {
	e := entry{Model: config.Model{Window: max(m.Window, 0), OutputLimit: max(m.MaxOutput, 0), Efforts: m.Efforts}, Thinking: m.Thinking}
	if !defaults(t.Provider).CountsLimit {
		e.MaxOutput = min(cmp.Or(e.OutputLimit, t.Info.MaxOutput), outputCap)
	}
	if t.Provider == "openai" {
		e.Efforts = openAIEfforts(t.ID)
	}
	if e.Window > 0 {
		e.MaxOutput = min(e.MaxOutput, e.Window/4) // many hosts refuse a prompt and a limit that together pass the window
	}
	if p := m.Price; p != nil && p.Input >= 0 && p.Output >= 0 {
		e.Price = config.Price{Input: &p.Input, Output: &p.Output}
		if p.CacheRead > 0 && p.CacheRead != p.Input { // a codec fills a gap with the input price
			e.Price.CacheRead = &p.CacheRead
		}
		if p.CacheWrite > 0 {
			e.Price.CacheWrite = &p.CacheWrite
		}
	}
	e.apply(t)
	t.Info.Images, t.Info.NoTools = t.Info.Images || m.Images, m.NoTools
}

var reasoningGPT = lazy.Regexp(`^(ft:)?(gpt-([5-9]|1\d)|o\d)`)

// openAIEfforts goes by the name, since OpenAI's list does not say which models reason.
func openAIEfforts(id string) []string {
	switch {
	case !reasoningGPT().MatchString(id) || strings.Contains(id, "-chat"):
		return nil
	case strings.Contains(id, "-pro"):
		return []string{"high"}
	}
	return []string{"low", "medium", "high"}
}

// price counts cached tokens as ordinary input when their own price is not
// stated. For writes that is what most providers charge.
func price(p config.Price) *model.Price {
	if p.Input == nil || p.Output == nil {
		return nil
	}
	return &model.Price{
		Input: *p.Input, Output: *p.Output, CacheRead: *cmp.Or(p.CacheRead, p.Input), CacheWrite: *cmp.Or(p.CacheWrite, p.Input),
		CacheUnknown: p.CacheRead == nil && *p.Input > 0,
	}
}

func (e entry) priceNotices() (notices []string) {
	if e.Notice != "" {
		notices = append(notices, e.Notice)
	}
	if p := price(e.LongPrice); p != nil && e.LongPrompt > 0 {
		notices = append(notices, fmt.Sprintf("With a prompt of over %dK tokens it costs %s in and %s out.", e.LongPrompt/1000, dollars(p.Input), dollars(p.Output)))
	}
	if p := price(e.LaterPrice); p != nil && e.PriceUntil != "" {
		notices = append(notices, fmt.Sprintf("After %s it costs %s in and %s out.", spoken(e.PriceUntil), dollars(p.Input), dollars(p.Output)))
	}
	return notices
}

// dollars writes $2, $2.50 and $0.075.
func dollars(price float64) string {
	text := fmt.Sprintf("$%g", price)
	if _, cents, _ := strings.Cut(text, "."); len(cents) == 1 {
		return text + "0"
	}
	return text
}
