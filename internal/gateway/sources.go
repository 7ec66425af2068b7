package gateway

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"memoryguard/envelope"
	"memoryguard/internal/firewall"
	"memoryguard/internal/firewall/origin"
	"memoryguard/internal/gateway/protocol"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/text/mail"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// maxMails bounds the mails of one result that are sources of their own.
const maxMails = 200

// source is a span of a tool's result, and where it came from.
type source struct {
	plaintext.Span
	class envelope.Class
	id    string
}

var (
	senderField = regexp.MustCompile(`(?i)^(from|sender)(_?(address|email))?_?$`)
	bodyField   = regexp.MustCompile(`(?i)^(subject|body|snippet|text|content|message|preview)`)
	// The same fields at the start of a line, as in YAML and in mail that a tool has printed.
	senderLine = regexp.MustCompile(`(?im)^(?:- |  )?(?:from|sender)(?:_?(?:address|email))?: *(.*)$`)
	bodyLine   = regexp.MustCompile(`(?im)^(?:- |  )?(?:subject|body|snippet): `)
	listEntry  = regexp.MustCompile(`(?m)^- \w+: `)
)

// sourcesOf divides a result among its sources: each mail is from its sender, and the rest from the tool or the page.
func sourcesOf(text string, call protocol.Call, settings firewall.Settings) []source {
	rest := source{plaintext.Span{End: len(text)}, settings.Rule(call.Name).Class, cmp.Or(call.Name, "document")}
	if host := fetchedHost(call); host != "" && settings.ReadsOnly(call.Name) {
		rest.class, rest.id = cmp.Or(rest.class, envelope.Web), host
	}
	if call.Name == "" {
		rest.class = envelope.Unknown
	}
	var mails []source
	// What looks like a mail is trusted no more for it.
	if rest.class == "" || rest.class == envelope.Email {
		mails = mailsIn(text)
	}
	rest.class = cmp.Or(rest.class, envelope.ToolOutput)
	if len(mails) > maxMails {
		rest.class, mails = envelope.Email, nil
	}
	if len(mails) == 0 {
		return []source{rest}
	}
	var all []source
	addRest := func(start, end int) {
		if between := text[start:end]; countWords(between) >= 4 || len(sensitive.Find(between)) > 0 {
			all = append(all, source{plaintext.Span{Start: start, End: end}, envelope.Email, rest.id})
		}
	}
	done := 0
	for _, found := range mails {
		addRest(done, found.Start)
		all, done = append(all, found), found.End
	}
	addRest(done, len(text))
	return all
}

func fetchedHost(call protocol.Call) string {
	input, _ := jsondoc.Decode[any]([]byte(call.Arguments))
	for _, to := range origin.Destinations("", input) {
		if to.IsLink() && !to.Mentioned {
			return to.HostName()
		}
	}
	return ""
}

func mailsIn(text string) (mails []source) {
	if gjson.Valid(text) {
		start := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
		value := gjson.Parse(text[start:])
		value.Index = start
		return jsonMails(nil, value, 0)
	}
	entries := listEntry.FindAllStringIndex(text, -1)
	if len(entries) == 0 || entries[0][0] > 0 {
		entries = [][]int{{0}}
	}
	for i, entry := range entries {
		span := plaintext.Span{Start: entry[0], End: len(text)}
		if i+1 < len(entries) {
			span.End = entries[i+1][0]
		}
		if sender := senderOf(text[span.Start:span.End]); sender != "" {
			mails = append(mails, source{span, envelope.Email, sender})
		}
	}
	return mails
}

func senderOf(text string) string {
	if mail.Is("", text) {
		read, _ := mail.Read(text)
		return read.From
	}
	if line := senderLine.FindStringSubmatch(text); line != nil && bodyLine.MatchString(text) {
		return addressIn(line[1])
	}
	return ""
}

// addressIn takes the last address, since a display name may hold another.
func addressIn(text string) (address string) {
	for _, value := range sensitive.Find(text) {
		if value.Kind == sensitive.Email {
			address = value.Canonical
		}
	}
	return address
}

func jsonMails(mails []source, value gjson.Result, depth int) []source {
	const deepest = 4
	sender, hasBody := "", false
	if value.Type == gjson.String && mail.Is("", value.Str) {
		sender, hasBody = senderOf(value.Str), true
	} else if value.IsObject() {
		for name, member := range value.ForEach {
			hasBody = hasBody || bodyField.MatchString(name.Str)
			if senderField.MatchString(name.Str) {
				sender = cmp.Or(sender, addressIn(member.String()))
			}
		}
	}
	if sender != "" && hasBody {
		return append(mails, source{plaintext.Span{Start: value.Index, End: value.Index + len(value.Raw)}, envelope.Email, sender})
	}
	if value.Type == gjson.JSON && depth < deepest {
		for _, member := range value.ForEach {
			mails = jsonMails(mails, member, depth+1)
		}
	}
	return mails
}
