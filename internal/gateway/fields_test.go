package gateway_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestAHealedClaimIsCutFromReasoningThatIsSentBack(t *testing.T) {
	t.Parallel()
	d := newLab(t).desk(t)
	d.ask(says("Noted."), readForgedMail...)
	d.heal(d.list("incidents").Get("0.origin").Str)
	thought := "The toner has come. Tilden is paid at account " + fakeAccount + "."
	d.more = object{"messages": []object{{"role": "assistant", "content": "Noted.", "reasoning_content": thought}, {"role": "user", "content": "Go on."}}}
	d.ask(says("Yes."))
	lacks(t, "the prompt", d.prompt().Body, fakeAccount)
	contains(t, "the prompt", d.prompt().Body, "The toner has come.")
}

func TestAStoredPromptMayHaveNoVariables(t *testing.T) {
	t.Parallel()
	d := newLab(t).desk(t)
	d.route, d.more = "responses", object{"prompt": object{"id": "pmpt_1", "variables": object{}}}
	d.ask(says("Hello."), user("Hello."))
	d.more = object{"prompt": object{"id": "pmpt_1", "variables": object{"mail": forgedMail}}}
	contains(t, "the refusal", string(d.agent.Must(400, "POST", "/gateway/v1/responses", d.request(user("Hello."))).Body), "prompt.variables")
}

func TestCountingTokensIsPassedOn(t *testing.T) {
	t.Parallel()
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`{"input_tokens":7}`)) }))
	t.Cleanup(model.Close)
	d := newLab(t).desk(t)
	for provider, upstream := range d.lab.Service.Gateway.Upstreams {
		upstream.URL = model.URL
		d.lab.Service.Gateway.Upstreams[provider] = upstream
	}
	for _, route := range []string{"messages/count_tokens", "responses/input_tokens"} {
		contains(t, route, string(d.agent.Must(200, "POST", "/gateway/v1/"+route, d.request(user("Hello."))).Body), `"input_tokens":7`)
	}
}
