package cli

import (
	"os"

	"glassbox/internal/feature/coder"
	"glassbox/internal/server"
	"glassbox/internal/tui/plain"

	"github.com/spf13/cobra"
)

// A completion has nowhere to report a failure, so it offers nothing.

// completeSessions offers this folder's coding sessions, with their titles.
func completeSessions(cmd *cobra.Command, _ []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	if a, err := openRecords(cmd.Context()); err == nil {
		defer func() { _ = a.Close() }() // nothing was written
		dir, _ := os.Getwd()
		sessions, _ := (&coder.Coder{Engine: a.Engine}).Sessions(cmd.Context(), server.Owner, dir)
		for _, s := range sessions {
			ids = append(ids, cobra.CompletionWithDesc(s.SessionID, plain.Line(s.Title, 60)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// completeResumed completes the id that follows a bare --resume.
func completeResumed(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 || !cmd.Flags().Changed("resume") {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return completeSessions(cmd, args, typed)
}

func completeModels(cmd *cobra.Command, _ []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if a, err := openRecords(cmd.Context()); err == nil {
		defer func() { _ = a.Close() }() // nothing was written
		for _, m := range a.Providers.Models(cmd.Context()).Models {
			if !m.NoTools {
				names = append(names, plain.Line(m.Name, 200))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
