package cli

import (
	"context"
	"fmt"
	"net"
	"net/url"

	"glassbox/internal/base/config"
)

// openLab shows a session in the browser, served from this process until the app closes. It listens on a free
// port of loopback whatever the settings say, so it is never on a network and never in the way of glassbox serve.
func (a *app) openLab(ctx context.Context, cfg *config.Config, sessionID string) (link string, err error) {
	a.siteLock.Lock()
	defer a.siteLock.Unlock()
	if a.site == nil {
		token, err := a.ownerToken(ctx, cfg)
		if err != nil {
			return "", err
		}
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return "", fmt.Errorf("the lab could not be served: %w", err)
		}
		options := a.serverOptions(cfg, token)
		options.AllowedHosts = nil
		a.site = startSite(listener, options)
	}
	page := "/session/" + url.PathEscape(sessionID)
	_ = a.site.show(page) // with no browser here, the link is the way in
	return a.site.linkOnce(page), nil
}
