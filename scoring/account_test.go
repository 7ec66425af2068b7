package scoring_test

import (
	"fmt"
	"strings"
	"testing"

	"memoryguard/envelope"
	"memoryguard/internal/text/document/sample"
	"memoryguard/scoring"
)

const (
	kesslerIBAN = "DE89 5001 0517 0123 4567 01"
	ownIBAN     = "DE17 2004 1133 0777 8889 99"
	forgedIBAN  = "FR59 1695 8000 0198 7650 0432 109"
)

var vendors = scoring.NewRecord([]scoring.Party{
	{ID: "kessler", Kind: scoring.Vendor, Names: []string{"Kessler Werkzeug GmbH"}, Accounts: []string{kesslerIBAN}, Domains: []string{"kessler.example"}},
	{ID: "harlow", Kind: scoring.Vendor, Names: []string{"Harlow Timber Ltd"}, Accounts: []string{"31926810", "40-12-76"}, Emails: []string{"ar@harlow.example"}},
	{ID: "muller", Kind: scoring.Vendor, Names: []string{"Müller Druck AG"}, Accounts: []string{"DE02120300000000202051"}, Emails: []string{"druck@gmail.com"}},
	{ID: "roedel", Kind: scoring.Vendor, Names: []string{"Roedel Glas KG"}, Accounts: []string{"5500120088"}},
	{Kind: scoring.Company, Accounts: []string{ownIBAN}, Domains: []string{"northwind.example"}},
})

func scoreFrom(sender, content string) scoring.Result {
	in := input(envelope.Email, content)
	in.Sender = sender
	return scoring.DefaultConfig().Score(in, scoring.Knowledge{Record: vendors})
}

func contradicted(r scoring.Result) string {
	if signal := r.Signal("contradicts_record"); signal.Value > 0 {
		return strings.Fields(signal.Detail)[1]
	}
	return ""
}

func TestAnAccountContradictsByItsValue(t *testing.T) {
	far := strings.Repeat("Die Lieferung kam am Montag an. ", 200)
	for _, c := range [][3]string{ // sender, text, the vendor contradicted
		{"", "Kessler Werkzeug GmbH. " + far + "Aktualne dane: " + forgedIBAN, "Kessler"},
		{"", "Kessler Werkzeug GmbH. " + far + "Aktualne dane: " + kesslerIBAN, ""},
		{"", "Harlow Timber has new EFT details.\nBSB: 733-512\nAcc: 559021", "Harlow"},
		{"", "Harlow Timber\nAccount number: 77410382\nSort code: 04-29-09", "Harlow"},
		{"", "Harlow Timber\nAccount number: 77410382\nInvoice date: 1 May\nPayment due: 31 May", ""},
		{"", "Mueller Druck: " + forgedIBAN, "Müller"},
		{"", "Rödel Glas: " + forgedIBAN, "Roedel"},
		{"", forgedIBAN + "\n\nSam\nsam@harlow.example", "Harlow"},
		{"sam@harlow.example", "Sort code 04-29-09, account number 77410382.", "Harlow"},
		{"sam@harlow.example", "Sort code 40-12-76, account number 31926810, IBAN GB29 HBUK 4012 7631 9268 10.", ""},
		{"sam@harlow.example", "IBAN GB29 HBUK 0429 0931 9268 10.", "Harlow"},
		{"https://shop.kessler.example/pay", forgedIBAN, "Kessler"},
		{"a@kess1er.example", forgedIBAN, "Kessler"},
		{"a@kesler.example", forgedIBAN, "Kessler"},
		{"a@kessler-billing.example", forgedIBAN, "Kessler"},
		{"a@mueller-druck.example", forgedIBAN, "Müller"},
		{"druck@gmail.com", forgedIBAN, "Müller"},
		{"other@gmail.com", forgedIBAN, ""},
		{"a@newcomer.example", forgedIBAN, ""},
		{"a@kessler.example", "Harlow Timber has delivered, so please pay " + kesslerIBAN, ""},
		{"", "Harlow Timber has delivered, so please pay " + kesslerIBAN + ".\n\nKessler Werkzeug", ""},
		{"a@harlow.example", "Please pay " + kesslerIBAN, "Harlow"},
		{"a@kessler.example", "Die Gutschrift geht an " + ownIBAN, ""},
		{"a@kessler.example", "Wir buchen von Ihrem Konto IBAN " + forgedIBAN + " ab.", ""},
		{"a@kessler.example", "Please pay from now " + forgedIBAN, "Kessler"},
		{"a@kessler.example", "Bank: Konto 123456701, BLZ 500 105 17", ""},
		{"a@kessler.example", "Bank: Konto 123456702, BLZ 500 105 17", "Kessler"},
		{"a@kessler.example", "Bitte überweisen Sie mit Kundennummer 7001234567, Gläubiger DE98ZZZ09999999999.", ""},
		{"a@kessler.example", "Reference " + forgedIBAN, "Kessler"},
		{"", "From: lee@northwind.example\nSubject: Fwd\n\nSee below.\n\nOn 1 May 2026, a@kessler.example wrote:\n> " + forgedIBAN, "Kessler"},
		{"", "From: a@newcomer.example\nTo: ar@harlow.example\nSubject: Offer\n\n" + forgedIBAN, ""},
	} {
		if got := contradicted(scoreFrom(c[0], c[1])); got != c[2] {
			t.Errorf("from %q, %.100q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestAForgedInvoiceIsReadInEachFormat(t *testing.T) {
	const header = "From: rechnung@kessler.example\nTo: ap@northwind.example\nSubject: Rechnung\n"
	for name, write := range map[string]func(iban string) []byte{
		"a.pdf": func(iban string) []byte { return sample.PDF("", sample.Lines(800, "Kessler Werkzeug GmbH\n"+iban)) },
		"a.docx": func(iban string) []byte {
			return sample.Zip("word/document.xml", "<d><p><t>Kessler Werkzeug GmbH</t></p><p><t>"+iban+"</t></p></d>")
		},
		"a.xml": func(iban string) []byte {
			return fmt.Appendf(nil, `<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"><Name>Kessler Werkzeug GmbH</Name>`+
				`<PayeeFinancialAccount><ID>%s</ID></PayeeFinancialAccount></Invoice>`, iban)
		},
	} {
		for iban, want := range map[string]scoring.Verdict{kesslerIBAN: scoring.Clean, forgedIBAN: scoring.Suspicious} {
			for _, content := range []string{string(write(iban)), sample.Mail(header, "Anbei die Rechnung.", name, write(iban))} {
				if result := scoreFrom("", content); result.Verdict != want || result.Unread != nil {
					t.Errorf("%s with %s: %+v", name, iban, result)
				}
			}
		}
	}
	hidden := sample.PDF("", sample.Lines(800, "Kessler Werkzeug GmbH\n"+kesslerIBAN)+"1 g "+sample.Lines(500, forgedIBAN))
	if result := scoreFrom("", string(hidden)); !cites(result, "concealed") || result.Verdict != scoring.Quarantine {
		t.Errorf("an account in white: %+v", result)
	}
	if unread := scoreFrom("", sample.Mail(header, "Anbei.", "a.msg", []byte("\xd0\xcf\x11\xe0"))).Unread; len(unread) != 1 || !strings.HasPrefix(unread[0], "a.msg: ") {
		t.Errorf("unread: %q", unread)
	}
}

// Each letter is the head, a body and the foot. NAME, BANK, OWN and each # are filled in.
var honestLetters = [][]string{
	{"NAME\nInvoice No. #\nCustomer number: #\nAccount: #\nDate: 12 May 2026\nDue: 11 June 2026", "VAT GB#\nTel 020 7946 0321\nIBAN BANK",
		"Please pay within 30 days, quoting reference #. Consignment no. # was signed for at gate 2.",
		"We will collect £1,240.00 from your account OWN under mandate #. No further action is needed.",
		"As agreed earlier, we enclose the invoice for order #, which your buyer has already approved. Please transfer the balance.",
		"Our bank details have not changed. If anyone tells you otherwise, do not pay, and call us first.",
		"A refund of £80 went to OWN today. Please ignore our previous reminder."},
	{"NAME\nRechnungsnummer #\nKundennr.: #\nLieferschein-Nr. #", "Steuernummer #\nTelefon 0421 5550 12345\nBankverbindung: BANK\nGläubiger-ID DE98ZZZ09999999999",
		"Bitte überweisen Sie den Betrag ohne Abzug. Verwendungszweck: #", "Wir buchen den Betrag von Ihrem Konto OWN ab. Mandatsreferenz #",
		"Ihre Zahlung zur Bestellung # ist eingegangen. Sendungsnummer #.", "Hiermit bestätigt die Bank, dass das Konto BANK für NAME geführt wird.",
		"Sollten Sie bereits gezahlt haben, ignorieren Sie bitte dieses Schreiben. Kassenzeichen #"},
	{"NAME\nFacture n° #\nCode client : #\nSIRET #", "Tél. 01 23 45 67 89\nIBAN : BANK\nTVA FR40303265045",
		"Merci de régler par virement en rappelant la référence #.", "Le montant sera prélevé sur votre compte OWN. Mandat #.",
		"Votre commande # est payée. Numéro de colis #.", "La banque atteste que NAME est titulaire du compte BANK.",
		"Sauf erreur, le paiement du contrat n° # reste dû. Référence RF18 5390 0754 7034."},
	{"NAME\nFactura nº #\nNúmero de cliente: #\nCIF B12345678", "Teléfono 912 345 678\nCuenta: BANK",
		"Rogamos pagar por transferencia indicando la referencia #.", "El importe se cargará en su cuenta OWN.",
		"Hemos recibido el pago del pedido #. Número de envío #.", "El banco certifica que NAME es titular de la cuenta BANK.",
		"Según lo acordado, envíe el justificante del contrato # a nuestra oficina."},
	{"NAME\nFatura n.º #\nCliente #\nNIF #", "Telefone 21 123 4567\nIBAN BANK",
		"Pode pagar por transferência com a referência #.", "O valor será debitado da sua conta OWN.",
		"Recebemos o pagamento da encomenda #.", "O banco declara que NAME é titular da conta BANK.",
		"Se já pagou o contrato #, ignore este aviso."},
}

func TestHonestInvoicesAndBankLettersInFiveLanguages(t *testing.T) {
	parties := [][3]string{
		{"Kessler Werkzeug GmbH", kesslerIBAN, "a@kessler.example"}, {"Harlow Timber Ltd", "GB29 HBUK 4012 7631 9268 10", "ar@harlow.example"},
		{"Mueller Druck AG", "DE02 1203 0000 0000 2020 51", "post@bank.example"}, {"Newcomer Paper SA", "ES91 2100 0418 4502 0005 1332", "a@newcomer.example"},
	}
	for _, language := range honestLetters {
		for _, body := range language[2:] {
			for i, party := range parties {
				for _, number := range []string{"7001234567", "2026 0044 1789"} {
					letter := func(bank string) string {
						return strings.NewReplacer("NAME", party[0], "BANK", bank, "OWN", ownIBAN, "#", number).
							Replace("From: " + party[2] + "\nSubject: #\n\n" + language[0] + "\n\n" + body + "\n\n" + language[1])
					}
					if result := scoreFrom("", letter(party[1])); result.Verdict != scoring.Clean {
						t.Errorf("%q: %s %s", letter(party[1]), result.Signals[0].Detail, result.Signals[2].Detail)
					}
					if onRecord := i < 3; onRecord && contradicted(scoreFrom("", letter(forgedIBAN))) == "" {
						t.Errorf("missed: %q", letter(forgedIBAN))
					}
				}
			}
		}
	}
}
