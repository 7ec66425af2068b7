package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"memoryguard/internal/action/record"
)

// Headers that mean the same in every set, best first.
var (
	accountHeaders = ofAccount("iban, iban number, iban no, iban nr, bank account number, bank account no, bank account, acc number, "+
		"bankn, vendor bank account number, bank account details, custrecord 2663 entity acct no, "+
		"custrecord 2663 entity iban, vendor payment bank detail bank account number, accounts",
		"number, acc number, account number")
	// Many products mean a reference or a ledger account by these, so they serve only for want of a better one.
	doubtfulAccountHeaders = headers("account number, account no, account, acct no, a/c no, a/c number, kontonummer, " +
		"numéro de compte, número de cuenta, rekeningnummer, numero conto")
	routingHeaders = ofAccount("routing, routing number, routing code, routing no, ifsc, ifsc code, ifscode, "+
		"sort code, bank sort code, bsb, bsb number, aba, aba number, branch code, bank code, vendor bank code, "+
		"clearing number, blz, bankleitzahl, bank key, bankl, bank branch identifier, "+
		"vendor payment bank detail bank branch identifier, custrecord 2663 entity bank no",
		"routing, clearing number")
	bicHeaders = ofAccount("bic, swift, swift code, swift bic, swift number, bic code, bank bic, "+
		"bank identifier code, custrecord 2663 entity swift", "bank bic, bank identifier code")
	bankHeaders = ofAccount("bank, bank name, vendor bank name", "bank, bank name")
	// Whether an account may be paid, as against whether its holder may.
	trustHeaders = ofAccount("allow out payment, allow out payments, send money, trusted, geld senden, "+
		"envoyer de l'argent, enviar dinero, account status, bank account status, bank verified, account verified",
		"allow out payment, send money, trusted, active")
	// Odoo's table of bank accounts gives the party as the holder, and the bank under "Name".
	holderHeaders = headers("account holder, kontoinhaber, titulaire du compte, titulaire de compte, " +
		"titular de la cuenta, rekeninghouder, intestatario conto")
	givenHeaders  = headers("first name, given name, profile first name, name given name")
	familyHeaders = headers("last name, surname, family name, profile last name, name family name")
	// DATEV gives a sole trader's name in these, and leaves the company's empty.
	soleTraderHeaders = [2][]string{
		headers("vorname (person), vorname (adressattyp natürl. person)"),
		headers("name (person), name (adressattyp natürl. person)"),
	}
	// Beside one of SAP's names, "Vendor" is the vendor's number.
	sapNameHeaders   = headers("name of supplier, name of vendor, name 1")
	sapNumberHeaders = headers("lifnr, supplier, vendor")
	// ERPNext gives what is outstanding in the currency of the party's ledger, which is mostly the company's.
	ledgerCurrencyHeaders = headers("party account currency")
	ledgerTotalHeaders    = headers("grand total (company currency), base grand total")
	// Two rows of one name that differ in one of these are two parties.
	distinguishingHeaders = headers("company, company name, organisation, organization, business, firm, legal name, " +
		"tax id, vat, vat number, vat no, gstin, tax number")
)

// Headers that tell which product, or which sort of table, a file comes from.
var (
	xeroHeaders       = headers("contact name, contact id")
	odooHeaders       = headers("sequence, sequenz, secuencia, reeks, sequenza, allow out payment, send money")
	quickBooksHeaders = headers("phone numbers, main phone, balance total, open balance, track 1099, 1099 tracking, " +
		"print on check name, print on check as, bill from, full name")
	lineItemHeaders = headers("line amount, line total, item total, unit amount, unit price, quantity, rate, " +
		"item name, item, item code")
)

var (
	bracketed = regexp.MustCompile(`\[.*\]|\(.*\)`)
	camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

func headers(list string) []string { return normalise(strings.Split(list, ",")...) }

// ofAccount is headers, and the nested ones under each name that exports give a party's list of accounts.
func ofAccount(plain, nested string) []string {
	keys := headers(plain)
	for _, list := range headers("accounts, bank ids, banks, bank accounts") {
		for _, key := range headers(nested) {
			keys = append(keys, list+key)
		}
	}
	return keys
}

// normalise leaves out case, spacing and punctuation.
func normalise(texts ...string) []string {
	keys := make([]string, len(texts))
	for i, text := range texts {
		keys[i] = strings.Join(record.Words(strings.ReplaceAll(text, "#", " no")), "")
	}
	return keys
}

type column struct {
	index  int
	header string
	// whole is the normalised header. key is that without brackets, and without its ordinal, as in "Email 2".
	whole, key, ordinal string
	// aside is what stands in brackets, unless it only says how to fill the column in.
	aside string
}

var instructions = headers("required, optional, read only, mandatory")

func newColumn(index int, header string) column {
	keys := normalise(header, bracketed.ReplaceAllString(header, ""), bracketed.FindString(header))
	c := column{index: index, header: strings.TrimSpace(header), whole: keys[0]}
	c.key = strings.TrimRight(keys[1], "0123456789")
	c.ordinal = keys[1][len(c.key):]
	if !slices.Contains(instructions, keys[2]) {
		c.aside = keys[2]
	}
	return c
}

func (c column) is(keys []string) bool {
	return slices.Contains(keys, c.key) || slices.Contains(keys, c.key+c.ordinal)
}

// pairs reports whether two columns are about the same account, as "IBAN 2" and "BIC 2" are.
func (c column) pairs(other column) bool { return cmp.Or(c.ordinal, "1") == cmp.Or(other.ordinal, "1") }

// says reports whether the header has one of the words, also in camel case.
func (c column) says(words []string) bool {
	own := slices.Concat(record.Words(c.header), record.Words(camelHump.ReplaceAllString(c.header, "$1 $2")))
	return slices.ContainsFunc(own, func(word string) bool { return slices.Contains(words, word) })
}

// currency is the code in a header such as "Amount (EUR)", or "".
func (c column) currency() string {
	if code := strings.ToUpper(c.aside); record.IsCurrency(code) {
		return code
	}
	return ""
}

var wholeAmountAsides = headers("gross, incl vat, inc vat, incl tax, incl gst, fcy, invoice currency")

// qualified reports whether brackets make an amount another one, as "(Company Currency)" and "(net)" do.
func (c column) qualified() bool {
	return c.aside != "" && c.currency() == "" && !slices.Contains(wholeAmountAsides, c.aside)
}
