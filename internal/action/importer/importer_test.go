package importer_test

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"memoryguard/gate"
	"memoryguard/internal/action/importer"
	"memoryguard/internal/action/record"
)

var policy, _ = gate.Parse(nil)

// read gives a file's records as "id-or-name {data}" lines, or its error.
func read(set, content string, options importer.Options) string {
	file, err := importer.Read(policy.Set(set), []byte(content), options)
	if err != nil {
		return err.Error()
	}
	var lines []string
	for _, entry := range file.Entries {
		data, err := policy.Set(set).Clean(entry.Data)
		if err != nil {
			return err.Error()
		}
		encoded, _ := json.Marshal(data)
		lines = append(lines, strings.TrimSpace(entry.ID+" "+strings.ReplaceAll(string(encoded), `"`, "")))
	}
	return strings.Join(lines, "\n")
}

const (
	clean = "Vendor ID,Name,Bank Account No,IFSC\nv1,Tarn Ltd,004410027731,HDFC0001234\nv2,Café Birch,5530-1200,\n"
	want  = "v1 {accounts:[{number:004410027731,routing:HDFC0001234}],name:Tarn Ltd}\nv2 {accounts:[{number:5530-1200}],name:Café Birch}"
)

func TestSavedAnotherWay(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for name, content := range map[string]string{
		"clean": clean, "semicolons": strings.ReplaceAll(clean, ",", ";"), "pipes": strings.ReplaceAll(clean, ",", "|"), "UTF-16": utf16,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"spaces": strings.ReplaceAll(clean, ",", " , "), "empty rows": "\n" + strings.ReplaceAll(clean, "\n", "\n,,,\n\n"),
		"title":        "Vendor\nExported by \"Accounts\", March\n\n" + clean,
		"sep line":     "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
		"header case":  strings.Replace(clean, "Vendor ID,Name,Bank Account No,IFSC", "vendor_id,*NAME,bank-account-no.,Ifsc [optional]", 1),
		"apostrophe":   strings.Replace(clean, "0044", "'0044", 1),
		"formula":      strings.Replace(clean, "004410027731", `"=""004410027731"""`, 1),
		"bare formula": strings.Replace(clean, "004410027731", `="004410027731"`, 1),
		"header again": clean + clean, "total": clean + "Total,2,,\n", "placeholder": strings.Replace(clean, "1200,", "1200,N/A", 1),
	} {
		if got := read("vendors", content, importer.Options{}); got != want {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestExports(t *testing.T) {
	const iban = "GB82WEST12345698765432"
	for _, c := range []struct{ name, set, content, want string }{
		{"Xero", "vendors", "*ContactName,AccountNumber,EmailAddress,BankAccountNumber,LegalName\nTarn,T-100,ap@tarn.example,0441002,Tarn Ltd",
			"{accounts:[{number:0441002}],aliases:[Tarn Ltd],emails:[ap@tarn.example],name:Tarn}"},
		{"Xero without bank details", "vendors", "*ContactName,AccountNumber\nTarn,100200", "{name:Tarn}"},
		{"plain account number", "vendors", "Supplier,Account Number,Sort Code\nTarn,00441002,04-00-75", "{accounts:[{number:00441002,routing:04-00-75}],name:Tarn}"},
		{"ERPNext", "vendors", "ID,account,party_type,party,bank_account_no,iban,branch_code,is_company_account\n" +
			"a,Cash - T,,,1111,,,1\nb,,Customer,Shop,2222,,,0\nc,,Supplier,Tarn,3333,,B01,0\nd,,Supplier,Tarn,," + iban + ",,0",
			"{accounts:[{number:3333,routing:B01},{number:" + iban + "}],name:Tarn}"},
		{"Odoo", "vendors", "partner_id,acc_number,clearing_number,allow_out_payment\nTarn,1111,77,True\n,2222,,True\nBirch,3333,,False",
			"{accounts:[{number:1111,routing:77},{number:2222}],name:Tarn}\n{name:Birch}"},
		{"Zoho", "vendors", "Display Name,Beneficiary Name,Vendor Bank Account Number,Vendor Bank Name,Vendor Bank Code,Status\nTarn,T,1111,Northbridge,HDFC0001234,Inactive",
			"{accounts:[{bank:Northbridge,number:1111,routing:HDFC0001234}],active:false,name:Tarn}"},
		{"NetSuite", "vendors", "Vendor,custrecord_2663_entity_acct_no,custrecord_2663_entity_bank_no\nTarn,'00441,021000021", "{accounts:[{number:00441,routing:021000021}],name:Tarn}"},
		{"numbered columns", "vendors", "Name,Account 1,Routing 1,Account 2,Routing 2\nTarn,1111,11,2222,22", "{accounts:[{number:1111,routing:11},{number:2222,routing:22}],name:Tarn}"},
		{"Entra ID", "employees", "userPrincipalName,displayName,mail,objectId,userType,accountEnabled,mobile\n" +
			"ada@co.example,Ada,ada@co.example,1,Member,True,+1 5550100123x12\ng@co.example,Gus,,2,Guest,True,",
			"1 {emails:[ada@co.example],name:Ada,phones:[+1 5550100123x12]}\n2 {active:false,emails:[g@co.example],name:Gus}"},
		{"Google", "employees", "First Name [Required];Last Name [Required];Email Address [Required];Password [Required];Status [READ ONLY];Recovery Email\n" +
			"Jo;Lee;jo@co.example;****;Active;jo@mail.example\nJo;Lee;jo2@co.example;****;Suspended;",
			"{emails:[jo@co.example,jo@mail.example],name:Jo Lee}\n{active:false,emails:[jo2@co.example],name:Jo Lee}"},
		{"admin list", "employees", "Email,Name,Admin\na@co.example,A,yes\nb@co.example,B,", "{admin:true,emails:[a@co.example],name:A}\n{emails:[b@co.example],name:B}"},
		{"Okta.json", "employees", `[{"id":"0u1","status":"LOCKED_OUT","profile":{"firstName":"Ada","lastName":"F","email":"ada@co.example","secondEmail":null}}]`,
			"0u1 {emails:[ada@co.example],name:Ada F}"},
		{"own.json", "vendors", `{"vendors":[{"id":"v","name":"Tarn","aliases":["T, Ltd"],"accounts":[{"number":"0011"},{"number":"0022","routing":"77"}]}],"errors":[]}`,
			"v {accounts:[{number:0011},{number:0022,routing:77}],aliases:[T, Ltd],name:Tarn}"},
		{"amounts.json", "invoices", `[{"vendor":"v","number":7,"amount":1.234,"currency":"kwd"}]`, "{amount:1.234,currency:KWD,number:7,vendor:v}"},
	} {
		if got := read(c.set, c.content, importer.Options{Name: c.name}); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for content, want := range map[string]string{
		"Name,IBAN\nA,5.01002E+13":               `row 2, column "IBAN": number "5.01002E+13" is in scientific notation`,
		"Title\n\nName,Account\nA,1\nB,****7731": `row 5, column "Account": number "****7731" is masked`,
		"Name,IBAN\nA,GB82WEST12345698765433":    `row 2, column "IBAN": number "GB82WEST12345698765433" fails the IBAN checksum`,
		"Name,IBAN\nA,GB82WEST1234569876543":     "an IBAN of GB has 22",
		"Name,Account,BSB\nA,1111,1.2E+5":        `row 2, column "BSB"`,
		"Name,Status\nA,maybe":                   `row 2, column "Status"`,
		"Name,Account\nA, Inc,1111":              "row 2: has 3 cells",
		"Name,Account\nA,\"1111\nB,2222":         "malformed",
		"Name,Account\nA\xe9,1111":               "not UTF-8",
		"Name,name\nA,B":                         "two columns are called",
		"id,Name\n1,A\n1,B":                      "row 2 is the same vendor",
		"id,Name,Email\n1,A,\n,B,":               `row 3, column "id": is empty`,
		"Firm,Konto\nA,1111":                     "map it (name=HEADER)",
		"Name,Account\n":                         "the file has no vendors",
		"PK\x03\x04nonsense":                     "not a readable XLSX",
	} {
		if got := read("vendors", content, importer.Options{}); !strings.Contains(got, want) {
			t.Errorf("%q:\n got %s\nwant %s", content, got, want)
		}
	}
}

func TestMapping(t *testing.T) {
	content := "Firm,Konto,BLZ,Email\nTarn,0011,77,not one"
	mapping := map[string]string{"name": "firm", "accounts": "Konto", "routing": "BLZ", "emails": ""}
	if got := read("vendors", content, importer.Options{Map: mapping}); got != "{accounts:[{number:0011,routing:77}],name:Tarn}" {
		t.Error(got)
	}
	mapping["accounts"] = "Kont"
	if got := read("vendors", content, importer.Options{Map: mapping}); !strings.Contains(got, `no column is called "Kont"`) {
		t.Error(got)
	}
}

func TestAmounts(t *testing.T) {
	for _, c := range [][3]string{
		{"₹1,18,400.00", "", "amount:118400,"}, {"118,400.00", "", "amount:118400,"}, {"1.18.400", "", "amount:118400,"}, {"1.200,50 €", "", "amount:1200.5,"},
		{"1 200,5", "", "amount:1200.5,"}, {"1'200.50", "", "amount:1200.5,"}, {"USD 12", "", "amount:12,"}, {"0.125", "", "amount:0.125,"},
		{"1.234", "", "ambiguous"}, {"1,234", "", "ambiguous"}, {"1.234", ".", "amount:1.234,"}, {"1.234", ",", "amount:1234,"},
		{"12,5", ".", "not an amount"}, {"1,2,3", "", "not an amount"}, {"-5", "", "negative"}, {"(5.00)", "", "negative"}, {"1.2E+07", "", "scientific"},
		{"5k", "", "not an amount"},
	} {
		currency := cmp.Or(map[string]string{"₹1,18,400.00": "INR", "USD 12": "USD"}[c[0]], "EUR")
		if got := read("invoices", "Vendor;Invoice;Amount;Currency\nv;1;"+c[0]+";"+currency, importer.Options{Decimal: c[1]}); !strings.Contains(got, c[2]) {
			t.Errorf("%q with mark %q: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

// workbook has a cover sheet, and the rows under a title on a second one. Column C has the number format.
func workbook(t testing.TB, format string, rows ...[]any) string {
	t.Helper()
	book := excelize.NewFile()
	_, err := book.NewSheet("Data")
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	must(book.SetCellValue("Sheet1", "A1", "Read me"))
	for i, row := range append([][]any{{"Export"}, {}}, rows...) {
		cell, _ := excelize.CoordinatesToCellName(1, i+1)
		must(book.SetSheetRow("Data", cell, &row))
	}
	style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
	must(err)
	must(book.SetCellStyle("Data", "C4", "C9", style))
	content, err := book.WriteToBuffer()
	must(err)
	return content.String()
}

func TestXLSX(t *testing.T) {
	header := []any{"Vendor ID", "Name", "Bank Account No", "IFSC"}
	padded := workbook(t, "000000000000", header, []any{"v1", "Tarn Ltd", 4410027731, "HDFC0001234"}, []any{"v2", "Café Birch", "5530-1200"})
	if got := read("vendors", padded, importer.Options{}); got != want {
		t.Errorf("zeros in the format: %s", got)
	}
	if got := read("vendors", workbook(t, "0.00E+00", header, []any{"v", "A", 50100212345678}), importer.Options{}); !strings.Contains(got, "number:50100212345678") {
		t.Errorf("only shown rounded: %s", got)
	}
	if got := read("vendors", workbook(t, "0", header, []any{"v", "A", 5010021234567890}), importer.Options{}); !strings.Contains(got, `row 4, column "Bank Account No": 5010021234567890 is stored as a number`) {
		t.Errorf("too long for a number: %s", got)
	}
	amounts := workbook(t, "#,##0", []any{"Vendor", "Invoice", "Amount", "Currency"}, []any{"v", 1, 1.234, "KWD"}, []any{"v", 2, 1200.1000000000001, "EUR"})
	if got := read("invoices", amounts, importer.Options{Decimal: ","}); !strings.Contains(got, "amount:1.234,") || !strings.Contains(got, "amount:1200.1,") {
		t.Errorf("amounts: %s", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(clean, "vendors.csv")
	f.Add("Vendor;Invoice;Amount;Currency\nv;1;1.200,50;EUR", "invoices.csv")
	f.Add(`[{"id":"v","name":"Tarn","accounts":[{"number":"0011"}]}]`, "vendors.json")
	f.Fuzz(func(t *testing.T, content, name string) {
		for _, set := range policy.SetNames() {
			file, err := importer.Read(policy.Set(set), []byte(content), importer.Options{Name: name})
			if (err == nil) == (len(file.Entries) == 0) {
				t.Fatalf("%d entries and error %v", len(file.Entries), err)
			}
			for _, entry := range file.Entries {
				if entry.Name == "" && record.CheckID(entry.ID) != nil {
					t.Fatalf("an entry with no identity: %+v", entry)
				}
			}
		}
	})
}
