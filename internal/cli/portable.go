package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"glassbox/internal/base/plainjson"
	"glassbox/internal/feature/export"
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
	s, err := openSession(cmd.Context(), a, id)
	if err != nil {
		return err
	}
	defer s.Release()
	log, err := s.MaskedLinkedExport(cmd.Context())
	var out bytes.Buffer
	if err == nil && asPage {
		err = export.Page(&out, s, log)
	} else if err == nil {
		err = plainjson.Write(&out, log)
	}
	if err != nil {
		return err
	}
	if log.MaskedKeys > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "Masked %s. The session itself is unchanged.\n", english.Plural(log.MaskedKeys, "key", ""))
	}
	data := out.Bytes()
	if file != "" && file != "-" {
		return os.WriteFile(file, data, 0o600)
	}
	if info, err := os.Stdout.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
		data = []byte(plain.Visible(string(data)))
	}
	_, err = cmd.OutOrStdout().Write(data)
	return err
}

func oneArg(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("write it as: glassbox %s", cmd.Use)
	}
	return nil
}
