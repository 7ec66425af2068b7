package console

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/client"
	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
)

const (
	idleLimit = 30 * time.Minute
	ageLimit  = 12 * time.Hour
)

// sessions live in the ledger, by the digest of their cookie, so any replica can resume one.
type sessions struct{ books *ledger.Ledger }

func digest(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

// start returns the token of a new session, and ends the one that it replaces.
func (s sessions) start(ctx context.Context, key ledger.Key, replaced string) (string, error) {
	token := rand.Text()
	batch := &pgx.Batch{}
	batch.Queue(`DELETE FROM console_sessions WHERE digest = $1 OR created_at < now() - $2::interval`, digest(replaced), ageLimit)
	batch.Queue(`INSERT INTO console_sessions (digest, key_id) VALUES ($1, $2)`, digest(token), key.ID)
	ledger.QueueEvent(batch, ledger.Caller{Key: key}, "console.signed_in", key.ID.String(), nil)
	return token, ledger.Send(ctx, s.books.DB, batch)
}

func (s sessions) resume(ctx context.Context, token string) (key ledger.KeyID, err error) {
	if token == "" {
		return 0, ledger.ErrUnauthenticated
	}
	err = s.books.DB.QueryRow(ctx, `UPDATE console_sessions SET seen_at = now()
		WHERE digest = $1 AND seen_at > now() - $2::interval AND created_at > now() - $3::interval RETURNING key_id`,
		digest(token), idleLimit, ageLimit).Scan(&key)
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, ledger.ErrUnauthenticated
	}
	return key, err
}

func (s sessions) end(ctx context.Context, key ledger.Key, token string) error {
	batch := &pgx.Batch{}
	batch.Queue(`DELETE FROM console_sessions WHERE digest = $1`, digest(token))
	ledger.QueueEvent(batch, ledger.Caller{Key: key}, "console.signed_out", key.ID.String(), nil)
	return ledger.Send(ctx, s.books.DB, batch)
}

// formToken is known only to pages of that session, and does not give its cookie away.
func (s sessions) formToken(token string) string {
	mac := hmac.New(sha256.New, s.books.Subkey("console forms"))
	mac.Write([]byte(token))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

func (s sessions) checkFormToken(token, given string) bool {
	return hmac.Equal([]byte(s.formToken(token)), []byte(given))
}

// cookie is bound to its host wherever the browser uses HTTPS. A client that lies about that harms only itself.
func cookie(r *http.Request, token string) *http.Cookie {
	c := &http.Cookie{Name: "memoryguard", Value: token, Path: root, HttpOnly: true, SameSite: http.SameSiteLaxMode}
	if r.TLS != nil || strings.HasPrefix(r.Header.Get("X-Forwarded-Proto"), "https") {
		c.Name, c.Path, c.Secure = "__Host-memoryguard", "/", true
	}
	if token == "" {
		c.MaxAge = -1
	}
	return c
}

func sessionCookie(r *http.Request) string {
	sent, err := r.Cookie(cookie(r, "").Name)
	if err != nil {
		return ""
	}
	return sent.Value
}

func showSignIn(v *visit) { v.data["next"] = local(v.r.URL.Query().Get("next")) }

func signIn(v *visit) {
	if v.err = v.readForm(16 << 10); v.err != nil {
		return
	}
	next := local(v.field("next"))
	var key ledger.Key
	err := client.InProcess(v.api, v.field("key")).Call(v.r.Context(), http.MethodGet, client.Guard("me"), nil, &key)
	switch {
	case fault.Code(err) == fault.Code(ledger.ErrUnauthenticated):
		v.status, v.data["problem"] = http.StatusUnauthorized, "That key is unknown, expired or revoked."
	case err != nil:
		v.err = err
	case !key.Is(ledger.Analyst):
		v.status, v.data["problem"] = http.StatusForbidden, "That is an agent's key. Sign in with your own analyst or admin key."
	default:
		var token string
		if token, v.err = v.sessions.start(v.r.Context(), key, sessionCookie(v.r)); v.err == nil {
			http.SetCookie(v.w, cookie(v.r, token))
			v.next = next
		}
	}
	v.data["next"] = next
}

func signOut(v *visit) {
	var key ledger.Key
	if v.err = v.guard.Call(v.r.Context(), http.MethodGet, client.Guard("me"), nil, &key); v.err != nil {
		return
	}
	if v.err = v.sessions.end(v.r.Context(), key, sessionCookie(v.r)); v.err == nil {
		http.SetCookie(v.w, cookie(v.r, ""))
		v.done("signed-out", link("sign-in"))
	}
}
