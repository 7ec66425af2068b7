package doctor_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"memoryguard/internal/app/config"
	"memoryguard/internal/app/doctor"
	"memoryguard/internal/client"
)

func TestTheSignInProviderIsExamined(t *testing.T) {
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"issuer": "http://%s", "scopes_supported": ["openid", "groups"], "code_challenge_methods_supported": ["S256"]}`, r.Host)
	}))
	defer provider.Close()
	for _, test := range []struct {
		issuer, scopes string
		want           []string
	}{
		{provider.URL, "profile groups", []string{doctor.OK}},
		{provider.URL, "profile", []string{doctor.OK, doctor.Warning}},
		{provider.URL + "/", "profile groups", []string{doctor.Failed}},
	} {
		settings := config.Default()
		settings.OIDC.Issuer, settings.OIDC.Scopes = test.issuer, strings.Fields(test.scopes)
		var got []string
		for _, finding := range doctor.Examine(t.Context(), settings, client.Client{}) {
			if finding.Part == "sign-in" {
				got = append(got, finding.Status)
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s with %s: got %v, want %v", test.issuer, test.scopes, got, test.want)
		}
	}
}
