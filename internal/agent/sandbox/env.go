package sandbox

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// passed are the host's variables that commands get, unless one holds a password.
// Everything else is left out, since a key can have any name.
var passed = strings.Fields(`LANG LANGUAGE LC_ALL LC_CTYPE LC_COLLATE TZ USER LOGNAME
	CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS LD_LIBRARY_PATH PKG_CONFIG_PATH SDKROOT DEVELOPER_DIR
	CGO_ENABLED GOFLAGS GOTOOLCHAIN GOEXPERIMENT GOPRIVATE GONOSUMDB GONOPROXY GOPROXY GOSUMDB
	VIRTUAL_ENV CONDA_PREFIX PYENV_VERSION PYTHONPATH PYTHONDONTWRITEBYTECODE PIP_INDEX_URL UV_DEFAULT_INDEX
	NODE_ENV NODE_PATH npm_config_registry RBENV_VERSION RUSTUP_TOOLCHAIN RUSTFLAGS
	SYSTEMROOT COMSPEC PATHEXT`)

// proxies are passed only along with the whole network. Otherwise the gate uses them.
var proxies = strings.Fields("HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy")

// unattended tells programs that nobody is there to answer, scroll or see colours.
var unattended = map[string]string{
	"TERM": "dumb", "NO_COLOR": "1", "CI": "1", "PAGER": "cat", "GIT_PAGER": "cat", "EDITOR": "false", "GIT_EDITOR": "false",
	"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "DEBIAN_FRONTEND": "noninteractive", "PYTHONUNBUFFERED": "1",
	"PIP_NO_INPUT": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1", "npm_config_update_notifier": "false",
	// Otherwise .NET starts by making a sparse file of 2 TB, which is past the limit on file size.
	"DOTNET_EnableWriteXorExecute": "0",
}

// offline makes package managers use their caches, and fail at once instead of retrying for minutes.
var offline = map[string]string{"npm_config_offline": "true", "CARGO_NET_OFFLINE": "true", "UV_OFFLINE": "1", "PIP_RETRIES": "0"}

// environment is what every local command starts from.
func (h host) environment(online, direct bool) map[string]string {
	env := maps.Clone(unattended)
	env["PATH"] = cmp.Or(h.vars["PATH"], "/usr/local/bin:/usr/bin:/bin")
	env["LANG"] = "C.UTF-8"
	names := passed
	if direct {
		names = slices.Concat(passed, proxies)
	}
	if !online {
		maps.Copy(env, offline)
	}
	for _, name := range names {
		if value := h.vars[name]; value != "" && !secret().MatchString(value) {
			env[name] = value
		}
	}
	return env
}

// pairs lists env as NAME=value, with extra taking the place of what it repeats.
func pairs(env map[string]string, extra []string) (list []string) {
	env = maps.Clone(env)
	maps.Copy(env, newHost(extra).vars)
	for _, name := range slices.Sorted(maps.Keys(env)) {
		list = append(list, name+"="+env[name])
	}
	return list
}
