package builtin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"glassbox/internal/core/session"
)

// WeatherConfig says where the weather comes from. With both fields empty it
// is Open-Meteo's public service. BaseURL alone serves /v1/search and
// /v1/forecast; GeocodingURL takes over /v1/search.
type WeatherConfig struct{ BaseURL, GeocodingURL string }

const (
	weatherTimeout = 10 * time.Second
	maxWeatherBody = 1 << 20
	noGuessing     = "Tell the user that the weather is not available. Do not guess it"
)

type weather struct{ searchURL, forecastURL string }

func newWeather(c WeatherConfig) weather {
	join := func(base, path string) string {
		return strings.TrimSuffix(strings.TrimRight(base, "/"), "/v1") + path
	}
	return weather{
		searchURL:   join(cmp.Or(c.GeocodingURL, c.BaseURL, "https://geocoding-api.open-meteo.com"), "/v1/search"),
		forecastURL: join(cmp.Or(c.BaseURL, "https://api.open-meteo.com"), "/v1/forecast"),
	}
}

// forecast is Open-Meteo's answer. Any reading may be null, which is not zero.
type forecast struct {
	Current struct {
		Time        string   `json:"time"`
		Temperature *float64 `json:"temperature_2m"`
		Humidity    *float64 `json:"relative_humidity_2m"`
		Wind        *float64 `json:"wind_speed_10m"`
		Code        *int     `json:"weather_code"`
	} `json:"current"`
	Daily struct {
		Time       []string   `json:"time"`
		Code       []*int     `json:"weather_code"`
		Low        []*float64 `json:"temperature_2m_min"`
		High       []*float64 `json:"temperature_2m_max"`
		RainChance []*float64 `json:"precipitation_probability_max"`
	} `json:"daily"`
}

type weatherNow struct {
	Time        string   `json:"local_time,omitempty"`
	Sky         string   `json:"sky,omitempty"`
	Temperature *float64 `json:"temp_c"`
	Humidity    *float64 `json:"humidity_pct,omitempty"`
	Wind        *float64 `json:"wind_kmh,omitempty"`
}

type weatherDay struct {
	Date       string   `json:"date"`
	Sky        string   `json:"sky,omitempty"`
	Low        *float64 `json:"low_c,omitempty"`
	High       *float64 `json:"high_c,omitempty"`
	RainChance *float64 `json:"precip_chance_pct,omitempty"`
}

func (w weather) report(ctx context.Context, location string, _ []session.Card) (string, error) {
	where, err := w.locate(ctx, location)
	if err != nil {
		return "", err
	}
	var f forecast
	err = getJSON(ctx, w.forecastURL, url.Values{
		"latitude":      {strconv.FormatFloat(where.Latitude, 'f', -1, 64)},
		"longitude":     {strconv.FormatFloat(where.Longitude, 'f', -1, 64)},
		"current":       {"temperature_2m,relative_humidity_2m,wind_speed_10m,weather_code"},
		"daily":         {"weather_code,temperature_2m_min,temperature_2m_max,precipitation_probability_max"},
		"timezone":      {"auto"},
		"forecast_days": {"4"},
	}, &f)
	if err != nil {
		return "", err
	}
	now, daily := f.Current, f.Daily
	if now.Temperature == nil {
		return "", fmt.Errorf("the weather service has no reading for %s. %s", where, noGuessing)
	}
	var days []weatherDay
	for i, date := range daily.Time {
		if day, err := time.Parse(time.DateOnly, date); err == nil {
			date = day.Format("Mon " + time.DateOnly)
		}
		days = append(days, weatherDay{date, sky(at(daily.Code, i)), at(daily.Low, i), at(daily.High, i), at(daily.RainChance, i)})
	}
	return compactJSON(struct {
		Place  string       `json:"place"`
		Now    weatherNow   `json:"now"`
		Days   []weatherDay `json:"days,omitempty"`
		Source string       `json:"source"`
	}{where.String(), weatherNow{now.Time, sky(now.Code), now.Temperature, now.Humidity, now.Wind}, days, "Open-Meteo"})
}

func at[T any](readings []*T, i int) *T {
	if i < len(readings) {
		return readings[i]
	}
	return nil
}

// getJSON's errors leave out the address, which may hold a password.
func getJSON(ctx context.Context, address string, query url.Values, into any) error {
	limited, cancel := context.WithTimeout(ctx, weatherTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, http.MethodGet, address+"?"+query.Encode(), nil)
	if err != nil || request.URL.Host == "" {
		return errors.New("the weather service's address in the settings is not a valid URL. " + noGuessing)
	}
	var body []byte
	response, err := http.DefaultClient.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, maxWeatherBody))
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return errors.New("the weather service could not be reached; this computer may be offline. " + noGuessing)
	case response.StatusCode != http.StatusOK:
		var refusal struct{ Reason string }
		_ = json.Unmarshal(body, &refusal) // A proxy's error page has no reason to give.
		reason := cmp.Or(refusal.Reason, http.StatusText(response.StatusCode))
		return fmt.Errorf("the weather service answered with error %d (%.200s). %s", response.StatusCode, reason, noGuessing)
	case json.Unmarshal(body, into) != nil:
		return errors.New("the weather service's answer could not be read. " + noGuessing)
	}
	return nil
}

// skies names the WMO weather codes that Open-Meteo uses.
var skies = map[int]string{
	0: "clear", 1: "mostly clear", 2: "partly cloudy", 3: "overcast", 45: "fog", 48: "freezing fog",
	51: "light drizzle", 53: "drizzle", 55: "heavy drizzle", 56: "light freezing drizzle", 57: "freezing drizzle",
	61: "light rain", 63: "rain", 65: "heavy rain", 66: "light freezing rain", 67: "freezing rain",
	71: "light snow", 73: "snow", 75: "heavy snow", 77: "snow grains",
	80: "light showers", 81: "showers", 82: "violent showers", 85: "light snow showers", 86: "heavy snow showers",
	95: "thunderstorm", 96: "thunderstorm with hail", 99: "thunderstorm with heavy hail",
}

func sky(code *int) string {
	if code == nil {
		return ""
	}
	return cmp.Or(skies[*code], "WMO code "+strconv.Itoa(*code))
}
