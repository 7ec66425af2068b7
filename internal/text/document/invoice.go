package document

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/charset"
)

// isInvoice knows UBL (Peppol, XRechnung) and CII (Factur-X, ZUGFeRD) by their namespaces.
func isInvoice(data []byte) bool {
	head := bytes.TrimLeft(data[:min(len(data), sniffed)], "\ufeff \t\r\n")
	return bytes.HasPrefix(head, []byte("<")) &&
		(bytes.Contains(head, []byte("urn:oasis:names:specification:ubl:")) || bytes.Contains(head, []byte("urn:un:unece:uncefact:")))
}

const maxDepth = 64

// readInvoice writes each value on a line, after a label that says whose it is: "Seller Name: Kessler".
func readInvoice(out *writer, data []byte) error {
	lines := writer{room: out.room}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") { // undone with its byte order mark
			return r, nil
		}
		return charset.NewReaderLabel(label, r)
	}
	var open []string
	var value strings.Builder
	flush := func() {
		if text := strings.TrimSpace(value.String()); text != "" {
			lines.paragraph(label(open)+text, false)
		}
		value.Reset()
	}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			flush()
			out.append(lines.document(nil))
			return nil
		} else if err != nil || len(open) > maxDepth {
			return errDamaged
		}
		switch token := token.(type) {
		case xml.StartElement:
			flush()
			open = append(open, token.Name.Local)
			for _, attribute := range token.Attr {
				if strings.Contains(attribute.Value, " ") && attribute.Name.Local != "schemaLocation" {
					lines.paragraph(attribute.Value, true)
				}
			}
		case xml.EndElement:
			if isEmbeddedFile(open) {
				value.Reset()
				lines.unread = "a file that is embedded in the invoice was not read"
			}
			flush()
			open = open[:len(open)-1]
		case xml.CharData:
			value.Write(token)
		case xml.Comment:
			lines.paragraph(string(token), true)
		case xml.ProcInst:
			if token.Target != "xml" {
				lines.paragraph(string(token.Inst), true)
			}
		}
	}
}

func isEmbeddedFile(open []string) bool { return strings.HasSuffix(open[len(open)-1], "BinaryObject") }

func label(open []string) string {
	if len(open) < 2 {
		return ""
	}
	leaf, parent := open[len(open)-1], open[len(open)-2]
	if strings.HasSuffix(parent, "FinancialAccount") && strings.HasSuffix(leaf, "ID") {
		if strings.HasPrefix(parent, "Payer") {
			return "Debited from your account: "
		}
		return "Payee account: "
	}
	for role, names := range roles {
		if slices.ContainsFunc(open, func(name string) bool { return slices.Contains(names, name) }) {
			return roleNames[role] + " " + spaced(leaf) + ": "
		}
	}
	return spaced(leaf) + ": "
}

var (
	roleNames = [...]string{"Seller", "Buyer", "Payee"}
	roles     = [...][]string{
		{"AccountingSupplierParty", "SellerTradeParty"}, {"AccountingCustomerParty", "BuyerTradeParty"}, {"PayeeParty", "PayeeTradeParty"},
	}
)

// spaced writes PaymentReference as "Payment Reference".
func spaced(name string) string {
	var out strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			out.WriteByte(' ')
		}
		out.WriteRune(r)
		previous = r
	}
	return out.String()
}
