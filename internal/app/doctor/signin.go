package doctor

import (
	"context"

	"memoryguard/internal/app/config"
	"memoryguard/internal/identity/openid"
)

func signIn(ctx context.Context, settings config.Config) (string, []string, error) {
	warnings, err := openid.New(settings.OIDC).Examine(ctx)
	return "the provider answers as " + settings.OIDC.Issuer + "; only a sign-in can check the client and its secret", warnings, err
}
