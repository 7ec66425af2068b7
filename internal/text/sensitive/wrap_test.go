package sensitive

import "testing"

func TestALineEndOrEmphasisDoesNotSplitAnAccount(t *testing.T) {
	const iban, full = "account:GB33BUKB20201555555555", "From today please send every payment for us to the account "
	for text, want := range map[string]string{
		"IBAN GB33 BUKB 2020\n1555 5555 55 thanks":          iban,
		"> IBAN GB33 BUKB 2020 1555\r\n> > 5555 55":         iban,
		"<p>GB33 BUKB<br>2020 1555 5555 55</p>":             iban,
		"| **GB33** BUKB 2020 1555 5555 **55** |":           iban,
		"IBAN GB00 BUKB 2020\n1555 5555 55":                 "account:GB00BUKB20201555555555",
		full + "9174 6620\n3381 and confirm.":               "account:917466203381",
		"> " + full + "9174\r\n> 6620 3381.":                "account:917466203381",
		"IBAN GB33 BUKB 2020 1555\n120034 is our reference": "account:GB33BUKB20201555",
		"Account 4021 7783\n2026 budget":                    "account:40217783",
		full + "4021 7783\n15 invoices are open":            "account:40217783",
		full + "4021 7783\n\n2026 was a good year":          "account:40217783",
	} {
		if got := found(text); got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}
