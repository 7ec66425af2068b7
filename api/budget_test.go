package api_test

import (
	"bytes"
	"crypto/rand"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"memoryguard/api"
	"memoryguard/internal/app/config"
	"memoryguard/internal/client"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/testkit/guardtest"
)

func TestLargeRequestsShareABudgetAndLeaveRoomForSmallOnes(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t, func(_ testing.TB, c *config.Config) { c.Limits.InFlightBytes = 16 << 20 })
	handler, err := api.New(g.Service)
	if err != nil {
		t.Fatal(err)
	}
	// With no network between, a write to the pipe returns once the guard has read it.
	user := g.User
	user.Client = client.InProcess(handler, g.Key)
	bank := g.NewBank()
	path := hindsight.BankPath(bank, "memories")
	// It is read whole, and then refused for its form.
	large := []byte(`{"items":"` + strings.Repeat("a", 1<<20) + `"}`)

	slow, rest := io.Pipe()
	ended := make(chan int)
	go func() {
		reply, _ := user.Do(t.Context(), "POST", path, slow, nil)
		ended <- reply.Status
	}()
	_, _ = rest.Write(large)
	for _, route := range []string{path, "/guard/v1/keys", "/mcp"} {
		if reply := user.Must(429, "POST", route, large); reply.Header.Get("Retry-After") == "" {
			t.Errorf("%s: no Retry-After", route)
		}
	}
	user.Retain(bank, "The lift is serviced in May.")
	rest.Close()
	if status := <-ended; status != 422 {
		t.Errorf("the slow request got %d", status)
	}
	for range 3 {
		user.Must(422, "POST", path, large)
	}

	objects := `{"items":[` + strings.Repeat("{},", 100_000) + `{}]}`
	for _, route := range []string{path, "/guard/v1/keys", "/mcp"} {
		if reply := user.Must(413, "POST", route, []byte(objects)); !strings.Contains(reply.Raw, "in_flight_bytes") {
			t.Errorf("%s: %s", route, reply.Body)
		}
	}
	user.Retain(bank, "The same as text costs no more than other text: "+objects[:30_000])
}

func TestNoRouteReadsABodyPastItsLimit(t *testing.T) {
	t.Parallel()
	const limit = 1 << 20
	g := guardtest.Start(t, func(_ testing.TB, c *config.Config) { c.Limits.BodyBytes = limit })
	handler, err := api.New(g.Service)
	if err != nil {
		t.Fatal(err)
	}
	for _, route := range []string{"POST /guard/v1/keys", "GET /guard/v1/me", "POST /mcp/b", "POST " + hindsight.BankPath("b", "memories")} {
		method, path, _ := strings.Cut(route, " ")
		body := &io.LimitedReader{R: rand.Reader, N: 8 * limit}
		header := http.Header{"Accept": {"application/json, text/event-stream"}}
		_, err := client.InProcess(handler, g.Key).Do(t.Context(), method, path, body, header)
		if read := 8*limit - body.N; err != nil || read > limit+1 {
			t.Errorf("%s read %d bytes: %v", route, read, err)
		}
	}
}

func TestAnUploadArrivesWhole(t *testing.T) {
	t.Parallel()
	files := map[string][]byte{"large.bin": make([]byte, 3<<20), "empty.bin": {}, "small.bin": {0, 1, 2}}
	rand.Read(files["large.bin"])
	arrived := make(chan map[string][]byte, 1)
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ParseMultipartForm(1<<30) != nil {
			http.Error(w, `{"detail":"Bank 'b' not found"}`, http.StatusNotFound)
			return
		}
		got := map[string][]byte{}
		for _, header := range r.MultipartForm.File["files"] {
			file, _ := header.Open()
			got[header.Filename], _ = io.ReadAll(file)
		}
		arrived <- got
		_, _ = io.WriteString(w, `{"operation_ids":["one"]}`)
	}))
	t.Cleanup(upstream.Close)
	g := guardtest.Start(t, func(_ testing.TB, c *config.Config) { c.Hindsight.URL, c.Limits.UploadBytes = upstream.URL, 4<<20 })
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, content := range files {
		part, _ := form.CreateFormFile("files", name)
		_, _ = part.Write(content)
	}
	_ = form.WriteField("request", "{}")
	_ = form.Close()
	send := func(status int, content io.Reader) {
		t.Helper()
		g.Must(status, "POST", hindsight.BankPath("b", "files", "retain"), content, "Content-Type", form.FormDataContentType())
	}
	send(422, bytes.NewReader(body.Bytes()[:1<<20]))
	send(200, &body)
	got := <-arrived
	for name, want := range files {
		if content, ok := got[name]; !ok || !bytes.Equal(content, want) {
			t.Errorf("%s: %d bytes arrived, and not the %d that were sent", name, len(content), len(want))
		}
	}
}
