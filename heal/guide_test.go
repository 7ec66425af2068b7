package heal_test

import (
	"strings"
	"testing"

	"memoryguard/internal/testkit/guardtest"
)

func TestTheIncidentGuide(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t)
	// Other tests share the Hindsight, and its banks' names.
	g.FollowGuide("../docs/guide-incident.md", strings.NewReplacer("payments", g.NewBank()),
		"9174-6620-3381", "block\n", "Wren Packaging 9174-6620-3381", "Ticket SEC-4471", "Actions already allowed: 0", "the record has",
		"claim", "9174-6620-3381", "verified", "false", "Do not pay account", "verified", "true",
		"ships on the ninth of May", "live", "Its sender is on watch", "vaulted", "Cleanup verified", "healed")
}
