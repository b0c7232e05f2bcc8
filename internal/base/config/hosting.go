package config

import (
	"errors"
	"math"
	"net/netip"
	"net/url"
	"strings"

	"glassbox/internal/base/lazy"
)

// Hosting says how others reach Glassbox.
type Hosting struct {
	// PublicURL is the origin at which a proxy serves it, or empty.
	PublicURL string
	// LANAddress is the only address that "Share on this network" offers. Empty means all of this computer's private ones.
	LANAddress string
	// LearnerMiB and ClassMiB limit what one learner and one class may store. 0 means no limit.
	LearnerMiB, ClassMiB int
	Access               Access
}

var defaultHosting = Hosting{LearnerMiB: 250, ClassMiB: 10_000}

// Access describes a Cloudflare Access application, for --auth access.
type Access struct {
	// Team is the origin that issues tokens, and Audience the application's AUD tag.
	Team, Audience string
	// Allowed and Owners hold emails, and domains with an @ before them, in lower case.
	Allowed, Owners []string
}

func (h *Hosting) settings() []setting {
	return []setting{
		{"public_url", "GLASSBOX_PUBLIC_URL", text(&h.PublicURL, origin), "Where a proxy serves Glassbox, such as `https://lab.school.example`. Links point there, and its host is allowed."},
		{"lan_address", "GLASSBOX_LAN_ADDRESS", text(&h.LANAddress, oneAddress), "The one address that Share on this network offers, in place of all of this computer's private ones."},
		{"learner_space_mib", "GLASSBOX_LEARNER_SPACE_MIB", number(&h.LearnerMiB, 0, math.MaxInt32, 1), "What one learner may store, in MiB. 0 is no limit."},
		{"class_space_mib", "GLASSBOX_CLASS_SPACE_MIB", number(&h.ClassMiB, 0, math.MaxInt32, 1), "What all who have joined one class may store, in MiB. 0 is no limit."},
		{"access.team", "GLASSBOX_ACCESS_TEAM", text(&h.Access.Team, team), "The Cloudflare team's name, or its address."},
		{"access.audience", "GLASSBOX_ACCESS_AUDIENCE", text(&h.Access.Audience, anything), "The Access application's AUD tag."},
		{"access.allowed", "GLASSBOX_ACCESS_ALLOWED", people(&h.Access.Allowed), "Emails or domains that may come in as learners or guests. A domain does not cover its subdomains."},
		{"access.owners", "GLASSBOX_ACCESS_OWNERS", people(&h.Access.Owners), "Emails or domains that sign in as the owner."},
	}
}

// Missing names the first setting that --auth access needs and lacks, or is empty.
func (a Access) Missing() string {
	switch {
	case a.Team == "":
		return "access.team (GLASSBOX_ACCESS_TEAM), your Cloudflare team's name"
	case a.Audience == "":
		return "access.audience (GLASSBOX_ACCESS_AUDIENCE), the application's AUD tag"
	case len(a.Owners) == 0:
		return "access.owners (GLASSBOX_ACCESS_OWNERS), the emails of those who run it"
	}
	return ""
}

// origin writes an address as a browser would in its Origin header.
func origin(value string) (string, error) {
	value, err := BaseURL(value)
	if err != nil {
		return "", err
	}
	u, err := url.Parse(value)
	if err != nil || u.Path != "" {
		return "", errors.New("must have no path: give Glassbox a host name of its own, such as https://lab.school.example")
	}
	return strings.TrimSuffix(value, map[string]string{"http": ":80", "https": ":443"}[u.Scheme]), nil
}

func oneAddress(value string) (string, error) {
	ip, err := netip.ParseAddr(value)
	if err != nil || ip.IsUnspecified() {
		return "", errors.New("must be one of this computer's addresses, with no port, such as 192.168.1.20")
	}
	return ip.String(), nil
}

// team refuses plain HTTP beyond this computer, since whoever supplies the keys can sign in as anyone.
func team(value string) (string, error) {
	if !strings.ContainsAny(value, ".:/") {
		value += ".cloudflareaccess.com"
	}
	if !strings.Contains(value, "://") {
		value = "https://" + value
	}
	value, err := origin(value)
	if err == nil {
		u, _ := url.Parse(value) // origin has parsed it
		if ip, _ := netip.ParseAddr(u.Hostname()); u.Scheme == "https" || ip.IsLoopback() {
			return value, nil
		}
	}
	return "", errors.New("must be a Cloudflare team's name, or its address such as https://myschool.cloudflareaccess.com")
}

var emailOrDomain = lazy.Regexp(`^([^@*/<>]*@)?[a-z0-9-]+(\.[a-z0-9-]+)+$`)

func people(to *[]string) field {
	return field{listKind, func(value string) error {
		*to = strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return strings.ContainsRune(",; \t\r\n", r) })
		for i, entry := range *to {
			if !emailOrDomain().MatchString(entry) {
				return errors.New("must hold emails or whole domains, such as ada@school.example or school.example, with no *")
			} else if !strings.Contains(entry, "@") {
				(*to)[i] = "@" + entry
			}
		}
		return nil
	}, func() string { return strings.Join(*to, ", ") }}
}
