package hook

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"time"

	"memoryguard/internal/jsondoc"
)

// Blocked is the exit code on which every agent stops the call. On any other, the call runs.
const Blocked = 2

// BankUsage describes --bank.
const BankUsage = `the bank that keeps the history (default $MEMORYGUARD_BANK, the key's only bank, or "default")`

// Options are the hook's flags.
type Options struct {
	Bank, Outage, Credentials string
	Deadline                  time.Duration
}

// Flags binds the options.
func (o *Options) Flags() *flag.FlagSet {
	flags := flag.NewFlagSet("memoryguard-hook", flag.ExitOnError)
	flags.StringVar(&o.Bank, "bank", "", BankUsage)
	flags.StringVar(&o.Outage, "on-outage", "ask", "what becomes of a call when the guard does not answer: ask, deny or pass")
	flags.DurationVar(&o.Deadline, "deadline", 3*time.Second, "how long to wait for the guard")
	flags.StringVar(&o.Credentials, "credentials", "", "the `file` that holds the installed hook's key, in place of the environment")
	return flags
}

// Run answers the event on stdin, and returns the exit code.
func (o *Options) Run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) int {
	if err := o.run(ctx, stdin, stdout, stderr); err != nil {
		fmt.Fprintln(stderr, "memoryguard:", err)
		return Blocked
	}
	return 0
}

func (o *Options) run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) error {
	data, err := io.ReadAll(stdin)
	if err = cmp.Or(err, Outage(o.Outage).Validate()); err != nil {
		return err
	}
	event, err := Parse(data)
	if err != nil {
		return err
	}
	guard := FromEnvironment(o.Bank)
	if o.Credentials != "" {
		// Without its key the hook has no guard, and the outage policy says so.
		guard, _ = LoadCredentials(o.Credentials)
	}
	ctx, cancel := context.WithTimeout(ctx, o.Deadline)
	defer cancel()
	reply, log := event.agent.form(Respond(ctx, guard, event, Outage(o.Outage)))
	if log != "" {
		fmt.Fprintln(stderr, log)
	}
	if reply != nil {
		_, err = fmt.Fprintf(stdout, "%s\n", jsondoc.Encode(reply))
	}
	return err
}
