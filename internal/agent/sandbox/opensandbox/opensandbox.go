// Package opensandbox borrows machines from an OpenSandbox server, through its SDK.
package opensandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	sdk "github.com/alibaba/OpenSandbox/sdks/sandbox/go"

	"glassbox/internal/agent/sandbox/machine"
)

const (
	// defaultImage has Python, gcc, make and git.
	defaultImage = "python:3.13"
	// startTime allows for the server pulling an image.
	startTime = 5 * time.Minute
)

type sandbox struct {
	*sdk.Sandbox
	protocol string
}

var client = &http.Client{Transport: hideClientAddress{}}

// hideClientAddress leaves out this computer's address on its own network, which the SDK adds.
type hideClientAddress struct{}

func (hideClientAddress) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Del("Open-Sandbox-Client-Ip")
	return http.DefaultTransport.RoundTrip(r)
}

// Create starts a machine.
func Create(ctx context.Context, service machine.Service, network bool) (machine.Machine, error) {
	seconds := int(machine.Lease.Seconds())
	options := sdk.SandboxCreateOptions{Image: cmp.Or(service.Image, defaultImage), TimeoutSeconds: &seconds, ReadyTimeout: startTime}
	if !network {
		options.NetworkPolicy = &sdk.NetworkPolicy{DefaultAction: "deny"}
	}
	protocol := "http"
	if strings.HasPrefix(service.URL, "https://") {
		protocol = "https"
	}
	made, err := sdk.CreateSandbox(ctx, sdk.ConnectionConfig{
		Domain: cmp.Or(service.URL, sdk.DefaultDomain), Protocol: protocol, APIKey: service.Key,
		RequestTimeout: startTime, HTTPClient: client, DisableMetrics: true,
	}, options)
	if e, ok := errors.AsType[*sdk.APIError](err); ok {
		return nil, fmt.Errorf("it answered %d: %.300s", e.StatusCode, cmp.Or(e.Response.Message, http.StatusText(e.StatusCode)))
	} else if err != nil {
		return nil, err
	}
	return sandbox{made, protocol}, nil
}

func (s sandbox) Renew(ctx context.Context) error {
	_, err := s.Sandbox.Renew(ctx, machine.Lease)
	return gone(err)
}

func (s sandbox) Destroy(ctx context.Context) error { return gone(s.Kill(ctx)) }

func gone(err error) error {
	if e, ok := errors.AsType[*sdk.APIError](err); ok && e.StatusCode == http.StatusNotFound {
		return machine.ErrGone
	}
	return err
}

func (s sandbox) Upload(ctx context.Context, path string, content io.Reader) error {
	return s.UploadFile(ctx, content, sdk.UploadFileOptions{Metadata: sdk.FileMetadata{Path: path, Mode: sdk.OctalMode(0o644)}})
}

func (s sandbox) Run(ctx context.Context, p machine.Process) (int, error) {
	started := false
	request := sdk.RunCommandRequest{Argv: append([]string{"bash", "-c", p.Script, "bash"}, p.Args...), Envs: p.Env}
	run, err := s.RunCommandWithOpts(ctx, request, &sdk.ExecutionHandlers{
		SkipAccumulation: true, OnStdout: lines(p.Stdout), OnStderr: lines(p.Stderr),
		OnInit: func(e sdk.ExecutionInit) error {
			if !started {
				p.Started(func(ctx context.Context) error { return s.interrupt(ctx, e.ID) })
			}
			started = true
			return nil
		},
	})
	switch {
	case err != nil:
		return 0, err
	case run.ExitCode != nil && *run.ExitCode >= 0:
		return *run.ExitCode, nil
	case run.Error != nil:
		return 0, fmt.Errorf("it gave no exit code: %.300s", run.Error.Value)
	}
	return 0, errors.New("it gave no exit code: the stream ended")
}

// interrupt needs a client of its own, as the SDK's sandbox does not offer it.
func (s sandbox) interrupt(ctx context.Context, command string) error {
	daemon, err := s.GetEndpoint(ctx, sdk.DefaultExecdPort)
	if err != nil {
		return err
	}
	address := daemon.Endpoint
	if !strings.Contains(address, "://") {
		address = s.protocol + "://" + address
	}
	return sdk.NewExecdClient(address, "", sdk.WithHeaders(daemon.Headers), sdk.WithHTTPClient(client)).InterruptCommand(ctx, command)
}

// lines puts back the line ends that the server takes off.
func lines(w io.Writer) func(sdk.OutputMessage) error {
	return func(m sdk.OutputMessage) error {
		_, _ = io.WriteString(w, strings.TrimSuffix(m.Text, "\n")+"\n")
		return nil
	}
}
