// Package console serves the analyst's pages. Apart from its sessions it knows only
// the guard's HTTP API, which it calls as the key that signed in, so permissions
// and audit are decided where they are for every other client.
package console

import (
	"embed"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"memoryguard/internal/client"
	"memoryguard/internal/client/proven"
	"memoryguard/internal/fault"
	"memoryguard/internal/identity/access"
	"memoryguard/internal/identity/openid"
	"memoryguard/internal/ledger"
)

const (
	root = "/console"
	// maxUpload bounds an imported file, and maxForm any form: the file comes back in base64 from its preview.
	maxUpload = 16 << 20
	maxForm   = 24 << 20

	policy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

//go:embed assets pages
var files embed.FS

type console struct {
	api      http.Handler
	sessions access.Sessions
	// provider is nil if people sign in with keys alone.
	provider *openid.Provider
	log      *slog.Logger
	mux      *http.ServeMux
}

// Mount serves the console under /console, sends / there, and leaves every other path to the API.
func Mount(api http.Handler, books *ledger.Ledger, provider *openid.Provider, log *slog.Logger) http.Handler {
	c := &console{api: api, sessions: access.Sessions{Ledger: books}, provider: provider, log: log, mux: http.NewServeMux()}
	for _, route := range routes {
		method, path, _ := strings.Cut(route.pattern, " ")
		c.mux.Handle(method+" "+root+strings.TrimSuffix(path, "/"), c.handle(route))
	}
	c.mux.Handle(root+"/{$}", http.RedirectHandler(root, http.StatusFound))
	c.mux.Handle(root+"/", c.handle(route{serve: func(v *visit) { v.err = fault.NotFound("there is no such page") }}))

	origins := http.NewCrossOriginProtection()
	origins.SetDenyHandler(c.handle(route{public: true, serve: func(v *visit) { v.err = errForged }}))
	pages := origins.Handler(c.mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.Path; {
		case path == "/" && (r.Method == http.MethodGet || r.Method == http.MethodHead):
			http.Redirect(w, r, root, http.StatusFound)
		case path == root || strings.HasPrefix(path, root+"/"):
			harden(w.Header())
			pages.ServeHTTP(w, r)
		default:
			api.ServeHTTP(w, r)
		}
	})
}

func harden(header http.Header) {
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
}

var errForged = fault.Forbidden("forged_form",
	"this form did not come from your present session of the console, so nothing was saved; check it, and send it again")

func (c *console) handle(route route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := &visit{console: c, w: w, r: r, page: route.page, status: http.StatusOK, data: object{}}
		v.hints = map[string]string{}
		v.refused, _ = r.Context().Value(refusedKey{}).(*visit)
		if !route.public {
			v.err = v.admit()
		}
		if v.err == nil {
			v.serveOnce(route.serve)
		}
		v.finish()
	})
}

// admit finds the session's key, and checks that a form carries the session's token.
func (v *visit) admit() error {
	token := sessionCookie(v.r)
	key, err := v.sessions.Resume(v.r.Context(), token)
	if err != nil {
		return err
	}
	v.guard = proven.Client(v.api, key)
	if v.load("me", client.Guard("me")); v.err != nil {
		return v.err
	}
	v.data["token"] = v.sessions.FormToken(token)
	if v.r.Method != http.MethodPost {
		return nil
	}
	if err := v.readForm(maxForm); err != nil {
		return err
	}
	v.from = local(v.field("from"))
	if !v.sessions.CheckFormToken(token, v.field("token")) {
		return errForged
	}
	return nil
}

func (v *visit) readForm(limit int64) error {
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, limit)
	err := v.r.ParseForm()
	if err == nil {
		// Memory for all of it, so that no upload is written to disk.
		err = v.r.ParseMultipartForm(limit)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return errTooLarge
	} else if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return fault.Invalid("the form cannot be read")
	}
	return nil
}

var errTooLarge = fault.TooLarge("the console takes files of up to %d MB; use `memoryguard records import` for larger ones", maxUpload>>20)

// local is target if that is a page of the console, and otherwise the overview.
func local(target string) string {
	parsed, err := url.ParseRequestURI(target)
	if err != nil || !strings.HasPrefix(target, root+"/") || strings.Contains(parsed.EscapedPath()+"/", "/../") {
		return root
	}
	return parsed.RequestURI()
}

// link is the path of a page, with each segment escaped.
func link(segments ...any) string {
	path := root
	for _, segment := range segments {
		path += "/" + url.PathEscape(text(segment))
	}
	return path
}
