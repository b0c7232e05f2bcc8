package foreign

import (
	"bytes"
	"strings"

	"github.com/tidwall/gjson"
)

// MCPAccess shows see each token and header that a request gives its provider, with which to call MCP servers for the agent.
func MCPAccess(body []byte, see func(name string, value gjson.Result)) {
	if !bytes.Contains(body, []byte(`zation_token"`)) && !bytes.Contains(body, []byte(`_label"`)) { // a rare first byte is quickest
		return
	}
	for _, list := range gjson.GetManyBytes(body, "mcp_servers", `tools.#(type=="mcp")#`) {
		for _, server := range list.Array() {
			for _, token := range []string{"authorization_token", "authorization"} {
				see(token, server.Get(token))
			}
			server.Get("headers").ForEach(func(name, value gjson.Result) bool {
				see(name.Str, value)
				return true
			})
		}
	}
}

// WithoutMCPAccess blanks those, and reports whether there were any.
func WithoutMCPAccess(body []byte) (blanked []byte, had bool) {
	const shortest = 8 // anything shorter is no secret, and may stand elsewhere for something else
	var pairs []string
	MCPAccess(body, func(_ string, value gjson.Result) {
		if len(value.Str) >= shortest {
			pairs = append(pairs, value.Raw, `"[removed]"`)
		}
	})
	if pairs == nil {
		return body, false
	}
	return []byte(strings.NewReplacer(pairs...).Replace(string(body))), true
}
