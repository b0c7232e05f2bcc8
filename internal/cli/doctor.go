package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"glassbox/internal/app"
	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
	"glassbox/internal/tui/plain"

	"github.com/spf13/cobra"
)

// leastFree is room for a few of the largest attachments, and the log that SQLite writes them to first.
const leastFree = 100_000_000

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check the settings, keys, database and local model", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			d := &doctor{ctx: cmd.Context(), out: cmd.OutOrStdout()}
			return failed(d.ctx, d.run())
		},
	}
}

// doctor prints each finding as it is made. It writes no setting and starts no download.
type doctor struct {
	ctx      context.Context
	out      io.Writer
	cfg      *config.Config
	failures int
}

func (d *doctor) run() error {
	var unread error
	if d.cfg, unread = loadConfig(); unread == nil {
		from := "read from the environment and "
		if _, err := os.Stat(d.cfg.File()); err != nil {
			from = "read from the environment; there is no "
		}
		d.report("Settings", from+d.cfg.File(), nil)
	} else {
		d.report("Settings", "", unread)
		var err error
		if d.cfg, err = config.Folders(os.Getenv); err != nil {
			return errors.New("nothing else can be checked without that folder")
		}
	}
	d.checkModes()
	d.checkDatabase()
	d.checkDisk()
	if unread != nil {
		// A key's address may be in the part that could not be read.
		d.skip("Keys and models", "not checked until the settings can be read")
	} else if err := d.checkModels(); err != nil {
		return err
	}
	switch {
	case d.ctx.Err() != nil:
		return errInterrupted
	case d.failures == 1:
		return errors.New("1 check failed")
	case d.failures > 1:
		return fmt.Errorf("%d checks failed", d.failures)
	}
	fmt.Fprintln(d.out, "\nAll is well.")
	return nil
}

func (d *doctor) line(verdict, name, text string) {
	if d.ctx.Err() == nil {
		const indent = "\n      "
		fmt.Fprintf(d.out, "%-5s %s: %s\n", verdict, name, strings.ReplaceAll(plain.Visible(text), "\n", indent))
	}
}

// report prints what is well, or else the error, which must say how to mend it.
func (d *doctor) report(name, well string, err error) {
	if err != nil {
		d.failures++
		d.line("FAIL", name, err.Error())
		return
	}
	d.line("ok", name, well)
}

func (d *doctor) skip(name, why string) { d.line("-", name, why) }

func (d *doctor) database() string { return app.DatabaseOf(d.cfg).Path }

func (d *doctor) checkModes() {
	if !hasModes {
		d.skip("File modes", "this system has none")
		return
	}
	var mend []string
	for _, e := range d.cfg.ExposedFiles(d.database(), d.database()+"-wal") {
		mend = append(mend, fmt.Sprintf("chmod %o '%s'", e.Want, strings.ReplaceAll(e.Path, "'", `'\''`)))
	}
	var err error
	if mend != nil {
		err = fault.New(fault.Forbidden, "Other users of this computer can read or change private files. Run:\n%s", strings.Join(mend, "\n"))
	}
	d.report("File modes", "private", err)
}

func (d *doctor) checkDatabase() {
	if d.cfg.DatabaseURL != "" {
		name, err := store.CheckPostgres(d.ctx, d.cfg.DatabaseURL)
		d.report("Database", name+" answers and is writable", err)
	} else if err := store.Check(d.ctx, d.database()); errors.Is(err, store.ErrNotFound) {
		d.skip("Database", "none yet; the first start makes it")
	} else {
		d.report("Database", d.database()+" is intact and writable", err)
	}
}

func (d *doctor) checkDisk() {
	dir := d.cfg.DataDir
	free, err := freeSpace(dir)
	switch {
	case err != nil:
		err = fault.New(fault.NotSaved, "The free space in %s cannot be told (%v). Check that its disk is connected.", dir, err)
	case free < leastFree:
		err = fault.New(fault.NotSaved, "Only %s is free in %s, so saving may soon fail. Free some space, or set GLASSBOX_HOME to a folder on another disk.", megabytes(free), dir)
	default:
		err = tryWriting(dir)
	}
	d.report("Disk", fmt.Sprintf("%.1f GB free in %s", float64(free)/1e9, dir), err)
}

func tryWriting(dir string) error {
	file, err := os.CreateTemp(dir, ".doctor-*")
	if err == nil {
		_, err = file.WriteString("trial")
		err = errors.Join(err, file.Sync(), file.Close(), os.Remove(file.Name()))
	}
	if err != nil {
		return fault.New(fault.NotSaved, "%s cannot be written to (%v). Check its permissions, or set GLASSBOX_HOME to a folder that you can write to.", dir, err)
	}
	return nil
}
