package config

import (
	"cmp"
	"errors"
	"net/url"
	"strconv"
	"strings"
	"time"

	"glassbox/internal/base/fault"

	"golang.org/x/net/http/httpguts"
)

const switchKind kind = "true or false without quotes"

// Trace says where traces go, and how long raw stream events stay.
type Trace struct {
	// Nothing is sent unless Export is set, and no prompt, answer or result unless Content is too.
	Export, Content bool
	// URL and Headers are filled in when Export is set. Headers may hold keys.
	URL     string
	Headers map[string]string
	// KeepRaw is 0 to keep them for good.
	KeepRaw time.Duration

	endpoint string
}

const day = 24 * time.Hour

var defaultTrace = Trace{KeepRaw: 30 * day}

func (t *Trace) settings() []setting {
	return []setting{
		{"trace.export", "GLASSBOX_TRACE_EXPORT", onOff(&t.Export), "Sends the owner's traces to a collector."},
		{"trace.content", "GLASSBOX_TRACE_CONTENT", onOff(&t.Content), "Puts prompts, answers and tool results in those traces."},
		{"trace.raw_days", "GLASSBOX_RAW_DAYS", number(&t.KeepRaw, 0, 36500, day), "How long providers' raw stream events are kept. 0 keeps them for good."},
		// Other programs read this variable too, so it is checked only when it is used.
		{"trace.endpoint", "OTEL_EXPORTER_OTLP_ENDPOINT", text(&t.endpoint, anything), "The collector. Without it, traces go to LangSmith if `LANGSMITH_API_KEY` is set."},
	}
}

func onOff(to *bool) field {
	return field{switchKind, func(value string) error {
		switch strings.ToLower(value) {
		case "true", "on", "yes", "1":
			*to = true
		case "false", "off", "no", "0":
			*to = false
		default:
			return errors.New("must be true or false")
		}
		return nil
	}, func() string { return strconv.FormatBool(*to) }}
}

// resolve finds the collector. LangSmith's key goes to LangSmith alone.
func (t *Trace) resolve(getenv func(string) string) error {
	if !t.Export {
		return nil
	}
	key := strings.TrimSpace(getenv("LANGSMITH_API_KEY"))
	langSmith := strings.TrimRight(cmp.Or(getenv("LANGSMITH_ENDPOINT"), "https://api.smith.langchain.com"), "/") + "/otel"
	if t.endpoint == "" && key == "" {
		return fault.New(fault.BadRequest, "trace.export is on, but traces have nowhere to go. Set OTEL_EXPORTER_OTLP_ENDPOINT or LANGSMITH_API_KEY, or turn it off.")
	}
	base, err := BaseURL(cmp.Or(t.endpoint, langSmith))
	if err != nil {
		return fault.New(fault.BadRequest, "The address for traces (OTEL_EXPORTER_OTLP_ENDPOINT or LANGSMITH_ENDPOINT) %v.", err)
	}
	base = strings.TrimSuffix(base, "/v1/traces")
	t.URL, t.Headers = base+"/v1/traces", map[string]string{}
	if u, _ := url.Parse(base); key != "" && (base == langSmith || strings.HasSuffix(u.Hostname(), ".smith.langchain.com")) { // BaseURL has parsed it
		t.Headers["x-api-key"] = key
		if project := getenv("LANGSMITH_PROJECT"); project != "" {
			t.Headers["Langsmith-Project"] = project
		}
	}
	for pair := range strings.FieldsFuncSeq(getenv("OTEL_EXPORTER_OTLP_HEADERS"), func(r rune) bool { return r == ',' }) {
		name, value, found := strings.Cut(strings.TrimSpace(pair), "=")
		if value, err = url.PathUnescape(value); err != nil || !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return fault.New(fault.BadRequest, "OTEL_EXPORTER_OTLP_HEADERS must read like name=value,other=value.")
		}
		t.Headers[name] = value
	}
	return nil
}
