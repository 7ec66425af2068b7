package console

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

const (
	maxDraft  = 512 << 10
	draftLife = time.Hour
)

// draft is a form that was not carried out, and that its page shows again.
type draft struct {
	// Page is the path that it was on, and Action the one that it was sent to.
	Page, Action string
	Fields       url.Values
}

// returnTo is where a visitor who has no session goes on after signing in. What they typed waits for them there.
func (v *visit) returnTo() string {
	switch {
	case v.r.URL.Path == root || v.r.URL.Path == link("sign-out"):
		return ""
	case v.r.Method != http.MethodPost:
		return v.r.URL.RequestURI()
	}
	unread := v.readForm(maxDraft)
	from := v.field("from")
	if referrer, err := url.Parse(v.r.Referer()); from == "" && err == nil && referrer.Path != v.r.URL.Path {
		from = referrer.RequestURI()
	}
	page, _ := url.Parse(local(from)) // local has parsed it
	// Only a form of a session that once was real is kept, and only its last, so a stranger can store nothing.
	session := sessionCookie(v.r)
	id := fmt.Sprintf("%.16x", sha256.Sum256([]byte("draft "+session)))
	if unread == nil && v.sessions.CheckFormToken(session, v.field("token")) {
		v.logMemo(v.memos().Put(v.r.Context(), "draft "+id, draft{page.Path, v.r.URL.Path, v.r.PostForm}, draftLife))
	}
	return with(page.RequestURI(), "resume", id)
}

// resume gives back the form that the page's address names, and says that it was not saved.
func (v *visit) resume() (kept draft) {
	if next, err := url.Parse(text(v.data["next"])); err == nil && next.Query().Has("resume") && v.data["me"] == nil {
		v.data["unsaved"] = "Your session had ended, so nothing was saved. Sign in to go back to the form."
	}
	if v.query("resume") == "" || v.data["me"] == nil {
		return draft{}
	}
	_, err := v.memos().Take(v.r.Context(), "draft "+v.query("resume"), &kept)
	if v.logMemo(err); kept.Page != v.r.URL.Path {
		v.data["unsaved"] = "Your session had ended, so nothing was saved. Fill the form in again."
		return draft{}
	}
	v.data["unsaved"] = "Your session had ended, so nothing was saved. Here is what you typed: check it, and send it again."
	return kept
}

// unsaved is the form that the page shows again, if there is one.
func (v *visit) unsaved() draft {
	if v.refused != nil {
		return draft{Action: v.refused.r.URL.Path, Fields: v.refused.r.PostForm}
	}
	return v.resume()
}
