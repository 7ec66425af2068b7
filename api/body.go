package api

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net/http"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/hindsight/spool"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/memory"
)

// What a byte of a body counts for in the budget. Text is copied as it is decoded, scanned, encrypted and sent on. An
// upload's files wait on the disk, whose use this bounds too.
const textWeight, uploadWeight = 16, 0.5

var errIncomplete = fault.New(http.StatusBadRequest, "incomplete_body", "the body did not arrive whole")

// meteredBody takes its request's share of the budget before it is read.
type meteredBody struct {
	body           io.Reader
	share          *share
	weight         float64
	declared, read int64
}

func meter(w http.ResponseWriter, r *http.Request, limit int64, weight float64) (io.Reader, error) {
	if r.ContentLength > limit {
		// Many clients read no reply before they have sent all, so one that is not far over is heard out.
		if r.ContentLength/2 <= limit {
			_, _ = io.Copy(io.Discard, r.Body)
		}
		return nil, &http.MaxBytesError{Limit: limit}
	}
	body := &meteredBody{
		body: http.MaxBytesReader(w, r.Body, limit), share: &exchangeOf(r).share, weight: weight, declared: r.ContentLength,
	}
	return body, body.charge()
}

func (m *meteredBody) Read(buffer []byte) (int, error) {
	n, err := m.body.Read(buffer)
	m.read += int64(n)
	if refusal := m.charge(); refusal != nil {
		return 0, refusal
	}
	return n, err
}

func (m *meteredBody) charge() error {
	err := m.share.need(int64(float64(max(m.declared, m.read)) * m.weight))
	if err != nil {
		_, _ = io.Copy(io.Discard, m.body) // So that the client gets to read the refusal.
	}
	return err
}

// unreadable is why a body could not be read: one of the guard's own limits, its disk, or else the fault given.
func unreadable(err, otherwise error) error {
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	_, disk := errors.AsType[*fs.PathError](err)
	switch {
	case disk:
		return errors.Join(errNoSpool, err)
	case tooLarge, fault.Code(err) != "":
		return err
	}
	return otherwise
}

var errNoSpool = fault.Unavailable("spool_unavailable", "the guard cannot write the upload to its folder for temporary files")

func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	body, err := meter(w, r, limit, textWeight)
	if err != nil {
		return nil, err
	}
	content := bytes.NewBuffer(make([]byte, 0, r.ContentLength+bytes.MinRead+1))
	if _, err := content.ReadFrom(body); err != nil {
		return nil, unreadable(err, errIncomplete)
	}
	return content.Bytes(), nil
}

// readJSON is readBody for a body that is to be decoded.
func readJSON(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	body, err := readBody(w, r, limit)
	if err != nil {
		return nil, err
	}
	return body, chargeDecoding(r, body)
}

func chargeDecoding(r *http.Request, body []byte) error {
	// The collector lets the heap grow to twice what is in use.
	share, decoded := &exchangeOf(r).share, 2*jsondoc.Footprint(body)
	if decoded > share.largest {
		return fault.TooLarge("the body has more JSON values than fit the memory that limits.in_flight_bytes allows")
	}
	return share.need(share.held + decoded)
}

// readUpload returns the form's request field, and copies its files to a spool.
func (s *server) readUpload(w http.ResponseWriter, r *http.Request) (request []byte, files []hindsight.File, err error) {
	errForm, limits := fault.Invalid("an upload is a multipart form with files and a request field"), s.Config.Limits
	body, err := meter(w, r, limits.UploadBytes, uploadWeight)
	if err != nil {
		return nil, nil, err
	}
	_, parameters, err := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if err != nil {
		return nil, nil, errForm
	}
	seen := exchangeOf(r)
	if seen.spool, err = spool.New(); err != nil {
		return nil, nil, unreadable(err, err)
	}
	for form := multipart.NewReader(body, parameters["boundary"]); ; {
		part, err := form.NextPart()
		switch {
		case errors.Is(err, io.EOF) && request != nil:
			if err := seen.share.need(seen.share.held + textWeight*(int64(len(request))+memory.BytesRead(files))); err != nil {
				return nil, nil, err
			}
			return request, files, chargeDecoding(r, request)
		case err != nil:
		case part.FormName() == "request":
			request, err = io.ReadAll(http.MaxBytesReader(w, part, limits.BodyBytes))
		case part.FormName() == "files" && len(files) == limits.BatchItems:
			err = fault.Invalid("an upload takes 1 to %d files", limits.BatchItems)
		case part.FormName() == "files":
			file := hindsight.File{Name: part.FileName(), ContentType: part.Header.Get("Content-Type")}
			file.Data, err = seen.spool.Add(part)
			files = append(files, file)
		}
		if err != nil {
			return nil, nil, unreadable(err, errForm)
		}
	}
}
