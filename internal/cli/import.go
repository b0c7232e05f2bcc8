package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"glassbox/internal/base/config"
	"glassbox/internal/feature/importer"
	"glassbox/internal/feature/importer/finder"
	"glassbox/internal/feature/importer/transcript"
	"glassbox/internal/server"
	"glassbox/internal/tui/plain"
)

func importCommand() *cobra.Command {
	var last bool
	cmd := &cobra.Command{
		Use: "import FILE|--last", Short: "Make a session from an agent's transcript, an export, or a request to a model",
		Args: func(cmd *cobra.Command, args []string) error {
			if last {
				args = append(args, "--last")
			}
			return oneArg(cmd, args)
		},
		Long: `Make a session from a file, and print its id. A FILE of - is standard input.

It may be a transcript of Claude Code, Codex, pi, Gemini CLI or opencode, an ATIF trajectory, OTLP JSON, a Glassbox
export, or one or more requests to Anthropic, OpenAI or Gemini. Importing a transcript again adds what is new.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if last {
				return failed(cmd.Context(), importLast(cmd))
			}
			return failed(cmd.Context(), runImport(cmd, args[0]))
		},
	}
	cmd.Flags().BoolVar(&last, "last", false, "import the newest session that one of those agents ran in this folder")
	return cmd
}

func importLast(cmd *cobra.Command) error {
	folder, err := os.Getwd()
	if err != nil {
		return err
	}
	sessions := finder.Finder(config.AgentHomesOf(os.Getenv))
	last, err := sessions.Last(cmd.Context(), folder)
	if err != nil {
		return err
	}
	f, done, err := sessions.Open(cmd.Context(), last.ID)
	if err != nil {
		return err
	}
	defer done()
	return importFile(cmd, f)
}

// openImport copies what cannot be read twice, such as a pipe.
func openImport(cmd *cobra.Command, path string) (f importer.File, done func(), err error) {
	if path == "-" {
		return importer.Buffer(cmd.InOrStdin())
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return f, nil, err
	case info.IsDir():
		return f, nil, fmt.Errorf("%s is a folder; name a file in it", path)
	case info.Mode().IsRegular():
		return transcript.Open(path)
	}
	pipe, err := os.Open(path)
	if err != nil {
		return f, nil, err
	}
	defer pipe.Close()
	return importer.Buffer(pipe)
}

func runImport(cmd *cobra.Command, path string) error {
	f, done, err := openImport(cmd, path)
	if err != nil {
		return err
	}
	defer done()
	return importFile(cmd, f)
}

func importFile(cmd *cobra.Command, f importer.File) (err error) {
	a, err := openRecords(cmd.Context())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	spareMemory(50)
	progress, finish := importProgress(cmd)
	got, err := importer.Import(cmd.Context(), a.Engine, server.Owner, f, progress)
	if finish(); err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), got.SessionID)
	for _, note := range got.Notes {
		fmt.Fprintln(cmd.ErrOrStderr(), "Note:", plain.Line(note, 500))
	}
	title, steps := plain.Line(got.Title, 100), english.Plural(got.Added, "step", "")
	if got.Linked > 0 {
		steps += ", counting " + english.Plural(got.Linked, "linked session", "")
	}
	switch {
	case got.Source == "":
		fmt.Fprintf(cmd.ErrOrStderr(), "Imported %q. Run glassbox, and it is first in the list.\n", title)
	case !got.Again:
		fmt.Fprintf(cmd.ErrOrStderr(), "Imported %q: %s. Run glassbox, and it is first in the list.\n", title, steps)
	case got.Added == 0:
		fmt.Fprintf(cmd.ErrOrStderr(), "%q was imported before, and has no new steps.\n", title)
	default:
		fmt.Fprintf(cmd.ErrOrStderr(), "%q was imported before. Added %s.\n", title, english.Plural(got.Added, "new step", ""))
	}
	return nil
}

// importProgress says nothing of an import that is quick. A terminal gets one line that changes, and a log a line now and then.
func importProgress(cmd *cobra.Command) (show func(share float64), finish func()) {
	out, next, shown := cmd.ErrOrStderr(), time.Now().Add(500*time.Millisecond), false
	format, every, clearLine := "Importing: %.0f%%\n", 3*time.Second, ""
	if isTerminal(os.Stderr) {
		format, every, clearLine = "\rImporting: %.0f%%", 100*time.Millisecond, "\r               \r"
	}
	show = func(share float64) {
		if now := time.Now(); now.After(next) {
			fmt.Fprintf(out, format, 100*share)
			next, shown = now.Add(every), true
		}
	}
	return show, func() {
		if shown {
			fmt.Fprint(out, clearLine)
		}
	}
}
