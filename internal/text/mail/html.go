package mail

import (
	"strings"

	"memoryguard/internal/text/hiddenhtml"
	"memoryguard/internal/text/plaintext"
)

func textOf(contentType string, content []byte) (text string, hidden []plaintext.Span) {
	text = strings.ToValidUTF8(string(content), "\ufffd")
	if contentType == "text/html" {
		return hiddenhtml.Text(text)
	}
	return text, nil
}
