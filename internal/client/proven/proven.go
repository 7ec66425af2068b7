// Package proven calls the API from within the guard. It stands apart from package client, which the hook links.
package proven

import (
	"net/http"

	"memoryguard/internal/client"
	"memoryguard/internal/identity"
)

// Client is client.InProcess for a key that has already been proven.
func Client(api http.Handler, key identity.KeyID) client.Client {
	return client.InProcess(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		api.ServeHTTP(w, r.WithContext(identity.WithProvenKey(r.Context(), key)))
	}), "")
}
