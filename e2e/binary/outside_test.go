//go:build unix

package binary

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"glassbox/internal/testkit/double/lender"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
)

// outside is what a script has beyond the provider: both remote sandboxes, and an MCP server at $SITE.
type outside struct {
	lender *lender.Server
	visits atomic.Int32
}

func setUpOutside(t *testing.T, env *testscript.Env) {
	o := &outside{lender: lender.New(t)}
	server := mcp.NewServer(&mcp.Implementation{Name: "site"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "opening_hours"}, func(context.Context, *mcp.CallToolRequest, any) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Nine to five."}}}, nil, nil
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		o.visits.Add(1)
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(site.Close)
	env.Values["outside"], env.Vars = o, append(append(env.Vars, "SITE="+site.URL), o.lender.Env()...)
}

// reportOutside prints the site's visits and a line for each remote machine, with what is in its workspace.
func reportOutside(ts *testscript.TestScript, _ bool, _ []string) {
	o := ts.Value("outside").(*outside)
	fmt.Fprintf(ts.Stdout(), "visits: %d\n", o.visits.Load())
	for _, m := range o.lender.Machines() {
		entries, _ := os.ReadDir(filepath.Join(m.Home, "workspace"))
		var names []string
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		fmt.Fprintf(ts.Stdout(), "%s running=%v network=%v: %s\n", m.Service, m.Running(), m.Network, strings.Join(names, " "))
	}
}
