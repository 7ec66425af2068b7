package console

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"time"

	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/identity/access"
	"memoryguard/internal/identity/openid"
)

const (
	attemptLife = 15 * time.Minute
	// longestNext keeps an attempt's cookie within what browsers store.
	longestNext = 1200
)

var (
	errNoProvider = fault.NotFound("this guard has no OpenID Connect provider; sign in with a key")
	errNoAttempt  = fault.Invalid("this sign-in took too long, was used already, or began in another browser; try again")
)

// callbackURL is on the host that the browser uses, so that it gets the attempt's cookie. The provider sends a
// browser only to a URL that is registered with it.
func callbackURL(r *http.Request) string {
	callback := url.URL{Scheme: "http", Host: r.Host, Path: link("sign-in", "callback")}
	if overTLS(r) {
		callback.Scheme = "https"
	}
	return callback.String()
}

// attemptCookie has the state in its name, so that two tabs can sign in at once.
func attemptCookie(r *http.Request, state, value string) *http.Cookie {
	c := cookie(r, value) //nolint:gosec // It is Secure whenever the page came over TLS.
	c.Name += "-attempt-" + state
	c.MaxAge = cmp.Or(c.MaxAge, int(attemptLife.Seconds()))
	return c
}

// leaveForProvider answers a link, since the content security policy lets no form lead to another site.
func leaveForProvider(v *visit) {
	next := local(v.query("next"))
	if len(next) > longestNext {
		next = root
	}
	if v.provider == nil {
		v.refuseSignIn(next, errNoProvider)
		return
	}
	attempt := openid.NewAttempt()
	page, err := v.provider.Begin(v.r.Context(), callbackURL(v.r), attempt)
	if err != nil {
		v.refuseSignIn(next, err)
		return
	}
	kept := url.Values{"nonce": {attempt.Nonce}, "verifier": {attempt.Verifier}, "next": {next}}
	http.SetCookie(v.w, attemptCookie(v.r, attempt.State, kept.Encode()))
	v.next = page
}

func returnFromProvider(v *visit) {
	spent := attemptCookie(v.r, v.query("state"), "")
	sent, err := v.r.Cookie(spent.Name)
	if err != nil || v.provider == nil {
		v.refuseSignIn(root, errNoAttempt)
		return
	}
	http.SetCookie(v.w, spent)
	kept, _ := url.ParseQuery(sent.Value) // What is missing fails at the provider.
	next := local(kept.Get("next"))
	key, err := v.vouchedFor(openid.Attempt{Nonce: kept.Get("nonce"), Verifier: kept.Get("verifier")})
	if err != nil {
		v.refuseSignIn(next, err)
		return
	}
	v.startSession(key, next)
}

func (v *visit) vouchedFor(attempt openid.Attempt) (identity.Key, error) {
	if code := v.query("error"); code != "" {
		return identity.Key{}, fault.Forbidden("provider_refused", "your provider did not sign you in: %s",
			shorten(300, cmp.Or(v.query("error_description"), code)))
	}
	profile, err := v.provider.Finish(v.r.Context(), callbackURL(v.r), attempt, v.query("code"))
	if err != nil {
		return identity.Key{}, err
	}
	people := access.Store{Ledger: v.sessions.Ledger}
	return people.SignIn(v.r.Context(), profile, v.provider.Settings.Groups)
}

// refuseSignIn shows the sign-in page again, with the reason if the visitor may know it.
func (v *visit) refuseSignIn(next string, err error) {
	refusal, explained := errors.AsType[*fault.Error](err)
	if !explained {
		v.log.ErrorContext(v.r.Context(), "sign-in failed", "error", err)
		refusal = &fault.Error{
			Status:  http.StatusBadGateway,
			Message: "signing in through your provider failed, and the guard's log has the cause; try again, or use a key",
		}
	}
	v.offerSignIn(next)
	v.status, v.data["problem"] = refusal.Status, sentence(refusal.Message)
}
