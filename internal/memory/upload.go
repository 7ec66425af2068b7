package memory

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	documents "memoryguard/internal/text/document"
	"memoryguard/internal/text/plaintext"
	"memoryguard/scoring"
)

// Upload judges each file by what the guard can read of it, and forwards those that may pass for Hindsight
// to convert. Hindsight's reading may differ, so each stays hidden until that has been read back and scored.
func (s *Service) Upload(ctx context.Context, caller ledger.Caller, body jsondoc.Object, files []hindsight.File) (jsondoc.Object, error) {
	request, err := hindsight.ReadUpload(body, files, s.MaxItems, cleaner(caller.Bank))
	if err != nil {
		return nil, err
	}
	entries, err := newEntries(caller.Key, request.Items)
	if err != nil {
		return nil, err
	}
	var reader documents.Reader
	for i, e := range entries {
		if e.minted {
			e.DocumentID = hindsight.FileDocumentID(e.DocumentID)
		}
		read, err := readFile(&reader, request.Files[i])
		if err != nil {
			return nil, err
		}
		e.takeFile(request.Files[i].Name, read, cleaner(caller.Bank))
	}
	in, err := s.admitNow(ctx, caller, entries)
	if err != nil {
		return nil, err
	}
	var reply *hindsight.Reply
	if len(in.write.Documents) > 0 {
		outgoing := make([]*hindsight.Outgoing, len(in.changes))
		for i, c := range in.changes {
			outgoing[i] = c.outgoing()
		}
		if reply, err = s.Mirror.Forward(ctx, in.write, request.Request(caller.Bank.Name, outgoing)); err != nil {
			return nil, err
		}
	}
	return request.Answer(reply, in.receipts())
}

const (
	maxReadFile = 32 << 20
	// maxFileText leaves room, in what the scanner reads, for the file's metadata.
	maxFileText = scoring.MaxBytes / 2
)

func readFile(reader *documents.Reader, file hindsight.File) (documents.Document, error) {
	if file.Data.Size > maxReadFile {
		return documents.Document{Unread: fmt.Sprintf("it is larger than %d MiB", maxReadFile>>20)}, nil
	}
	content, err := file.Data.Bytes()
	if err != nil {
		return documents.Document{}, err
	}
	read := reader.Read(file.Name, file.ContentType, content)
	if len(read.Text) > maxFileText {
		read.Text, read.Unread = strings.ToValidUTF8(read.Text[:maxFileText], ""), fmt.Sprintf("it has more than %d MiB of text", maxFileText>>20)
	}
	return read, nil
}

// BytesRead is how much of an upload the guard reads itself.
func BytesRead(files []hindsight.File) (total int64) {
	for _, file := range files {
		if file.Data.Size <= maxReadFile {
			total += file.Data.Size
		}
	}
	return total
}

// takeFile gives the entry a file's words or, if it has none, its name. They are cleaned piece by piece, so that the hidden ones stay known.
func (e *entry) takeFile(name string, read documents.Document, clean hindsight.Cleaner) {
	e.file, e.unread, e.converted = name, read.Unread, true
	var text strings.Builder
	done := 0
	for _, span := range read.Hidden {
		if span.End > len(read.Text) {
			break
		}
		text.WriteString(clean(read.Text[done:span.Start]))
		start := text.Len()
		text.WriteString(clean(read.Text[span.Start:span.End]))
		e.unseen, done = append(e.unseen, plaintext.Span{Start: start, End: text.Len()}), span.End
	}
	e.Text = cmp.Or(text.String()+clean(read.Text[done:]), name)
}
