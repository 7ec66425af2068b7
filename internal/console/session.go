package console

import (
	"net/http"
	"strings"

	"memoryguard/internal/client"
	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
)

// cookie is bound to its host wherever the browser uses HTTPS. A client that lies about that harms only itself.
func cookie(r *http.Request, token string) *http.Cookie {
	c := &http.Cookie{Name: "memoryguard", Value: token, Path: root, HttpOnly: true, SameSite: http.SameSiteLaxMode}
	if overTLS(r) {
		c.Name, c.Path, c.Secure = "__Host-memoryguard", "/", true
	}
	if token == "" {
		c.MaxAge = -1
	}
	return c
}

func overTLS(r *http.Request) bool {
	return r.TLS != nil || strings.HasPrefix(r.Header.Get("X-Forwarded-Proto"), "https")
}

func sessionCookie(r *http.Request) string {
	sent, err := r.Cookie(cookie(r, "").Name)
	if err != nil {
		return ""
	}
	return sent.Value
}

func showSignIn(v *visit) {
	v.offerSignIn(local(v.r.URL.Query().Get("next")))
	if v.query("after") == "signed-out" && sessionCookie(v.r) == "" {
		v.data["notice"] = "You are signed out."
	}
}

func (v *visit) offerSignIn(next string) {
	v.data["next"] = next
	if v.provider != nil {
		v.data["provider"] = v.provider.Settings.Name
	}
}

func (v *visit) startSession(key identity.Key, next string) {
	var token string
	if token, v.err = v.sessions.Start(v.r.Context(), key, sessionCookie(v.r)); v.err == nil {
		http.SetCookie(v.w, cookie(v.r, token))
		v.next = next
	}
}

func signIn(v *visit) {
	if v.err = v.readForm(16 << 10); v.err != nil {
		return
	}
	next := local(v.field("next"))
	var key identity.Key
	err := client.InProcess(v.api, v.field("key")).Call(v.r.Context(), http.MethodGet, client.Guard("me"), nil, &key)
	switch {
	case fault.Code(err) == fault.Code(identity.ErrUnauthenticated):
		v.status, v.data["problem"] = http.StatusUnauthorized, "That key is unknown, expired or revoked."
	case err != nil:
		v.err = err
	case !key.Is(identity.Analyst):
		v.status, v.data["problem"] = http.StatusForbidden, "That is an agent's key. Sign in with your own analyst or admin key."
	default:
		v.startSession(key, next)
	}
	v.offerSignIn(next)
}

func signOut(v *visit) {
	var key identity.Key
	if v.err = v.guard.Call(v.r.Context(), http.MethodGet, client.Guard("me"), nil, &key); v.err != nil {
		return
	}
	if v.err = v.sessions.End(v.r.Context(), key, sessionCookie(v.r)); v.err == nil {
		http.SetCookie(v.w, cookie(v.r, ""))
		v.next = with(link("sign-in"), "after", "signed-out")
	}
}
