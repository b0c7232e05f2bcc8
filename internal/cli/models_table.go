package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"glassbox/internal/core/model"
)

const (
	tableWidth = 100
	// widestName is what the other columns leave. A longer name gets a line of its own, so that it can be copied whole.
	widestName = 41
)

// table groups notices under it, since many models share one.
func (r modelReport) table(filter string, all bool) string {
	switch {
	case len(r.Models) > 0:
	case filter == "":
		return "No model is set up yet. Run glassbox config to add a key, or glassbox to use a small local model.\nglassbox models --all shows what there is.\n"
	case len(r.nearest) > 0:
		return wrapped("", fmt.Sprintf("No model here has %.60q in its name. Did you mean %s?", filter, strings.Join(r.nearest, " or ")))
	case all:
		return wrapped("", fmt.Sprintf("No model has %.60q in its name. Try a shorter word.", filter))
	default:
		return wrapped("", fmt.Sprintf("No model that is set up has %.60q in its name. Try a shorter word, or add --all.", filter))
	}

	width := len("MODEL")
	for _, m := range r.Models {
		if n := len(m.Name); n <= widestName {
			width = max(width, n)
		}
	}
	var b strings.Builder
	row := func(mark, name string, cells ...any) {
		if len(name) > width {
			fmt.Fprintf(&b, "%1s %s\n", mark, name)
			mark, name = "", ""
		}
		line := fmt.Sprintf("%1s %-*s", mark, width, name) + fmt.Sprintf(" %7s %7s %7s %7s  %-18s %s", cells...)
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	row("", "MODEL", "WINDOW", "INPUT", "OUTPUT", "CACHED", "TAKES", "NOTE")
	var notices []string
	for i, m := range r.Models {
		if !m.SetUp && (i == 0 || r.Models[i-1].SetUp) {
			b.WriteString("\nNot set up (glassbox config adds a key):\n")
		}
		mark, note := "", ""
		if m.Default {
			mark = "*"
		}
		if m.Notice != "" {
			if !slices.Contains(notices, m.Notice) {
				notices = append(notices, m.Notice)
			}
			note = strconv.Itoa(slices.Index(notices, m.Notice) + 1)
		}
		in, out, cached := priceCells(m.Price)
		row(mark, escapeUnseen(m.Name), windowCell(m.Window), in, out, cached, takesCell(m.Info), note)
	}
	b.WriteString("\n")
	for i, notice := range notices {
		b.WriteString(wrapped(fmt.Sprintf("%d. ", i+1), notice))
	}
	b.WriteString("* is the default. A window is in tokens; prices are US dollars for a million tokens.\n")
	b.WriteString("Takes: tools, pictures (img), effort (eff), temperature (temp).\n")
	b.WriteString("Figures come from the catalogue of " + r.CatalogueDate + ", the providers' lists and config.toml.\n")
	return b.String()
}

// windowCell rounds down, so that a window is never overstated.
func windowCell(tokens int) string {
	switch {
	case tokens <= 0:
		return "unknown"
	case tokens < 100_000:
		return strconv.Itoa(tokens)
	case tokens < 1_000_000:
		return fmt.Sprintf("%dK", tokens/1000)
	}
	return fmt.Sprintf("%.4gM", math.Floor(float64(tokens)/1e4)/100)
}

func priceCells(p *model.Price) (in, out, cached string) {
	switch {
	case p == nil:
		return "unknown", "unknown", "unknown"
	case p.CacheUnknown:
		return priceCell(p.Input), priceCell(p.Output), "unknown"
	}
	return priceCell(p.Input), priceCell(p.Output), priceCell(p.CacheRead)
}

func priceCell(dollars float64) string {
	switch {
	case dollars == 0:
		return "free"
	case dollars < 0.0001:
		return "<0.0001"
	case dollars >= 1000:
		return fmt.Sprintf("%.0f", dollars)
	case dollars >= 1:
		return fmt.Sprintf("%.2f", dollars)
	}
	return strings.TrimSuffix(strings.TrimSuffix(fmt.Sprintf("%.4f", dollars), "0"), "0")
}

func takesCell(m model.Info) string {
	var takes []string
	for i, does := range []bool{!m.NoTools, m.Images, len(m.Efforts) > 0, m.MaxTemperature > 0} {
		if does {
			takes = append(takes, []string{"tools", "img", "eff", "temp"}[i])
		}
	}
	return cmp.Or(strings.Join(takes, " "), "text only")
}

// wrapped breaks text between words, and hangs it under its label.
func wrapped(label, text string) string {
	var b strings.Builder
	line := label
	for word := range strings.FieldsSeq(escapeUnseen(text)) {
		if len(line)+len(word) > tableWidth && len(line) > len(label) {
			b.WriteString(strings.TrimRight(line, " ") + "\n")
			line = strings.Repeat(" ", len(label))
		}
		line += word + " "
	}
	return b.String() + strings.TrimRight(line, " ") + "\n"
}
