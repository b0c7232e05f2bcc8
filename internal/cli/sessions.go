package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"glassbox/internal/app"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
	"glassbox/internal/tui/plain"

	"github.com/spf13/cobra"
)

func sessionsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: "sessions [WORDS]", Short: "List your sessions, newest first, or those that hold some words"}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with sub-agents' sessions too")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		a, err := openRecords(cmd.Context())
		if err != nil {
			return failed(cmd.Context(), err)
		}
		defer a.Close()
		sessions, err := a.Engine.List(cmd.Context(), server.Owner, strings.Join(args, " "))
		sessions = slices.DeleteFunc(sessions, wire.SessionSummary.Unused)
		if err != nil {
			return failed(cmd.Context(), err)
		}
		if asJSON {
			return failed(cmd.Context(), json.NewEncoder(cmd.OutOrStdout()).Encode(wire.SessionList{Sessions: sessions}))
		}
		if sessions = slices.DeleteFunc(sessions, func(s wire.SessionSummary) bool { return s.ParentID != "" }); len(sessions) == 0 {
			fmt.Fprintln(cmd.ErrOrStderr(), "No sessions were found. Start one with glassbox, or with glassbox run.")
			return nil
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tLAST USED\tSTEPS\tWHERE\tTITLE")
		for _, s := range sessions {
			fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\n", s.SessionID, time.UnixMilli(s.UpdatedAt).Format("2006-01-02 15:04"), s.Steps,
				plain.Line(cmp.Or(s.Workspace, string(s.Kind)), 200), plain.Line(s.Title, 61))
		}
		return failed(cmd.Context(), table.Flush())
	}
	return cmd
}

// openRecords opens the app for a command that only reads or copies sessions, so no local model starts.
func openRecords(ctx context.Context) (*app.App, error) {
	cfg, err := loadConfig()
	if err != nil {
		return nil, err
	}
	return app.OpenIdle(ctx, cfg, quietLogger(cfg))
}

// openSession opens a session of the owner's by the id that they typed.
func openSession(ctx context.Context, a *app.App, id string) (*engine.Session, error) {
	s, err := a.Engine.Open(ctx, server.Owner, id)
	if fault.Is(err, fault.NotFound) {
		return nil, fmt.Errorf("there is no session %q; glassbox sessions lists them", id)
	}
	return s, err
}
