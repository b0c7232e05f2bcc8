package acp

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"glassbox/internal/base/config"
	"glassbox/internal/base/lazy"
)

var notInName = lazy.Regexp(`[^\w-]+`)

// serversOf gives the editor's MCP servers, and a sentence for each that cannot be used.
func serversOf(offered []sdk.McpServer) (servers []config.MCPServer, problems []string) {
	for _, o := range offered {
		s, problem := serverOf(o)
		if problem != "" {
			problems = append(problems, fmt.Sprintf("The editor's MCP server %q is not used, because %s.", s.Name, problem))
			continue
		}
		// The name begins those of its tools, and is that of its folder.
		name := cmp.Or(strings.Trim(notInName().ReplaceAllString(s.Name, "-"), "-"), "editor")
		name = name[:min(len(name), 36)]
		s.Name, s.Timeout = name, config.MCPTimeout
		for n := 2; slices.ContainsFunc(servers, func(other config.MCPServer) bool { return other.Name == s.Name }); n++ {
			s.Name = fmt.Sprint(name, "-", n)
		}
		servers = append(servers, s)
	}
	return servers, problems
}

func serverOf(o sdk.McpServer) (s config.MCPServer, problem string) {
	const transports = "Glassbox speaks only stdio and HTTP"
	switch {
	case o.Stdio != nil:
		s = config.MCPServer{Name: o.Stdio.Name, Command: o.Stdio.Command, Args: o.Stdio.Args}
		for _, v := range o.Stdio.Env {
			s.Env = append(s.Env, v.Name+"="+v.Value)
		}
		if s.Command == "" {
			problem = "it has no command"
		}
	case o.Http != nil:
		s = config.MCPServer{Name: o.Http.Name, URL: o.Http.Url}
		for _, h := range o.Http.Headers {
			s.Headers = append(s.Headers, h.Name+"="+h.Value)
		}
		if u, err := url.Parse(s.URL); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.User != nil {
			problem = "its address must start with http:// or https://, and hold no password"
		}
	case o.Sse != nil:
		s.Name, problem = o.Sse.Name, transports
	case o.Acp != nil:
		s.Name, problem = o.Acp.Name, transports
	default:
		problem = transports
	}
	return s, problem
}
