package wire

import "glassbox/internal/core/model"

// SetupStatus answers GET /api/setup and every change under it. It never holds a key.
type SetupStatus struct {
	// DefaultModel is what a new session starts with. Empty means that none is set up.
	DefaultModel string `json:"defaultModel"`
	// Problem says why a configured provider gave no default model.
	Problem string `json:"problem,omitempty"`
	// CanEnterKeys is false when the server runs without sign-in.
	CanEnterKeys bool             `json:"canEnterKeys"`
	Providers    []ProviderStatus `json:"providers"`
	Local        LocalStatus      `json:"local"`
	Ollama       OllamaStatus     `json:"ollama"`
}

// OllamaStatus says whether Ollama was found. A KeyEntry with the provider
// "ollama" and one of Models makes that model the default.
type OllamaStatus struct {
	Running bool `json:"running"`
	// Address is where it was looked for.
	Address string `json:"address"`
	// Models are the full names, such as ollama/gemma4:latest, of the installed models that can chat.
	Models []string `json:"models"`
}

// ProviderStatus describes a provider that takes a key, an address or both.
type ProviderStatus struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// KeyVariable is the environment variable that can hold its key.
	KeyVariable string `json:"keyVariable"`
	NeedsKey    bool   `json:"needsKey"`
	// TakesURL is set for a server of the person's own. BaseURL is its present or usual address.
	TakesURL bool   `json:"takesUrl"`
	BaseURL  string `json:"baseUrl"`
	// Source says where its key or address came from.
	Source string `json:"source" jsonschema:"enum=none,enum=environment,enum=stored"`
}

// KeyEntry is the body of POST /api/setup/key. It is checked by a real call before it is stored.
type KeyEntry struct {
	Provider string `json:"provider"`
	Key      string `json:"key,omitempty"`
	BaseURL  string `json:"baseUrl,omitempty"`
	// Model becomes the default, with or without "provider/" before it. Empty means the provider's usual one.
	Model string `json:"model,omitempty"`
}

// LocalStart is the body of POST /api/setup/local, which answers at once and
// goes on in the background. DELETE stops it and keeps what was downloaded.
type LocalStart struct {
	// Path is a GGUF file of the person's own. Empty means the default model.
	Path string `json:"path,omitempty"`
}

// LocalStatus describes the managed local model.
type LocalStatus struct {
	Phase string `json:"phase" jsonschema:"enum=off,enum=installing,enum=downloading,enum=verifying,enum=starting,enum=ready,enum=failed"`
	// Model is the full name, such as local/qwen3-0.6b, of the model that the phase is about.
	Model string `json:"model"`
	// Label names, for people, the model at work, or with none the one that a start without a path would run.
	Label string `json:"label"`
	// DownloadBytes is what is still to fetch for the model that Label names.
	DownloadBytes int64 `json:"downloadBytes"`
	// ServerNote states the size of the llama.cpp download, when one is needed.
	ServerNote string `json:"serverNote,omitempty"`
	// Detail says what is happening now. Done and Total count its bytes; Total is 0 when unknown.
	Detail string `json:"detail,omitempty"`
	Done   int64  `json:"done"`
	Total  int64  `json:"total"`
	Error  string `json:"error,omitempty"`
	// NoTools is set when the ready model cannot call tools.
	NoTools bool `json:"noTools"`
}

// ModelList answers GET /api/models. GET /api/models/info?name= gives one entry.
type ModelList struct {
	Models []model.Info `json:"models"`
	// Problems name the providers whose list could not be had, and why.
	Problems []string `json:"problems"`
}

// Network answers the routes at /api/network.
type Network struct {
	// State is off or on, or else says why there is no switch: fixed (the address that
	// Glassbox was started on is on a network), public (a public URL is set) or closed.
	State string `json:"state" jsonschema:"enum=off,enum=on,enum=fixed,enum=public,enum=closed"`
	// Reason explains closed.
	Reason string `json:"reason,omitempty"`
	// Origin is where other devices reach Glassbox, if they can.
	Origin string `json:"origin,omitempty"`
	// Addresses are this computer's on its networks, the likeliest first.
	Addresses []NetworkAddress `json:"addresses"`
}

// NetworkAddress is this computer's address on one network.
type NetworkAddress struct {
	IP        string `json:"ip"`
	Interface string `json:"interface"`
}

// NetworkAsk is the body of POST /api/network.
type NetworkAsk struct {
	// IP is one of Network.Addresses. Empty means the first.
	IP string `json:"ip,omitempty"`
}
