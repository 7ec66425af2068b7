package importer

import (
	"slices"

	"memoryguard/internal/action/record"
)

// A purchase ledger lists credit notes, payments and orders among its bills, often with amounts of the same sign.
var (
	kindHeaders = headers("type, transaction type, document type, doc type, move type, invoice type, bill type, " +
		"voucher type, blart, belegart")
	// KG, KZ and ZP are SAP's credit memo and payments.
	otherKinds = headers("credit, credit note, credit memo, bill credit, bill credit note, vendor credit, " +
		"vendor credit note, supplier credit, purchase credit note, debit note, debit memo, refund, vendor refund, " +
		"in refund, accpaycredit, gutschrift, payment, vendor payment, bill payment, bill payment (check), " +
		"bill payment (cheque), bill payment (credit card), bill pmt -check, bill overpayment, bill prepayment, " +
		"purchase order, sales invoice, sales credit note, customer invoice, customer credit note, out invoice, " +
		"out refund, accrec, accreccredit, kg, kz, zp")
	// Under QuickBooks' header these are money that has left already. Under another they may be a bill's category.
	transactionHeaders = headers("transaction type")
	spentKinds         = headers("expense, cash expense, credit card expense, credit card credit, check, cheque")

	sideHeaders = headers("shkzg, d/c, dr/cr, debit/credit, debit/credit ind, s/h, soll/haben, soll/haben-kennzeichen")
	debits      = headers("s, soll, d, dr, debit")
)

// isBills reports whether a set's records are what we owe to vendors.
func isBills(set *record.Set) bool { return set.Fields[set.Owner()].To == "vendors" }

func (b *binding) bindKinds(set *record.Set) {
	if isBills(set) {
		b.kinds = b.all(slices.Concat(kindHeaders, sideHeaders))
	}
}

// otherKind finds the column that says that a row is no bill.
func (b *binding) otherKind(row row) (column, bool) {
	for _, c := range b.kinds {
		kind := normalise(row.text(c))[0]
		if slices.Contains(otherKinds, kind) || c.is(transactionHeaders) && slices.Contains(spentKinds, kind) ||
			c.is(sideHeaders) && slices.Contains(debits, kind) {
			return c, true
		}
	}
	return column{}, false
}
