package chat

import "glassbox/internal/core/session"

type usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Details    struct {
		Read    int `json:"cached_tokens"`
		Written int `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	// DeepSeek and Together have their own places for what the cache served.
	CacheHit int `json:"prompt_cache_hit_tokens"`
	Cached   int `json:"cached_tokens"`

	// Cost is a number at OpenRouter, and an object at some other servers.
	Cost any
	// With OwnKey, Cost is only OpenRouter's fee, and the provider behind it bills the rest.
	OwnKey bool `json:"is_byok"`
	Costs  struct {
		Upstream float64 `json:"upstream_inference_cost"`
	} `json:"cost_details"`
}

func (u *usage) read(statesCost bool) *session.Usage {
	// prompt_tokens includes the cached ones, which must not be priced twice.
	read, written := max(u.Details.Read, u.CacheHit, u.Cached, 0), max(u.Details.Written, 0)
	total := &session.Usage{
		InputTokens: max(u.Prompt-read-written, 0), CacheReadTokens: read,
		CacheWriteTokens: written, OutputTokens: max(u.Completion, 0),
	}
	if cost, ok := u.Cost.(float64); ok && statesCost && cost >= 0 {
		if u.OwnKey {
			cost += max(u.Costs.Upstream, 0)
		}
		total.CostUSD = &cost
	}
	return total
}
