package importer_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
)

// The workbook was saved by LibreOffice Calc from testdata/books.fods.
func TestAWorkbookSavedByLibreOffice(t *testing.T) {
	content, err := os.ReadFile("testdata/books.xlsx")
	if err != nil {
		t.Fatal(err)
	}
	check(t, []fileCase{
		{"vendors", "vendors", string(content), options{Sheet: "suppliers"},
			"{accounts:[{number:00441002,routing:04-00-75}],name:Tarn Ltd}\n{accounts:[{number:55301200,routing:20-41-55}],active:false,name:Café Birch}"},
		{"invoices", "invoices", string(content), options{},
			"{amount:1200.5,balance:1000,currency:GBP,number:T-1,vendor:Tarn Ltd}\n{amount:1.234,balance:1.234,currency:KWD,number:42,vendor:Café Birch}"},
	})
}

// withRows is a workbook whose second sheet has an invoice, and then the given XML. Its amount needs the cell's type.
func withRows(t testing.TB, rows string) string {
	original := workbook(t, "0", []any{"Vendor", "Invoice", "Amount", "Currency"}, []any{"v", "Q1", 1.234, "KWD"})
	archive, _ := zip.NewReader(strings.NewReader(original), int64(len(original)))
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for _, part := range archive.File {
		from, _ := part.Open()
		content, _ := io.ReadAll(from)
		if strings.HasSuffix(part.Name, "sheet2.xml") {
			content = bytes.Replace(content, []byte("</sheetData>"), []byte(rows+"</sheetData>"), 1)
		}
		to, _ := writer.Create(part.Name)
		_, _ = to.Write(content)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func hollowWorkbooks(t testing.TB) []fileCase {
	const invoice = "{amount:1.234,currency:KWD,number:Q1,vendor:v}"
	var far strings.Builder
	for row := 20; row < 2000; row++ {
		fmt.Fprintf(&far, `<row r="%d"><c r="XFD%[1]d"/></row>`, row)
	}
	emptyRow := "<row>" + strings.Repeat("<c/>", 400) + "</row>"
	return []fileCase{
		{"millions of empty cells", "invoices", withRows(t, strings.Repeat(emptyRow, 4000)), options{}, "refused: unpacks to more than"},
		{"as many as are let in", "invoices", withRows(t, strings.Repeat(emptyRow, 300)), options{}, invoice},
		{"empty cells in the last column", "invoices", withRows(t, far.String()), options{}, invoice},
		{"an empty last cell", "invoices", withRows(t, `<row r="1048576"><c r="XFD1048576"/></row>`), options{}, invoice},
		{"a value in the last cell", "invoices", withRows(t, `<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>`), options{}, "refused: more than 512 columns"},
	}
}

func TestAHollowWorkbookCostsLittle(t *testing.T) {
	for _, c := range hollowWorkbooks(t) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		check(t, []fileCase{c})
		runtime.ReadMemStats(&after)
		// All that was ever allocated, so far more than was held at once.
		if megabytes := (after.TotalAlloc - before.TotalAlloc) >> 20; megabytes > 300 {
			t.Errorf("%s: %d MB", c.name, megabytes)
		}
	}
}

func BenchmarkHollowWorkbook(b *testing.B) {
	for _, c := range hollowWorkbooks(b) {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				read(c.set, c.content, c.options)
			}
		})
	}
}
