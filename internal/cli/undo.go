package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"glassbox/internal/app"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/fspath"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
	"glassbox/internal/server"
	"glassbox/internal/tui/plain"

	"charm.land/huh/v2"
	"github.com/spf13/cobra"
)

func undoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "undo [ID]", Short: "Take back what the agent did to the files since your last message",
		Long: "Lists what it will change, and takes back what the agent did to the files since your last message, in this folder's last\n" +
			"session or the one named. In a terminal it asks first. glassbox redo brings back whatever it overwrites or deletes.",
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeSessions,
	}
	undo, step, dryRun, yes := coder.Undo{}, 0, false, false
	f := cmd.Flags()
	f.IntVar(&step, "step", 0, "go back to just after step `N`; 0 takes back the whole session")
	f.StringArrayVar(&undo.Keep, "keep", nil, "leave the file or folder at `PATH` as it is; may be repeated")
	f.BoolVar(&undo.Force, "force", false, "also take back files that may hold your own later edits")
	f.BoolVarP(&dryRun, "dry-run", "n", false, "only list what would change")
	f.BoolVarP(&yes, "yes", "y", false, "do not ask")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if f.Changed("step") {
			undo.FromStep = &step
		}
		ctx, out := cmd.Context(), cmd.OutOrStdout()
		return failed(ctx, inCodingSession(ctx, args, false, func(a *app.App, s *engine.Session) error {
			var dir, branchID string
			s.Read(func(v engine.View) { dir, branchID = v.Session.Workspace.Dir, v.Session.Active.ID })
			changes, err := a.Coder.PreviewUndo(ctx, s, undo.FromStep)
			if err != nil {
				return err
			}
			for i, name := range undo.Keep {
				undo.Keep[i] = inWorkspace(dir, name)
			}
			if !dryRun && !yes && canAsk() && len(changes.Files) > 0 {
				err = chooseUndone(ctx, changes, &undo)
			} else {
				err = listUndone(out, dir, changes, undo.Keep, dryRun)
			}
			if err != nil || dryRun {
				return err
			}
			if err = doAndTell(ctx, out, s, wire.Envelope{BranchID: branchID, Command: undo}); fault.Is(err, fault.EditedSince) {
				return fmt.Errorf("%w Leave them out with --keep PATH, or overwrite them with --force", err)
			}
			return err
		}))
	}
	return cmd
}

func redoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "redo [ID]", Short: "Bring back what the last undo overwrote or deleted",
		Long: "Brings back what the last undo overwrote or deleted: the last in this folder, or in the session named.",
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeSessions,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			return failed(ctx, inCodingSession(ctx, args, true, func(_ *app.App, s *engine.Session) error {
				return doAndTell(ctx, cmd.OutOrStdout(), s, coder.Redo{})
			}))
		},
	}
}

// inCodingSession opens the session named, or else this folder's last, which with undone is the last to have had an undo.
// It needs no model, key or sandbox.
func inCodingSession(ctx context.Context, args []string, undone bool, do func(*app.App, *engine.Session) error) error {
	cfg, err := loadConfig()
	if err != nil {
		return err
	}
	a, err := app.OpenIdle(ctx, cfg, quietLogger(cfg))
	if err != nil {
		return err
	}
	defer a.Close()
	a.AllowCoding(false)
	l := coder.Launch{Owner: server.Owner, Latest: len(args) == 0, SessionID: strings.Join(args, "")}
	if l.Dir, err = os.Getwd(); err != nil {
		return fmt.Errorf("the current folder cannot be found: %w", err)
	}
	if undone && l.Latest {
		if l.SessionID, err = a.Coder.LastUndone(ctx, l.Owner, l.Dir); err != nil {
			return err
		}
		l.Latest = l.SessionID == ""
	}
	s, err := a.Coder.OpenForUndo(ctx, l)
	if err != nil {
		return err
	}
	defer s.Release()
	return do(a, s)
}

// inWorkspace reads a path as typed in the current folder. Outside the workspace, it is taken as the list shows it.
func inWorkspace(dir, name string) string {
	here, _ := os.Getwd() // with none, the name stays as it is
	if resolved, err := filepath.EvalSymlinks(here); err == nil && !filepath.IsAbs(name) {
		here = filepath.Join(resolved, name)
	} else {
		here = name
	}
	if rel, inside := fspath.Under(dir, here); inside {
		name = rel
	}
	return filepath.ToSlash(filepath.Clean(name))
}

func isKept(f coder.FileChange, keep []string) bool {
	return slices.ContainsFunc(keep, func(name string) bool { return strings.HasPrefix(f.Path+"/", name+"/") })
}

// listUndone leaves the notes to the undo's own report, if one follows.
func listUndone(out io.Writer, dir string, changes coder.Changes, keep []string, withNotes bool) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if len(changes.Files) == 0 {
		fmt.Fprintf(table, "Undo changes no file in %s.\n", plain.Visible(dir))
	} else {
		fmt.Fprintf(table, "Undo, in %s:\n", plain.Visible(dir))
	}
	for _, f := range changes.Files {
		action, about := plain.Undoing(f)
		if isKept(f, keep) {
			action, about = "keep", ""
		}
		fmt.Fprintln(table, strings.TrimSuffix(fmt.Sprintf("  %s\t%s\t%s", action, plain.Path(f), strings.ReplaceAll(plain.Visible(about), "\t", " ")), "\t"))
	}
	if withNotes {
		for _, note := range changes.Notes {
			fmt.Fprintln(table, note)
		}
	}
	return table.Flush()
}

// chooseUndone starts with the person's own edits left out, unless they have insisted.
func chooseUndone(ctx context.Context, changes coder.Changes, undo *coder.Undo) error {
	var options []huh.Option[int]
	about := slices.Clone(changes.Notes)
	for i, f := range changes.Files {
		action, marks := plain.Undoing(f)
		line := strings.TrimSpace(fmt.Sprintf("%-7s %s  %s", action, plain.Path(f), marks))
		if f.Stays != "" {
			about = append(about, line)
		} else {
			options = append(options, huh.NewOption(line, i).Selected(!isKept(f, undo.Keep) && (undo.Force || !f.Conflict)))
		}
	}
	if len(options) == 0 {
		return nil
	}
	var chosen []int
	about = append(about, "Space leaves a file out or takes it in. Enter undoes, and Esc changes nothing.")
	const mostRows = 15
	question := huh.NewMultiSelect[int]().Title("Undo these? glassbox redo brings back what is overwritten.").Description(strings.Join(about, "\n"))
	if err := ask(ctx, question.Options(options...).Height(min(len(options), mostRows)+len(about)+3).Value(&chosen)); err != nil {
		return err
	}
	undo.Keep = nil
	for i, f := range changes.Files {
		if slices.Contains(chosen, i) {
			undo.Force = undo.Force || f.Conflict
		} else if f.Stays == "" {
			undo.Keep = append(undo.Keep, f.Path)
		}
	}
	return nil
}

// doAndTell prints the card with which an undo or a redo ends.
func doAndTell(ctx context.Context, out io.Writer, s *engine.Session, cmd wire.Command) error {
	if err := s.Do(ctx, cmd, func() {}); err != nil {
		return err
	}
	s.Read(func(v engine.View) {
		ids := v.Session.Active.CardIDs
		card := v.Session.Cards[ids[len(ids)-1]]
		fmt.Fprintln(out, plain.Visible(card.Content))
		if files := card.Did().Autorun; len(files) > 0 {
			fmt.Fprintln(out, plain.AutorunWarning(files))
		}
	})
	return nil
}
