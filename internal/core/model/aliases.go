package model

import (
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/core/session"
)

// renderAliased renders a request in which each tool whose name providers refuse, as another agent's may be, goes by a plain one.
// Spans keep the real names, and Stream gives them back to the reply's calls.
func (c *client) renderAliased(r Request) (Rendered, error) {
	aliases, names := map[string]string{}, map[string]string{}
	var repairs Repairs
	r.Tools = slices.Clone(r.Tools)
	for i, def := range r.Tools {
		if !needsAlias(def) {
			continue
		}
		plain := strings.Map(plainly, def.Name)
		if strings.IndexAny(plain, "0123456789-") == 0 {
			plain = "_" + plain
		}
		alias := plain[:min(len(plain), maxName)]
		for n := 2; slices.ContainsFunc(r.Tools, func(other session.ToolDef) bool { return other.Name == alias }); n++ {
			alias = fmt.Sprintf("%.58s_%d", plain, n)
		}
		r.Tools[i].Name, aliases[def.Name], names[alias] = alias, alias, def.Name
		repairs.Add(RepairToolName, fmt.Sprintf("Not every provider takes the name %.100q, so that tool was sent as %s.", def.Name, alias))
	}
	r.Messages = slices.Clone(r.Messages)
	for i := range r.Messages {
		parts := slices.Clone(r.Messages[i].Parts)
		rename(parts, aliases)
		r.Messages[i].Parts = parts
	}
	out, err := c.format.Render(c.target, r)
	for i, span := range out.Spans {
		if alias, isTool := strings.CutPrefix(span.Source, SourceTool); isTool && names[alias] != "" {
			out.Spans[i].Source = SourceTool + names[alias]
		}
	}
	out.Repairs, out.toolNames = append(repairs, out.Repairs...), names
	return out, err
}

func needsAlias(def session.ToolDef) bool { return def.Name != "" && !isPlain(def.Name, maxName) }

func rename(parts []Part, names map[string]string) {
	for i, p := range parts {
		if name, ok := names[p.ToolName]; ok {
			parts[i].ToolName = name
		}
	}
}
