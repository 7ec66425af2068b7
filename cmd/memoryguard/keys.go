package main

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"memoryguard/internal/client"
	"memoryguard/internal/identity"
)

func init() { commands = append(commands, keysCommand) }

func keysCommand() *cobra.Command {
	list := remote(&cobra.Command{Use: "list", Short: "List keys", Args: cobra.NoArgs},
		func(ctx context.Context, guard client.Client, _ []string) ([]identity.Key, error) {
			return client.All[identity.Key](ctx, guard, client.Guard("keys"), nil)
		}, showKeys)
	revoke := remote(&cobra.Command{Use: "revoke ID", Short: "Revoke a key", Args: cobra.ExactArgs(1)},
		oneCall[identity.Key](http.MethodDelete, route("keys", "*"), nil), func(w io.Writer, key identity.Key) { showKeys(w, []identity.Key{key}) })
	return group("keys", "Make, list and revoke API keys", createKeyCommand(), list, revoke)
}

func createKeyCommand() *cobra.Command {
	command := &cobra.Command{Use: "create NAME", Short: "Make a key and print its secret", Args: cobra.ExactArgs(1)}
	flags := command.Flags()
	role := flags.String("role", "agent", "agent, analyst or admin")
	person := flags.String("person", "", "who answers for the key (default NAME)")
	lifetime := periodFlag(command, "expires-in", "how long the key lasts, such as 30d or 12h (default for ever)")
	lists := map[string]*[]string{
		"banks":          flags.StringArray("bank", nil, "a bank that it reaches, in which * is any text; repeatable (default all)"),
		"source_classes": flags.StringSlice("class", nil, "source classes that it may claim (default all but system_of_record)"),
		"grants":         flags.StringSlice("grant", nil, "steer, approve or redeem"),
	}
	return remote(command, func(ctx context.Context, guard client.Client, args []string) (created map[string]any, err error) {
		request := map[string]any{"name": args[0], "role": *role}
		if *person != "" {
			request["person"] = *person
		}
		if *lifetime != 0 {
			request["expires_at"] = time.Now().Add(*lifetime)
		}
		for field, list := range lists {
			if len(*list) > 0 {
				request[field] = *list
			}
		}
		err = guard.Call(ctx, http.MethodPost, client.Guard("keys"), request, &created)
		return created, err
	}, func(w io.Writer, created map[string]any) { row(w, created["key"]) })
}

func showKeys(w io.Writer, keys []identity.Key) {
	row(w, "ID", "NAME", "PERSON", "ROLE", "BANKS", "GRANTS", "STATE")
	for _, key := range keys {
		state := "active"
		switch {
		case key.RevokedAt != nil:
			state = "revoked"
		case key.ExpiresAt != nil && key.ExpiresAt.Before(time.Now()):
			state = "expired"
		case key.ExpiresAt != nil:
			state = "expires " + key.ExpiresAt.Format(time.DateOnly)
		}
		row(w, key.ID, key.Name, key.Person, key.Role, strings.Join(key.Banks, ","), key.Grants, state)
	}
}
