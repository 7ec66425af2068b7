package stack

import "context"

// StartChild runs a program that never outlives this one, with its output in the log, and waits until it is ready.
func StartChild(ctx context.Context, args, env []string, log string, ready func(context.Context) error) (stop func(), err error) {
	p, err := command{name: args[0], args: args, env: env, log: log}.start()
	if err != nil {
		return nil, err
	}
	if err := p.await(ctx, ready); err != nil {
		p.stop()
		return nil, err
	}
	return p.stop, nil
}
