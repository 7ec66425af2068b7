package document

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"runtime"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// maxMemoryPages is 512 MiB, in WebAssembly's pages.
const maxMemoryPages = 8192

// sandboxes run PDFium, the PDF engine of Chrome, as WebAssembly: without cgo, and with no way to a file
// or the network. Each PDF gets a new one. Compiling it takes some seconds, at the first PDF.
var sandboxes = sync.OnceValues(func() (pdfium.Pool, error) {
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		MaxTotal: 4, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCloseOnContextDone(true).WithMemoryLimitPages(maxMemoryPages),
	})
})

// recentPDFs spares reading a file again for each step of one write.
var recentPDFs sync.Map

const remembered = time.Minute

func (r *Reader) readPDF(out *writer, data []byte) error {
	if r.inside {
		return errors.New("it is a PDF inside a PDF")
	}
	key := sha256.Sum256(data)
	known, _ := recentPDFs.Load(key)
	read, ok := known.(pdf)
	if !ok {
		var err error
		if read, err = r.inSandbox(data); err != nil {
			return err
		}
		if len(read.Text) <= len(data)+1<<16 && len(read.embedded) <= 1 { // so what is held is no larger than what was sent
			recentPDFs.Store(key, read)
			time.AfterFunc(remembered, func() { recentPDFs.Delete(key) })
		}
	}
	out.append(read.Document)
	r.inside = true
	defer func() { r.inside = false }()
	for _, file := range read.embedded {
		inner := r.Read(file.name, "", file.data)
		if inner.Unread != "" {
			inner.Unread = "a file in it was not read: " + inner.Unread
		}
		out.append(inner)
	}
	return nil
}

func (r *Reader) inSandbox(data []byte) (pdf, error) {
	if r.spent >= maxTime {
		return pdf{}, errTooSlow
	}
	pool, err := sandboxes()
	if err != nil {
		return pdf{}, errors.New("the PDF reader could not start")
	}
	engine, err := pool.GetInstance(maxTime)
	if err != nil {
		return pdf{}, errors.New("the PDF reader is busy")
	}
	start := time.Now()
	defer func() { r.spent += time.Since(start) }()
	done := make(chan pdf, 1)
	go func() { done <- extract(engine, data) }()
	limit := time.NewTimer(maxTime - r.spent)
	defer limit.Stop()
	select {
	case read := <-done:
		_ = engine.Close() // The sandbox is thrown away either way.
		return read, nil
	case <-limit.C:
		_ = engine.Kill()
		return pdf{}, errTooSlow
	}
}
