package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"glassbox/internal/core/model"
	"glassbox/internal/llm/catalogue"
	"glassbox/internal/llm/provider"

	"github.com/spf13/cobra"
)

// modelReport is what glassbox models shows, and its JSON.
type modelReport struct {
	CatalogueDate string     `json:"catalogueDate"`
	Models        []modelRow `json:"models"`
	Problems      []string   `json:"problems"`
	// nearest are the names most like a filter that matched none.
	nearest []string
}

type modelRow struct {
	model.Info
	// SetUp is false for a model whose provider has no key or address yet.
	SetUp   bool `json:"setUp"`
	Default bool `json:"default"`
}

func modelsCommand() *cobra.Command {
	var all, asJSON bool
	cmd := &cobra.Command{
		Use: "models [FILTER]", Short: "List the models that you can use, with their prices", Args: cobra.MaximumNArgs(1),
		Example: "  glassbox models\n  glassbox models claude --all",
	}
	cmd.Flags().BoolVar(&all, "all", false, "add the catalogue's models at providers that are not set up")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := loadConfig()
		if err != nil {
			return failure{err}
		}
		// A key that stays locked shows as its provider's problem.
		if err := withPassphrase(cmd.Context(), cfg, cfg.OpenKeys); errors.Is(err, errInterrupted) {
			return err
		}
		providers := provider.NewIdle(cfg, nil)
		defer providers.Close()

		filter := strings.Join(args, "")
		list := providers.AwaitModels(cmd.Context())
		if cmd.Context().Err() != nil {
			return errInterrupted
		}
		usual := providers.Default(cmd.Context())
		report := modelReport{CatalogueDate: catalogue.AsOf(), Models: []modelRow{}, Problems: list.Problems}
		models := list.Models
		if all {
			models = slices.Concat(models, providers.NotSetUp())
		}
		var names []string
		for i, m := range models {
			names = append(names, m.Name)
			if strings.Contains(strings.ToLower(m.Name), strings.ToLower(filter)) {
				report.Models = append(report.Models, modelRow{m, i < len(list.Models), m.Name == usual})
			}
		}
		if len(report.Models) == 0 {
			report.nearest = catalogue.Catalogue{}.Nearest(filter, names)
		}

		if asJSON {
			err = report.writeJSON(cmd.OutOrStdout())
		} else {
			for _, problem := range report.Problems {
				fmt.Fprint(cmd.ErrOrStderr(), wrapped("", problem))
			}
			_, err = io.WriteString(cmd.OutOrStdout(), report.table(filter, all))
		}
		return failed(cmd.Context(), err)
	}
	return cmd
}

func (r modelReport) writeJSON(w io.Writer) error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(data)) {
		if _, err := fmt.Fprintln(w, escapeUnseen(strings.TrimSuffix(line, "\n"))); err != nil {
			return err
		}
	}
	return nil
}

// escapeUnseen spells out what a terminal would act on or hide, in the form that JSON reads.
func escapeUnseen(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}
