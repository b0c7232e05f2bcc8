package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/tui/plain"

	"github.com/spf13/cobra"
)

type whyFlags struct {
	check           check.Check
	args            []string
	step            int
	samples         *int
	model, requests string
	json, dryRun    bool
}

func whyCommand() *cobra.Command {
	var w whyFlags
	cmd := &cobra.Command{
		Use: "why ID (--says TEXT | --calls TOOL)", Short: "Find what made the model say or do something",
		Long: "Sends a step's request again with parts left out, and names the lines, cards or tools that fresh runs confirm as the cause.\n" +
			"It says first what that can cost at most. It runs no tool, and uses Glassbox's own key, also for a recorded agent.",
		ValidArgsFunction: completeSessions,
	}
	f := cmd.Flags()
	f.StringArrayVar(&w.check.Says, "says", nil, "explain why it said these whole words, `TEXT`")
	f.StringVar(&w.check.Calls, "calls", "", "explain why it asked for this `TOOL`")
	f.StringArrayVar(&w.args, "arg", nil, "with --calls, explain an argument's value, as `NAME=VALUE`; what is not JSON is text")
	f.IntVar(&w.step, "step", 0, "ask about step `N`, not the last that did it")
	f.StringVar(&w.model, "model", "", "the `provider/model` to ask in place of the step's own, as when that is retired")
	samples := f.Int("samples", 0, "send no request more than `N` times, from 8 to 50 (default 30)")
	f.StringVar(&w.requests, "requests", "", "write the two requests behind each cause into the folder `DIR`")
	f.BoolVarP(&w.dryRun, "dry-run", "n", false, "only say what it would take")
	f.BoolVar(&w.json, "json", false, "print JSON")
	cmd.MarkFlagsOneRequired("says", "calls")
	cmd.Args = func(_ *cobra.Command, ids []string) error {
		if f.Changed("samples") {
			w.samples = samples
		}
		if len(ids) != 1 {
			return errors.New("name one session; glassbox sessions lists their ids")
		} else if f.Changed("step") && w.step < 1 {
			return errors.New("--step counts from 1")
		}
		return w.readArguments()
	}
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		return failed(cmd.Context(), w.run(cmd.Context(), ids[0], cmd.OutOrStdout(), cmd.ErrOrStderr()))
	}
	return cmd
}

func (w *whyFlags) readArguments() error {
	for _, arg := range w.args {
		name, value, ok := strings.Cut(arg, "=")
		if !ok || name == "" || w.check.Calls == "" {
			return errors.New("--arg goes with --calls, as in --calls refund --arg amount=4999")
		} else if w.check.Args == nil {
			w.check.Args = check.Values{}
		}
		if w.check.Args[name] = value; json.Valid([]byte(value)) {
			w.check.Args[name] = json.RawMessage(value)
		}
	}
	return nil
}

func (w *whyFlags) run(ctx context.Context, id string, out, notes io.Writer) (err error) {
	a, err := openAgentApp(ctx, false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	s, err := openSession(ctx, a, id) // closing the app releases it
	if err != nil {
		return err
	}
	if w.step == 0 {
		if w.step = lastThatDid(s, w.check); w.step == 0 {
			return errors.New("the model has answered nothing in this session, so there is nothing to explain")
		}
	}
	lab := experiment.New(a.Engine)
	ask := experiment.ExperimentAsk{Kind: string(experiment.KindWhy), Subjects: []experiment.TakeName{{Step: w.step, Model: w.model}}, Check: w.check, Samples: w.samples}
	plan, err := lab.Estimate(ctx, s, ask)
	if err != nil {
		return err
	}
	fmt.Fprintf(notes, "Why %s? Step %d. %s\n", plain.Visible(w.check.Name()), w.step, plain.WhyEstimate(plan))
	if plan.Warning != "" {
		fmt.Fprintln(notes, "Warning:", plan.Warning)
	}
	if w.dryRun && w.json {
		return json.NewEncoder(out).Encode(plan)
	} else if w.dryRun {
		return nil
	}
	x, err := lab.Start(ctx, s, ask)
	if err != nil {
		return err
	}
	if x, err = followWhy(ctx, lab, s, x, notes); err != nil {
		return err
	}
	if w.json {
		err = json.NewEncoder(out).Encode(x.Why)
	} else {
		_, err = io.WriteString(out, plain.Why(x))
	}
	if err != nil || w.requests == "" {
		return err
	}
	return writeRequests(s, x, w.requests, notes)
}

// lastThatDid is the last model step whose reply passes the check, or else the last of all.
func lastThatDid(s *engine.Session, c check.Check) (number int) {
	s.Read(func(v engine.View) {
		for _, step := range slices.Backward(v.Session.Active.Steps) {
			if step.Kind != session.ModelStep || step.Take().Status != session.Done {
				continue
			} else if c.Judge(experiment.AsTrial(v.Session, step.Take()).Reply()).Passed {
				number = step.Number
				return
			}
			number = max(number, step.Number)
		}
	})
	return number
}

// followWhy tells of the suspects as they narrow. An interruption cancels the experiment.
func followWhy(ctx context.Context, lab *experiment.Service, s *engine.Session, x experiment.Experiment, notes io.Writer) (experiment.Experiment, error) {
	var told string
	var seq int64
	for x.Status == string(session.InFlight) {
		if line := plain.Suspects(x.Why); line != told && line != "" {
			fmt.Fprintf(notes, "%4d calls  %s\n", x.Done, line)
			told = line
		}
		err := s.Await(ctx, func(v engine.View) bool {
			before := seq
			seq = experiment.StateOf(v.Session).Seq
			return seq != before
		})
		if err != nil {
			return x, errors.Join(err, lab.Cancel(context.WithoutCancel(ctx), s, x.ID))
		} else if x, err = lab.Get(ctx, s, x.ID); err != nil {
			return x, err
		}
	}
	if x.Error != "" {
		return x, fault.New(x.ErrorCode, "%s", x.Error)
	}
	return x, nil
}

func writeRequests(s *engine.Session, x experiment.Experiment, dir string, notes io.Writer) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for _, cause := range x.Why.Causes {
		for i, part := range cause.Parts {
			for side, arm := range []int{part.With.Arm, part.Without.Arm} {
				request, err := experiment.ArmRequest(s, x.ID, arm)
				if err != nil {
					return err
				}
				name := filepath.Join(dir, fmt.Sprintf("%s-%d-%s.json", x.ID, i+1, []string{"with", "without"}[side]))
				if err := os.WriteFile(name, []byte(request.Body), 0o600); err != nil {
					return err
				}
				fmt.Fprintln(notes, "Wrote", plain.Visible(name))
			}
		}
	}
	return nil
}
