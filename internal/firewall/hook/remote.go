package hook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"memoryguard/internal/client"
	"memoryguard/internal/fault"
	"memoryguard/internal/firewall/callapi"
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

// FromEnvironment reads MEMORYGUARD_URL, MEMORYGUARD_KEY and, unless a bank is given, MEMORYGUARD_BANK.
func FromEnvironment(bank string) *Remote {
	return &Remote{URL: os.Getenv("MEMORYGUARD_URL"), Key: os.Getenv("MEMORYGUARD_KEY"), Bank: cmp.Or(bank, os.Getenv("MEMORYGUARD_BANK"))}
}

// LoadCredentials reads the file that `hook install` wrote.
func LoadCredentials(path string) (*Remote, error) {
	data, err := os.ReadFile(path)
	remote := &Remote{}
	if err == nil {
		err = json.Unmarshal(data, remote)
	}
	if err != nil {
		return remote, fmt.Errorf("read the hook's key; `memoryguard hook install` makes a new one: %w", err)
	}
	return remote, nil
}

// Client calls the rest of the guard's API.
func (r *Remote) Client() client.Client { return client.Client{URL: r.URL, Key: r.Key} }

// Check asks for a verdict on a call.
func (r *Remote) Check(ctx context.Context, call callapi.Call) (decision callapi.Decision, err error) {
	call.Output, call.Failed = nil, false
	err = r.Post(ctx, "calls", call, &decision)
	return decision, err
}

// Report says what a call returned.
func (r *Remote) Report(ctx context.Context, call callapi.Call) error {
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
