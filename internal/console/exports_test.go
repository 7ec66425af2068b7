package console_test

import (
	"crypto/sha256"
	"encoding/base64"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"memoryguard/internal/client"
	"memoryguard/internal/testkit/guardtest"
)

// outsideCode is what a Markdown reader would treat as live. A span ends at the next run of as many backticks.
func outsideCode(markdown string) string {
	var live strings.Builder
	for line := range strings.Lines(markdown) {
		fence, held := "", ""
		for _, token := range regexp.MustCompile("`+|[^`]+").FindAllString(line, -1) {
			switch {
			case token == fence:
				fence, held = "", ""
			case fence != "":
				held += token
			case token[0] == '`':
				fence = token
			default:
				live.WriteString(token)
			}
		}
		live.WriteString(held)
	}
	return live.String()
}

func TestExportsKeepUsersTextAsText(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t)
	bank := stage(t, g, "bank-change")
	const reason = "=cmd|' /C calc'!A0\n# Heading ``" + hostile
	analyst := g.NewKey("analyst", object{"name": "@SUM(1+1)" + hostile})
	answer := g.Recall(bank, "Where is Acme Supplies paid?"+hostile).AnswerID()
	g.Must(200, "PUT", client.Guard("banks", bank, "answers", answer), object{"text": "=1+1 " + lie + hostile})
	allowed := g.Must(200, "POST", client.Guard("banks", bank, "actions"), object{"kind": "payment", "answer_id": answer, "fields": object{
		"payees": []object{{"vendor": "juniper", "account": "5530-1146-9027", "amount": "10.00", "currency": "INR"}},
	}}).Get("id").Str
	id := heal(t, analyst, bank, first(g, "incidents", "origin"), reason)
	v := signIn(t, analyst)
	download := func(format, extension string) string {
		reply := v.get(pageOf("banks", bank, "heals", id, "report") + "?format=" + format)
		if reply.Header.Get("Content-Disposition") != "attachment; filename="+id+"-report"+extension {
			t.Fatalf("%s: %d %v", format, reply.StatusCode, reply.Header)
		}
		for _, want := range []string{lie, truth, allowed, "calc", "@SUM("} {
			if !strings.Contains(reply.text, want) {
				t.Errorf("the %s lacks %s", format, want)
			}
		}
		if cell := regexp.MustCompile(`(?m)^\s*[=+@].*`).FindString(reply.text); cell != "" && format != "html" {
			t.Errorf("a line of the %s is a formula: %s", format, cell)
		}
		return reply.text
	}

	page, err := html.Parse(strings.NewReader(download("html", ".html")))
	if err != nil {
		t.Fatal(err)
	}
	ours := regexp.MustCompile(`^(html|head|meta|title|style|body|article|header|footer|section|div|span|p|h[2-5]|d[ltd]|table|thead|tbody|t[rhd]|code|strong)$`)
	var style, policy string
	for node := range page.Descendants() {
		if node.Type == html.ElementNode && !ours.MatchString(node.Data) {
			t.Errorf("the HTML has a <%s>", node.Data)
		} else if node.Type == html.ElementNode && node.Data == "style" {
			sum := sha256.Sum256([]byte(node.FirstChild.Data))
			style = base64.StdEncoding.EncodeToString(sum[:])
		}
		for _, attribute := range node.Attr {
			if strings.HasPrefix(attribute.Val, "default-src 'none'") {
				policy = attribute.Val
			} else if strings.HasPrefix(attribute.Key, "on") || attribute.Key == "src" || attribute.Key == "href" {
				t.Errorf("the HTML has %s=%s", attribute.Key, attribute.Val)
			}
		}
	}
	if style == "" || !strings.Contains(policy, style) {
		t.Errorf("the policy %q does not let the file's own style in", policy)
	}

	markdown := download("markdown", ".md")
	if live := regexp.MustCompile(`.*(<|javascript|=1|calc|SUM|Heading|\x{202e}|<no value>|0x[0-9a-f]{8}).*`).FindString(outsideCode(markdown)); live != "" {
		t.Errorf("this is live in the Markdown: %s", live)
	}

	if printed, err := analyst.Run("", "report", bank, id); err != nil || !strings.Contains(printed, "Gate: **allow**") {
		t.Errorf("the command printed %s, %v", printed, err)
	}

	made := gjson.Parse(download("json", ".json"))
	if made.Get("heal.reason").Str != reason || !made.Get("verified").Bool() || made.Get("allowed_actions.0.id").Str != allowed || made.Get("origins.#").Int() != 1 {
		t.Errorf("the JSON is %s", made.Raw)
	}
	anchor := made.Get("audit.0.seq").Raw + ":" + made.Get("audit.0.mac").Str
	if !g.Must(200, "GET", "/guard/v1/audit/verify?anchor="+anchor, nil).Get("ok").Bool() {
		t.Errorf("the report's anchor %s is not in the chain", anchor)
	}
}
