package cli

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"runtime"

	"glassbox/internal/app"
	"glassbox/internal/base/child"
)

// openBrowser starts the person's browser and does not wait for it.
func openBrowser(url string) error {
	var cmd *exec.Cmd
	switch runtime.GOOS {
	case "darwin":
		cmd = exec.Command("open", url)
	case "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	default:
		cmd = exec.Command("xdg-open", url)
	}
	cmd.Env = child.Env("*") // a desktop needs variables that no list could foresee
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }()
	return nil
}

// hasDesktop reports whether a browser that is started can be expected to appear before the person.
func hasDesktop() bool {
	if os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY")+os.Getenv("BROWSER") != "" {
		return true
	}
	return (runtime.GOOS == "darwin" || runtime.GOOS == "windows") && os.Getenv("SSH_CONNECTION") == ""
}

// openLab shows a session in the browser, served from this process until the app closes.
func openLab(ctx context.Context, a *app.App, sessionID string) (link string, err error) {
	site, err := a.ServeLocally(ctx)
	if err != nil {
		return "", err
	}
	page := "/session/" + url.PathEscape(sessionID)
	_ = openBrowser(site.LinkOnce(page)) // with no browser here, the link is the way in
	return site.LinkOnce(page), nil
}
