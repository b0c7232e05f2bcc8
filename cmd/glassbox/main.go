// Command glassbox is an LLM agent with nothing hidden.
package main

import (
	"os"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/cli"
)

func main() {
	sandbox.Init()
	os.Exit(cli.Main(os.Args[1:]))
}
