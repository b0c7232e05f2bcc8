package builtin

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// place is one result of Open-Meteo's geocoder.
type place struct {
	Name        string  `json:"name"`
	Latitude    float64 `json:"latitude"`
	Longitude   float64 `json:"longitude"`
	Region      string  `json:"admin1"`
	District    string  `json:"admin2"`
	Country     string  `json:"country"`
	CountryCode string  `json:"country_code"`
}

func (p place) String() string {
	parts := slices.DeleteFunc([]string{p.Name, p.Region, p.Country}, func(s string) bool { return s == "" })
	return strings.Join(slices.Compact(parts), ", ")
}

// locate asks for the location as written, since the public geocoder takes one
// country or region after a comma. Where that finds nothing it asks for the
// name alone and narrows the results itself. It never settles for a place of
// the same name somewhere else.
func (w weather) locate(ctx context.Context, location string) (place, error) {
	found, err := w.geocode(ctx, location, "1")
	if err != nil {
		return place{}, err
	}
	if len(found) > 0 {
		return found[0], nil
	}
	parts := strings.FieldsFunc(location, func(r rune) bool { return r == ',' || r == '，' })
	if len(parts) > 0 && parts[0] != location {
		if found, err = w.geocode(ctx, strings.TrimSpace(parts[0]), "100"); err != nil {
			return place{}, err
		}
	}
	if len(found) == 0 {
		return place{}, fmt.Errorf("no place called %.80q was found. Check the spelling, and give the English name as City or City, Country", location)
	}
	var others []string
	for _, p := range found {
		if !slices.ContainsFunc(parts[1:], func(area string) bool { return !p.liesIn(area) }) {
			return p, nil
		}
		if other := fmt.Sprintf("%q", p); len(others) < 5 && !slices.Contains(others, other) {
			others = append(others, other)
		}
	}
	return place{}, fmt.Errorf("no place called %.80q was found. If you mean one of these, call again with it: %s", location, strings.Join(others, ", "))
}

func (w weather) geocode(ctx context.Context, name, count string) ([]place, error) {
	var answer struct{ Results []place }
	err := getJSON(ctx, w.searchURL, url.Values{"name": {name}, "count": {count}, "language": {"en"}}, &answer)
	return answer.Results, err
}

// countryCodes holds everyday names that differ from the geocoder's.
var countryCodes = map[string]string{
	"usa": "US", "united states of america": "US", "uk": "GB", "great britain": "GB", "uae": "AE",
	"netherlands": "NL", "holland": "NL", "czech republic": "CZ", "turkey": "TR", "korea": "KR",
}

func (p place) liesIn(area string) bool {
	area = fold(strings.TrimSpace(strings.ReplaceAll(area, ".", "")))
	if code, ok := countryCodes[area]; ok && code == p.CountryCode {
		return true
	}
	return area == "" || slices.ContainsFunc([]string{p.Country, p.CountryCode, p.Region, p.District}, func(name string) bool {
		return fold(name) == area
	})
}
