// Package hindsight speaks to the Hindsight server with the guard's own key.
package hindsight

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"memoryguard/internal/app/tracing"
	"memoryguard/internal/jsondoc"
)

// Client is safe for concurrent use.
type Client struct {
	base, key string
	http      *http.Client
	pause     pause
}

// New returns a client whose calls end after timeout.
func New(baseURL, key string, timeout time.Duration) *Client {
	return &Client{base: strings.TrimRight(baseURL, "/"), key: key, http: &http.Client{
		Timeout: timeout,
		Transport: tracing.Transport("hindsight", &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			MaxIdleConnsPerHost: 64,
			// Below Hindsight's five seconds, so that no write meets a connection as it closes.
			IdleConnTimeout:    3 * time.Second,
			DisableCompression: true,
		}),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// BankPath is the escaped path of a bank, or of something in it.
func BankPath(bank string, segments ...string) string {
	path := "/v1/default/banks/" + Escape(bank)
	for _, segment := range segments {
		path += "/" + Escape(segment)
	}
	return path
}

// Escape makes text one path segment.
func Escape(segment string) string {
	if segment == "." || segment == ".." {
		return strings.Repeat("%2E", len(segment))
	}
	return url.PathEscape(segment)
}

// Request is a call to Hindsight.
type Request struct {
	Method string
	// Path is escaped.
	Path  string
	Query url.Values
	Body  []byte

	// form takes the place of the body, which is JSON.
	form *stream
}

type stream struct {
	io.Reader
	size        int64
	contentType string
}

// Do returns a reply whose meaning is Done. Any other is returned as the error.
func (c *Client) Do(ctx context.Context, call Request) (*Reply, error) {
	if ctx.Value(patientKey{}) == nil {
		return c.send(ctx, call)
	}
	for try := 1; ; try++ {
		if err := c.pause.wait(ctx); err != nil {
			return nil, err
		}
		reply, err := c.send(ctx, call)
		busy, ok := errors.AsType[*Reply](err)
		if !ok || busy.meaning != Busy {
			return reply, err
		}
		c.pause.extend(busy.Header)
		if try == patientTries || !Untouched(err) {
			return nil, err
		}
	}
}

func (c *Client) send(ctx context.Context, call Request) (*Reply, error) {
	target := c.base + call.Path
	if len(call.Query) > 0 {
		target += "?" + call.Query.Encode()
	}
	var content io.Reader = bytes.NewReader(call.Body)
	if call.form != nil {
		content = call.form
	}
	request, err := http.NewRequestWithContext(ctx, call.Method, target, content)
	if err != nil {
		return nil, err
	}
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	if call.form != nil {
		request.ContentLength = call.form.size
		request.Header.Set("Content-Type", call.form.contentType)
	} else if call.Body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := c.http.Do(request)
	if err != nil {
		// The wrapper's text has the URL, whose query may hold a user's words.
		return nil, fmt.Errorf("%w: %w", ErrUnreachable, errors.Unwrap(err))
	}
	defer func() { _ = response.Body.Close() }()
	body := bytes.NewBuffer(make([]byte, 0, min(response.ContentLength, 1<<20)+bytes.MinRead+1))
	if _, err := body.ReadFrom(response.Body); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	reply := &Reply{Status: response.StatusCode, Header: response.Header, Body: body.Bytes()}
	reply.meaning = classify(call, reply.Status, reply.Body)
	if reply.meaning != Done {
		return nil, reply
	}
	return reply, nil
}

// Call sends in as JSON and reads the reply into out. Either may be nil.
func (c *Client) Call(ctx context.Context, method, path string, query url.Values, in, out any) error {
	request := Request{Method: method, Path: path, Query: query}
	if in != nil {
		request.Body = jsondoc.Encode(in)
	}
	reply, err := c.Do(ctx, request)
	if err != nil {
		return err
	}
	if out == nil {
		return nil
	}
	return json.Unmarshal(reply.Body, out)
}

// Get reads a JSON reply into out.
func (c *Client) Get(ctx context.Context, path string, query url.Values, out any) error {
	return c.Call(ctx, http.MethodGet, path, query, nil, out)
}

// Delete removes something, and counts one that is already gone as removed.
func (c *Client) Delete(ctx context.Context, path string) error {
	if err := c.Call(ctx, http.MethodDelete, path, nil, nil, nil); !Is(err, Missing) {
		return err
	}
	return nil
}

// Each visits every row of a list that pages by offset and has its rows under "items".
// A bank that does not exist has none.
func (c *Client) Each(ctx context.Context, path string, query url.Values, visit func(jsondoc.Object) error) error {
	const pageSize = 100
	paged := url.Values{"limit": {strconv.Itoa(pageSize)}}
	maps.Copy(paged, query)
	for offset := 0; ; offset += pageSize {
		paged.Set("offset", strconv.Itoa(offset))
		var page struct{ Items []jsondoc.Object }
		if err := c.Get(ctx, path, paged, &page); Is(err, Missing) {
			return nil
		} else if err != nil {
			return err
		}
		for _, item := range page.Items {
			if err := visit(item); err != nil {
				return err
			}
		}
		if len(page.Items) < pageSize {
			return nil
		}
	}
}

// About is what a Hindsight says of itself.
type About struct {
	Version  string `json:"api_version"`
	Features map[string]any
}

// About needs no key.
func (c *Client) About(ctx context.Context) (about About, err error) {
	err = c.Get(ctx, "/version", nil, &about)
	return about, err
}
