package hook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"memoryguard/internal/client"
	"memoryguard/internal/fault"
	"memoryguard/internal/firewall"
	"memoryguard/internal/jsondoc"
)

// DefaultBank is where calls are recorded if no bank is named and the key reaches it.
const DefaultBank = "default"

// Remote is a bank's firewall, reached with an agent key.
type Remote struct {
	URL  string `json:"url"`
	Key  string `json:"key"`
	Bank string `json:"bank"`
	// KeyID is set if Install made the key, which Uninstall then revokes.
	KeyID string `json:"key_id,omitempty"`
}

// Client calls the rest of the guard's API.
func (r *Remote) Client() client.Client { return client.Client{URL: r.URL, Key: r.Key} }

// Check asks for a verdict on a call.
func (r *Remote) Check(ctx context.Context, call firewall.Call) (decision firewall.Decision, err error) {
	call.Output, call.Failed = nil, false
	err = r.Post(ctx, "calls", call, &decision)
	return decision, err
}

// Report says what a call returned.
func (r *Remote) Report(ctx context.Context, call firewall.Call) error {
	call.Unattended = false
	// The API takes no NUL, which binary output is full of.
	call.Output = jsondoc.Rewrite(call.Output, func(text string) string { return strings.ReplaceAll(text, "\x00", "\n") })
	return r.Post(ctx, "call-results", call, new(struct{}))
}

// Post calls one of the bank's firewall routes. Numbers in the reply keep their digits.
func (r *Remote) Post(ctx context.Context, route string, in, out any) error {
	if r.URL == "" || r.Key == "" {
		return errors.New("set MEMORYGUARD_URL and MEMORYGUARD_KEY, or run `memoryguard hook install`")
	}
	bank := cmp.Or(r.Bank, DefaultBank)
	reply, err := r.Client().Do(ctx, http.MethodPost, client.Guard("banks", bank, route)+"?agent_key_only=true", jsondoc.Encode(in), nil)
	if err == nil {
		err = reply.Err()
	}
	if fault.Code(err) == "bank_not_permitted" && r.Bank == "" && r.ChooseBank(ctx) == nil && r.Bank != bank {
		return r.Post(ctx, route, in, out)
	} else if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(reply.Body))
	decoder.UseNumber()
	return decoder.Decode(out)
}

// ChooseBank names the key's only bank, or else the default, unless one is named already.
func (r *Remote) ChooseBank(ctx context.Context) error {
	if r.Bank != "" {
		return nil
	}
	var key struct{ Banks []string }
	err := r.Client().Call(ctx, http.MethodGet, client.Guard("me"), nil, &key)
	if r.Bank = DefaultBank; len(key.Banks) == 1 && !strings.Contains(key.Banks[0], "*") {
		r.Bank = key.Banks[0]
	}
	return err
}
