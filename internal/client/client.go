// Package client calls a running guard over HTTP, as any user's program would.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"memoryguard/internal/fault"
)

// Client is a guard's URL and a key.
type Client struct {
	URL, Key string
	// HTTP is http.DefaultClient if nil.
	HTTP *http.Client
}

// FromEnvironment reads MEMORYGUARD_URL and MEMORYGUARD_KEY.
func FromEnvironment() (Client, error) {
	client := Client{URL: os.Getenv("MEMORYGUARD_URL"), Key: os.Getenv("MEMORYGUARD_KEY")}
	if client.URL == "" || client.Key == "" {
		return client, errors.New("set MEMORYGUARD_URL and MEMORYGUARD_KEY; `memoryguard up` writes them to the env file in its data folder")
	}
	if !strings.Contains(client.URL, "://") {
		return client, errors.New("MEMORYGUARD_URL must start with http:// or https://")
	}
	return client, nil
}

// Guard is the path of something in the guard's own API, with each segment escaped.
func Guard(segments ...string) string {
	path := "/guard/v1"
	for _, segment := range segments {
		path += "/" + url.PathEscape(segment)
	}
	return path
}

// Reply is any HTTP reply, read whole.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Err is nil for a success, and otherwise a *fault.Error with the reply's code and detail.
func (r Reply) Err() error {
	if r.Status/100 == 2 {
		return nil
	}
	problem := struct{ Code, Detail string }{Code: r.Header.Get("X-Guard-Code")}
	if json.Unmarshal(r.Body, &problem) != nil || problem.Detail == "" {
		problem.Detail = fmt.Sprintf("%s: %.500s", http.StatusText(r.Status), r.Body)
	}
	return fault.New(r.Status, problem.Code, "%s", problem.Detail)
}

// Do sends a request and returns the reply, whatever its status. The body is nil,
// an io.Reader or []byte sent as it is, or any other value sent as JSON.
func (c Client) Do(ctx context.Context, method, path string, body any, header http.Header) (Reply, error) {
	var reader io.Reader
	switch body := body.(type) {
	case nil:
	case io.Reader:
		reader = body
	case []byte:
		reader = bytes.NewReader(body)
	default:
		data, err := json.Marshal(body)
		if err != nil {
			return Reply{}, err
		}
		reader = bytes.NewReader(data)
	}
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(c.URL, "/")+path, reader)
	if err != nil {
		return Reply{}, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	for name, values := range header {
		request.Header[http.CanonicalHeaderKey(name)] = values
	}
	if c.HTTP == nil {
		c.HTTP = http.DefaultClient
	}
	response, err := c.HTTP.Do(request)
	if err != nil {
		return Reply{}, fmt.Errorf("reach the guard at %s: %w", c.URL, errors.Unwrap(err))
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	return Reply{Status: response.StatusCode, Header: response.Header, Body: data}, err
}

// Call sends in, and reads a successful reply's JSON into out, which may be nil.
func (c Client) Call(ctx context.Context, method, path string, in, out any) error {
	reply, err := c.Do(ctx, method, path, in, nil)
	if err != nil {
		return err
	}
	if err := reply.Err(); err != nil || out == nil {
		return err
	}
	return json.Unmarshal(reply.Body, out)
}

// All reads every page of a list whose rows are under "items".
func All[T any](ctx context.Context, c Client, path string, query url.Values) ([]T, error) {
	paged := url.Values{"limit": {"1000"}}
	for name, values := range query {
		paged[name] = values
	}
	for all := []T{}; ; {
		var page struct {
			Items      []T    `json:"items"`
			NextCursor string `json:"next_cursor"`
		}
		if err := c.Call(ctx, http.MethodGet, path+"?"+paged.Encode(), nil, &page); err != nil {
			return nil, err
		}
		if all = append(all, page.Items...); page.NextCursor == "" {
			return all, nil
		}
		paged.Set("cursor", page.NextCursor)
	}
}
