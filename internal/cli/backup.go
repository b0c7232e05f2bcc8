package cli

import (
	"context"
	"errors"
	"fmt"

	"glassbox/internal/app"
	"glassbox/internal/base/config"
	"glassbox/internal/core/store"
	"glassbox/internal/tui/plain"

	"github.com/spf13/cobra"
)

func databaseCommands() []*cobra.Command {
	return []*cobra.Command{
		copyCommand("backup FILE", "Copy the database into one new file, even while Glassbox runs", 1, backup),
		copyCommand("restore FILE", "Copy a backup into an empty database", 1, restore),
		copyCommand("copy-to-postgres", "Copy this computer's SQLite database into GLASSBOX_DATABASE_URL", 0, copyToPostgres),
	}
}

func copyCommand(use, short string, files int, do func(context.Context, *config.Config, []string) (report string, err error)) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != files {
				return fmt.Errorf("write it as: glassbox %s", use)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := loadConfig()
			if err != nil {
				return failure{err}
			}
			report, err := do(cmd.Context(), cfg, args)
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), plain.Visible(report))
			}
			return failed(cmd.Context(), err)
		},
	}
}

func backup(ctx context.Context, cfg *config.Config, args []string) (string, error) {
	copied, err := app.DatabaseOf(cfg).Backup(ctx, args[0])
	return fmt.Sprintf("Saved %s in %s.\nIt holds no key and no token. Keep the token too: class links work only with it.", describeCopy(copied), args[0]), err
}

func restore(ctx context.Context, cfg *config.Config, args []string) (string, error) {
	copied, err := app.DatabaseOf(cfg).Restore(ctx, args[0])
	return fmt.Sprintf("Restored %s.", describeCopy(copied)), err
}

func copyToPostgres(ctx context.Context, cfg *config.Config, _ []string) (string, error) {
	to := app.DatabaseOf(cfg)
	if to.URL == "" {
		return "", errors.New("there is nowhere to copy to; set GLASSBOX_DATABASE_URL to an empty PostgreSQL database")
	}
	copied, err := to.Restore(ctx, to.Path)
	if err != nil {
		return "", err
	}
	report := fmt.Sprintf("Copied %s into PostgreSQL. %s is unchanged, and is not used while GLASSBOX_DATABASE_URL is set.", describeCopy(copied), to.Path)
	if err := bringToken(ctx, cfg); err != nil {
		report += fmt.Sprintf("\nLinks and cookies from before will work only if every server has this computer's token as GLASSBOX_TOKEN. %v", err)
	}
	return report, nil
}

// bringToken makes this computer's token that of the database's servers, so that links and cookies go on working.
func bringToken(ctx context.Context, cfg *config.Config) error {
	db, err := app.DatabaseOf(cfg).Open(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	own, err := cfg.Token()
	if err != nil {
		return err
	}
	shared, err := (&app.App{Config: cfg, Store: db, Log: newLogger(cfg.LogLevel)}).OwnerToken(ctx)
	if err == nil && shared != own {
		err = errors.New("a server with another token has started on this database")
	}
	return err
}

func describeCopy(c store.Contents) string {
	some := func(n int, thing string) string {
		if n != 1 {
			thing += "s"
		}
		return fmt.Sprint(n, " ", thing)
	}
	return fmt.Sprintf("%s (%s) and %s", some(c.Sessions, "session"), some(c.Events, "event"), some(c.Records, "research record"))
}
