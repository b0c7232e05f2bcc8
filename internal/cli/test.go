package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/regression"
	"glassbox/internal/server"
	"glassbox/internal/tui/plain"
)

type testOptions struct {
	regression.Runner
	junit string
	json  bool
}

func testCommand() *cobra.Command {
	var o testOptions
	cmd := &cobra.Command{
		Use: "test [PATH...]", Short: "Run saved tests, each until it is clear whether the model passes",
		Long: "Runs the tests in those files and folders, or below this folder. Save as test, in the lab, writes one. " +
			"It exits with 0 if all pass, 3 if one fails or stays undecided, and 1 if one could not be run.",
		Example: "  glassbox test\n  glassbox test tests/refund.toml --junit report.xml\n  glassbox test --model anthropic/claude-sonnet-5-5 --model openai/gpt-6.2-sol",
	}
	f := cmd.Flags()
	models := f.StringSlice("model", nil, "the `provider/model` to use in place of each test's own; repeat it to compare models")
	f.StringVar(&o.junit, "junit", "", "also write a JUnit report to this `FILE`")
	f.BoolVar(&o.json, "json", false, "print the report as JSON")
	f.Float64Var(&o.USD, "budget", regression.DefaultUSD, "stop before a call that could take all the tests past this many `USD`")
	f.IntVar(&o.Tokens, "budget-tokens", regression.DefaultTokens, "the same, as `N` tokens, for models whose price is unknown")
	f.IntVar(&o.Jobs, "jobs", regression.DefaultJobs, "run `N` tests at once")
	_ = cmd.RegisterFlagCompletionFunc("model", completeModels) // the flag exists
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		for _, name := range *models {
			if name = strings.TrimSpace(name); !slices.Contains(o.Models, name) {
				o.Models = append(o.Models, name)
			}
		}
		switch {
		case f.Changed("model") && (len(o.Models) == 0 || slices.Contains(o.Models, "")):
			return errors.New("--model needs a name, as provider/model; glassbox models lists them")
		case math.IsNaN(o.USD) || o.USD <= 0 || o.USD > 1e6:
			return errors.New("--budget must be a number of dollars above 0, such as 2.50")
		case o.Tokens < 1:
			return errors.New("--budget-tokens must be at least 1")
		case o.Jobs < 1 || o.Jobs > 64:
			return errors.New("--jobs must be from 1 to 64")
		case f.Changed("junit") && (o.junit == "" || strings.EqualFold(filepath.Ext(o.junit), ".toml")):
			return errors.New("--junit needs the name of the report to write, such as report.xml")
		}
		if len(paths) == 0 {
			paths = []string{"."}
		}
		report, err := o.run(cmd.Context(), paths, cmd.OutOrStdout())
		switch {
		case cmd.Context().Err() != nil:
			return errInterrupted
		case err != nil:
			return failure{err}
		case report.Count(regression.Error) > 0:
			return asExit(exitFailed)
		case report.Count(regression.Pass) < len(report.Results):
			return asExit(exitLimited)
		}
		return nil
	}
	return cmd
}

func (o testOptions) run(ctx context.Context, paths []string, out io.Writer) (report regression.Report, err error) {
	files, err := regression.Find(paths)
	if err != nil {
		return report, err
	} else if len(files) == 0 {
		return report, fmt.Errorf("there is no test in %s; a test is a .toml file with a request and a [check], which Save as test in the lab writes", strings.Join(paths, ", "))
	}
	a, err := openAgentApp(ctx, false)
	if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	for _, name := range o.Models {
		if err := a.Engine.Models.Check(name); err != nil {
			return report, err
		}
	}
	var junit *os.File
	if o.junit != "" { // before anything is spent
		_ = os.MkdirAll(filepath.Dir(o.junit), 0o755) // Create says why not
		if junit, err = os.Create(o.junit); err != nil {
			return report, fmt.Errorf("%s cannot be written: %w", o.junit, fault.Reason(err))
		}
		defer func() { err = errors.Join(err, junit.Close()) }()
	}

	show := &plain.Tests{Out: out, Log: os.Stderr, Models: o.Models}
	if o.json {
		show.Out = os.Stderr
	}
	if isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" {
		show.Width, _, _ = term.GetSize(int(os.Stderr.Fd())) // with none, progress is not redrawn
	}
	show.Begin(len(files), o.USD)
	o.Engine, o.Owner, o.See, a.Engine.Fallback = a.Engine, server.Owner, show.See, ""
	report = o.Run(ctx, files)
	show.End(report)
	if o.json {
		err = json.NewEncoder(out).Encode(report)
	}
	if junit != nil {
		err = errors.Join(err, report.WriteJUnit(junit))
	}
	return report, err
}
