package coder

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/fspath"
	"glassbox/internal/base/lazy"
)

// Offer is an MCP server that a project's .mcp.json names. Nothing of it is started or contacted unless it is Approved.
type Offer struct {
	Name, File string
	Status     OfferStatus
	// Detail is all that an approval covers, in printable ASCII. Fingerprint is its hash.
	Detail, Fingerprint string
	// Problem says why it is Unusable.
	Problem string

	server config.MCPServer
	// variables are what it takes from the environment.
	variables map[string]string
}

// OfferStatus is what the person has said about an offer as it stands.
type OfferStatus string

// Changed is an offer that was decided on, and is no longer the same.
const (
	Undecided OfferStatus = "not approved"
	Changed   OfferStatus = "changed since you last saw it"
	Approved  OfferStatus = "approved"
	Declined  OfferStatus = "declined"
	Unusable  OfferStatus = "cannot be used"
)

// Waits reports whether the person should be asked.
func (o Offer) Waits() bool { return o.Status == Undecided || o.Status == Changed }

const (
	offersFile = ".mcp.json"
	// maxDetail is about what a person can be expected to read.
	maxDetail, maxOffers = 4000, 50
)

// Offers lists the servers of a folder's .mcp.json, and of those above it in its repository. It starts none.
func (c *Coder) Offers(dir string) ([]Offer, error) {
	if !isAbove(dir, offersFile) {
		return nil, nil
	}
	s, err := c.openSetup(dir)
	if err != nil {
		return nil, err
	}
	defer s.project.Close()
	return s.offers(c.Environ), nil
}

// Decide keeps the person's answer about a server, outside the project. The fingerprint is that of what they were shown.
func (c *Coder) Decide(dir, name, fingerprint string, approve bool) error {
	offers, err := c.Offers(dir)
	if err != nil {
		return err
	}
	switch i := slices.IndexFunc(offers, func(o Offer) bool { return o.Name == name }); {
	case i < 0:
		return fault.New(fault.NotFound, "This project's %s has no server %s. glassbox mcp lists them.", offersFile, fault.Quote(name))
	case offers[i].Status == Unusable:
		return fault.New(fault.BadRequest, "The server %s cannot be used: %s.", name, offers[i].Problem)
	case offers[i].Fingerprint != fingerprint:
		return fault.New(fault.Conflict, "The server %s is not as it was shown. Look at it again with glassbox mcp.", name)
	}
	return c.Config.ChangeProject(fspath.Real(dir), func(p *config.Project) {
		if p.Servers == nil {
			p.Servers = map[string]config.ServerChoice{}
		}
		p.Servers[name] = config.ServerChoice{Fingerprint: fingerprint, Approved: approve}
	})
}

// offerEntry is one server as .mcp.json has it.
type offerEntry struct {
	Type, Command, URL, Cwd string
	Args                    []string
	Env, Headers            map[string]json.RawMessage
	Disabled                bool
}

var offerName = lazy.Regexp(`^[\w-]{1,40}$`)

// offers gives the nearest of two with one name. A file that cannot be read is an offer with no name.
func (s setup) offers(environ []string) (all []Offer) {
	for _, dir := range s.folders() {
		file := path.Join(dir, offersFile)
		if !fspath.Exists(s.absolute(file)) {
			continue
		}
		var found struct {
			MCPServers, Servers map[string]json.RawMessage
		}
		text, err := s.read(context.Background(), place{name: file})
		if err == nil {
			err = decodeJSON(text, &found)
		}
		entries := found.MCPServers
		if entries == nil {
			entries = found.Servers
		}
		if err == nil && entries == nil && strings.Contains(text, ":") {
			err = errors.New(`its servers must be inside "mcpServers"`)
		} else if len(entries) > maxOffers {
			err = fmt.Errorf("it names more than %d servers", maxOffers)
		}
		if err != nil {
			all = append(all, Offer{File: file, Status: Unusable, Problem: reason(err)})
			continue
		}
		project, _ := s.config.Project(s.project.Dir()) // a record that cannot be read approves nothing
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			if slices.ContainsFunc(all, func(o Offer) bool { return o.Name == name }) {
				continue
			}
			o := Offer{Name: name, File: file, Status: Undecided, variables: map[string]string{}}
			switch err, choice := s.readOffer(&o, entries[name], environ), project.Servers[name]; {
			case err != nil:
				o.Name, o.Status, o.Problem = shownWord(name), Unusable, err.Error()
			case choice.Fingerprint == o.Fingerprint && choice.Approved:
				o.Status = Approved
			case choice.Fingerprint == o.Fingerprint:
				o.Status = Declined
			case choice.Fingerprint != "":
				o.Status = Changed
			}
			all = append(all, o)
		}
	}
	return all
}

func (s setup) readOffer(o *Offer, raw json.RawMessage, environ []string) error {
	var e offerEntry
	switch err := json.Unmarshal(raw, &e); {
	case !offerName().MatchString(o.Name):
		return errors.New("its name must be at most 40 letters, digits, - or _")
	case slices.ContainsFunc(s.config.MCP, func(own config.MCPServer) bool { return own.Name == o.Name }):
		return errors.New("your config.toml has a server of that name, which is used instead")
	case err != nil:
		return errors.New("command and url must be text, args a list of texts, and env and headers names with values")
	case e.Disabled:
		return errors.New("it is marked as disabled")
	case e.Type == "sse" || e.Type == "ws":
		return errors.New(`it does not speak Streamable HTTP. Most such servers also have an address of the type "http"`)
	case (e.Command == "") == (e.URL == ""):
		return errors.New("it needs a command or a url, and not both")
	}
	o.server = config.MCPServer{Name: o.Name, Timeout: config.MCPTimeout}
	var detail []string
	// Each value is shown as it is written, and used with its variables filled in.
	take := func(label, written string) string {
		detail = append(detail, fmt.Sprintf("%-10s%s", label, shownWord(written)))
		return o.fill(written, environ)
	}
	pairs := func(label string, values map[string]json.RawMessage) (all []string) {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			all = append(all, take(label, name+"="+ruleTexts([]json.RawMessage{values[name]})[0]))
		}
		return all
	}
	if e.URL != "" {
		o.server.URL, o.server.Headers = take("Address", e.URL), pairs("Header", e.Headers)
		if err := checkAddress(o.server); err != nil && len(o.server.Unset) == 0 {
			return err
		}
	} else {
		o.server.Command = take("Program", e.Command)
		for _, arg := range e.Args {
			o.server.Args = append(o.server.Args, take("Argument", arg))
		}
		o.server.Env = pairs("Variable", e.Env)
		detail = append(detail, s.placeProgram(o, e.Cwd)...)
	}
	if len(o.variables) > 0 {
		detail = append(detail, "It is given your "+strings.Join(slices.Sorted(maps.Keys(o.variables)), ", ")+".")
	}
	if o.Detail = strings.Join(detail, "\n"); len(o.Detail) > maxDetail {
		return fmt.Errorf("it takes more than %d characters to show, which is too long to check", maxDetail)
	}
	o.Fingerprint = fmt.Sprintf("%.16x", sha256.Sum256([]byte(o.File+"\n"+o.Name+"\n"+o.Detail)))
	return nil
}

var variable = lazy.Regexp(`\$\{(?:env:)?([A-Za-z_]\w*)(:-[^}]*)?\}`)

// fill puts in ${NAME} and ${NAME:-default}.
func (o *Offer) fill(text string, environ []string) string {
	return variable().ReplaceAllStringFunc(text, func(found string) string {
		m := variable().FindStringSubmatch(found)
		if slices.Contains([]string{"workspace", "workspaceFolder", "CLAUDE_PROJECT_DIR"}, m[1]) {
			return "${workspace}"
		}
		value := ""
		for _, pair := range environ {
			if rest, ok := strings.CutPrefix(pair, m[1]+"="); ok {
				value = rest
			}
		}
		if o.variables[m[1]] = value; value == "" && m[2] == "" {
			o.server.Unset = append(o.server.Unset, m[1])
		}
		return cmp.Or(value, strings.TrimPrefix(m[2], ":-"))
	})
}

func checkAddress(s config.MCPServer) error {
	u, err := url.Parse(s.URL)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil:
		return errors.New("its url must start with http:// or https://, and hold no password")
	case len(s.Headers) > 0 && u.Scheme == "http" && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback():
		return errors.New("it would send its headers unencrypted. Use https://")
	}
	return nil
}

var (
	// fetchers run a package from elsewhere, but would prefer one that the agent had put in the project.
	fetchers = strings.Fields("npx bunx pnpx uvx pipx docker podman")
	// scripts are the ends of the files that an approval covers by their content.
	scripts = append(strings.Fields(".js .mjs .cjs .ts .mts .py .sh .rb .php .pl .go .jar"), "")
	// manifests hold what their program runs.
	manifests = map[string]string{"npm": "package.json", "pnpm": "package.json", "yarn": "package.json", "bun": "package.json", "make": "Makefile"}
)

// placeProgram chooses the folder that a program runs in, and describes that and the project's own scripts that it is given.
func (s setup) placeProgram(o *Offer, cwd string) (detail []string) {
	top, server := s.absolute(path.Dir(o.File)), &o.server
	placed := func(text string) string { return strings.ReplaceAll(text, "${workspace}", top) }
	from := func(dir, name string) string {
		if filepath.IsAbs(name) {
			return filepath.Clean(name)
		}
		return filepath.Join(dir, name)
	}
	dir := from(top, placed(o.fill(cwd, nil)))
	if server.Command = placed(server.Command); strings.ContainsAny(server.Command, `/\`) {
		server.Command = from(dir, server.Command)
	}
	for _, texts := range [][]string{server.Args, server.Env} {
		for i := range texts {
			texts[i] = placed(texts[i])
		}
	}
	inProject := cwd != "" || !slices.Contains(fetchers, filepath.Base(server.Command))
	named := []string{server.Command, manifests[server.Command]}
	for _, arg := range server.Args {
		named = append(append(named, arg), strings.FieldsFunc(arg, func(r rune) bool { return strings.ContainsRune(" =;&|", r) })...)
	}
	for i, name := range named {
		if name == "" || i == 0 && !filepath.IsAbs(name) {
			continue
		}
		_ = s.project.Follow(from(dir, name), func(e workspace.Entry) error { // what is not in the project is not the project's to change
			inProject = inProject || !filepath.IsAbs(name)
			if line := scriptLine(e, i < 2); line != "" && !slices.Contains(detail, line) {
				detail = append(detail, line)
			}
			return nil
		})
	}
	if !inProject {
		return append(detail, "It runs outside the sandbox, in an empty folder of its own.")
	}
	server.Dir = dir
	where, _ := filepath.Rel(s.project.Dir(), dir) // both are absolute
	return append(detail, fmt.Sprintf("%-10s%s", "Folder", shownWord(filepath.ToSlash(where))), "It runs outside the sandbox, and can run other code of the project, which the agent can change.")
}

func scriptLine(e workspace.Entry, whatever bool) string {
	if !whatever && !slices.Contains(scripts, path.Ext(e.Path)) {
		return ""
	}
	file, err := e.Open()
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return ""
	}
	return fmt.Sprintf("%-10s%s, as it is now (%.16x)", "Script", shownWord(e.Path), sum.Sum(nil))
}

var plainWord = lazy.Regexp(`^[!#-\[\]-~]+$`)

// shownWord spells out whatever could hide in a text: control codes, letters that look like others, and runs of spaces.
func shownWord(text string) string {
	if plainWord().MatchString(text) {
		return text
	}
	return strings.ReplaceAll(strconv.QuoteToASCII(text), "  ", ` \x20`)
}
