// Package agents runs real agents and the official SDKs through the built program's recorder, against the provider
// double. The tests have the build tag "agents"; run.sh installs what they need and runs them with no network but loopback.
package agents
