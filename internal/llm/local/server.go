package local

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"glassbox/internal/base/child"
	"glassbox/internal/base/fault"
	"glassbox/internal/llm/local/download"
	"glassbox/internal/llm/local/llamacpp"
)

const (
	loopback = "127.0.0.1"
	// loadLimit allows for a large model on a slow disk.
	loadLimit = 10 * time.Minute
)

// niceties travel in the environment, which a build that lacks one ignores; an
// unknown flag would stop it. Its prompt cache would otherwise grow to 8 GiB.
var niceties = []string{
	"LLAMA_OFFLINE=1", "LLAMA_ARG_UI=0", "LLAMA_ARG_WEBUI=0", "LLAMA_ARG_ENDPOINT_SLOTS=0", "LLAMA_ARG_CACHE_RAM=1024",
}

// serve runs llama-server until it dies or ctx ends, and never returns nil or
// leaves it behind. It completes server and hands it to ready.
func serve(ctx context.Context, program, file string, server Server, sampling []string, ready func(Server)) error {
	port, err := freePort()
	if err != nil {
		return fault.New(fault.ModelNotReady, "There is no free port for the local model: %v. Close some programs and try again.", err).Because(err)
	}
	if own := trainedWindow(file); own > 0 {
		server.Window = min(server.Window, own)
	}
	origin := "http://" + net.JoinHostPort(loopback, port)
	// llama-server answers any web page's origin, so loopback alone would not keep
	// callers out. The key stays off the command line, which other users can read.
	server.BaseURL, server.Key = origin+"/v1", cmp.Or(server.Key, rand.Text())
	env := append(append(llamacpp.Env(), niceties...), "LLAMA_API_KEY="+server.Key)
	args := append([]string{
		"--model", file, "--alias", server.Model, "--host", loopback, "--port", port, "--parallel", "1", "--jinja",
		"--ctx-size", strconv.Itoa(server.Window), "--reasoning-budget", strconv.Itoa(server.ThinkingBudget),
	}, sampling...)

	ctx, kill := context.WithCancel(ctx)
	defer kill()
	process, err := child.Start(ctx, env, program, args...)
	if err != nil {
		return fault.New(fault.ModelNotReady, "%s could not be started: %v. Install llama.cpp again, or set GLASSBOX_LLAMA_SERVER to another llama-server.",
			program, download.Reason(err)).Because(err)
	}

	props, err := awaitProps(ctx, process, origin, server.Key)
	if errors.Is(err, errEnded) {
		return fault.New(fault.ModelNotReady,
			"llama-server stopped while loading the model. The file may be incomplete or too large for this computer's memory, or need a newer llama.cpp. Its last words:\n%s",
			process.LastWords()).Because(process.Wait())
	} else if err != nil {
		kill()
		return fault.New(fault.ModelNotReady, "llama-server did not become ready: %v. Try again, or try a smaller model. Its last words:\n%s",
			err, process.LastWords()).Because(err)
	}
	if props.Settings.Window > 0 {
		server.Window = min(server.Window, props.Settings.Window)
	}
	server.NoTools, server.Images = !props.supportsTools(), props.Modalities.Vision
	ready(server)

	return fault.New(fault.ModelNotReady,
		"The local model stopped. Start it again; if this repeats, close other programs to free memory. The last words of llama-server:\n%s",
		process.LastWords()).Because(process.Wait())
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", loopback+":0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}

// properties is the part of llama-server's /props that matters here.
type properties struct {
	Settings struct {
		Window int `json:"n_ctx"`
	} `json:"default_generation_settings"`
	Template string `json:"chat_template"`
	Caps     struct {
		Tools *bool `json:"supports_tools"`
	} `json:"chat_template_caps"`
	Modalities struct{ Vision bool }
}

// supportsTools reads the template itself only for builds that do not report on it.
func (p properties) supportsTools() bool {
	if p.Caps.Tools != nil {
		return *p.Caps.Tools
	}
	return strings.Contains(p.Template, "tools")
}

var (
	errEnded   = errors.New("it ended")
	errLoading = errors.New("it is still loading")
)

// awaitProps polls, because llama-server has no other sign of being ready that holds across builds.
func awaitProps(ctx context.Context, process *child.Process, origin, key string) (properties, error) {
	ctx, cancel := context.WithTimeout(ctx, loadLimit)
	defer cancel()
	for {
		if props, err := getProps(ctx, origin, key); !errors.Is(err, errLoading) {
			return props, err
		}
		select {
		case <-process.Done():
			return properties{}, errEnded
		case <-ctx.Done():
			return properties{}, fmt.Errorf("%w after %.0f minutes", errLoading, loadLimit.Minutes())
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func getProps(ctx context.Context, origin, key string) (props properties, err error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, origin+"/props", nil)
	if err != nil {
		return props, err
	}
	req.Close = true
	req.Header.Set("Authorization", "Bearer "+key)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return props, errLoading
	}
	defer resp.Body.Close()
	switch resp.StatusCode {
	case http.StatusOK:
		err = json.NewDecoder(resp.Body).Decode(&props)
		return props, err
	case http.StatusServiceUnavailable:
		return props, errLoading
	}
	return props, fmt.Errorf("it answered %s", resp.Status)
}
