package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/engine"
	"glassbox/internal/feature/export"
	"glassbox/internal/feature/importer"
	"glassbox/internal/server"
	"glassbox/internal/tui/plain"
)

func exportCommand() *cobra.Command {
	var file string
	var asPage bool
	cmd := &cobra.Command{Use: "export ID", Short: "Write a whole session as a file, or as a web page to read", Args: oneArg}
	cmd.Flags().StringVarP(&file, "output", "o", "", "write to this file, not to standard output")
	cmd.Flags().BoolVar(&asPage, "html", false, "write a read-only web page, as an output name that ends in .html also does")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return failed(cmd.Context(), runExport(cmd, args[0], file, asPage || strings.EqualFold(filepath.Ext(file), ".html")))
	}
	return cmd
}

func runExport(cmd *cobra.Command, id, file string, asPage bool) error {
	a, err := openRecords(cmd.Context())
	if err != nil {
		return err
	}
	defer a.Close()
	s, err := a.Engine.Open(cmd.Context(), server.Owner, id)
	if fault.Is(err, fault.NotFound) {
		return fmt.Errorf("there is no session %q; glassbox sessions lists them", id)
	} else if err != nil {
		return err
	}
	defer s.Release()
	write := func(s *engine.Session) ([]byte, int, error) { return sessionFile(cmd.Context(), s) }
	if asPage {
		write = export.Page
	}
	data, masked, err := write(s)
	if err != nil {
		return err
	}
	if masked > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "Masked %s. The session itself is unchanged.\n", english.Plural(masked, "key", ""))
	}
	if file != "" && file != "-" {
		return os.WriteFile(file, data, 0o600)
	}
	if info, err := os.Stdout.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
		data = []byte(plain.Visible(string(data)))
	}
	_, err = cmd.OutOrStdout().Write(data)
	return err
}

func sessionFile(ctx context.Context, s *engine.Session) (file []byte, maskedKeys int, err error) {
	export, err := s.MaskedLinkedExport(ctx)
	if err == nil {
		file, err = plainjson.Marshal(export)
	}
	return append(file, '\n'), export.MaskedKeys, err
}

func importCommand() *cobra.Command {
	return &cobra.Command{
		Use: "import FILE", Short: "Make a session from an export, or from the body of a request to a model", Args: oneArg,
		Long: "Make a session from an export, or from the body of a request to Anthropic, OpenAI or Gemini, and print its id.\nA FILE of - is standard input.",
		RunE: func(cmd *cobra.Command, args []string) error { return failed(cmd.Context(), runImport(cmd, args[0])) },
	}
}

func readImport(cmd *cobra.Command, file string) ([]byte, error) {
	in := cmd.InOrStdin()
	if file != "-" {
		f, err := os.Open(file)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		if info, err := f.Stat(); err == nil && info.Size() > importer.MaxBytes {
			return nil, importer.ErrTooLarge
		}
		in = f
	}
	return io.ReadAll(io.LimitReader(in, importer.MaxBytes+1))
}

func runImport(cmd *cobra.Command, file string) (err error) {
	data, err := readImport(cmd, file)
	if err != nil {
		return err
	}
	a, err := openRecords(cmd.Context())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	id, err := importer.Import(cmd.Context(), a.Engine, server.Owner, data)
	if err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), id)

	s, err := a.Engine.Open(cmd.Context(), server.Owner, id)
	if err != nil {
		return err
	}
	defer s.Release()
	state, err := s.State("")
	if state.Origin != nil && !state.Imported {
		for _, note := range state.Origin.Notes {
			fmt.Fprintln(cmd.ErrOrStderr(), "Note:", plain.Line(note, 500))
		}
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Imported %q. Run glassbox, and it is first in the list.\n", plain.Line(state.Title, 61))
	return err
}

func oneArg(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("write it as: glassbox %s", cmd.Use)
	}
	return nil
}
