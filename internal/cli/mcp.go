package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/coder"
	"glassbox/internal/tui/plain"

	"github.com/spf13/cobra"
)

func mcpCommand() *cobra.Command {
	list := func(cmd *cobra.Command, _ []string) error {
		return withOffers(cmd, func(c *coder.Coder, _ string, offers []coder.Offer) error {
			out := cmd.OutOrStdout()
			for _, own := range c.Config.MCP {
				fmt.Fprintf(out, "%s, from config.toml: your own\n\n", own.Name)
			}
			for _, o := range offers {
				if showOffer(out, o); o.Status != coder.Approved && o.Status != coder.Unusable {
					fmt.Fprintf(out, "To approve exactly this: glassbox mcp approve %s %s\n", o.Name, o.Fingerprint)
				}
				fmt.Fprintln(out)
			}
			if len(offers) == 0 {
				fmt.Fprintln(out, "This project has no .mcp.json that names a server.")
			}
			return nil
		})
	}
	cmd := &cobra.Command{Use: "mcp", Short: "List the MCP servers that this project's .mcp.json offers, without starting any", Args: cobra.NoArgs, RunE: list}
	cmd.AddCommand(&cobra.Command{Use: "list", Short: "The same as glassbox mcp", Hidden: true, Args: cobra.NoArgs, RunE: list}, &cobra.Command{
		Use: "approve NAME [FINGERPRINT]", Short: "Let the agent start one of them, for as long as it stays the same", Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && !canAsk() {
				return errors.New("with no terminal to ask at, give the server's fingerprint after its name; glassbox mcp shows both")
			}
			return withOffers(cmd, func(c *coder.Coder, dir string, offers []coder.Offer) error {
				o := offerNamed(offers, args[0])
				if len(args) == 1 && o.Fingerprint != "" {
					return askOffer(cmd.Context(), c, dir, o, cmd.ErrOrStderr())
				}
				err := c.Decide(dir, args[0], args[len(args)-1], true)
				if err == nil {
					o.Status = coder.Approved
					showOffer(cmd.OutOrStdout(), o)
				}
				return err
			})
		},
	}, &cobra.Command{
		Use: "decline NAME", Short: "Keep one of them off, and ask no more until it changes", Args: cobra.ExactArgs(1), Aliases: []string{"revoke", "deny"},
		RunE: func(cmd *cobra.Command, args []string) error {
			return withOffers(cmd, func(c *coder.Coder, dir string, offers []coder.Offer) error {
				err := c.Decide(dir, args[0], offerNamed(offers, args[0]).Fingerprint, false)
				if err == nil {
					fmt.Fprintf(cmd.OutOrStdout(), "%s is off. An open session lets go of it at your next message.\n", args[0])
				}
				return err
			})
		},
	})
	return cmd
}

func offerNamed(offers []coder.Offer, name string) (o coder.Offer) {
	if i := slices.IndexFunc(offers, func(o coder.Offer) bool { return o.Name == name }); i >= 0 {
		o = offers[i]
	}
	return o
}

func withOffers(cmd *cobra.Command, use func(c *coder.Coder, dir string, offers []coder.Offer) error) error {
	cfg, err := loadConfig()
	if err != nil {
		return failed(cmd.Context(), err)
	}
	c := &coder.Coder{Config: cfg, Environ: os.Environ()}
	var offers []coder.Offer
	dir, err := os.Getwd()
	if err == nil {
		offers, err = c.Offers(dir)
	}
	if err == nil {
		err = use(c, dir, offers)
	}
	return failed(cmd.Context(), err)
}

func showOffer(out io.Writer, o coder.Offer) {
	fmt.Fprintf(out, "%s: %s\n", strings.TrimPrefix(o.Name+", from "+o.File, ", from "), o.Status)
	if o.Status == coder.Unusable {
		o.Detail = plain.Line(o.Problem, 300)
	}
	fmt.Fprintln(out, "  │", strings.ReplaceAll(o.Detail, "\n", "\n  │ "))
}

// askOffers asks about each of a folder's servers that waits for an answer.
func askOffers(ctx context.Context, c *coder.Coder, dir string, out io.Writer) error {
	offers, _ := c.Offers(dir) // opening the session says why a folder cannot be used
	for _, o := range offers {
		if !o.Waits() {
			continue
		}
		if err := askOffer(ctx, c, dir, o, out); err != nil {
			return err
		}
	}
	return nil
}

// askOffer takes only a whole yes, so that no stray key approves anything.
func askOffer(ctx context.Context, c *coder.Coder, dir string, o coder.Offer, out io.Writer) error {
	fmt.Fprint(out, "This project offers the MCP server ")
	showOffer(out, o)
	fmt.Fprint(out, "  y  approve it, for as long as it stays the same\n  n  decline it, and do not ask again until it changes\n")
	defer fmt.Fprintln(out)
	for question := "Your choice"; ; question = "Type y or n" {
		fmt.Fprint(out, question, ", or Enter for not now: ")
		line, err := readLine(ctx, os.Stdin)
		switch strings.ToLower(strings.TrimSpace(line)) {
		case "y", "yes":
			return c.Decide(dir, o.Name, o.Fingerprint, true)
		case "n", "no":
			return c.Decide(dir, o.Name, o.Fingerprint, false)
		case "":
			return err
		}
	}
}

// readLine reads no further than the line's end, since others read the terminal next. The input's end gives an empty line.
func readLine(ctx context.Context, in io.Reader) (string, error) {
	lines := make(chan string, 1)
	go func() {
		var line []byte
		for b := make([]byte, 1); b[0] != '\n'; line = append(line, b[0]) {
			if _, err := io.ReadFull(in, b); err != nil {
				line = nil
				break
			}
		}
		lines <- string(line)
	}()
	select {
	case line := <-lines:
		return line, nil
	case <-ctx.Done():
		if fault.Is(context.Cause(ctx), fault.LimitReached) {
			return "", context.Cause(ctx)
		}
		return "", errInterrupted
	}
}
