package builtin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/core/tool"
)

var atlas = []place{
	{Name: "Lisbon", Latitude: 38.7, Longitude: -9.1, Region: "Lisbon", Country: "Portugal", CountryCode: "PT"},
	{Name: "Lisbon", Latitude: 44, Longitude: -70.1, Region: "Maine", Country: "United States", CountryCode: "US"},
	{Name: "São Paulo", Latitude: -23.5, Longitude: -46.6, Region: "São Paulo", Country: "Brazil", CountryCode: "BR"},
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// openMeteo stands in for the service. The temperature now is the latitude asked for.
func openMeteo(w http.ResponseWriter, r *http.Request) {
	q := r.URL.Query()
	if r.URL.Path == "/v1/search" {
		name, country, narrowed := strings.Cut(q.Get("name"), ", ")
		var answer struct {
			Results []place `json:"results,omitempty"`
		}
		for _, p := range atlas {
			if p.Name == name && (!narrowed || p.Country == country) {
				answer.Results = append(answer.Results, p)
			}
		}
		_ = json.NewEncoder(w).Encode(answer)
		return
	}
	only := func(parameter string, known ...string) bool {
		return !slices.ContainsFunc(strings.Split(q.Get(parameter), ","), func(v string) bool { return !slices.Contains(known, v) })
	}
	if r.URL.Path != "/v1/forecast" || !q.Has("latitude") || !q.Has("longitude") ||
		!only("current", "temperature_2m", "relative_humidity_2m", "wind_speed_10m", "weather_code") ||
		!only("daily", "weather_code", "temperature_2m_max", "temperature_2m_min", "precipitation_probability_max") {
		http.Error(w, `{"error":true,"reason":"invalid parameter"}`, http.StatusBadRequest)
		return
	}
	fmt.Fprintf(w, `{"current":{"time":"2026-12-25T10:00","temperature_2m":%s,"relative_humidity_2m":80,"wind_speed_10m":0,"weather_code":0},
		"daily":{"time":["2026-12-25","2026-12-26"],"weather_code":[61,null],"temperature_2m_min":[0,-2.5],
		"temperature_2m_max":[15,14],"precipitation_probability_max":[70,null]}}`, q.Get("latitude"))
}

func askWeather(t *testing.T, address, location string) (string, error) {
	return call(t, address, "get_weather", tool.Call{Args: fmt.Appendf(nil, `{"location":%q}`, location)})
}

func TestWeatherReport(t *testing.T) {
	got, err := askWeather(t, serve(t, openMeteo)+"/", "Lisbon, Portugal")
	want := `{"place":"Lisbon, Portugal","now":{"local_time":"2026-12-25T10:00","sky":"clear","temp_c":38.7,"humidity_pct":80,"wind_kmh":0},` +
		`"days":[{"date":"Fri 2026-12-25","sky":"light rain","low_c":0,"high_c":15,"precip_chance_pct":70},` +
		`{"date":"Sat 2026-12-26","low_c":-2.5,"high_c":14}],"source":"Open-Meteo"}`
	if got != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestWeatherFindsTheRightPlace(t *testing.T) {
	address := serve(t, openMeteo)
	for location, latitude := range map[string]string{
		"Lisbon": "38.7", "Lisbon,pt": "38.7", "Lisbon, U.S.A.": "44", "Lisbon, Maine, United States": "44", "São Paulo, Sao Paulo": "-23.5",
	} {
		if got, err := askWeather(t, address, location); !strings.Contains(got, `"temp_c":`+latitude+",") {
			t.Errorf("%s gave %s, %v", location, got, err)
		}
	}
	for location, want := range map[string]string{
		"Atlantis": "Check the spelling", ",": "Check the spelling", "Lisbon&count=1": "Check the spelling",
		"Lisbon, Spain": `"Lisbon, Portugal", "Lisbon, Maine, United States"`,
	} {
		_, err := askWeather(t, address, location)
		wantError(t, location, err, want)
	}
}

func TestWeatherFailuresAreHonest(t *testing.T) {
	forecastIs := func(status int, body string) string {
		return serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/v1/search" {
				openMeteo(w, r)
				return
			}
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		})
	}
	for want, address := range map[string]string{
		"may be offline":        serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }),
		"429 (Daily limit hit)": forecastIs(429, `{"error":true,"reason":"Daily limit hit"}`),
		"502 (Bad Gateway)":     forecastIs(502, "<html>"),
		"could not be read":     forecastIs(200, "<html>Sign in to the Wi-Fi"),
		"has no reading":        forecastIs(200, "{}"),
		"not a valid URL":       "no address",
	} {
		_, err := askWeather(t, address, "Lisbon")
		wantError(t, want, err, want)
		wantError(t, want, err, "Do not guess")
	}
}

func TestWeatherStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	address := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if _, err := newWeather(WeatherConfig{BaseURL: address}).report(ctx, "Lisbon", nil); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

func TestWeatherAddresses(t *testing.T) {
	for config, want := range map[WeatherConfig]weather{
		{}:                       {"https://geocoding-api.open-meteo.com/v1/search", "https://api.open-meteo.com/v1/forecast"},
		{BaseURL: "http://a/v1"}: {"http://a/v1/search", "http://a/v1/forecast"},
		{"http://a", "http://b"}: {"http://b/v1/search", "http://a/v1/forecast"},
	} {
		if got := newWeather(config); got != want {
			t.Errorf("%+v gave %+v", config, got)
		}
	}
}
