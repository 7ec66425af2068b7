package bench

import (
	"bytes"
	"context"
	"fmt"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"memoryguard/internal/app/config"
	"memoryguard/internal/client"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
)

// requestRows send the largest bodies that the defaults allow, several at once and then ten times as many.
var requestRows = []Row{
	inFlight("requests-uploads", "100 MB uploads", 4, hindsight.BankPath("large", "files", "retain"), largeUpload, 200),
	inFlight("requests-text", "retains of 16 MB of text", 3, hindsight.BankPath("large", "memories"), largeText, 200),
	inFlight("requests-objects", "16 MB bodies of empty objects", 3, hindsight.BankPath("large", "memories"),
		objects(`{}`, 16_000_000), 413),
	inFlight("requests-values", "bodies of as many objects as are read", 3, client.Guard("banks", "large", "actions"),
		objects(`{"a":0}`, 1_800_000), 422),
}

type largeBody func() (content []byte, contentType string)

func largeUpload() ([]byte, string) {
	// Writes to a buffer cannot fail.
	var content bytes.Buffer
	form := multipart.NewWriter(&content)
	file, _ := form.CreateFormFile("files", "scan.pdf")
	_, _ = file.Write(make([]byte, 100_000_000))
	_ = form.WriteField("request", "{}")
	_ = form.Close()
	return content.Bytes(), form.FormDataContentType()
}

func largeText() ([]byte, string) {
	var text strings.Builder
	for n := 0; text.Len() < 16_000_000; n++ {
		text.WriteString(note(n) + "\n")
	}
	return jsondoc.Encode(jsondoc.Object{"items": []jsondoc.Object{{"content": text.String()}}}), "application/json"
}

func objects(object string, size int) largeBody {
	return func() ([]byte, string) {
		return []byte(`{"items":[` + strings.Repeat(object+",", size/(len(object)+1)) + object + `]}`), "application/json"
	}
}

func inFlight(name, what string, usual int, path string, body largeBody, status int) Row {
	return Row{Name: name, About: "the guard's memory during " + what, measure: func(ctx context.Context, lab *Lab) ([]Figure, error) {
		upstream := newUpstream(recallSize)
		lab.after(upstream.Close)
		g, err := lab.newGuard(ctx, name, config.Hindsight{URL: upstream.URL})
		if err != nil {
			return nil, err
		}
		content, contentType := body()
		var figures []Figure
		for _, count := range []int{usual, 10 * usual} {
			statuses := make([]int, count)
			highest, err := g.highestMB(ctx, func(ctx context.Context) error {
				var calls errgroup.Group
				for i := range count {
					calls.Go(func() error {
						reply, err := g.agent.Do(ctx, http.MethodPost, path, bytes.NewReader(content), http.Header{"Content-Type": {contentType}})
						statuses[i] = reply.Status
						return err
					})
				}
				return calls.Wait()
			})
			if err != nil {
				return nil, err
			}
			admitted := slices.DeleteFunc(statuses, func(got int) bool { return got == http.StatusTooManyRequests })
			if !slices.Equal(slices.Compact(slices.Clone(admitted)), []int{status}) {
				return nil, fmt.Errorf("those that got no 429 got %v, not %d", admitted, status)
			}
			figures = append(figures, Figure{
				What: fmt.Sprintf("%d at once, of which %d got 429", count, count-len(admitted)), Value: highest, Unit: " MB", Target: 500,
			})
		}
		return figures, nil
	}}
}

// highestMB watches the guard's memory while work runs.
func (g *guard) highestMB(ctx context.Context, work op) (highest float64, err error) {
	done := make(chan error, 1)
	go func() { done <- work(ctx) }()
	err = await(ctx, 20*time.Millisecond, func() (bool, error) {
		over := len(done) > 0
		size, err := g.residentMB(ctx)
		highest = max(highest, size)
		return over, err
	})
	if err != nil {
		return 0, err
	}
	return highest, <-done
}
