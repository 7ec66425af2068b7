package memory

import (
	"bytes"
	"context"
	"maps"
	"mime/multipart"
	"net/http"
	"net/textproto"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// File is one file of an upload.
type File struct {
	Name, ContentType string
	Data              []byte
}

// Upload forwards files for Hindsight to convert. Each is a memory that stays
// hidden until its text has been read back and scored.
func (s *Service) Upload(ctx context.Context, caller ledger.Caller, request jsondoc.Object, files []File) (jsondoc.Object, error) {
	entries, err := s.readUpload(caller, request, files)
	if err != nil {
		return nil, err
	}
	var in *intake
	err = ledger.Retry(ctx, func() (err error) {
		in, err = s.admit(ctx, caller, entries, immediate, "")
		return err
	})
	if err != nil {
		return nil, err
	}
	reply := jsondoc.Object{"operation_ids": []string{}}
	if len(in.write.Documents) > 0 {
		body, contentType := uploadBody(request, files, in.changes)
		raw, err := s.Mirror.Forward(ctx, in.write, hindsight.Request{
			Method: http.MethodPost, Path: hindsight.BankPath(caller.Bank.Name, "files", "retain"), Body: body, ContentType: contentType,
		})
		if err != nil {
			return nil, err
		}
		if reply, err = jsondoc.Decode[jsondoc.Object](raw.Body); err != nil {
			return nil, err
		}
	}
	reply["guard"] = jsondoc.Object{"memories": in.receipts()}
	return reply, nil
}

func (s *Service) readUpload(caller ledger.Caller, request jsondoc.Object, files []File) ([]*entry, error) {
	described := jsondoc.List[jsondoc.Object](request, "files_metadata")
	if given, _ := request["files_metadata"].([]any); len(given) > 0 && len(described) != len(files) {
		return nil, fault.New(http.StatusBadRequest, "invalid", "files_metadata count (%d) must match files count (%d)", len(described), len(files))
	}
	if len(files) == 0 || len(files) > s.MaxItems {
		return nil, fault.Invalid("an upload takes 1 to %d files", s.MaxItems)
	}
	entries := make([]*entry, len(files))
	named := map[string]bool{}
	for i, file := range files {
		item := jsondoc.Object{}
		if i < len(described) {
			item = described[i]
		}
		// A file's metadata may hold any JSON, but a rebuild retains it as an item's, which holds strings.
		for key, value := range jsondoc.Child(item, "metadata") {
			if _, ok := value.(string); !ok {
				jsondoc.Child(item, "metadata")[key] = string(jsondoc.Encode(value))
			}
		}
		e, err := readFields(caller, item)
		if err != nil {
			return nil, inItem(i, err)
		}
		if e.minted {
			// Named here as Hindsight would name it, so that the lineage knows the document.
			e.documentID = "file_" + newID().String()
		}
		if named[e.documentID] {
			return nil, inItem(i, fault.Invalid("two files have the document id %q", e.documentID))
		}
		named[e.documentID] = true
		e.unread, e.text = true, dropControls(file.Name)
		entries[i] = e
	}
	return entries, nil
}

// uploadBody writes the form anew, with only the files that are let in. Writes to a buffer cannot fail.
func uploadBody(request jsondoc.Object, files []File, changes []*change) (body []byte, contentType string) {
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	var described []jsondoc.Object
	for i, c := range changes {
		item := c.item()
		if item == nil {
			continue
		}
		delete(item, "content")
		described = append(described, item)
		header := textproto.MIMEHeader{"Content-Disposition": {multipart.FileContentDisposition("files", c.text)}}
		if files[i].ContentType != "" {
			header.Set("Content-Type", files[i].ContentType)
		}
		part, _ := form.CreatePart(header)
		_, _ = part.Write(files[i].Data)
	}
	request = maps.Clone(request)
	request["files_metadata"] = described
	_ = form.WriteField("request", string(jsondoc.Encode(request)))
	_ = form.Close()
	return buffer.Bytes(), form.FormDataContentType()
}
