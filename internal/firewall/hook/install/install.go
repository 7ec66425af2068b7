// Package install puts the hook in Claude Code's settings, and takes it out.
package install

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"memoryguard/internal/client"
	"memoryguard/internal/firewall/callapi"
	"memoryguard/internal/firewall/hook"
	"memoryguard/internal/jsondoc"
)

// Installation is where the hook is, or was, installed.
type Installation struct {
	Settings    string `json:"settings"`
	Credentials string `json:"credentials"`
	Bank        string `json:"bank,omitempty"`
	// Program is what the settings run.
	Program string `json:"program,omitempty"`
	// UnrevokedKey is a key that the hook no longer uses, and that could not be revoked.
	UnrevokedKey string `json:"unrevoked_key,omitempty"`
}

// Locate finds a settings file, by default the user's, and the file for its hook's key.
// The key is kept apart, since settings are often shared.
func Locate(settings string) (at Installation, err error) {
	if settings == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return at, err
		}
		settings = filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "settings.json")
	}
	if at.Settings, err = filepath.Abs(settings); err != nil {
		return at, err
	}
	folder, err := os.UserConfigDir()
	sum := sha256.Sum256([]byte(at.Settings))
	at.Credentials = filepath.Join(folder, "memoryguard", fmt.Sprintf("hook-%x.json", sum[:4]))
	return at, err
}

// HookProgram is the small program that answers events, which is shipped beside the main one.
const HookProgram = "memoryguard-hook"

// Command returns the words that start the hook: HookProgram if it is beside the main program, which is far slower to start.
func Command(program string) []string {
	small := filepath.Join(filepath.Dir(program), HookProgram)
	if _, err := exec.LookPath(small); err == nil {
		return []string{small}
	}
	return []string{program, "hook"}
}

// Install gives the hook an agent key, tries it, and adds the hook to the settings.
// The guard's key is used as it is if it is an agent's.
func (at *Installation) Install(ctx context.Context, guard client.Client, bank string, outage hook.Outage, deadline time.Duration) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	words := append(Command(program), "--credentials", at.Credentials, "--on-outage", string(outage), "--deadline", deadline.String())
	at.Program = words[0]
	for i, word := range words {
		words[i], _ = syntax.Quote(word, syntax.LangBash) // Only a NUL cannot be quoted, and no path has one.
	}
	// Claude Code lets a call through when its own timeout passes, so that one comes last.
	ours := &entry{Type: "command", Timeout: int(deadline.Seconds()) + 10, Command: strings.Join(words, " ")}
	if outage == "deny" {
		ours.OnFailure = "block"
	}
	settings, err := at.merged(ours)
	if err != nil {
		return err
	}
	remote, err := agentOf(ctx, guard, bank)
	if err != nil {
		return err
	}
	previous, _ := hook.LoadCredentials(at.Credentials)
	if _, err = remote.Check(ctx, callapi.Call{Session: "install", Tool: "Glob"}); err == nil {
		err = replaceFile(at.Credentials, jsondoc.Encode(remote))
	}
	if err == nil {
		err = replaceFile(at.Settings, settings)
	}
	if at.Bank = remote.Bank; err != nil {
		previous = remote
	}
	at.revoke(ctx, guard, previous)
	return err
}

func agentOf(ctx context.Context, guard client.Client, bank string) (*hook.Remote, error) {
	remote := &hook.Remote{URL: guard.URL, Key: guard.Key, Bank: bank}
	var key struct{ ID, Key, Role, Person string }
	if err := cmp.Or(remote.ChooseBank(ctx), guard.Call(ctx, http.MethodGet, client.Guard("me"), nil, &key)); err != nil || key.Role == "agent" {
		return remote, err
	}
	machine, _ := os.Hostname()
	request := map[string]any{"name": "hook on " + machine, "role": "agent", "banks": []string{remote.Bank}}
	err := guard.Call(ctx, http.MethodPost, client.Guard("keys"), request, &key)
	remote.Key, remote.KeyID = key.Key, key.ID
	return remote, err
}

// Uninstall takes the hook out of the settings, and revokes and deletes its key.
func (at *Installation) Uninstall(ctx context.Context, guard client.Client) error {
	if _, err := os.Stat(at.Settings); err == nil {
		settings, err := at.merged(nil)
		if err == nil {
			err = replaceFile(at.Settings, settings)
		}
		if err != nil {
			return err
		}
	}
	previous, _ := hook.LoadCredentials(at.Credentials)
	at.revoke(ctx, guard, previous)
	if err := os.Remove(at.Credentials); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (at *Installation) revoke(ctx context.Context, guard client.Client, old *hook.Remote) {
	// The same id on another guard is another key.
	if old.KeyID != "" && (old.URL != guard.URL || guard.Call(ctx, http.MethodDelete, client.Guard("keys", old.KeyID), nil, nil) != nil) {
		at.UnrevokedKey = old.KeyID
	}
}

func (at *Installation) merged(add *entry) ([]byte, error) {
	settings, err := os.ReadFile(at.Settings)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		settings, err = merge(settings, add)
	}
	if err != nil {
		return nil, fmt.Errorf("%s was left as it is: %w", at.Settings, err)
	}
	return settings, nil
}

// replaceFile writes all or nothing, through a link and with the file's old mode.
func replaceFile(path string, data []byte) error {
	mode := fs.FileMode(0o600)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path+".memoryguard", data, mode); err != nil {
		return err
	}
	return os.Rename(path+".memoryguard", path)
}
