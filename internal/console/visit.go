package console

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
	"memoryguard/internal/fault"
	"memoryguard/internal/identity/access"
	"memoryguard/internal/text/display"
)

// object is JSON from the API, which templates read by the names in openapi.yaml.
type object = map[string]any

const (
	pageSize = 50
	// Reading withheld text is audited, so only as much is opened as one person can judge at a time.
	textsAtOnce = 10
)

// visit is one request. After its first error every call to the API does nothing, so handlers read straight through.
type visit struct {
	*console
	w     http.ResponseWriter
	r     *http.Request
	guard client.Client
	err   error

	// It ends with an error, a redirect to next, or a page. With none of them, the handler has replied itself.
	next   string
	page   string
	data   object
	status int

	// from is the page that a form was on, and refused the form whose error this page shows.
	from    string
	refused *visit
	// hints is what to say beside each filter that was mistyped.
	hints map[string]string
}

type refusedKey struct{}

func (v *visit) do(method, path string, body any) (reply client.Reply) {
	if v.err != nil {
		return reply
	}
	reply, v.err = v.guard.Do(v.r.Context(), method, path, body, nil)
	if v.err == nil {
		reply = v.checkFilters(path, reply)
		v.err = reply.Err()
	}
	return reply
}

func (v *visit) memos() access.Memos { return access.Memos{Ledger: v.sessions.Ledger} }

func (v *visit) call(method, path string, body any) gjson.Result {
	if reply := v.do(method, path, body); v.err == nil {
		return gjson.ParseBytes(reply.Body)
	}
	return gjson.Result{}
}

func (v *visit) get(path string) gjson.Result { return v.call(http.MethodGet, path, nil) }

// show gives the page a reply under a name.
func (v *visit) show(name string, reply gjson.Result) gjson.Result {
	v.data[name] = reply.Value()
	return reply
}

func (v *visit) load(name, path string) gjson.Result { return v.show(name, v.get(path)) }

// list loads the page of a list that the visitor is on, with the filters named.
func (v *visit) list(name, path string, filters ...string) gjson.Result {
	return v.load(name, with(path, v.filters(filters...)...))
}

// pageOf is the visitor's page of a list that the API gives whole: its items, and the page as a template reads it.
func pageOf[T any](v *visit, all []T, size int) ([]T, object) {
	start, _ := strconv.Atoi(v.query("cursor")) // Anything else is the first page.
	start = min(max(start, 0), len(all))
	end := min(start+size, len(all))
	page := object{"items": all[start:end], "total": len(all)}
	if end < len(all) {
		page["next_cursor"] = strconv.Itoa(end)
	}
	return all[start:end], page
}

func (v *visit) filters(names ...string) []string {
	pairs := []string{"limit", strconv.Itoa(pageSize), "cursor", v.query("cursor")}
	for _, name := range names {
		pairs = append(pairs, name, v.query(name))
	}
	return pairs
}

// with sets a path's query parameters from name, value pairs. An empty value removes one.
func with(path string, pairs ...string) string {
	path, given, _ := strings.Cut(path, "?")
	query, _ := url.ParseQuery(given)
	for i := 0; i+1 < len(pairs); i += 2 {
		if query.Set(pairs[i], pairs[i+1]); pairs[i+1] == "" {
			query.Del(pairs[i])
		}
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

// mirror is the API's path for this page: most have the same one under /guard/v1.
func (v *visit) mirror() string {
	return client.Guard() + strings.TrimPrefix(v.r.URL.EscapedPath(), root)
}

// inBank is the API's path for something in the bank that the page's path names.
func (v *visit) inBank(segments ...string) string {
	return client.Guard(append([]string{"banks", v.r.PathValue("bank")}, segments...)...)
}

func (v *visit) id() string               { return v.r.PathValue("id") }
func (v *visit) query(name string) string { return strings.TrimSpace(v.r.URL.Query().Get(name)) }
func (v *visit) field(name string) string { return strings.TrimSpace(v.r.PostForm.Get(name)) }

// fields is a request body of those fields of the form that are filled in.
func (v *visit) fields(names ...string) object {
	body := object{}
	for _, name := range names {
		if value := v.field(name); value != "" {
			body[name] = value
		}
	}
	return body
}

func (v *visit) finish() {
	switch {
	case v.err != nil:
		v.fail()
	case v.next != "":
		http.Redirect(v.w, v.r, v.next, http.StatusSeeOther)
	case v.page != "":
		v.render()
	}
}

func (v *visit) refusal() *fault.Error {
	if refusal, ok := errors.AsType[*fault.Error](v.err); ok {
		return refusal
	}
	return &fault.Error{Status: http.StatusServiceUnavailable, Message: "the guard cannot serve this page now; its log has the cause"}
}

func (v *visit) fail() {
	if _, explained := errors.AsType[*fault.Error](v.err); !explained && v.r.Context().Err() == nil {
		v.log.ErrorContext(v.r.Context(), "console request failed", "error", v.err)
	}
	switch {
	case v.refusal().Status == http.StatusUnauthorized:
		http.Redirect(v.w, v.r, with(link("sign-in"), "next", v.returnTo()), http.StatusSeeOther)
	case v.from != "":
		// The form's own page again, with the reason and with what was typed.
		again := v.r.Clone(context.WithValue(v.r.Context(), refusedKey{}, v))
		again.Method, again.Body = http.MethodGet, http.NoBody
		again.URL, _ = url.ParseRequestURI(v.from) // local has parsed it
		v.mux.ServeHTTP(v.w, again)
	default:
		shown := cmp.Or(v.refused, v).refusal()
		v.page, v.status, v.refused = "error", shown.Status, nil
		v.data["status"], v.data["detail"] = shown.Status, sentence(shown.Message)
		v.render()
	}
}

func (v *visit) render() {
	here, form := cmp.Or(v.from, with(v.r.URL.RequestURI(), "resume", "")), v.r.PostForm
	kept := v.unsaved()
	if kept.Fields != nil {
		form = kept.Fields
	} else if v.r.Method == http.MethodGet && v.data["me"] != nil {
		v.showNotice()
	}
	maps.Copy(v.data, object{
		"here": here, "query": v.r.URL.Query(), "form": form, "hints": v.hints, "once": rand.Text(),
		"page": v.page, "bank": v.r.PathValue("bank"), "id": v.id(),
	})
	if v.refused != nil {
		refusal := v.refused.refusal()
		v.status, v.data["problem"] = refusal.Status, sentence(refusal.Message)
	}
	var page bytes.Buffer
	if err := templates()[v.page].Execute(&page, v.data); err != nil {
		v.log.ErrorContext(v.r.Context(), "console page failed", "page", v.page, "error", err)
		http.Error(v.w, "This page cannot be shown. The guard's log has the cause.", http.StatusInternalServerError)
		return
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(v.status)
	if shown := display.Visible(page.String()); kept.Fields == nil {
		_, _ = io.WriteString(v.w, shown)
	} else {
		_ = kept.refill(v.w, shown)
	}
}
