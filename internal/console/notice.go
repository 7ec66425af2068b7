package console

import (
	"net/url"
	"time"
)

const noticeLife = 2 * time.Minute

// done sends the visitor on, to one of the notices.
func (v *visit) done(notice, next string) { v.tell(notices[notice], next) }

// tell sends the visitor on, and has the next page say what was done, once. The words
// wait on the server, so that no link, reload or bookmark can claim a success.
func (v *visit) tell(notice, next string) {
	target, err := url.Parse(next)
	if v.err != nil || err != nil {
		return
	}
	v.next = next
	v.logMemo(v.memos().Put(v.r.Context(), v.noticeName(target), notice, noticeLife))
}

func (v *visit) noticeName(page *url.URL) string {
	return "notice " + sessionCookie(v.r) + " " + page.Path
}

func (v *visit) showNotice() {
	var notice string
	told, err := v.memos().Take(v.r.Context(), v.noticeName(v.r.URL), &notice)
	if v.logMemo(err); told {
		v.data["notice"] = notice
	}
}

// logMemo logs a failure that must not make an act which succeeded look as if it had not.
func (v *visit) logMemo(err error) {
	if err != nil && v.r.Context().Err() == nil {
		v.log.ErrorContext(v.r.Context(), "console memo failed", "error", err)
	}
}
