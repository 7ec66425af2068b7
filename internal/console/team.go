package console

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"memoryguard/internal/client"
	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/text/phrase"
)

var teamSection = section{
	Name: "Team", Link: root + "/people", pages: []string{"people", "person", "keys", "webhooks"},
	Icon: "M8 3.5a3 3 0 100 6 3 3 0 000-6M2.5 17a5.5 5 0 0111 0M13.5 4a3 3 0 010 5M17.5 17a5.5 5 0 00-2.5-4.2",
}

// menuOf offers the team's pages only to those whom the API lets in.
func menuOf(me object) []section {
	if me["role"] == "admin" && everyBank(me) {
		return slices.Concat(sections, []section{teamSection})
	}
	return sections
}

// secret is what a form has made, on its way to the one page that shows it.
type secret struct{ Of, Value, Advice string }

func (v *visit) secretName(id string) string { return "secret " + sessionCookie(v.r) + " " + id }

// reveal sends the visitor back to the form's page, which then shows the secret once.
func (v *visit) reveal(made secret) {
	if v.err == nil {
		id := rand.Text()
		v.err = v.memos().Put(v.r.Context(), v.secretName(id), made, noticeLife)
		v.next = with(v.from, "secret", id)
	}
}

func (v *visit) showSecret() {
	if id := v.query("secret"); id != "" && v.err == nil && v.refused == nil {
		var made secret
		_, v.err = v.memos().Take(v.r.Context(), v.secretName(id), &made)
		v.data["secret"], v.r.URL.RawQuery = made, strings.TrimPrefix(with("?"+v.r.URL.RawQuery, "secret", ""), "?")
	}
}

func showPerson(v *visit) {
	var namesakes []any
	for _, id := range v.load("person", v.mirror()).Get("namesakes").Array() {
		namesakes = append(namesakes, v.get(client.Guard("people", id.Str)).Value())
	}
	v.data["namesakes"] = namesakes
	v.listKeys("person_id", v.id())
}

func mergePerson(v *visit) {
	if !strings.HasPrefix(v.field("into"), "person_") {
		v.err = fault.Invalid("give the other person's id, such as person_3; the list of people shows it")
	}
	merged := v.call(http.MethodPost, v.mirror(), v.fields("into"))
	v.tell("They are one person now, and cannot second each other.", link("people", merged.Get("id").Str))
}

func disablePerson(v *visit) {
	v.call(http.MethodPost, v.mirror(), nil)
	v.tell("Disabled. Their keys are revoked and their sessions have ended.", v.from)
}

func enablePerson(v *visit) {
	v.call(http.MethodPost, v.mirror(), nil)
	v.tell("Enabled. They can sign in and be given keys again.", v.from)
}

func showKeys(v *visit) { v.listKeys() }

func (v *visit) listKeys(filter ...string) {
	v.load("list", with(client.Guard("keys"), append(v.filters(), filter...)...))
	v.showSecret()
}

func keyState(shown object) string {
	key, _ := jsondoc.Decode[identity.Key](jsondoc.Encode(shown)) // The API has just encoded it.
	return key.State(time.Now())
}

func createKey(v *visit) {
	request := v.fields("name", "role", "person", "person_id")
	var banks []string
	for line := range strings.Lines(v.field("banks")) {
		if bank := strings.TrimSpace(line); bank != "" {
			banks = append(banks, bank)
		}
	}
	for name, list := range map[string][]string{
		"banks": banks, "grants": v.r.PostForm["grants"], "source_classes": v.r.PostForm["source_classes"],
	} {
		if len(list) > 0 {
			request[name] = list
		}
	}
	if days, err := strconv.Atoi(v.field("days")); err == nil {
		request["expires_at"] = time.Now().AddDate(0, 0, days)
	}
	key := v.call(http.MethodPost, client.Guard("keys"), request)
	v.reveal(secret{Of: key.Get("id").Str + " (" + key.Get("name").Str + ")", Value: key.Get("key").Str})
}

func rotateKey(v *visit) {
	request := object{}
	if seconds, err := strconv.Atoi(v.field("overlap")); err == nil {
		request["overlap_seconds"] = seconds
	}
	if me, _ := v.data["me"].(object); me["id"] == v.id() && request["overlap_seconds"] == 0 {
		v.err = fault.Invalid("you signed in with this key, so you would be signed out before you saw its new secret; " +
			"choose an overlap")
	}
	key := v.call(http.MethodPost, v.mirror(), request)
	ends := key.Get("overlap_ends_at").Time()
	advice := "The old secret has stopped working."
	if request["overlap_seconds"] != 0 {
		advice = "The old secret works until " + phrase.Time(ends) + "."
	}
	v.reveal(secret{Of: v.id() + " (" + key.Get("name").Str + ")", Value: key.Get("key").Str, Advice: advice})
}

func revokeKey(v *visit) {
	v.call(http.MethodDelete, client.Guard("keys", v.id()), nil)
	v.tell("The key is revoked.", v.from)
}

func showWebhooks(v *visit) {
	v.list("list", v.mirror())
	v.showSecret()
}

// hostOf leaves out the rest of a webhook's URL, which often is its password.
func hostOf(address any) string {
	parsed, err := url.Parse(text(address))
	if err != nil {
		return ""
	}
	return parsed.Host
}

func createWebhook(v *visit) {
	request := v.fields("url", "format", "min_severity")
	if types := strings.Fields(strings.ReplaceAll(v.field("types"), ",", " ")); len(types) > 0 {
		request["types"] = types
	}
	hook := v.call(http.MethodPost, v.mirror(), request)
	if hook.Get("format").Str != "standard" {
		v.tell("The webhook is made. Send a test to see that it reaches the channel.", v.from)
		return
	}
	const advice = "The receiver checks signatures with it."
	v.reveal(secret{Of: hook.Get("id").Str, Value: hook.Get("secret").Str, Advice: advice})
}

func testWebhook(v *visit) {
	result := v.call(http.MethodPost, v.mirror(), nil)
	if v.err == nil && !result.Get("delivered").Bool() {
		v.err = fault.Conflict("not_delivered", "the test was not delivered: %s", result.Get("error").Str)
	}
	v.tell("The receiver accepted the test.", v.from)
}

func resumeWebhook(v *visit) {
	v.call(http.MethodPost, v.mirror(), nil)
	v.tell("Delivery is being tried again.", v.from)
}

func deleteWebhook(v *visit) {
	v.call(http.MethodDelete, client.Guard("webhooks", v.id()), nil)
	v.tell("The webhook is deleted.", v.from)
}
