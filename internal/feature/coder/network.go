package coder

import (
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/agent/sandbox/gate"
	"glassbox/internal/agent/tools/shell"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// allowedHosts joins the setting's hosts and the flag's, for session.Terms.
func (c *Coder) allowedHosts(l Launch) (string, error) {
	var all []string
	for _, given := range slices.Concat(c.Config.Agent.NetworkHosts, l.Hosts) {
		approval, err := gate.ParseApproval(given)
		if err != nil {
			return "", fault.New(fault.BadRequest, "In agent.network_hosts, %v.", err) // the flag's were checked with it
		}
		all = append(all, approval)
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), " "), nil
}

// approvedHosts are those of the terms, and those that the person allowed for the session, its parent or the project.
func (a *agent) approvedHosts() []string {
	project, _ := a.Config.Project(a.dir()) // a record that cannot be read allows nothing
	grants := project.Allow
	for _, of := range []*agent{a, a.parent} {
		if of != nil {
			of.session.Read(func(v engine.View) { grants = append(grants, v.Session.Grants...) })
		}
	}
	return append(strings.Fields(a.terms().Hosts), shell.HostsIn(grants)...)
}

// access says what a command that starts now may do.
func (a *agent) access() shell.Access {
	t := a.terms()
	access := shell.Access{ReadOnly: t.Plan, Network: t.AllowNetwork && !t.Plan}
	if byHost(t) && !t.Plan {
		access.Hosts = a.approvedHosts
	}
	return access
}

// byHost reports whether the network is approved host by host.
func byHost(t session.Terms) bool { return !t.AllowNetwork && !isRemote(t) && !unconfined(t) }

func canOnlyRead(t session.Terms) bool { return sandbox.Kind(t.Sandbox).CanOnlyRead() }

// networkWarnings say where the hosts that the person listed mean nothing.
func networkWarnings(t session.Terms) []string {
	switch {
	case t.Hosts == "" || byHost(t):
		return nil
	case t.AllowNetwork:
		return []string{"--allow-network opens all of the network, this computer's services included, so your list of hosts limits nothing."}
	case unconfined(t):
		return []string{"With no sandbox, your list of hosts limits nothing."}
	}
	return []string{"A remote sandbox cannot be opened to single hosts, so its network stays off. --allow-network opens all of it."}
}

// networkText tells the model of a local sandbox's network.
func networkText(t session.Terms) string {
	if t.Hosts == "" {
		return " The network is off unless you ask for it."
	}
	return fmt.Sprintf(" Commands can reach these hosts: %s. Ask for the network to reach others, or to fetch packages.", t.Hosts)
}
