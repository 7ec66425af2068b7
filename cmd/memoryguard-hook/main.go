// Command memoryguard-hook is `memoryguard hook` without the service's libraries,
// whose initialisation would delay every tool call.
package main

import (
	"context"
	"os"

	"memoryguard/internal/firewall/hook"
)

func main() {
	var options hook.Options
	flags := options.Flags()
	if flags.Parse(os.Args[1:]) != nil || flags.NArg() > 0 {
		flags.Usage()
		os.Exit(hook.Blocked)
	}
	os.Exit(options.Run(context.Background(), os.Stdin, os.Stdout, os.Stderr))
}
