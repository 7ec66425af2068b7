// Package sample writes small files of the kinds that package document reads, for the demo and for tests.
package sample

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"strings"
)

var escape = strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`)

// Lines draws ASCII text, from a height on the page downwards.
func Lines(height int, text string) string {
	page := fmt.Sprintf("BT /F 11 Tf 14 TL 50 %d Td", height)
	for line := range strings.SplitSeq(text, "\n") {
		page += " (" + escape.Replace(line) + ") '"
	}
	return page + " ET "
}

// PDF has a page for each string of drawing operators, and an embedded file unless that is "".
func PDF(embedded string, pages ...string) []byte {
	stream := func(s string) string { return fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(s), s) }
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", stream(embedded)}
	if embedded != "" {
		objects[0] = "<</Type/Catalog/Pages 2 0 R/Names<</EmbeddedFiles<</Names[(a)<</F(factur-x.xml)/EF<</F 3 0 R>>>>]>>>>>>"
	}
	kids := ""
	for _, page := range pages {
		objects = append(objects, stream(page), fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents %d 0 R"+
			"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>", len(objects)+1))
		kids += fmt.Sprintf("%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), kids)
	file, index := []byte("%PDF-1.4\n"), "0000000000 65535 f \n"
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file, "xref\n0 %d\n%strailer\n<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n", len(objects)+1, index, len(file))
}

// Zip packs names and contents, given in turn. Writes to a buffer cannot fail.
func Zip(files ...string) []byte {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for i := 0; i < len(files); i += 2 {
		file, _ := archive.Create(files[i])
		_, _ = file.Write([]byte(files[i+1]))
	}
	_ = archive.Close()
	return buffer.Bytes()
}

// Mail is a header, whose lines end in "\n", a body and one attachment.
func Mail(header, body, name string, file []byte) string {
	var lines strings.Builder
	for encoded := base64.StdEncoding.EncodeToString(file); encoded != ""; {
		size := min(len(encoded), 76)
		lines.WriteString(encoded[:size] + "\n")
		encoded = encoded[size:]
	}
	return header + "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=part\n\n--part\nContent-Type: text/plain; charset=utf-8\n\n" +
		body + "\n--part\nContent-Type: application/octet-stream\nContent-Transfer-Encoding: base64\n" +
		"Content-Disposition: attachment; filename=\"" + name + "\"\n\n" + lines.String() + "--part--\n"
}
