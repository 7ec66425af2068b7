package hindsight

import (
	"encoding/json"
	"regexp"

	"memoryguard/internal/jsondoc"
)

// Block is one element of content that is a list: text, or a file that only Hindsight can read.
type Block struct {
	Type     string
	Text     string
	FileName string
}

// IsText reports whether the guard can read the block.
func (b Block) IsText() bool { return b.Type == "text" }

// Blocks reads a stored list of content blocks.
func Blocks(stored json.RawMessage) (blocks []Block) {
	if len(stored) == 0 {
		return nil
	}
	objects, _ := jsondoc.Decode[[]jsondoc.Object](stored)
	for _, object := range objects {
		blocks = append(blocks, Block{jsondoc.String(object, "type"), jsondoc.String(object, "text"), jsondoc.String(object, "filename")})
	}
	return blocks
}

var attachmentToken = regexp.MustCompile(`⟦hs-att:[0-9a-f]+⟧`)

// WithoutTokens drops what Hindsight leaves in a document's text in the place of a block.
func WithoutTokens(text string) string { return attachmentToken.ReplaceAllString(text, " ") }
