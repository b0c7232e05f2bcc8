package sandbox

import (
	"context"
	"maps"
)

// unconfined protects nothing. It only keeps keys out of the environment and ends what a command starts.
type unconfined struct{ *local }

func openUnconfined(_ context.Context, l *local) (jail, error) {
	_, err := executable()
	return unconfined{l}, err
}

func (unconfined) describe() Info {
	return Info{Name: None, Label: "no sandbox (unconfined)", Warnings: []string{
		"There is no sandbox: commands can read and change all that you can, and use the network.",
	}}
}

func (unconfined) close() {}

func (u unconfined) run(ctx context.Context, p runSpec) (int, error) {
	env := u.host.environment(true, true)
	maps.Copy(env, u.env)
	for _, name := range []string{"HOME", "TMPDIR", "GOPATH", "GOCACHE", "GOMODCACHE", "CARGO_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME",
		"USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"} {
		if value := u.host.vars[name]; value != "" {
			env[name] = value
		}
	}
	return supervised(ctx, helperRequest{Argv: p.shellArgv(), Env: pairs(env, p.Env), Dir: p.dir}, p.Command)
}
