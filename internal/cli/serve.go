package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"

	"glassbox/internal/app"
	"glassbox/internal/base/config"

	"github.com/spf13/cobra"
)

// wsaAddrInUse is Windows' own number for syscall.EADDRINUSE.
const wsaAddrInUse = syscall.Errno(10048)

// serveCommand makes a command that serves, and opens the browser at that page.
func serveCommand(name, page, short string) *cobra.Command {
	var addr, auth string
	var noOpen, noLink bool
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs}
	cmd.Flags().StringVar(&addr, "addr", "", "`host:port` to listen on (default 127.0.0.1:7667)")
	cmd.Flags().StringVar(&auth, "auth", "", "`mode` of sign-in: token (default), none on loopback, or access behind Cloudflare Access")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "do not open a browser")
	cmd.Flags().BoolVar(&noLink, "no-link", false, "leave the token out of what is printed, for output that goes to a log")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := loadConfig()
		if err != nil {
			return failure{err}
		}
		cfg.Addr, cfg.Auth = cmp.Or(addr, cfg.Addr), cmp.Or(auth, cfg.Auth)
		listenAt, err := checkAddress(cfg)
		if err != nil {
			return err
		}
		if err := serve(cmd.Context(), cfg, listenAt, page, !noOpen, !noLink, cmd.OutOrStdout()); err != nil {
			return failure{err}
		}
		return nil
	}
	return cmd
}

func checkAddress(cfg *config.Config) (*net.TCPAddr, error) {
	addr, err := net.ResolveTCPAddr("tcp", cfg.Addr)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%q is no address to listen on; write it like 127.0.0.1:7667 (%w)", cfg.Addr, err)
	case cfg.Auth != "token" && cfg.Auth != "none" && cfg.Auth != "access":
		return nil, fmt.Errorf("there is no sign-in mode %q; use token, none or access", cfg.Auth)
	case cfg.Auth == "access" && cfg.Hosting.Access.Missing() != "":
		return nil, fmt.Errorf("--auth access needs the setting %s", cfg.Hosting.Access.Missing())
	case cfg.Auth == "none" && cfg.Hosting.PublicURL != "":
		return nil, errors.New("--auth none would make everyone who opens the public URL the owner; unset public_url, or use --auth token")
	case cfg.Auth == "none" && !addr.IP.IsLoopback():
		return nil, fmt.Errorf("--auth none would let anyone who can reach %s in; it works only on loopback, such as 127.0.0.1:7667", cfg.Addr)
	}
	return addr, nil
}

func serve(ctx context.Context, cfg *config.Config, addr *net.TCPAddr, page string, open, withToken bool, out io.Writer) (err error) {
	listener, err := net.Listen("tcp", addr.String())
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, wsaAddrInUse) {
		return fmt.Errorf("port %d is busy, perhaps with another Glassbox; stop that, or set GLASSBOX_ADDR or --addr to 127.0.0.1:%d", addr.Port, addr.Port%65535+1)
	} else if err != nil {
		return err
	}
	defer listener.Close()

	unopened := withPassphrase(ctx, cfg, cfg.OpenKeys)
	if errors.Is(unopened, errInterrupted) {
		return unopened
	}
	a, err := app.Open(ctx, cfg, newLogger(cfg.LogLevel))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()

	token, err := a.OwnerToken(ctx)
	if err != nil {
		return err
	}
	if cfg.Auth != "none" {
		a.AllowCoding(true)
	}
	spareMemory(50)
	terminated := watchSIGTERM()
	site := a.Serve(ctx, listener, token, !logsToTerminal())
	link := site.Link(page)
	if !withToken {
		link, _, _ = strings.Cut(link, "?")
	}
	fmt.Fprintf(out, "Glassbox is running. Open %s\nPress Ctrl+C to stop it.\n", link)
	if unopened != nil {
		fmt.Fprintln(out, unopened)
	}
	if open && openBrowser(site.LinkOnce(page)) != nil {
		fmt.Fprintln(out, "No browser could be started, so open that link yourself.")
	}

	select {
	case err = <-site.Stopped:
	case <-ctx.Done():
	}
	if terminated() {
		a.Drain(cfg.Drain)
	}
	return err
}
