package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/agent/sandbox/gate"
	"glassbox/internal/app"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/coder"
	"glassbox/internal/server"

	"github.com/spf13/cobra"
)

var (
	permissionModes = []string{"auto", "ask_dangerous", "ask_all"}
	sandboxKinds    = []string{"auto", "bwrap", "landlock", "seatbelt", "e2b", "opensandbox", "none"}
)

// agentFlags adds the flags that every command of the coding agent has. The
// function that it returns checks them, and its errors are wrong usage.
func agentFlags(cmd *cobra.Command) func() (coder.Launch, error) {
	l, mode := coder.Launch{Owner: server.Owner}, ""
	f, bound := cmd.Flags(), boundsFlags(cmd)
	f.BoolVar(&l.Latest, "continue", false, "go on with this folder's last session")
	f.StringVar(&l.SessionID, "resume", "", "go on with the session that has this `ID`")
	f.StringVar(&l.Model, "model", "", "the `provider/model` to use")
	f.StringVar(&mode, "permission-mode", "", "`mode`: auto, ask_dangerous (default) or ask_all")
	f.IntVar(&l.MaxCalls, "max-steps", 0, "stop after `N` model calls, each with its tools (default 200)")
	f.Float64Var(&l.BudgetUSD, "budget", 0, "stop before a call that would start past this many `USD` in the session (default: $10 for each task)")
	f.StringVar(&l.Verify, "verify", "", "the `COMMAND` that must exit 0 after edits; remembered for this folder once it passes")
	f.BoolVar(&l.NoVerify, "no-verify", false, "let the agent finish without a check")
	f.BoolVar(&l.AllowNetwork, "allow-network", false, "let commands reach all of the network, this computer's services included")
	f.StringSliceVar(&l.Hosts, "allow-host", nil, "let commands reach this `HOST` unasked: a name, *.domain, address:port, registries, or * for any public host; may be repeated")
	f.StringVar(&l.Sandbox, "sandbox", "", "`kind`: auto (default), bwrap, landlock, seatbelt, e2b, opensandbox or none")
	f.BoolVar(&l.Plan, "plan", false, "only read and plan; refuse edits, and run commands read-only")
	reveal := f.StringArray("reveal", nil, "let the model see the secret with this `NAME`, which is otherwise masked; may be repeated")
	for name, choices := range map[string][]string{"permission-mode": permissionModes, "sandbox": sandboxKinds} {
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flags exist
	}
	_, _ = cmd.RegisterFlagCompletionFunc("resume", completeSessions), cmd.RegisterFlagCompletionFunc("model", completeModels)

	return func() (_ coder.Launch, err error) {
		switch {
		case l.Latest && f.Changed("resume"):
			return l, errors.New("--continue and --resume both choose a session; use one of them")
		case l.NoVerify && f.Changed("verify"):
			return l, errors.New("--verify names a check and --no-verify goes without one; use one of them")
		case mode == "plan":
			return l, errors.New("to let the agent only read and plan, use --plan")
		case f.Changed("permission-mode") && !slices.Contains(permissionModes, mode):
			return l, fmt.Errorf("there is no permission mode %q; use one of %s", mode, strings.Join(permissionModes, ", "))
		case f.Changed("max-steps") && l.MaxCalls < 1:
			return l, errors.New("--max-steps must be at least 1; for no limit, set agent.max_steps to 0")
		case f.Changed("budget") && (math.IsNaN(l.BudgetUSD) || l.BudgetUSD <= 0 || l.BudgetUSD > 1e6):
			return l, errors.New("--budget must be a number of dollars above 0, such as 2.50")
		case f.Changed("verify") && strings.TrimSpace(l.Verify) == "":
			return l, errors.New("--verify needs a command; to go without a check, use --no-verify")
		case f.Changed("resume") && l.SessionID == "":
			return l, errors.New("--resume needs a session's id; glassbox sessions lists them")
		}
		if _, err := sandbox.ParseKind(l.Sandbox); err != nil {
			return l, err
		}
		for _, host := range l.Hosts {
			if _, err := gate.ParseApproval(host); err != nil {
				return l, fmt.Errorf("with --allow-host, %w", err)
			}
		}
		var names []string
		for _, given := range *reveal {
			name, err := secret.ParseName(given)
			if err != nil {
				return l, fmt.Errorf("with --reveal, %w", err)
			}
			names = append(names, name)
		}
		l.Reveal = strings.Join(names, " ")
		l.Permission = session.PermissionMode(mode)
		if l.Dir, err = os.Getwd(); err != nil {
			return l, failure{fmt.Errorf("the current folder cannot be found: %w", err)}
		}
		err = bound(&l)
		return l, err
	}
}

// openAgentApp opens the app for a command that shows its own progress, so only warnings are logged unless the settings ask for more.
func openAgentApp(ctx context.Context, attended bool) (*app.App, error) {
	cfg, err := loadConfig()
	if err != nil {
		return nil, err
	}
	// A key that stays locked is reported by the model that needs it.
	if err := withPassphrase(ctx, cfg, cfg.OpenKeys); errors.Is(err, errInterrupted) {
		return nil, err
	}
	a, err := app.Open(ctx, cfg, quietLogger(cfg))
	if err == nil {
		a.AllowCoding(attended)
	}
	return a, err
}
