package builtin

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files.

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"glassbox/internal/base/lazy"
	"glassbox/internal/core/session"
)

type clock func() time.Time

func (now clock) tell(_ context.Context, name string, _ []session.Card) (string, error) {
	zone := findZone(name)
	if zone == nil {
		return "", fmt.Errorf("%.60q is not a known time zone. Give a region and a large city, such as Asia/Tokyo or America/New_York, or leave timezone out", name)
	}
	t := now().In(zone)
	label := zone.String()
	if zone == time.Local {
		label = t.Format("MST") + " (this computer's)"
	}
	return compactJSON(struct {
		Date      string `json:"date"`
		Weekday   string `json:"weekday"`
		Time      string `json:"time"`
		Zone      string `json:"timezone"`
		UTCOffset string `json:"utc_offset"`
	}{t.Format(time.DateOnly), t.Weekday().String(), t.Format(time.TimeOnly), label, t.Format("-07:00")})
}

var utcOffset = lazy.Regexp(`^(?i:UTC|GMT)? ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?$`)

// findZone takes an IANA name, its city alone or an offset. It returns nil for anything else.
func findZone(name string) *time.Location {
	if name == "" || strings.EqualFold(name, "local") {
		return time.Local
	}
	if m := utcOffset().FindStringSubmatch(name); m != nil {
		hours, _ := strconv.Atoi(m[1] + m[2])
		minutes, _ := strconv.Atoi(m[1] + "0" + m[3])
		return time.FixedZone(name, hours*3600+minutes*60)
	}
	titled := cases.Title(language.English).String(strings.ReplaceAll(name, "_", " "))
	candidates := []string{name, titled, strings.ToUpper(name)}
	for _, region := range []string{"Europe", "Asia", "America", "Africa", "Australia", "Pacific", "Atlantic", "Indian"} {
		candidates = append(candidates, region+"/"+titled)
	}
	for _, candidate := range candidates {
		if zone, err := time.LoadLocation(strings.ReplaceAll(candidate, " ", "_")); err == nil {
			return zone
		}
	}
	return nil
}
