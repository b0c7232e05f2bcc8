package server

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics are one process's. No label holds anything that a visitor wrote.
type metrics struct {
	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
	page      http.Handler
}

func newMetrics(s *Server) metrics {
	m := metrics{
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "glassbox_http_requests_total", Help: "Requests answered. A socket counts when it closes.",
		}, []string{"route", "status"}),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "glassbox_http_request_duration_seconds", Help: "How long requests took, without sockets.",
		}, []string{"route"}),
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(m.requests, m.durations, gauges{s}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.page = promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	return m
}

func (m metrics) served(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	if status != http.StatusSwitchingProtocols {
		m.durations.WithLabelValues(route).Observe(took.Seconds())
	}
}

func serveMetrics(c *Call) error {
	c.Server.metrics.page.ServeHTTP(c.Writer, c.Request)
	return nil
}

// gauges reads the server and the engine at each scrape.
type gauges struct{ *Server }

// Describe says nothing, which lets Collect send what it finds.
func (gauges) Describe(chan<- *prometheus.Desc) {}

func (g gauges) Collect(to chan<- prometheus.Metric) {
	gauge := func(name, help string, value int) {
		to <- prometheus.MustNewConstMetric(prometheus.NewDesc("glassbox_"+name, help, nil, nil), prometheus.GaugeValue, float64(value))
	}
	g.mu.Lock()
	sockets := len(g.sockets)
	g.mu.Unlock()
	stats, up := g.Engine.Stats(), 0
	if g.probe(context.Background()) == nil {
		up = 1
	}
	gauge("database_up", "1 if the database answers.", up)
	gauge("sockets", "Open WebSockets.", sockets)
	gauge("sessions_loaded", "Sessions in memory.", stats.Sessions)
	gauge("steps_running", "Steps in flight.", stats.Running)
	gauge("steps_unsaved", "Outputs that wait for the database to take them.", stats.Unsaved)

	for ending, tally := range stats.Steps {
		counter := func(name, help string, value float64) {
			desc := prometheus.NewDesc("glassbox_"+name, help, []string{"kind", "status"}, nil)
			to <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, value, string(ending.Kind), string(ending.Status))
		}
		counter("steps_total", "Takes that ran here and ended.", float64(tally.Count))
		counter("step_seconds_total", "The time that they took.", float64(tally.DurationMs)/1000)
		counter("step_input_tokens_total", "Their input tokens as reported, with cached ones.", float64(tally.InputTokens))
		counter("step_output_tokens_total", "Their output tokens as reported.", float64(tally.OutputTokens))
	}
}
