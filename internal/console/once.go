package console

import (
	"context"
	"net/http"
	"time"

	"memoryguard/internal/fault"
)

const (
	// formLife is how long a form may take, and how long the same one counts as a double click.
	formLife     = 10 * time.Minute
	twinPatience = time.Minute
)

// serveOnce carries a form out once, however often it arrives: a twin is sent where the first went.
// Each page gives its forms a "once" of their own, so the same act from a fresh page is a new one.
func (v *visit) serveOnce(serve func(*visit)) {
	if v.r.Method != http.MethodPost || v.field("once") == "" {
		serve(v)
		return
	}
	// A browser drops the first request of a double click, which must not cut its act short.
	request := v.r
	ctx, cancel := context.WithTimeout(context.WithoutCancel(request.Context()), formLife)
	defer cancel()
	name := "form " + sessionCookie(v.r) + " " + v.r.URL.Path + " " + v.r.PostForm.Encode()
	if v.next, v.err = v.awaitTurn(ctx, name); v.err != nil || v.next != "" {
		return
	}
	v.r = request.WithContext(ctx)
	serve(v)
	if v.err == nil && v.next != "" {
		v.logMemo(v.memos().Put(ctx, name, v.next, formLife))
	} else {
		_, err := v.memos().Take(ctx, name, nil) // a refusal or a preview has changed nothing
		v.logMemo(err)
	}
	v.r = request
}

// awaitTurn gives the page that a twin of the form has led to, or "" once the form is this visit's to carry out.
func (v *visit) awaitTurn(ctx context.Context, name string) (next string, err error) {
	for start := time.Now(); time.Since(start) < twinPatience && v.r.Context().Err() == nil; {
		if claimed, err := v.memos().Claim(ctx, name, formLife); claimed || err != nil {
			return "", err
		}
		if _, err := v.memos().Read(ctx, name, &next); next != "" || err != nil {
			return next, err
		}
		time.Sleep(100 * time.Millisecond)
	}
	return "", fault.Conflict("form_in_progress", "this form was sent twice, and the first has not finished; reload the page in a moment")
}
