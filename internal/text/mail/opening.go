package mail

import (
	"regexp"
	"strings"

	"memoryguard/internal/text/plaintext"
)

// opening is the lines with which a mail client introduces an earlier message.
type opening struct {
	lines                 int
	sender, name, subject string
	prose                 []string // what they say beyond that
}

const maxOpeningLine = 400

var (
	forwardMark = regexp.MustCompile(`(?i)^\s*(?:_{8,}|[-_ ]*(?:original message|forwarded message|begin forwarded message|` +
		`ursprüngliche nachricht|original-nachricht|weitergeleitete nachricht|anfang der weitergeleiteten nachricht|` +
		`message d['’]origine|message original|message transféré|début du message (?:réexpédié|transféré)|` +
		`mensaje original|mensaje reenviado|inicio del mensaje reenviado|mensagem original|mensagem encaminhada)[-_ :]*)$`)
	attribution = regexp.MustCompile(`^\s*(?:(?:On|Le|El|Em) (.+) (?:wrote|a écrit|escribió|escreveu)|Am (.+ schrieb .+)|` +
		`(.+@.+) (?:wrote|writes|schrieb))[ \x{a0}]?:$`)
	dateToken = regexp.MustCompile(`(?i)^(?:\d{1,4}(?:[./-]\d{1,2}[./-]\d{1,4})?|\d{1,2}[:h]\d\d(?::\d\d)?(?:[ap]m)?|` +
		`(?:gmt|utc)?[+-]\d\d:?\d\d|\d\d?(?:st|nd|rd|th|er))$`)
	dateWords = plaintext.Set(`at am pm a.m p.m um uhr à a las la de às schrieb gmt utc cet cest mez mesz bst est edt pst pdt cst cdt ist
		mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday
		mo di mi do fr sa so montag dienstag mittwoch donnerstag freitag samstag sonntag
		lun mar mer jeu ven sam dim lundi mardi mercredi jeudi vendredi samedi dimanche
		mié jue vie sáb dom lunes martes miércoles jueves viernes sábado domingo
		jan feb apr may jun jul aug sep sept oct nov dec january february march april june july august september october
		november december januar februar märz mai juni juli okt oktober dez dezember
		janv janvier févr février mars avr avril juin juil juillet août septembre octobre novembre déc décembre
		ene enero febrero marzo abr abril mayo junio julio ago agosto septiembre octubre noviembre dic diciembre`)
)

// quotedFields gives the meaning of each name in a quoted header.
var quotedFields = func() map[string]string {
	fields := map[string]string{}
	for meaning, names := range map[string]string{
		"from":    "from,von,de,expéditeur",
		"date":    "sent,date,gesendet,datum,envoyé,enviado,enviado el,enviada em,fecha,data",
		"people":  "to,cc,bcc,an,kopie,à,a,pour,para,cci,cco",
		"subject": "subject,betreff,objet,sujet,asunto,assunto",
		"other":   "reply-to,antwort an,répondre à,responder a,importance,priorität,importancia,attachments,anlagen",
	} {
		for name := range strings.SplitSeq(names, ",") {
			fields[name] = meaning
		}
	}
	return fields
}()

func openingAt(lines []line) (opening, bool) {
	text := lines[0].text
	if text == "" {
		return opening{}, false
	}
	if o, ok := quotedHeader(lines); ok {
		return o, true
	}
	if mayBeMark(text) && forwardMark.MatchString(text) {
		skip := nextFilled(lines, 1)
		o, ok := quotedHeader(lines[skip:])
		o.lines += skip
		return o, ok || !strings.HasSuffix(text, "__") // a bare rule only counts above a header
	}
	if o, ok := attributed(text); ok {
		return o, true
	}
	if len(lines) > 1 && lines[1].depth == lines[0].depth && startsAttribution(text) && !startsAttribution(lines[1].text) {
		o, ok := attributed(text + " " + lines[1].text) // the client wrapped it
		o.lines++
		return o, ok
	}
	return opening{}, false
}

func mayBeMark(text string) bool { return len(text) < 100 && strings.ContainsAny(text, "-_:") }

func startsAttribution(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return plaintext.Among(first, "On Le El Em Am")
}

// attributed reads "On Tuesday, Dana <dana@partner.example> wrote:".
func attributed(text string) (opening, bool) {
	if !strings.HasSuffix(text, ":") || len(text) > maxOpeningLine {
		return opening{}, false
	}
	match := attribution.FindStringSubmatch(text)
	if match == nil || !strings.ContainsAny(text, "@0123456789") {
		return opening{}, false
	}
	o := opening{lines: 1}
	o.sender, o.name = mailbox(withoutDate(match[1] + match[2] + match[3]))
	if !isName(o.name) {
		o.name, o.prose = "", []string{text}
	}
	return o, true
}

// withoutDate drops the words of one date, and no more numbers than one has.
func withoutDate(text string) string {
	const maxDigits = 18
	var rest []string
	digits, bareInRow := 0, 0
	for word := range strings.FieldsSeq(text) {
		token := strings.ToLower(strings.Trim(word, ",.()"))
		if len(token) >= 3 && strings.Trim(token, "0123456789") == "" {
			bareInRow++
		} else {
			bareInRow = 0
		}
		digits += len(token) - len(strings.Map(dropDigit, token))
		if bareInRow > 1 || digits > maxDigits && dateToken.MatchString(token) {
			return text
		}
		if !dateWords[token] && !dateToken.MatchString(token) {
			rest = append(rest, word)
		}
	}
	return strings.Join(rest, " ")
}

func quotedField(text string) (meaning, value string) {
	colon := strings.IndexByte(text[:min(len(text), 24)], ':')
	if colon < 0 {
		return "", ""
	}
	return quotedFields[strings.ToLower(strings.Trim(text[:colon], " \t*\u00a0"))], strings.Trim(text[colon+1:], " \t*\u00a0")
}

// quotedHeader reads a block of From, Sent, To and Subject lines.
func quotedHeader(lines []line) (opening, bool) {
	const maxLines = 40
	var o opening
	seen := map[string]bool{}
	previous := ""
	for i, l := range lines[:min(len(lines), maxLines)] {
		meaning, value := quotedField(l.text)
		wrapped := meaning == "" && previous == "people" && strings.Contains(l.text, "@") && besidesNames(l.text) == ""
		if l.text == "" && !seen["subject"] || wrapped || isMailLink(l.text) && i > 0 {
			continue
		}
		repeated := seen[meaning] && meaning != "people" && meaning != "other"
		if meaning == "" || repeated || (i == 0) != (meaning == "from") || l.depth != lines[0].depth {
			break
		}
		seen[meaning], previous, o.lines = true, meaning, i+1
		keep := ""
		switch meaning {
		case "from":
			o.sender, o.name = mailbox(value)
			keep = besidesNames(value)
		case "subject":
			o.subject = value
		case "people":
			keep = besidesNames(value)
		case "date":
			if !isName(withoutDate(value)) {
				keep = l.text
			}
		default:
			keep = l.text
		}
		if keep != "" {
			o.prose = append(o.prose, keep)
		}
	}
	// "From: Bremen, To: Kiel" is a shipment.
	if len(seen) < 2 || o.sender == "" && !seen["subject"] {
		return opening{}, false
	}
	for i := nextFilled(lines, o.lines); i < len(lines) && isMailLink(lines[i].text); i = nextFilled(lines, i+1) {
		o.lines = i + 1
	}
	return o, true
}

// isMailLink knows the line that an address's link in HTML becomes.
func isMailLink(text string) bool {
	return strings.HasPrefix(text, "mailto:") && dropAddresses(text) == ""
}
