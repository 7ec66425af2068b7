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
	"memoryguard/internal/identity/access"
)

func init() { commands = append(commands, keysCommand) }

func keysCommand() *cobra.Command {
	list := remote(&cobra.Command{Use: "list", Short: "List keys", Args: cobra.NoArgs},
		func(ctx context.Context, guard client.Client, _ []string) ([]identity.Key, error) {
			return client.All[identity.Key](ctx, guard, client.Guard("keys"), nil)
		}, showKeys)
	revoke := remote(&cobra.Command{Use: "revoke ID", Short: "Revoke a key", Args: cobra.ExactArgs(1)},
		oneCall[identity.Key](http.MethodDelete, route("keys", "*"), nil), func(w io.Writer, key identity.Key) { showKeys(w, []identity.Key{key}) })
	return group("keys", "Make, list, rotate and revoke API keys", createKeyCommand(), list, rotateKeyCommand(), revoke)
}

func createKeyCommand() *cobra.Command {
	command := &cobra.Command{Use: "create NAME", Short: "Make a key and print its secret", Args: cobra.ExactArgs(1)}
	flags := command.Flags()
	role := flags.String("role", "agent", "agent, analyst or admin")
	person := flags.String("person", "", "who answers for the key (default NAME)")
	personID := flags.String("person-id", "", "the same by id, as people list shows it")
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
		if *personID != "" {
			request["person_id"] = *personID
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

func rotateKeyCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "rotate ID", Short: "Give a key a new secret and print it", Args: cobra.ExactArgs(1),
		Example: "  memoryguard keys rotate key_4 --overlap 7d\n  memoryguard keys rotate key_4 --overlap 0s   # the secret has leaked",
	}
	overlap := periodFlag(command, "overlap", "how long the old secret goes on working (default 24h)")
	lifetime := periodFlag(command, "expires-in", "how long the key lasts from now (default unchanged)")
	return remote(command, oneCall[map[string]any](http.MethodPost, route("keys", "*", "rotate"), func([]string) any {
		var rotation access.Rotation
		if command.Flags().Changed("overlap") {
			rotation.OverlapSeconds = new(int64(overlap.Seconds()))
		}
		if *lifetime != 0 {
			rotation.ExpiresAt = new(time.Now().Add(*lifetime))
		}
		return rotation
	}), func(w io.Writer, rotated map[string]any) { row(w, rotated["key"]) })
}

func showKeys(w io.Writer, keys []identity.Key) {
	row(w, "ID", "NAME", "PERSON", "ROLE", "BANKS", "GRANTS", "STATE")
	for _, key := range keys {
		state := key.State(time.Now())
		if state == "active" && key.ExpiresAt != nil {
			state = "expires " + key.ExpiresAt.Format(time.DateOnly)
		}
		if key.State(time.Now()) == "active" && key.OverlapEndsAt != nil && key.OverlapEndsAt.After(time.Now()) {
			state += "; the old secret works until " + utc(*key.OverlapEndsAt)
		}
		row(w, key.ID, key.Name, key.Person, key.Role, strings.Join(key.Banks, ","), key.Grants, state)
	}
}
