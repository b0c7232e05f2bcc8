package double

import (
	"math"
	"net/http"
	"strconv"
	"strings"
)

type place struct {
	Name        string  `json:"name"`
	Country     string  `json:"country"`
	CountryCode string  `json:"country_code"`
	Region      string  `json:"admin1"`
	Timezone    string  `json:"timezone"`
	Latitude    float64 `json:"latitude"`
	Longitude   float64 `json:"longitude"`
	celsius     float64
	code        int
}

var places = []place{
	{"Paris", "France", "FR", "Île-de-France", "Europe/Paris", 48.85341, 2.3488, 18.5, 2},
	{"Paris", "United States", "US", "Texas", "America/Chicago", 33.66094, -95.55551, 27, 0},
	{"London", "United Kingdom", "GB", "England", "Europe/London", 51.50853, -0.12574, 11, 61},
	{"Tokyo", "Japan", "JP", "Tokyo", "Asia/Tokyo", 35.6895, 139.69171, 22, 0},
}

// serveSearch is Open-Meteo's geocoder, which leaves out "results" when it finds nothing.
func serveSearch(w http.ResponseWriter, r *http.Request) {
	var found []place
	for _, p := range places {
		if strings.EqualFold(p.Name, r.FormValue("name")) {
			found = append(found, p)
		}
	}
	if n, err := strconv.Atoi(r.FormValue("count")); err == nil && n > 0 {
		found = found[:min(n, len(found))]
	}
	body := object{"generationtime_ms": 0.5}
	if len(found) > 0 {
		body["results"] = found
	}
	writeJSON(w, http.StatusOK, body)
}

// serveForecast gives the "current" variables that were asked for, and no others.
func serveForecast(w http.ResponseWriter, r *http.Request) {
	refuse := func(reason string) { writeJSON(w, http.StatusBadRequest, object{"error": true, "reason": reason}) }
	latitude, err1 := strconv.ParseFloat(r.FormValue("latitude"), 64)
	longitude, err2 := strconv.ParseFloat(r.FormValue("longitude"), 64)
	if err1 != nil || err2 != nil || !(math.Abs(latitude) <= 90 && math.Abs(longitude) <= 180) {
		refuse("Latitude must be in range of -90 to 90°, and longitude of -180 to 180°.")
		return
	}
	at := places[0]
	for _, p := range places {
		if math.Abs(p.Latitude-latitude)+math.Abs(p.Longitude-longitude) < 1 {
			at = p
		}
	}
	known := map[string][2]any{
		"temperature_2m": {at.celsius, "°C"}, "apparent_temperature": {at.celsius - 1, "°C"},
		"relative_humidity_2m": {60, "%"}, "precipitation": {0, "mm"}, "weather_code": {at.code, "wmo code"},
		"wind_speed_10m": {12, "km/h"}, "is_day": {1, ""},
	}
	current, units := object{"time": "2026-12-25T12:00", "interval": 900}, object{"time": "iso8601", "interval": "seconds"}
	for _, name := range strings.FieldsFunc(r.FormValue("current"), func(c rune) bool { return c == ',' }) {
		v, ok := known[name]
		if !ok {
			refuse("Cannot initialize ForecastVariable from invalid String value " + name)
			return
		}
		current[name], units[name] = v[0], v[1]
	}
	writeJSON(w, http.StatusOK, object{
		"latitude": latitude, "longitude": longitude, "timezone": at.Timezone, "current": current, "current_units": units,
	})
}
