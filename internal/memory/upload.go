package memory

import (
	"context"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// Upload forwards files for Hindsight to convert. Each is a memory that stays
// hidden until its text has been read back and scored.
func (s *Service) Upload(ctx context.Context, caller ledger.Caller, body jsondoc.Object, files []hindsight.File) (jsondoc.Object, error) {
	request, err := hindsight.ReadUpload(body, files, s.MaxItems, cleaner(caller.Bank))
	if err != nil {
		return nil, err
	}
	entries, err := newEntries(caller.Key, request.Items)
	if err != nil {
		return nil, err
	}
	for i, e := range entries {
		if e.minted {
			e.DocumentID = hindsight.FileDocumentID(e.DocumentID)
		}
		e.file, e.unread = request.Files[i].Name, "Hindsight has not given its text back yet"
		e.Text = e.file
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
