package client

import (
	"context"
	"net/http"
	"net/http/httptest"
)

// InProcess is a client that calls the API's handler with no network between.
func InProcess(api http.Handler, key string) Client {
	return Client{URL: "http://memoryguard.invalid", Key: key, HTTP: &http.Client{Transport: direct{api}}}
}

type direct struct{ api http.Handler }

func (d direct) RoundTrip(request *http.Request) (*http.Response, error) {
	// As over a network, the request ends with its caller's but inherits neither its identity nor its route.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(request.Context(), cancel)()
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	request = request.Clone(ctx)
	if request.Body == nil {
		request.Body = http.NoBody
	}
	defer request.Body.Close()
	reply := httptest.NewRecorder()
	d.api.ServeHTTP(reply, request)
	return reply.Result(), nil
}
