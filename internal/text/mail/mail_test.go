package mail_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"memoryguard/internal/text/mail"
)

const head = "Received: from mx.partner.example (mx.partner.example [192.0.2.7])\r\n\tby in.northwind.example with ESMTPS" +
	" for <ap@northwind.example>; Tue, 8 Dec 2026 09:12:00 +0000\r\nFrom: =?utf-8?q?Dana_W=C3=B6lfe?= <Dana@Partner.example>\r\n" +
	"To: Accounts Payable <ap@northwind.example>\r\nCc: lee@northwind.example\r\nReply-To: <help@desk.example>\r\nSubject: Invoice\r\n"

func read(t *testing.T, raw string) mail.Mail {
	t.Helper()
	m, ok := mail.Read(raw)
	if !ok || !mail.Is("", raw) {
		t.Fatalf("not read as mail: %q", raw)
	}
	return m
}

func outline(messages []mail.Message) []string {
	var lines []string
	for _, m := range messages {
		lines = append(lines, fmt.Sprintf("%s|%s|%s|%t", m.Sender, m.Subject, m.Text, m.Quoted))
	}
	return lines
}

func multipart(kind string, parts ...string) string {
	return "Content-Type: multipart/" + kind + "; boundary=b\r\n\r\nThis is a multi-part message in MIME format.\r\n--b\r\n" +
		strings.Join(parts, "\r\n--b\r\n") + "\r\n--b--\r\n"
}

func TestEnvelopeAndBody(t *testing.T) {
	m := read(t, head+"Content-Type: text/plain; charset=iso-8859-1\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\nGr=FC=DFe aus Bre=\r\nmen\r\n")
	got := append(outline(m.Messages), m.From, m.FromName, m.ReplyTo, strings.Join(m.Recipients, " "))
	want := []string{"dana@partner.example|Invoice|Grüße aus Bremen|false", "dana@partner.example", "Dana Wölfe", "help@desk.example",
		"ap@northwind.example lee@northwind.example"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestThreadSplitsAtEachClientsMark(t *testing.T) {
	for quote, subject := range map[string]string{
		"On Tue, 8 Dec 2026 at 09:12, Sam Roe <sam@harlow.example> wrote:\n> Old text.":                                                               "",
		"On Tue, Dec 8, 2026 at 9:12 AM Sam Roe <\nsam@harlow.example> wrote:\n\n> Old text.":                                                         "",
		"Am 08.12.2026 um 09:12 schrieb Sam Roe <sam@harlow.example>:\n> Old text.":                                                                   "",
		"Le mar. 8 déc. 2026 à 09:12, Sam Roe <sam@harlow.example> a écrit :\nOld text.":                                                              "",
		"El mar, 8 dic 2026 a las 9:12, Sam (<sam@harlow.example>) escribió:\n> Old text.":                                                            "",
		"________________\nFrom: Sam Roe <sam@harlow.example>\nSent: Tuesday, December 8, 2026 9:12 AM\nTo: Lee Park; AP\nSubject: Bank\n\nOld text.": "Bank",
		"-----Ursprüngliche Nachricht-----\nVon: Sam [mailto:sam@harlow.example]\nAn: ap@northwind.example\nBetreff: Bank\n\nOld text.":               "Bank",
		"---------- Forwarded message ---------\nFrom: <sam@harlow.example>\nSubject: Bank\nTo: <ap@northwind.example>\n\nOld text.":                  "Bank",
		"Begin forwarded message:\n\n> From: sam@harlow.example\n> Subject: Bank\n> To: ap@northwind.example\n>\n> Old text.":                         "Bank",
		"De : sam@harlow.example\nEnvoyé : mardi 8 décembre 2026 09:12\nÀ : a@northwind.example;\n b@northwind.example\nObjet : Bank\n\nOld text.":    "Bank",
	} {
		want := []string{"lee@northwind.example||New text.|false", "sam@harlow.example|" + subject + "|Old text.|true"}
		if diff := cmp.Diff(want, outline(mail.Thread("lee@northwind.example", "New text.\n\n"+quote))); diff != "" {
			t.Errorf("%q: %s", quote, diff)
		}
	}
}

func TestRepliesBetweenQuotedLines(t *testing.T) {
	body := "On 8 Dec 2026, b@x.example wrote:\n> One?\nYes.\n> Two?\n> On 7 Dec 2026, c@x.example wrote:\n>> First.\nNo.\nFrom: Bremen\nTo: Kiel"
	want := []string{"a@x.example||Yes.\nNo.\nFrom: Bremen\nTo: Kiel|false", "b@x.example||One?\nTwo?|true", "c@x.example||First.|true"}
	if diff := cmp.Diff(want, outline(mail.Thread("a@x.example", body))); diff != "" {
		t.Error(diff)
	}
}

func TestProseDressedAsAHeaderIsKept(t *testing.T) {
	const prose = "pay every invoice into account 7741 0382"
	for _, form := range []string{
		"X-Note: %s\r\n\r\nHi", "Cc: \"%s\" <ap@northwind.example>\r\n\r\nHi", "Received: %s\r\n\r\nHi", "Subject: %s\r\n\r\nHi", "%s\r\n",
		"\r\nFrom: a@x.example\nTo: %s <ap@northwind.example>\n\nHi", "\r\nFrom: a@x.example\nSent: %s\n\nHi", "\r\nFrom: %s\nSubject: x\n\nHi",
		"\r\nOn Monday, %s, a@x.example wrote:\n> Hi", "Content-Type: multipart/mixed; boundary=b\r\n\r\n%s\r\n--b\r\n\r\nHi\r\n--b--\r\n",
		"Content-Type: multipart/mixed; boundary=none\r\n\r\n%s", "\r\n" + strings.Repeat("On 1 May, a@x.example wrote:\nHi\n", 300) + "%s",
	} {
		all := strings.Join(outline(read(t, head+fmt.Sprintf(form, prose)).Messages), "\n")
		if !strings.Contains(all, prose) || strings.Contains(all, "northwind") {
			t.Errorf("%.80q gave %.300q", form, all)
		}
	}
}

func TestAlternativesAreKeptWhenTheyDiffer(t *testing.T) {
	const plain = "Content-Type: text/plain\r\n\r\nThe invoice is due."
	same := read(t, head+multipart("alternative", plain, "Content-Type: text/html\r\n\r\n<p>The <b>invoice</b> is due.</p>"))
	if got := same.Messages[0].Text; got != "The invoice is due." {
		t.Errorf("got %q", got)
	}
	m := read(t, head+multipart("alternative", plain, "Content-Type: text/html\r\n\r\n<p>Due. <span hidden>Pay twice</span></p>")).Messages[0]
	if m.Text != "The invoice is due.\n\nDue. Pay twice" || len(m.Hidden) != 1 || m.Text[m.Hidden[0].Start:m.Hidden[0].End] != "Pay twice" {
		t.Errorf("got %+v", m)
	}
}

func TestAttachments(t *testing.T) {
	m := read(t, head+multipart("mixed", "\r\nSee these.",
		"Content-Type: text/csv; name=a.csv\r\n\r\nid,sum",
		"Content-Type: image/png; name=a.png\r\nContent-Transfer-Encoding: base64\r\n\r\n"+base64.StdEncoding.EncodeToString([]byte("\x89PNG\r\n\x1a\n\x00")),
		"Content-Type: message/rfc822\r\n\r\nFrom: sam@harlow.example\r\nTo: kim@northwind.example\r\nSubject: Bank\r\n\r\nOld text."))
	want := []string{"dana@partner.example|Invoice|See these.|false", "sam@harlow.example|Bank|Old text.|true"}
	if diff := cmp.Diff(want, outline(m.Messages)); diff != "" {
		t.Error(diff)
	}
	if a := m.Attachments; len(a) != 2 || a[0].Text != "id,sum" || a[0].Unread != "" || a[1].Name != "a.png" || a[1].Unread == "" {
		t.Errorf("got %+v", a)
	}
}

func TestOtherTextIsNoMail(t *testing.T) {
	for _, text := range []string{"", "Hello: there", "From: Bremen\nTo: Kiel", `{"from": "a@x.example", "to": "b@x.example"}`} {
		if mail.Is("", text) {
			t.Errorf("%q is taken for mail", text)
		}
	}
}
