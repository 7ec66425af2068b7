package webhook

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger/audit"
)

const testConsole = "https://guard.example/console"

func held(bank string) alert {
	return alertOf(audit.Entry{Type: "action.held", Bank: bank, Subject: "act_4", Detail: []byte(`{"kind": "payment", "codes": ["unknown_invoice"]}`)}, testConsole)
}

func chat(format string, alerts ...alert) gjson.Result {
	return gjson.ParseBytes(jsondoc.Encode(chatMessage(format, alerts, testConsole)))
}

func TestABanksNameStaysTextInAChat(t *testing.T) {
	const bank = "<!channel> <https://x.example|pay> [pay](https://x.example)"
	slack := chat(slackFormat, held(bank))
	link, place := slack.Get("blocks.1.elements.0.text").Str, slack.Get("blocks.1.elements.1")
	if strings.Count(link, "<") != 1 || strings.Count(link, "|") != 1 || strings.Count(link, ">") != 1 ||
		place.Get("type").Str != "plain_text" || !strings.Contains(place.Get("text").Str, "&lt;!channel&gt;") ||
		slack.Get("text").Str != "[Medium] Payment action act_4 is held until a person approves it (unknown invoice)." {
		t.Errorf("Slack gets %s", slack.Raw)
	}
	teams := chat(teamsFormat, held(bank))
	if run := teams.Get("attachments.0.content.body.0.items.1.inlines.0"); run.Get("type").Str != "TextRun" ||
		run.Get("text").Str != "Memory bank: "+bank || strings.Contains(teams.Raw, `"TextBlock"`) {
		t.Errorf("Teams gets %s", teams.Raw)
	}
}

func TestABurstIsOneMessageThatLeadsWithTheWorst(t *testing.T) {
	// The longest name that a bank can have, of characters that a link must escape.
	burst := slices.Repeat([]alert{held(strings.Repeat("<", 512))}, 99)
	burst = append(burst, alertOf(audit.Entry{Type: "heal.failed", Bank: "pay", Subject: "heal_2"}, testConsole))
	slack := chat(slackFormat, burst...)
	texts := slack.Get("blocks.#.text.text").Array()
	if len(texts) != 6 || !strings.HasPrefix(texts[0].Str, "[High] Heal heal_2") || texts[5].Str != "[Medium] And 95 more." {
		t.Errorf("Slack gets %s", texts)
	}
	const teamsLimit = 28_000
	if size := len(chat(teamsFormat, burst...).Raw); size > teamsLimit {
		t.Errorf("the card has %d bytes", size)
	}
}
