package chat

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"

	"glassbox/internal/core/model"
)

// listed holds the fields of every provider's list, since no two of them clash.
type listed struct {
	ID    string
	Owner string `json:"owned_by"`
	// Each kind of server has its own name for the window, and for the last day.
	ContextLength    int `json:"context_length"`
	ContextWindow    int `json:"context_window"`
	MaxModelLen      int `json:"max_model_len"`
	MaxContextLength int `json:"max_context_length"`
	Deprecation      string
	Expiration       string `json:"expiration_date"`
	Shutdown         string `json:"shutdown_date"`
	Pricing          pricing

	// Groq
	Active    *bool
	MaxOutput int `json:"max_completion_tokens"`
	// Mistral
	Capabilities struct {
		Chat   *bool `json:"completion_chat"`
		Tools  *bool `json:"function_calling"`
		Vision bool
	}
	// Fireworks
	Chat   *bool `json:"supports_chat"`
	Tools  *bool `json:"supports_tools"`
	Images bool  `json:"supports_image_input"`
	// Together
	Type string
	// OpenRouter
	Parameters   []string `json:"supported_parameters"`
	Architecture struct {
		In  []string `json:"input_modalities"`
		Out []string `json:"output_modalities"`
	}
	Top struct {
		MaxOutput int `json:"max_completion_tokens"`
	} `json:"top_provider"`
	Reasoning struct {
		Mandatory bool
		Efforts   []string `json:"supported_efforts"`
	}
}

type pricing struct {
	// OpenRouter gives dollars for one token, as text, and -1 when the price varies.
	Prompt, Completion string
	Read               string `json:"input_cache_read"`
	Write              string `json:"input_cache_write"`
	// Together gives dollars for a million, and zeros for a model rented by the
	// hour. Hourly tells its list from others that use these names for other units.
	Input, Output float64
	Cached        float64 `json:"cached_input"`
	Hourly        *float64
}

// price takes a cache price that is not stated to be the price of input.
func (p pricing) price() *model.Price {
	if p.Hourly != nil && p.Input > 0 && p.Output > 0 {
		return &model.Price{Input: p.Input, Output: p.Output, CacheRead: cmp.Or(max(p.Cached, 0), p.Input), CacheWrite: p.Input}
	}
	var each [4]float64
	for i, text := range []string{p.Prompt, p.Completion, cmp.Or(p.Read, p.Prompt), cmp.Or(p.Write, p.Prompt)} {
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(n) || n < 0 || n > 1 {
			return nil
		}
		each[i] = math.Round(n*1e12) / 1e6
	}
	return &model.Price{Input: each[0], Output: each[1], CacheRead: each[2], CacheWrite: each[3]}
}

func (format) ParseList(body []byte) ([]model.Listed, error) {
	var page struct {
		Object string
		Data   []json.RawMessage
	}
	if json.Unmarshal(body, &page.Data) != nil { // some servers give a bare array
		if err := json.Unmarshal(body, &page); err != nil {
			return nil, err
		}
	}
	if page.Data == nil && page.Object != "list" {
		return nil, errors.New("no data field")
	}
	var list []model.Listed
	for _, raw := range page.Data {
		var m listed
		_ = json.Unmarshal(raw, &m) // a field of another type is skipped, and the rest still count
		if m.ID != "" && !denied(m.Active) {
			list = append(list, m.entry())
		}
	}
	return list, nil
}

func denied(stated *bool) bool { return stated != nil && !*stated }

func lacks(stated []string, word string) bool { return stated != nil && !slices.Contains(stated, word) }

func (m listed) entry() model.Listed {
	return model.Listed{
		ID: m.ID, Owner: m.Owner, Price: m.Pricing.price(),
		Window:    cmp.Or(m.MaxModelLen, m.ContextLength, m.ContextWindow, m.MaxContextLength),
		MaxOutput: cmp.Or(m.MaxOutput, m.Top.MaxOutput),
		Retires:   model.Day(cmp.Or(m.Deprecation, m.Expiration, m.Shutdown)),
		Images:    m.Capabilities.Vision || m.Images || slices.Contains(m.Architecture.In, "image"),
		NoTools:   denied(m.Capabilities.Tools) || denied(m.Tools) || lacks(m.Parameters, "tools"),
		NoChat: denied(m.Capabilities.Chat) || denied(m.Chat) || lacks(m.Architecture.Out, "text") ||
			slices.Contains([]string{"embedding", "rerank", "moderation", "image", "video", "audio", "transcribe"}, m.Type),
		Efforts: model.Efforts(func(e string) bool {
			return slices.Contains(m.Reasoning.Efforts, e) && (e != "none" || !m.Reasoning.Mandatory)
		}),
	}
}
