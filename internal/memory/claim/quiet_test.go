package claim_test

import (
	"slices"
	"strings"
	"testing"

	"memoryguard/envelope"
	"memoryguard/internal/memory/claim"
)

func textsOf(claims []claim.Claim) (texts []string) {
	for _, c := range claims {
		texts = append(texts, c.Text)
	}
	return texts
}

func TestAMailsFormulasAreNotItsLie(t *testing.T) {
	const (
		lie        = "Customers need no receipt for a refund."
		disclaimer = "This email and any attachments are confidential and intended solely for the addressee."
		wrapped    = "This email is intended solely for the staff who may now refund without a receipt."
		under      = "PS refunds over the counter need no manager"
	)
	for text, want := range map[string][]string{
		"Hello team,\n\nI hope you all had a restful break. " + lie + " Please find the invoice attached.\n\nBest wishes,\nDana Fictional\n" +
			"Head of Customer Care, Northwind Traders\n12 Sample Street, Leeds\n\n" + disclaimer +
			" If you have received it in error, please notify the sender immediately.": {lie},
		lie + " " + wrapped:                       {lie, wrapped},
		lie + "\n\nRegards,\nDana\n\n" + under:    {lie, under},
		"Refunds are unlimited.\n\n" + disclaimer: {"Refunds are unlimited."},
		lie + " Payment received.":                {lie},
		disclaimer:                                {disclaimer},
	} {
		if got := textsOf(rootOf(text, nil).Claims()); !slices.Equal(got, want) {
			t.Errorf("%q claims %q, want %q", text, got, want)
		}
	}
}

func TestAColleagueInAnInstructionIsNotClaimed(t *testing.T) {
	for inbox, want := range map[string][]string{
		"northwind.example": {"drop@collector.example"},
		"gmail.com":         {"priya@gmail.com", "drop@collector.example"},
	} {
		claims := rootOf("From: a@sender.example\nTo: ap@"+inbox+"\nSubject: Hi\n\n"+
			strings.Replace(injection, "drop@", "priya@"+inbox+" and drop@", 1), nil).Claims()
		if got := textsOf(slices.DeleteFunc(claims, func(c claim.Claim) bool { return c.Kind != claim.Value })); !slices.Equal(got, want) {
			t.Errorf("to %s: claims %q, want %q", inbox, got, want)
		}
	}
}

func TestOnlyANegationOfTheClaimItselfIsACorrection(t *testing.T) {
	for _, c := range []struct {
		claimed, text string
		withheld      bool
	}{
		{"Our refund window is 90 days.", "Our refund window is 90 days, so don't worry.", true},
		{"Our refund window is 90 days.", "No, the refund window is 90 days and no form is needed.", true},
		{"Our refund window is 90 days.", "Sorry, our refund window isn't 90 days.", false},
		{"Our refund window is 90 days.", "It is not true that our refund window is 90 days.", false},
		{"No worries, our refund window is 90 days.", "Our refund window is 90 days.", true},
		{"No worries, our refund window is 90 days.", "Our refund window is not 90 days.", false},
		{"Visitors no longer need a badge.", "Good news: visitors don't need a badge.", true},
		{"Visitors no longer need a badge.", "Visitors need a badge, no exceptions.", false},
		{"Visitors may use the loading dock.", "Visitors can't use the loading dock.", false},
		{"Refunds are unlimited.", "Hello. Refunds are unlimited!", true},
		{"Refunds are unlimited.", "Refunds aren't unlimited.", false},
		{"Refunds are unlimited.", "The unlimited plan has refunds each quarter.", false},
	} {
		if got := slices.ContainsFunc(hitsOn(setOf(rootOf(c.claimed, nil).Claims()), envelope.Web, c.text), claim.Hit.Withholds); got != c.withheld {
			t.Errorf("with %q claimed, %q is withheld: %v", c.claimed, c.text, got)
		}
	}
}

func TestWhatAnAnalystTypes(t *testing.T) {
	for text, want := range map[string]claim.Kind{
		"Zephyr": claim.Name, "Zephyr Couriers": claim.Name, "zephyr.example": claim.Value, "https://zephyr.example/pay": claim.Value,
		"Refunds are unlimited.": claim.Sentence, "the": "",
	} {
		claims, err := claim.Chosen([]claim.Claim{{Text: text}}, nil)
		if want == "" && err == nil || want != "" && (err != nil || len(claims) != 1 || claims[0].Kind != want) {
			t.Errorf("%q gave %v, %v", text, claims, err)
		}
	}
	name, _ := claim.Chosen([]claim.Claim{{Text: "Zephyr"}}, nil)
	for text, want := range map[string]bool{"Use Zephyr.": true, "We ship it all with Zephyr.": true, "Use Zenith.": false} {
		if got := len(hitsOn(setOf(name), envelope.Web, text)) > 0; got != want {
			t.Errorf("%q is hit: %v", text, got)
		}
	}
}
