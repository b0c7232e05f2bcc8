package catalogue

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"glassbox/internal/base/config"
	"glassbox/internal/core/model"
)

func on(day string, own ...config.Model) Catalogue {
	return Catalogue{Own: own, Now: func() time.Time {
		t, _ := time.Parse(time.DateOnly, day)
		return t.Add(23 * time.Hour)
	}}
}

func (c Catalogue) about(name string, listed model.Listed) model.Target {
	providerID, id, _ := strings.Cut(name, "/")
	return c.Describe(model.Target{Provider: providerID, ID: id}, listed)
}

func TestTheDataFileHangsTogether(t *testing.T) {
	c, seen, days := on(AsOf()), map[string]bool{}, []string{AsOf()}
	for _, e := range data().Models {
		got := c.about(e.Name, model.Listed{})
		p, long := got.Info.Price, got.Options.LongPrice
		switch {
		case seen[e.Name], c.Retired(e.Name, model.Listed{}) != nil:
			t.Errorf("%s is repeated or retired", e.Name)
		case got.Info.Window <= got.Info.MaxOutput, p == nil, p.CacheRead <= 0, p.CacheRead > p.Input, p.CacheWrite < p.Input, p.Output < p.Input:
			t.Errorf("%s: %+v at %+v", e.Name, got.Info, p)
		case (e.LongPrompt > 0) != (long != nil), long != nil && long.Input <= p.Input:
			t.Errorf("%s: long price %+v", e.Name, long)
		case !slices.Equal(e.Efforts, model.Efforts(func(x string) bool { return slices.Contains(e.Efforts, x) })):
			t.Errorf("%s: efforts %v", e.Name, e.Efforts)
		}
		seen[e.Name], days = true, append(days, e.PriceUntil)
	}
	for _, r := range data().Retirements {
		if days = append(days, r.On); !seen[r.Use] {
			t.Errorf("%v point to %s", r.Names, r.Use)
		}
	}
	for _, day := range days {
		if _, err := time.Parse(time.DateOnly, day); err != nil && day != "" {
			t.Error(err)
		}
	}
}

func TestPrices(t *testing.T) {
	const flash = "google/gemini-3.8-flash"
	mine := config.Model{Name: flash, Price: config.Price{Input: new(9.0), Output: new(10.0)}}
	for _, c := range []struct {
		catalogue     Catalogue
		name          string
		listed        *model.Price
		price, notice string
	}{
		{on("2026-12-31"), flash, nil, "&{0.75 3.75 0.075 0.75 false}", "After 31 December 2026 it costs $1.50 in and $7.50 out."},
		{on("2027-01-01"), flash, nil, "&{1.5 7.5 0.15 1.5 false}", ""},
		{on("2026-12-31", mine), flash, nil, "&{9 10 9 9 true}", "Its price for cached"},
		{on(AsOf()), "groq/openai/gpt-oss-120b", nil, "&{0.33 0.71 0.165 0.33 false}", ""},
		{on(AsOf()), "anthropic/claude-sonnet-5-6", nil, "&{2 10 0.1 2.5 false}", ""},
		{on(AsOf()), "google/gemini-4-neon", nil, "&{3 15 0.15 3 false}", ""},
		{on(AsOf()), "openai/gpt-6-sol", nil, "&{2 10 0.2 2.5 false}", "With a prompt of over 272K"},
		{on(AsOf()), "openrouter/new", &model.Price{Input: 1, Output: 2}, "&{1 2 1 1 true}", "Its price for cached"},
		{on(AsOf()), "openrouter/new", &model.Price{Input: 1, Output: 2, CacheRead: 0.5, CacheWrite: 3}, "&{1 2 0.5 3 false}", ""},
		{on(AsOf()), "openrouter/new:free", &model.Price{}, "&{0 0 0 0 false}", ""},
		{on(AsOf()), "openai/new", nil, "<nil>", ""},
		{on(AsOf()), "ollama/any", nil, "&{0 0 0 0 false}", ""},
	} {
		info := c.catalogue.about(c.name, model.Listed{Price: c.listed}).Info
		if fmt.Sprint(info.Price) != c.price || !strings.HasPrefix(info.Notice, c.notice) || (info.Notice == "") != (c.notice == "") {
			t.Errorf("%s: %v, %q", c.name, info.Price, info.Notice)
		}
	}
}

func TestAnOwnEntryChangesOnlyWhatItStates(t *testing.T) {
	const haiku = "anthropic/claude-haiku-5-5"
	got := on(AsOf(), config.Model{
		Name: haiku, OutputLimit: 1000, Images: new(false), Efforts: []string{}, Price: config.Price{Input: new(1.0), Output: new(1.0)},
	}).about(haiku, model.Listed{})
	if i := got.Info; i.Window != 1_000_000 || i.MaxOutput != 1000 || i.Images || len(i.Efforts) > 0 || !i.Cache.Marked || got.Options.LongPrice != nil {
		t.Errorf("got %+v", got)
	}
}

func TestRetirement(t *testing.T) {
	for _, c := range []struct {
		day, name, listed, refusal, notice string
	}{
		{"2027-01-13", "openai/gpt-4o", "", "", "It retires on 14 January 2027. Move to openai/gpt-6-luna."},
		{"2027-01-14", "openai/gpt-4o-2024-08-06", "", "retired on 14 January 2027. Use openai/gpt-6-luna.", ""},
		{"2026-12-25", "anthropic/claude-sonnet-4-20250514", "", "retired on 15 June 2026. Use anthropic/claude-sonnet-5-5.", ""},
		{"2026-12-25", "deepseek/deepseek-chat", "", "was retired. Use deepseek/deepseek-flash.", ""},
		{"2026-12-25", "together/openai/gpt-oss-120b", "", "Use together/zai-org/GLM-5.3-Flash.", ""},
		{"2026-12-25", "google/gemini-4-argon", "", "Use google/gemini-4-carbon.", ""},
		{"2027-05-01", "mistral/old", "2027-02-01", "Use mistral/mistral-large-4.", ""},
		{"2026-12-25", "compatible/deepseek-chat", "", "", ""},
		{"2026-12-25", "mistral/old", "2026-12-01", "Use mistral/mistral-medium-2604.", ""},
		{"2026-12-25", "mistral/old", "2027-02-01", "", "It retires on 1 February 2027."},
	} {
		listed := model.Listed{Retires: c.listed}
		err, notice := on(c.day).Retired(c.name, listed), on(c.day).about(c.name, listed).Info.Notice
		if (err == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(err), c.refusal) || notice != c.notice {
			t.Errorf("%s on %s: %v, %q", c.name, c.day, err, notice)
		}
		if err := on(c.day, config.Model{Name: c.name}).Retired(c.name, listed); err != nil {
			t.Errorf("with an entry of one's own: %v", err)
		}
	}
}

func TestWhatIsAssumedOfAModelThatOnlyAListHas(t *testing.T) {
	for name, want := range map[string]string{
		"openai/gpt-7": "[low medium high] 2000", "openai/o5-mini": "[low medium high] 2000", "openai/gpt-7-pro": "[high] 2000",
		"openai/gpt-7-chat-latest": "[] 2000", "openai/gpt-35-turbo": "[] 2000", "groq/new": "[] 0",
	} {
		if info := on(AsOf()).about(name, model.Listed{Window: 8000, MaxOutput: 8000}).Info; fmt.Sprint(info.Efforts, info.MaxOutput) != want {
			t.Errorf("%s: %+v", name, info)
		}
	}
	for window, want := range map[int]int{0: 16_000, 8000: 2000} {
		if got := on(AsOf(), config.Model{Name: "together/new", Window: window}).about("together/new", model.Listed{}).Info.MaxOutput; got != want {
			t.Errorf("in a window of %d, Together is asked for %d", window, got)
		}
	}
}

func TestNearest(t *testing.T) {
	c := on("2026-12-25")
	for typed, want := range map[string]string{
		"claude-sonnet-5-5":          "anthropic/claude-sonnet-5-5",
		"sonnet":                     "anthropic/claude-sonnet-5-5",
		"gpt-4o":                     "openai/gpt-4o",
		"GPT-5":                      "openai/gpt-6.2-sol",
		"gemini/gemini-3.8-flash":    "google/gemini-3.8-flash",
		"anthropic/claude-opsu-5-5":  "anthropic/claude-opus-5-5",
		"openai/gpt-oss-120b":        "groq/openai/gpt-oss-120b",
		"openrouter/claude-sonet-55": "openrouter/anthropic/claude-sonnet-5.5",
		"banana":                     "",
		"日本語":                        "",
	} {
		if got := append(c.Nearest(typed, c.Names("")), ""); got[0] != want {
			t.Errorf("%s: got %q", typed, got)
		}
	}
}

func TestOnlyAPlainTypoIsRefusedOffline(t *testing.T) {
	for typed, refused := range map[string]bool{
		"anthropic/claude-sonnet-5.5": true, "anthropic/Claude Sonnet 5 5": true, "anthropic/claude-sonet-5-5": true, "openai/gpt-6.2-slo": true,
		"anthropic/claude-sonnet-5-9": false, "openai/gpt-6.9-astra": false, "openai/gpt-6.2-sun": false, "fireworks/accounts/fireworks/models/glm-5p3v": false,
	} {
		if err := on(AsOf()).CheckTypo(typed); (err != nil) != refused {
			t.Errorf("%s: %v", typed, err)
		}
	}
}
