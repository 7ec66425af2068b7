package protocol

import "strings"

// Review follows one reply, and has each of its calls judged once.
type Review struct {
	// Judge returns why a call is stopped, or "" if it may reach the agent.
	Judge func(Call) (string, error)
	// Finish runs when the reply is whole, before the agent can know that it is.
	Finish func(Reply) error

	reply    Reply
	text     strings.Builder
	finished bool
}

// Reply is what a model said.
type Reply struct {
	ID   string
	Text string
	// Calls are all that it asked for, and Stopped those that the agent was not shown.
	Calls   []Call
	Stopped []Stopped
	// Items are the entries that the provider adds to a conversation that it holds.
	Items []string
}

// Stopped is a call that the agent was not shown.
type Stopped struct {
	Call
	Why string
}

// outcome is what became of the calls of one message.
type outcome struct {
	passed  int
	reasons []string
}

// notice is what stands for a message's calls if none is left.
func (o outcome) notice() string {
	if o.passed > 0 {
		return ""
	}
	return strings.Join(o.reasons, "\n\n")
}

// setOff keeps a notice apart from the model's words, for clients that join a reply's texts.
func (r *Review) setOff(notice string) string {
	return after(strings.TrimSpace(r.text.String()) != "", notice)
}

func (r *Review) passes(call Call, sum *outcome) (bool, error) {
	why, err := r.Judge(call)
	if err != nil {
		return false, err
	}
	r.reply.Calls = append(r.reply.Calls, call)
	if why == "" {
		sum.passed++
		return true, nil
	}
	sum.reasons = append(sum.reasons, why)
	r.reply.Stopped = append(r.reply.Stopped, Stopped{call, why})
	return false, nil
}

func (r *Review) finish() error {
	if r.finished {
		return nil
	}
	r.finished, r.reply.Text = true, r.text.String()
	return r.Finish(r.reply)
}
