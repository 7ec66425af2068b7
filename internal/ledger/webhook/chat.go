package webhook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memoryguard/internal/jsondoc"
	"memoryguard/internal/text/display"
	"memoryguard/internal/text/phrase"
)

// The formats of a webhook.
const (
	standardFormat = "standard"
	slackFormat    = "slack"
	teamsFormat    = "teams"
)

// alertsInMessage keeps a burst from drowning the channel, and within the chats' limits on size and rate.
const alertsInMessage = 5

// chatMessage is one message for all the alerts that are due: the most severe in full, and a count of the rest.
func chatMessage(format string, alerts []alert, console string) jsondoc.Object {
	alerts = slices.Clone(alerts)
	slices.SortStableFunc(alerts, func(a, b alert) int { return cmp.Compare(rank(b.Severity), rank(a.Severity)) })
	if rest := len(alerts) - alertsInMessage; rest > 0 {
		summary := "And " + phrase.Number(rest) + " more."
		more := alert{Severity: alerts[alertsInMessage].Severity, Summary: summary, Link: console}
		alerts = append(alerts[:alertsInMessage], more)
	}
	if format == slackFormat {
		return slackMessage(alerts)
	}
	return teamsMessage(alerts)
}

// headline leads with the severity.
func (a alert) headline() string {
	if a.Severity == "" {
		return a.Summary
	}
	return "[" + phrase.Capital(a.Severity) + "] " + a.Summary
}

// place names the bank. An agent may have chosen that name, so it goes only where no markup is read.
func (a alert) place() string {
	return "Memory bank: " + display.Visible(fmt.Sprintf("%.100s", a.bank))
}

const linkText = "Open in MemoryGuard"

var escapeForSlack = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

// slackMessage is in Block Kit. The link is no button, since Slack expects an app to answer a button's click.
func slackMessage(alerts []alert) jsondoc.Object {
	plain := func(text string) jsondoc.Object {
		return jsondoc.Object{"type": "plain_text", "text": escapeForSlack(text), "emoji": false}
	}
	var blocks []jsondoc.Object
	for _, a := range alerts {
		link := fmt.Sprintf("<%s|%s>", escapeForSlack(a.Link), linkText)
		footer := []jsondoc.Object{{"type": "mrkdwn", "text": link, "verbatim": true}}
		if a.bank != "" {
			footer = append(footer, plain(a.place()))
		}
		blocks = append(blocks,
			jsondoc.Object{"type": "section", "text": plain(a.headline())},
			jsondoc.Object{"type": "context", "elements": footer})
	}
	// The text is what a notification shows.
	return jsondoc.Object{"text": escapeForSlack(alerts[0].headline()), "blocks": blocks, "unfurl_links": false}
}

// teamsMessage is an Adaptive Card, as a workflow's webhook takes it. A TextRun, unlike a TextBlock, reads no Markdown.
func teamsMessage(alerts []alert) jsondoc.Object {
	line := func(run jsondoc.Object) jsondoc.Object {
		run["type"] = "TextRun"
		return jsondoc.Object{"type": "RichTextBlock", "inlines": []jsondoc.Object{run}}
	}
	var body []jsondoc.Object
	for _, a := range alerts {
		color := cmp.Or(map[string]string{"high": "Attention", "medium": "Warning"}[a.Severity], "Default")
		items := []jsondoc.Object{line(jsondoc.Object{"text": a.headline(), "weight": "Bolder", "color": color})}
		if a.bank != "" {
			items = append(items, line(jsondoc.Object{"text": a.place(), "isSubtle": true}))
		}
		open := jsondoc.Object{"type": "Action.OpenUrl", "title": linkText, "url": a.Link}
		items = append(items, jsondoc.Object{"type": "ActionSet", "actions": []jsondoc.Object{open}})
		body = append(body, jsondoc.Object{"type": "Container", "separator": true, "items": items})
	}
	return jsondoc.Object{"type": "message", "attachments": []jsondoc.Object{{
		"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": nil,
		"content": jsondoc.Object{
			"$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
			"type":    "AdaptiveCard", "version": "1.2", "body": body,
		},
	}}}
}
