package hindsight

import (
	"bytes"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"strings"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight/spool"
	"memoryguard/internal/jsondoc"
)

// File is one file of an upload.
type File struct {
	Name, ContentType string
	Data              *spool.Entry
}

// Upload is a request to retain files. Each file has the item at the same place, which has no text.
type Upload struct {
	Files []File
	Items []Item

	request jsondoc.Object
}

// ReadUpload reads the request field of an upload's form.
func ReadUpload(request jsondoc.Object, files []File, maxFiles int, clean Cleaner) (*Upload, error) {
	described := jsondoc.List[jsondoc.Object](request, "files_metadata")
	if given, _ := request["files_metadata"].([]any); len(given) > 0 && len(described) != len(files) {
		return nil, fault.New(http.StatusBadRequest, "invalid", "files_metadata count (%d) must match files count (%d)", len(described), len(files))
	}
	if len(files) == 0 || len(files) > maxFiles {
		return nil, fault.Invalid("an upload takes 1 to %d files", maxFiles)
	}
	u := &Upload{Files: files, request: request}
	named := map[string]bool{}
	for i := range files {
		files[i].Name = DropControls(files[i].Name)
		object := jsondoc.Object{}
		if i < len(described) {
			object = described[i]
		}
		// A file's metadata may hold any JSON, but a rebuild retains it as an item's, which holds strings.
		metadata := jsondoc.Child(object, "metadata")
		for key, value := range metadata {
			if _, ok := value.(string); !ok {
				metadata[key] = string(jsondoc.Encode(value))
			}
		}
		item, err := readFields(object, clean)
		if err != nil {
			return nil, InItem(i, err)
		}
		if item.DocumentID != "" && named[item.DocumentID] {
			return nil, InItem(i, fault.Invalid("two files have the document id %q", item.DocumentID))
		}
		named[item.DocumentID] = true
		u.Items = append(u.Items, item)
	}
	return u, nil
}

// FileDocumentID is an id of the form that Hindsight gives a file which came without one.
func FileDocumentID(unique string) string { return "file_" + unique }

// Request writes the form anew, with only the files whose place in outgoing is not nil.
func (u *Upload) Request(bank string, outgoing []*Outgoing) Request {
	// Writes to a buffer cannot fail.
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	var pieces []io.Reader
	var size int64
	cut := func() {
		pieces, size = append(pieces, strings.NewReader(buffer.String())), size+int64(buffer.Len())
		buffer.Reset()
	}
	var described []jsondoc.Object
	for i, file := range u.Files {
		if outgoing[i] == nil {
			continue
		}
		item := outgoing[i].object()
		delete(item, "content")
		described = append(described, item)
		header := textproto.MIMEHeader{"Content-Disposition": {multipart.FileContentDisposition("files", file.Name)}}
		if file.ContentType != "" {
			header.Set("Content-Type", file.ContentType)
		}
		_, _ = form.CreatePart(header)
		cut()
		pieces, size = append(pieces, file.Data.Open()), size+file.Data.Size
	}
	request := maps.Clone(u.request)
	request["files_metadata"] = described
	_ = form.WriteField("request", string(jsondoc.Encode(request)))
	_ = form.Close()
	cut()
	return Request{
		Method: http.MethodPost, Path: BankPath(bank, "files", "retain"),
		form: &stream{Reader: io.MultiReader(pieces...), size: size, contentType: form.FormDataContentType()},
	}
}

// Answer is Hindsight's reply, or nil if it was sent no file, with the guard's receipts.
func (u *Upload) Answer(reply *Reply, receipts any) (jsondoc.Object, error) {
	return withReceipts(reply, jsondoc.Object{"operation_ids": []string{}}, receipts)
}
