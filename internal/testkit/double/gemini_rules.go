package double

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const (
	// GeminiModel and GeminiCarbon are two Gemini models, neither of which takes the other's signatures.
	GeminiModel  = "gemini-3.8-flash"
	GeminiCarbon = "gemini-4-carbon"

	geminiPath        = "/v1beta/models"
	geminiOutputLimit = 65_536
)

var geminiToolName = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}$`)

type geminiRequest struct {
	Model  string `json:"model"`
	Config struct {
		MaxOutput   *int     `json:"maxOutputTokens"`
		Temperature *float64 `json:"temperature"`
		TopP        *float64 `json:"topP"`
		TopK        *float64 `json:"topK"`
		Logprobs    bool     `json:"responseLogprobs"`
		MediaType   string   `json:"responseMimeType"`
		Schema      object   `json:"responseJsonSchema"`
		Thinking    struct {
			Budget  *int   `json:"thinkingBudget"`
			Include bool   `json:"includeThoughts"`
			Level   string `json:"thinkingLevel"`
		} `json:"thinkingConfig"`
	} `json:"generationConfig"`
	Tools []struct {
		Functions []struct {
			Name        string `json:"name"`
			Description string `json:"description"`
			Schema      object `json:"parametersJsonSchema"`
			// Spelt is Schema under its name in protobuf, which Google's Python SDK sends.
			Spelt object `json:"parameters_json_schema,omitempty"`
			// Older is a schema in Google's own subset of OpenAPI.
			Older object `json:"parameters,omitempty"`
		} `json:"functionDeclarations"`
	} `json:"tools"`
	ToolConfig object          `json:"toolConfig"`
	System     *geminiContent  `json:"systemInstruction"`
	Contents   []geminiContent `json:"contents"`
}

// geminiCall is one call to a model's generateContent, streamGenerateContent or countTokens.
type geminiCall struct {
	server *Server
	model  string
	// answer is the header of the HTTP answer.
	answer  http.Header
	request geminiRequest
	prompt  prompt
	gallery gallery
	// unstreamed is set for generateContent.
	unstreamed bool
}

// serveGemini reports whether the path was one of Gemini's.
func (s *Server) serveGemini(w http.ResponseWriter, r *http.Request) bool {
	path := strings.Replace(r.URL.Path, "/v1/models/", geminiPath+"/", 1) // Google's SDKs use the stable version
	if !strings.HasPrefix(path, geminiPath) {
		return false
	}
	model, method, _ := strings.Cut(strings.TrimPrefix(path, geminiPath+"/"), ":")
	c := &geminiCall{server: s, model: model, answer: w.Header()}
	var answer object
	no := checkGoogleKey(r.Header)
	switch route := r.Method + " " + method; {
	case route == "POST streamGenerateContent" && r.URL.Query().Get("alt") == "sse", route == "POST generateContent":
		c.unstreamed = method == "generateContent"
		s.serveCall(w, r, c)
		return true
	case no != nil:
	case route == "POST countTokens":
		answer, no = c.count(r)
	case route == "GET " && r.URL.Path == geminiPath:
		answer = geminiModels(s.currentOptions())
	default:
		no = &refusal{status: http.StatusNotFound, message: "Not found"}
	}
	if no != nil {
		writeJSON(w, no.status, c.errorBody(no))
	} else {
		writeJSON(w, http.StatusOK, answer)
	}
	return true
}

func geminiModels(o Options) object {
	list := []object{}
	for _, id := range []string{GeminiModel, GeminiCarbon} {
		list = append(list, object{
			"name": "models/" + id, "displayName": id, "inputTokenLimit": o.window(), "outputTokenLimit": geminiOutputLimit,
			"supportedGenerationMethods": []string{"generateContent", "countTokens"}, "thinking": true,
		})
	}
	embedder := object{"name": "models/gemini-embedding-001", "inputTokenLimit": 2048, "supportedGenerationMethods": []string{"embedContent"}}
	return object{"models": append(list, embedder)}
}

func (c *geminiCall) count(r *http.Request) (object, *refusal) {
	body, _ := io.ReadAll(r.Body) // a short body fails as JSON
	wrapper := struct {
		Request *geminiRequest `json:"generateContentRequest"`
	}{&c.request}
	no := readBody(r.Header, body, &wrapper)
	if no == nil && c.request.Model != "models/"+c.model {
		no = invalid("CountTokensRequest.generate_content_request.model: model is not specified")
	}
	no = cmp.Or(no, c.check())
	return object{"totalTokens": tokens(c.prompt.end().size)}, no
}

func (*geminiCall) format() string { return "gemini" }

var googleStatuses = map[int]string{
	400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 403: "PERMISSION_DENIED", 404: "NOT_FOUND",
	429: "RESOURCE_EXHAUSTED", 500: "INTERNAL", 503: "UNAVAILABLE", 504: "DEADLINE_EXCEEDED",
}

// errorBody moves a Retry-After in seconds into the body, where Google puts it.
func (c *geminiCall) errorBody(no *refusal) object {
	details := []object{}
	if no.code != "" {
		details = append(details, object{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": no.code, "domain": "googleapis.com"})
	}
	if wait := c.answer.Get("Retry-After"); wait != "" && strings.Trim(wait, "0123456789.") == "" {
		c.answer.Del("Retry-After")
		details = append(details, object{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": wait + "s"})
	}
	return object{"error": object{"code": no.status, "message": no.message, "status": cmp.Or(googleStatuses[no.status], "UNKNOWN"), "details": details}}
}

func checkGoogleKey(h http.Header) *refusal {
	switch h.Get("X-Goog-Api-Key") {
	case Key:
		return nil
	case "":
		return &refusal{status: http.StatusForbidden, message: "Method doesn't allow unregistered callers. Please use an API key."}
	}
	return &refusal{status: http.StatusBadRequest, code: "API_KEY_INVALID", message: "API key not valid. Please pass a valid API key."}
}

func (c *geminiCall) accept(h http.Header, body []byte, o Options) *refusal {
	if no := cmp.Or(checkGoogleKey(h), readBody(h, body, &c.request), c.check()); no != nil {
		return no
	}
	if n := tokens(c.prompt.end().size); n > o.window() {
		return invalid("The input token count (%d) exceeds the maximum number of tokens allowed (%d).", n, o.window())
	}
	return nil
}

func (c *geminiCall) check() *refusal {
	switch g := c.request.Config; {
	case c.model != GeminiModel && c.model != GeminiCarbon:
		return &refusal{status: http.StatusNotFound, message: fmt.Sprintf("models/%s is not found for API version v1beta.", c.model)}
	case (g.Temperature != nil || g.TopP != nil || g.TopK != nil) && !c.server.currentOptions().OtherClients:
		return invalid("Sampling parameters (temperature, topP, topK) are not supported for this model.")
	case g.Logprobs:
		return invalid("Logprobs is not enabled for this model.")
	case g.MaxOutput != nil && (*g.MaxOutput < 1 || *g.MaxOutput > geminiOutputLimit):
		return invalid("generation_config.max_output_tokens must be from 1 to %d.", geminiOutputLimit)
	case !slices.Contains([]string{"", "LOW", "MEDIUM", "HIGH"}, strings.ToUpper(g.Thinking.Level)):
		return invalid("Thinking level %s is not supported for this model.", g.Thinking.Level)
	}
	names := map[string]bool{}
	for _, tool := range c.request.Tools {
		for _, f := range tool.Functions {
			switch {
			case !geminiToolName.MatchString(f.Name):
				return invalid("Invalid function name %q. Must start with a letter or an underscore.", f.Name)
			case names[f.Name]:
				return invalid("Duplicate function declaration found: %s", f.Name)
			case f.Schema != nil && f.Schema["type"] != "object":
				return invalid("The parameters schema of %s should be of type object.", f.Name)
			}
			names[f.Name] = true
			c.prompt.add(f, true)
		}
	}
	if system := c.request.System; system != nil {
		system.Role = "" // Google's SDK adds one, which means nothing here
		if no := c.checkParts("systemInstruction", *system); no != nil {
			return no
		}
	}
	return c.checkContents()
}
