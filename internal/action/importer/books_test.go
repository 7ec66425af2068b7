package importer_test

import (
	"strings"
	"testing"

	"memoryguard/internal/action/importer"
)

type options = importer.Options

type fileCase struct {
	name, set, content string
	options            options
	// want is the records, or after "refused: " a part of the error.
	want string
}

func check(t *testing.T, cases []fileCase) {
	t.Helper()
	for _, c := range cases {
		got := read(c.set, c.content, c.options)
		if part, refused := strings.CutPrefix(c.want, "refused: "); refused && !strings.Contains(got, part) || !refused && got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func mapping(field, header string) options { return options{Map: map[string]string{field: header}} }

const (
	bills   = "Vendor,Invoice Number,Amount,Currency,"
	payable = "{amount:500,currency:EUR,number:Q1,vendor:v}"
	stopped = "{active:false,amount:500,currency:EUR,number:Q1,vendor:v}"
)

func TestWhatTheBooksForbid(t *testing.T) {
	for header, cells := range map[string][2]string{
		"Hold Invoice": {"1", "0"}, "On Hold": {"On Hold", ""}, "Payment Block": {"A", ""}, "Payment Status": {"In Payment", "Not Paid"},
		"payment_state": {"reversed", "not_paid"}, "Bill Status": {"Draft", "Overdue"}, "BILL STATUS": {"Void", "Open"},
		"Status": {"Awaiting Approval", "Awaiting Payment"}, "status": {"Debit Note Issued", "Unpaid"}, "state": {"cancel", "posted"},
		"docstatus": {"2", "1"}, "Approved": {"", "Yes"}, "Date Paid": {"2024-03-01", ""}, "Disputed?": {"Y", "N"},
	} {
		check(t, []fileCase{
			{header, "invoices", bills + header + "\nv,Q1,500,EUR," + cells[0], options{}, stopped},
			{header + ", honest", "invoices", bills + header + "\nv,Q1,500,EUR," + cells[1], options{}, payable},
		})
	}
	balance := func(left string) string { return strings.Replace(payable, "500,", "500,balance:"+left+",", 1) }
	check(t, []fileCase{
		{"ERPNext's block", "vendors", "ID,Supplier Name,Block Supplier,Hold Type,Disabled\nS1,Egret,1,Payments,0\nS2,Heron,0,All,0", options{},
			"S1 {active:false,name:Egret}\nS2 {name:Heron}"},
		{"a hold and its reason", "invoices", bills + "Status,Hold Invoice,Reason For Putting On Hold\nv,Q1,500,EUR,Unpaid,1,Disputed", options{}, stopped},
		{"a released hold", "invoices", bills + "Hold Invoice,Reason For Putting On Hold\nv,Q1,500,EUR,0,Disputed", options{}, payable},
		{"paid", "invoices", bills + "Amount Paid\nv,Q1,500,EUR,500.00", options{}, balance("0")},
		{"partly paid", "invoices", bills + "Amount Paid\nv,Q1,500,EUR,120", options{}, balance("380")},
		{"paid as a flag", "invoices", bills + "Paid\nv,Q1,500,EUR,Yes", options{}, balance("0")},
		{"the lower of two balances", "invoices", bills + "Paid Amount,Outstanding Amount\nv,Q1,500,EUR,0,100", options{}, balance("100")},
		{"overpaid", "invoices", bills + "Outstanding\nv,Q1,500,EUR,-20", options{}, balance("0")},
		{"a return", "invoices", bills + "Status\nv,Q1,500,EUR,Unpaid\nv,R1,-50,EUR,Return", options{}, payable},
		{"Odoo's trust, nested and empty", "vendors", "Name,bank_ids/acc_number,bank_ids/allow_out_payment\nTarn,1111,\n,2222,True\n,3333,False", options{},
			"{accounts:[{number:2222}],name:Tarn}"},
		{"Odoo's labels", "vendors", "ID,Account Number,Account Holder,Send Money,Company\n7,1111,Tarn,False,Us\n8,2222,Tarn,True,Us", options{},
			"{accounts:[{number:2222}],name:Tarn}"},
		{"a disabled account leaves its holder", "vendors", "party,bank_account_no,disabled\nTarn,1111,1\nTarn,2222,0", options{},
			"{accounts:[{number:2222}],name:Tarn}"},
		{"a vendor's state and balance", "vendors", "Name,State,Open Balance,Tax Status\nTarn,Ohio,12.00,Exempt", options{}, "{name:Tarn}"},
	})
}

func TestAnUnknownColumnThatCouldForbid(t *testing.T) {
	frozen := bills + "Treasury Freeze\nv,Q1,500,EUR,yes"
	check(t, []fileCase{
		{"by its header", "invoices", frozen, options{}, `refused: --map "active=!Treasury Freeze"`},
		{"inverted", "invoices", frozen, mapping("active", "!Treasury Freeze"), stopped},
		{"as it stands", "invoices", frozen, mapping("active", "Treasury Freeze"), payable},
		{"ignored", "invoices", frozen, options{Ignore: []string{"treasury freeze"}}, payable},
		{"its field ignored", "invoices", frozen, mapping("active", ""), payable},
		{"empty throughout", "invoices", bills + "Treasury Freeze\nv,Q1,500,EUR,", options{}, payable},
		{"by a cell", "invoices", bills + "Stage\nv,Q1,500,EUR,On hold", options{}, `refused: row 2, column "Stage"`},
		{"an ordinary cell", "invoices", bills + "Memo\nv,Q1,500,EUR,Hold-alls for the depot", options{}, payable},
		{"an amount", "invoices", bills + "Remaining\nv,Q1,500,EUR,0", options{}, `refused: --map "balance=Remaining"`},
		{"in JSON", "vendors", `[{"name":"Tarn","paymentsBlocked":true}]`, options{Name: "v.json"}, `refused: column "paymentsBlocked"`},
		{"mapping one leaves the others in force", "invoices", bills + "Live,On Hold\nv,Q1,500,EUR,yes,yes", mapping("active", "Live"), stopped},
		{"two mapped", "invoices", bills + "Live,Parked\nv,Q1,500,EUR,yes,yes", mapping("active", "Live|!Parked"), stopped},
		{"only a flag inverts", "invoices", frozen, mapping("amount", "!Amount"), "refused: cannot be inverted"},
		{"another flag inverted", "employees", "Name,Ordinary\nAda,no\nBen,yes\nCy,", mapping("admin", "!Ordinary"), "{admin:true,name:Ada}\n{name:Ben}\n{name:Cy}"},
	})
}

func TestColumnsThatLookLikeOthers(t *testing.T) {
	const iban = "DE89370400440532013000"
	check(t, []fileCase{
		{"QuickBooks", "vendors", "Vendor,Account #\nTarn,100200", options{}, "{name:Tarn}"},
		{"QuickBooks Desktop", "vendors", "Vendor,Account No.,Main Phone\nTarn,100200,", options{}, "{name:Tarn}"},
		{"beside a routing number", "vendors", "Vendor,Account #,Routing #\nTarn,100200,021000021", options{}, "{accounts:[{number:100200,routing:021000021}],name:Tarn}"},
		{"mapped", "vendors", "Vendor,Account #\nTarn,100200", mapping("accounts", "Account #"), "{accounts:[{number:100200}],name:Tarn}"},
		{"one contact for two", "vendors", "Company Name,Contact Name,Bank Account\nTarn,Accounts Team,1111\nBirch,Accounts Team,2222", options{},
			"{accounts:[{number:1111}],name:Tarn}\n{accounts:[{number:2222}],name:Birch}"},
		{"namesakes", "vendors", "Name,Tax ID,Bank Account\nTarn,1,1111\nTarn,2,2222", options{}, "refused: row 2 has the same name"},
		{"German Odoo", "vendors", "Sequenz,Kontonummer,Name,Kontoinhaber\n10," + iban + ",Seebank,Amsel AG", options{}, "{accounts:[{bank:Seebank,number:" + iban + "}],name:Amsel AG}"},
		{"a holder in a list of vendors", "vendors", "id,Name,Account Holder,IBAN\nv,Tarn,T. Arn," + iban, options{}, "v {accounts:[{number:" + iban + "}],name:Tarn}"},
		{"brackets", "vendors", "Konto;Name (Unternehmen);Name (Person);IBAN 1\n70001;Amsel GmbH;;" + iban, options{}, "{accounts:[{number:" + iban + "}],name:Amsel GmbH}"},
		{"unknown brackets", "vendors", "Name (short),Name (long)\nT,Tarn", options{}, `refused: --ignore "Name (long)"`},
		{"brackets mapped", "vendors", "Name (short),Name (long)\nT,Tarn", mapping("name", "Name (long)"), "{name:Tarn}"},
		{"both totals", "invoices", "Supplier,Bill No,Grand Total (Company Currency),Grand Total,Currency\nv,Q1,45000,500,EUR", options{}, payable},
		{"a net total and a grand one", "invoices", "Supplier,Bill No,Total,Grand Total,Currency\nv,Q1,420,500,EUR", options{}, payable},
		{"only the company's total", "invoices", "Supplier,Bill No,Grand Total (Company Currency),Currency\nv,Q1,45000,EUR", options{}, "refused: amount: is required"},
		{"a currency in the header", "invoices", "Supplier,Bill No,Amount (EUR)\nv,Q1,500", options{}, payable},
		{"another in the row", "invoices", "Supplier,Bill No,Amount (INR),Currency\nv,Q1,45000,EUR", options{}, "refused: is in INR"},
		{"Google's empty ids", "employees", "First Name [Required],Last Name [Required],Email Address [Required],Employee ID\nAna,Lima,ana@co.example,\nBen,Ode,ben@co.example,7", options{},
			"{emails:[ana@co.example],name:Ana Lima}\n7 {emails:[ben@co.example],name:Ben Ode}"},
		{"ERPNext's template", "vendors", "Data Import Template\nTable:,Supplier\n\nDocType:,Supplier,,,~,Party Account\nColumn Labels:,ID,Supplier Name,Disabled,,ID\n" +
			"Column Name:,name,supplier_name,disabled,~,name\nMandatory:,Yes,Yes,No,,Yes\nStart entering data below this line\n" +
			",\"\"\"S-1\"\"\",Marlin,0,,a\n,,,,,b\n,\"\"\"S-2\"\"\",Oriel,1,,", options{}, "S-1 {name:Marlin}\nS-2 {active:false,name:Oriel}"},
	})
}

func TestSeveralRowsOfOneInvoice(t *testing.T) {
	twice := bills + "Memo\nv,Q1,250,EUR,a\nv,Q1,250,EUR,b"
	check(t, []fileCase{
		{"unsaid", "invoices", twice, options{}, "refused: --rows sum"},
		{"lines", "invoices", twice, options{Rows: "sum"}, payable},
		{"repeats", "invoices", strings.ReplaceAll(twice, "250", "500"), options{Rows: "repeat"}, payable},
		{"repeats that differ", "invoices", bills + "Memo\nv,Q1,1,EUR,a\nv,Q1,2,EUR,b", options{Rows: "repeat"}, "refused: says 1, not 2"},
		{"one line held", "invoices", bills + "Hold\nv,Q1,250,EUR,no\nv,Q1,250,EUR,yes", options{Rows: "sum"}, stopped},
		{"Xero's lines", "invoices", "ContactName,InvoiceNumber,Total,LineAmount,Currency\nv,Q1,500,250,EUR\nv,Q1,500,250,EUR", options{}, payable},
	})
}

func TestAColumnInOtherWords(t *testing.T) {
	for _, c := range [][2]string{
		{"Payable?", "No"}, {"Can Pay", "N"}, {"Exclude from payment run", "Y"}, {"Valid until", "2020-01-01"},
		{"Payment Date", "2024-01-01"}, {"Cleared By", "150001"}, {"Payments", "500"}, {"Due", "0.00"}, {"Open", "No"},
		{"Closed", "Yes"}, {"Amount Credited", "20"}, {"Zahlungssperre bis", "31122030"}, {"Type", "Void"},
		{"Saldo", "0"}, {"Ausgl.", "X"}, {"Credits Applied", "40"}, {"Retention", "25.00"}, {"Check No", "1044"},
		{"Notes", "DO NOT PAY until Ana says"}, {"Notes", "Paid by cheque"}, {"Memo", "Query; put on hold"},
	} {
		check(t, []fileCase{{c[0], "invoices", bills + c[0] + "\nv,Q1,500,EUR," + c[1], options{}, `refused: column "` + c[0] + `"`}})
	}
	for _, c := range [][2]string{
		{"Due", "2024-01-31"}, {"Due Date", "45322"}, {"Payment Terms", "0"}, {"Payment Method", "Cheque"}, {"Type", "Bill"},
		{"Payment Reference", "4471"}, {"Notes", "To be paid by Friday"}, {"Notes", "Carton holders"}, {"Sent", "No"},
		{"Should Be Paid", "Yes"}, {"Credits Applied", "0.00"}, {"Type", "Expense"}, {"Past Due", "0"},
	} {
		check(t, []fileCase{{c[0], "invoices", bills + c[0] + "\nv,Q1,500,EUR," + c[1], options{}, payable}})
	}
	const iban = "DE89370400440532013000"
	check(t, []fileCase{
		{"Odoo's three-way match", "invoices", bills + "release_to_pay\nv,Q1,500,EUR,exception", options{}, stopped},
		{"a vendor's balance of nothing", "vendors", "Name,Open Balance\nTarn,0", options{}, "{name:Tarn}"},
		{"one contact, and an unknown column", "vendors", "Trading As,Contact Name,Bank Account\nA,Accounts,1111\nB,Accounts,2222", options{},
			"refused: seems to be another party"},
		{"DATEV's sole trader", "vendors", "Name (Adressattyp Unternehmen);Name (Adressattyp natürl. Person);IBAN-Nr. 1\nAmsel AG;;\n;Meier;" + iban,
			options{}, "{name:Amsel AG}\n{accounts:[{number:" + iban + "}],name:Meier}"},
	})
}

func TestABalanceInTheCompanysCurrency(t *testing.T) {
	const full = bills + "Outstanding Amount,Grand Total (Company Currency),Party Account Currency\nv,Q1,500,EUR,"
	balance := func(left string) string { return strings.Replace(payable, "500,", "500,balance:"+left+",", 1) }
	check(t, []fileCase{
		{"a weaker currency", "invoices", full + "9000,45000,INR", options{}, balance("100")},
		{"a stronger one", "invoices", full + "430,430,GBP", options{}, balance("500")},
		{"the invoice's own", "invoices", full + "100,45000,EUR", options{}, balance("100")},
		{"not named", "invoices", full + "9000,45000,", options{}, balance("100")},
		{"no rate", "invoices", bills + "Outstanding\nv,Q1,500,EUR,9000", options{}, "refused: in another currency"},
		{"rounded up", "invoices", bills + "Outstanding\nv,Q1,500,EUR,500.40", options{}, balance("500.4")},
	})
}
