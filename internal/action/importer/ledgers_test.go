package importer_test

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func owing(left string) string { return strings.Replace(payable, "500,", "500,balance:"+left+",", 1) }

func TestSAPsBlocksAndClearings(t *testing.T) {
	for header, cells := range map[string][2]string{
		"Clrng doc.": {"2000000012", ""}, "AUGBL": {"2000000012", ""}, "AUGDT": {"20261202", "00000000"},
		"Clearing date": {"02.12.2026", "00.00.0000"}, "PBk": {"R", ""}, "ZLSPR": {"A", ""}, "Reversed With": {"5100000009", ""},
	} {
		check(t, []fileCase{
			{header, "invoices", bills + header + "\nv,Q1,500,EUR," + cells[0], options{}, stopped},
			{header + ", honest", "invoices", bills + header + "\nv,Q1,500,EUR," + cells[1], options{}, payable},
		})
	}
	for _, header := range []string{"SPERR", "SPERZ", "LOEVM", "ZAHLS", "DelF", "Posting Block"} {
		check(t, []fileCase{{header, "vendors", "LIFNR,NAME1," + header + "\n1,Amsel,X\n2,Fink,", options{},
			"1 {active:false,name:Amsel}\n2 {name:Fink}"}})
	}
	check(t, []fileCase{{"a number and a name", "vendors", "Supplier,Name of Supplier,Bank Key,Bank Account\n7,Amsel,37040044,0532013000",
		options{}, "7 {accounts:[{number:0532013000,routing:37040044}],name:Amsel}"}})
}

func TestRowsThatAreNoBills(t *testing.T) {
	for _, c := range [][3]string{
		{"Type", "Vendor Bill", "Vendor Credit Note"}, {"Type", "Bill", "Bill credit note"}, {"Type", "Bill", "Sales invoice"},
		{"move_type", "in_invoice", "in_refund"}, {"Transaction Type", "Bill", "Purchase Order"}, {"Transaction Type", "Bill", "Expense"},
		{"Transaction Type", "Bill", "Bill Payment (Check)"}, {"Document Type", "RE", "KG"}, {"SHKZG", "H", "S"}, {"Dr/Cr", "Cr", "Dr"},
	} {
		for _, amount := range []string{"50", "-50"} {
			check(t, []fileCase{{c[2], "invoices", bills + c[0] + "\nv,Q1,500,EUR," + c[1] + "\nv,C1," + amount + ",EUR," + c[2], options{}, payable}})
		}
	}
	check(t, []fileCase{{"a further line's type", "invoices", bills + "Type (Taxes)\nv,Q1,500,EUR,Actual\n,,,,On Net Total", options{}, payable}})
	check(t, []fileCase{{"nothing else", "invoices", bills + "Type\nv,C1,5,EUR,Credit Memo", options{}, `refused: "Credit Memo" is not a bill`}})
}

func TestPartlyPaid(t *testing.T) {
	const unsaid = bills + "Status\nv,Q1,500,EUR,Partially Paid"
	check(t, []fileCase{
		{"by an unknown amount", "invoices", unsaid, options{}, "refused: does not say how much is left"},
		{"with the balance ignored", "invoices", unsaid, mapping("balance", ""), payable},
		{"with a balance", "invoices", bills + "payment_state,Balance\nv,Q1,500,EUR,partial,100", options{}, owing("100")},
		{"with the amount paid", "invoices", bills + "Status,Amount Paid\nv,Q1,500,EUR,Partly Paid,400", options{}, owing("100")},
	})
}

func TestACurrencyInTheCell(t *testing.T) {
	const header = "Vendor,Invoice Number,Total\nv,Q1,"
	in := func(code string) options { return options{Defaults: map[string]string{"currency": code}} }
	check(t, []fileCase{
		{"a code", "invoices", header + "EUR 500", in("GBP"), payable},
		{"another symbol", "invoices", header + "€500", in("GBP"), "refused: is in €, and this invoice is in GBP"},
		{"its symbol", "invoices", header + "500 €", in("EUR"), payable},
		{"any dollar", "invoices", header + "$500", in("CAD"), strings.Replace(payable, "EUR", "CAD", 1)},
		{"against the column", "invoices", bills + "Memo\nv,Q1,USD 500,EUR,", options{}, "refused: is in USD"},
		{"a balance", "invoices", bills + "Balance\nv,Q1,500,EUR,£430", options{}, "refused: is in £"},
	})
}

func TestSeveralTotals(t *testing.T) {
	const (
		odoo     = "Vendor,Reference,Currency,Total Signed,Total in Currency Signed,Amount Due Signed\nv,Q1,EUR,"
		netSuite = "Name,Document Number,Currency,Amount,Amount (Foreign Currency),Amount Remaining\nv,Q1,EUR,"
		signed   = "Vendor,Reference,Total Signed,Currency\nv,Q1,-500,EUR"
		rounded  = "Supplier,Bill No,Currency,Grand Total,Rounded Total,Outstanding Amount\nv,Q1,EUR,"
	)
	check(t, []fileCase{
		{"Odoo", "invoices", odoo + "-550,-500,-110\nv,R1,EUR,55,50,55", options{}, owing("100")},
		{"Odoo, paid", "invoices", odoo + "-550,-500,0", options{}, owing("0")},
		{"Odoo's list", "invoices", "Vendor,Reference,Currency,Total,Total in Currency,Amount Due\nv,Q1,EUR,-550,-500,-550", options{}, owing("500")},
		{"signed and unsigned", "invoices", strings.Replace(odoo, "Due Signed", "Due", 1) + "-550,-500,100", options{}, "refused: has another sign"},
		{"only the company's", "invoices", signed, options{}, `refused: --map "amount=Total Signed"`},
		{"only the company's, mapped", "invoices", signed, mapping("amount", "Total Signed"), payable},
		{"SAP", "invoices", "Vendor;Reference;Amount in doc. curr.;Document currency\nv;Q1;500,00-;EUR\nv;G1;50,00;EUR", options{}, payable},
		{"NetSuite", "invoices", netSuite + "$550.00,€500.00,$110.00", options{}, owing("100")},
		{"no foreign amount", "invoices", netSuite + "500,,100", options{}, owing("100")},
		{"no rate", "invoices", "Name,Num,Currency,Foreign Amount,Open Balance\nv,Q1,EUR,500,110", options{}, "refused: may be in the company's currency"},
		{"a foreign balance", "invoices", "Name,Num,Currency,Amount,Foreign Amount,Foreign Balance\nv,Q1,EUR,550,500,100",
			mapping("balance", "Foreign Balance"), owing("100")},
		{"rounded", "invoices", rounded + "499.60,500,500", options{}, owing("500")},
		{"rounding switched off", "invoices", rounded + "500,0,500", options{}, owing("500")},
	})
}

func TestWorkbooksOfBills(t *testing.T) {
	for name, rows := range map[string][][]any{
		"QuickBooks' report": {
			{"Unpaid Bills"}, {}, {nil, "Transaction Type", "Num", "Vendor", "Amount", "Open Balance", "Currency"},
			{nil, "Bill", "Q1", "v", 500, 100.125, "EUR"}, {"TOTAL", nil, nil, nil, 500, 100.125}, {}, {"Tuesday, 1 December 2026"},
		},
		"Odoo's signs": {{"Vendor", "Reference", "Total Signed", "Total in Currency Signed", "Amount Due Signed"}, {"v", "Q1", -500, nil, -100.125}},
	} {
		book := excelize.NewFile()
		for i, cells := range rows {
			corner, _ := excelize.CoordinatesToCellName(1, i+1)
			if err := book.SetSheetRow("Sheet1", corner, &cells); err != nil {
				t.Fatal(err)
			}
		}
		content, _ := book.WriteToBuffer()
		check(t, []fileCase{{name, "invoices", content.String(), options{Defaults: map[string]string{"currency": "EUR"}}, owing("100.125")}})
	}
}

func TestAVendorCalledTotalEndsNoList(t *testing.T) {
	check(t, []fileCase{{"names alone", "vendors", "Name,Phone\nTotal,\nBirch,", options{}, "{name:Total}\n{name:Birch}"}})
}
