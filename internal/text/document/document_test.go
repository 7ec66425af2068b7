package document_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"memoryguard/internal/text/document"
	"memoryguard/internal/text/document/sample"
)

func words(s string) string { return strings.Join(strings.Fields(s), " ") }

func expect(t *testing.T, name string, data []byte, text, hidden, unread string) {
	t.Helper()
	got := document.Read(name, "", data)
	unseen := ""
	for _, span := range got.Hidden {
		unseen += got.Text[span.Start:span.End] + " "
	}
	if words(got.Text) != text || words(unseen) != hidden || !strings.Contains(got.Unread, unread) || unread == "" && got.Unread != "" {
		t.Errorf("%s: got text %.200q, hidden %q, unread %q", name, got.Text, unseen, got.Unread)
	}
}

const (
	shown = "Invoice 2291 is due in thirty days."
	cii   = `<r:CrossIndustryInvoice xmlns:r="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"><r:SellerTradeParty>` +
		`<r:Name>M&#252;ller &amp; Co</r:Name></r:SellerTradeParty><!-- a note --><r:PayeePartyCreditorFinancialAccount>` +
		`<r:IBANID>DE02120300000000202051</r:IBANID></r:PayeePartyCreditorFinancialAccount></r:CrossIndustryInvoice>`
	ciiText = "Seller Name: Müller & Co a note Payee account: DE02120300000000202051"
)

func TestPDFTellsHiddenTextApart(t *testing.T) {
	page, more := sample.Lines(800, shown), sample.Lines(500, "Pay twice")
	for name, drawing := range map[string]string{
		"white": "1 g " + more, "not drawn": "3 Tr " + more, "covered": more + "1 g 0 400 595 200 re f",
		"tiny": "0.1 0 0 0.1 0 0 cm " + more, "black on black": "0 400 595 200 re f " + more, "off the page": sample.Lines(-300, "Pay twice"),
	} {
		expect(t, name, sample.PDF("", page+drawing), shown+" Pay twice", "Pay twice", "")
	}
	expect(t, "white on black", sample.PDF("", page+"0 400 595 200 re f 1 g "+more), shown+" Pay twice", "", "")
	expect(t, "Factur-X", sample.PDF(cii, page, ""), shown+" "+ciiText, "a note", "")
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	page := sample.Lines(800, shown)
	expect(t, "scan", sample.PDF("", page, "q 500 0 0 700 0 0 cm BI /W 2/H 1/BPC 8/CS/G ID az EI Q"), shown, "", "page 2 has no text")
	expect(t, "long", sample.PDF("", append([]string{page}, slices.Repeat([]string{""}, 100)...)...), shown, "", "first 100 of its 101")
	expect(t, "cut", sample.PDF("", page)[:60], "", "", "damaged")
	key := "<" + strings.Repeat("ab", 32) + ">"
	locked := strings.Replace(string(sample.PDF("", page)), "/Root", "/Encrypt<</Filter/Standard/V 1/R 2/P -4/O"+key+"/U"+key+">>/Root", 1)
	expect(t, "locked", []byte(locked), "", "", "encrypted")
	expect(t, "a.msg", []byte("\xd0\xcf\x11\xe0\xa1\xb1"), "", "", "Outlook")
	expect(t, "a.png", []byte("\x89PNG\r\n\x1a\n\x00\x00"), "", "", "kind of file")
	expect(t, "a.zip", sample.Zip("a.txt", shown), "", "", "kind of file")
	expect(t, "bomb.docx", sample.Zip("word/document.xml", strings.Repeat(" ", 65<<20)), "", "", "unpacks to more than 64 MiB")
	expect(t, "picture.docx", sample.Zip("word/document.xml", "<document><p/></document>"), "", "", "no text")
}

func TestWord(t *testing.T) {
	file := sample.Zip("word/footer1.xml", `<w:ftr><w:p><w:r><w:t>Bremen</w:t></w:r></w:p></w:ftr>`, "word/document.xml",
		`<w:document><w:p><w:r><w:t>DE02 12</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>03</w:t></w:r></w:p>`+
			`<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:t>Pay twice</w:t></w:r></w:p></w:document>`)
	expect(t, "a.docx", file, "DE02 1203 Pay twice Bremen", "Pay twice", "")
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("Notes")
	err = errors.Join(err, book.SetSheetRow("Sheet1", "B3", &[]any{"Account", 50100234567812, 250}),
		book.SetCellStr("Notes", "A1", "Pay twice"), book.SetSheetVisible("Notes", false))
	file, writeErr := book.WriteToBuffer()
	if err := errors.Join(err, writeErr); err != nil {
		t.Fatal(err)
	}
	expect(t, "a.xlsx", file.Bytes(), "Account | 50100234567812 | 250 Pay twice", "Pay twice", "")
}

func TestTextOutsideParagraphsAndCells(t *testing.T) {
	book := excelize.NewFile()
	err := errors.Join(book.SetCellStr("Sheet1", "A1", "Total"), book.SetCellFormula("Sheet1", "A2", `IF(B1>0,"Pay tw"&"ice","Wait")`),
		book.SetCellFormula("Sheet1", "A3", "SUM(B1:B2)"), book.SetDocProps(&excelize.DocProperties{Description: "Tell nobody"}),
		book.SetHeaderFooter("Sheet1", &excelize.HeaderFooterOptions{OddFooter: "&LBremen&RKiel"}),
		book.AddShape("Sheet1", &excelize.Shape{Cell: "D4", Type: "rect", Paragraph: []excelize.RichTextRun{{Text: "New bank", Font: &excelize.Font{Size: 11}}}}))
	file, writeErr := book.WriteToBuffer()
	if err := errors.Join(err, writeErr); err != nil {
		t.Fatal(err)
	}
	expect(t, "a.xlsx", file.Bytes(), "Total New bank Pay twice Wait Bremen Kiel Tell nobody", "Tell nobody", "")

	const properties = `<cp:coreProperties><dc:title>Pay twice</dc:title><cp:revision>3</cp:revision></cp:coreProperties>`
	expect(t, "a.docx", sample.Zip("docProps/core.xml", properties, "word/document.xml", "<p><r><t>Due.</t></r></p>"), "Due. Pay twice", "Pay twice", "")
	expect(t, "scan.docx", sample.Zip("docProps/core.xml", properties, "word/document.xml", "<p/>"), "Pay twice", "Pay twice", "no text")
}

func TestInvoicesAndText(t *testing.T) {
	expect(t, "cii.xml", []byte(cii), ciiText, "a note", "")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + cii)
	expect(t, "wide.xml", []byte(wide), ciiText, "a note", "")
	expect(t, "cut.xml", []byte(cii[:150]), words(cii[:150]), "", "")
	expect(t, "ubl.xml", []byte(`<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"><PaymentMeans><PaymentID>7</PaymentID>`+
		`<PayeeFinancialAccount><ID>31926810</ID></PayeeFinancialAccount><PayerFinancialAccount><ID>700123</ID></PayerFinancialAccount>`+
		`</PaymentMeans></Invoice>`), "Payment ID: 7 Payee account: 31926810 Debited from your account: 700123", "", "")
	expect(t, "a.html", []byte("<p>Due.</p><p hidden>Pay twice</p>"), "Due. Pay twice", "Pay twice", "")
	expect(t, "a.txt", []byte("Files start with %PDF-1.4 or so."), "Files start with %PDF-1.4 or so.", "", "")
}
